#!/usr/bin/env python3
"""Runs the stride sweep and a built clmempatterns in turn, and prints ratios."""

import os
import re
import sys
import tempfile
import time
from statistics import median

from harness import Bench, bench_from, output, parser_for


def cold_seconds(command: list[str]) -> float:
    with tempfile.TemporaryDirectory() as empty:
        start = time.perf_counter()
        output(command, env={**os.environ, "POCL_CACHE_DIR": empty, "CUDA_CACHE_PATH": empty})
        return time.perf_counter() - start


def compare_bandwidth(bench: Bench, peer: str) -> None:
    shape = ["28", "22", "8", "1"] if bench.is_gpu else ["22", "18", "8", "2"]
    our_rounds: list[list[float]] = []
    their_rounds: list[list[float]] = []
    coefficients: list[float] = []
    for _ in range(bench.rounds):
        points = bench.run("stride --index {} --grid {} --workgroup {} --vector {}".format(*shape))
        our_rounds.append([point["metrics"]["gb_per_s"] for point in points])
        coefficients += [point["cv"] for point in points]
        text = output([peer, str(bench.device["number"]), *shape])
        their_rounds.append([float(figure) for figure in re.findall(r"Bandwidth +([\d.]+)", text)])

    ours = [median(figures) for figures in zip(*our_rounds)]
    theirs = [median(figures) for figures in zip(*their_rounds)]
    print("Ratio at each stride:", *(f"{a / b:.2f}" for a, b in zip(ours, theirs, strict=True)))
    if bench.is_gpu:
        bench.ratio("Median over strides 6 to 20, GB/s", median(ours[6:21]), median(theirs[6:21]), 0.99)
        worst = min(range(len(ours)), key=lambda stride: ours[stride] / theirs[stride])
        bench.ratio(f"Worst stride ({worst}), GB/s", ours[worst], theirs[worst], 0.90)
        bench.ratio("Median coefficient, %", 100 * median(coefficients), 1, 1.0, at_most=True)
    else:
        bench.ratio("Peak, GB/s", median(map(max, our_rounds)), median(map(max, their_rounds)), 0.95)


def main() -> int:
    parser = parser_for(__doc__)
    parser.add_argument("clmempatterns", help="the path of the built program")
    arguments = parser.parse_args()
    bench = bench_from(arguments)
    compare_bandwidth(bench, arguments.clmempatterns)

    sweep = [str(arguments.device), "22", "18", "8", "2"]
    times = [
        (cold_seconds([bench.cli, "clmempatterns", *sweep]), cold_seconds([arguments.clmempatterns, *sweep]))
        for _ in range(bench.rounds)
    ]
    ours, theirs = (median(side) for side in zip(*times))
    bench.ratio("Wall time with empty kernel caches, s", ours, theirs, 0.5, at_most=True)
    return 1 if bench.missed else 0


if __name__ == "__main__":
    sys.exit(main())
