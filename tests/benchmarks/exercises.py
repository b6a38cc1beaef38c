#!/usr/bin/env python3
"""Times a solution to each exercise against its starter, in both languages, and prints ratios."""

import filecmp
import json
import re
import sys
import tempfile
from pathlib import Path
from statistics import median

from harness import Bench, bench_from, output, parser_for

SOLUTIONS = Path(__file__).resolve().parents[1] / "data/solutions"


def compare(bench: Bench, name: str, ending: str, folder: Path) -> None:
    starter = output([bench.cli, "exercise", name, *(["--cuda"] if ending == "cu" else [])])
    # A solution has only its run line and its code.
    data = re.sub(r"//@ (let|scratch) .*\n", "", starter[: starter.index("//@ run")])
    texts = {"starter": starter, "solution": data + (SOLUTIONS / f"{name}.{ending}").read_text()}
    times: dict[str, list[float]] = {kind: [] for kind in texts}
    for _ in range(bench.rounds):
        for kind, text in texts.items():
            path = folder / f"{kind}.{ending}"
            path.write_text(text)
            times[kind].append(bench.run(f"{path} --dump {folder / kind}")[0]["median_s"] * 1e6)
    if not filecmp.cmp(folder / "starter", folder / "solution", shallow=False):
        raise SystemExit(f"{name}.{ending} does not give its starter's result")
    what = f"{name}.{ending}: starter against solution, microseconds"
    bench.ratio(what, median(times["starter"]), median(times["solution"]), 1.1)


def main() -> int:
    bench = bench_from(parser_for(__doc__).parse_args())
    for exercise in json.loads(output([bench.cli, "exercises", "--json"])):
        # A whole program has no solution in OpenCL, and no header to run it by.
        for ending in ("cu", "cl") if (SOLUTIONS / f"{exercise['id']}.cl").exists() else ():
            with tempfile.TemporaryDirectory() as folder:
                compare(bench, exercise["id"], ending, Path(folder))
    return 1 if bench.missed else 0


if __name__ == "__main__":
    sys.exit(main())
