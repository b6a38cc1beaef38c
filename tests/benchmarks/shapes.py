#!/usr/bin/env python3
"""Verifies every kernel on a real device at the awkward sizes listed in tests/data."""

import sys
import time
from pathlib import Path

from harness import bench_from, parser_for


def main() -> int:
    parser = parser_for(__doc__)
    parser.add_argument("lists", nargs="+", choices=["small", "medium", "huge"])
    arguments = parser.parse_args()
    bench = bench_from(arguments)
    for name in arguments.lists:
        listed = Path(__file__).resolve().parent.parent / f"data/shapes-{name}.txt"
        for line in listed.read_text().splitlines():
            if not line.startswith("#"):
                start = time.perf_counter()
                points = bench.run(line + " --samples 1")
                print(f"{len(points):3} verified in {time.perf_counter() - start:4.1f} s: {line[:50]}", flush=True)
    return 0


if __name__ == "__main__":
    sys.exit(main())
