#!/usr/bin/env python3
"""Holds the figures and wall times of every default run against another build's, and an unchanged edit
against its original."""

import json
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from statistics import median

from harness import Bench, Json, bench_from, output, parser_for


def typical_times(runs: list[list[Json]]) -> list[float]:
    return [median(point["median_s"] for point in points) for points in zip(*runs)]


def hold(what: str, ours: Bench, arguments: str, theirs: Bench, their_arguments: str) -> None:
    runs: tuple[list[list[Json]], list[list[Json]]] = ([], [])
    walls: tuple[list[float], list[float]] = ([], [])
    for _ in range(ours.rounds):
        for side, (bench, words) in enumerate([(ours, arguments), (theirs, their_arguments)]):
            start = time.monotonic()
            runs[side].append(bench.run(words))
            walls[side].append(time.monotonic() - start)
    speeds = [b / a for a, b in zip(typical_times(runs[0]), typical_times(runs[1]))]
    print(
        f"{what:<32}speed {median(speeds):.3f} (points from {min(speeds):.3f} to {max(speeds):.3f}),"
        f" wall time {median(walls[0]) / median(walls[1]):.2f}",
        flush=True,
    )


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("other", help="the other build's stridescope-cli")
    parser.add_argument("experiments", nargs="*")
    arguments = parser.parse_args()
    bench = bench_from(arguments)
    every = [experiment["id"] for experiment in json.loads(output([bench.cli, "experiments", "--json"]))]
    for experiment in arguments.experiments or every:
        hold(experiment, bench, experiment, replace(bench, cli=arguments.other), experiment)
    with tempfile.TemporaryDirectory() as folder:
        for experiment in arguments.experiments or ["stride", "streams", "transpose"]:
            source = Path(folder) / "unchanged.cl"
            source.write_text(output([bench.cli, "kernel", experiment]))
            hold(f"{experiment}, as an edit", bench, f"{experiment} --source {source}", bench, experiment)


if __name__ == "__main__":
    main()
