#!/usr/bin/env python3
"""Times `explain --whole`, with every check on: beside another release, on two cores and at other sizes."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from harness import Bench, parser_for

KERNELS = Path(__file__).resolve().parents[1] / "data/kernels"
MIB = 2**20


@dataclass
class Case:
    file: str
    least: int
    usual: int
    large: int
    tenfold: int
    power: int
    buffer_bytes: int


CASES = [
    Case("matmul.cu", 32, 256, 512, 1120, 3, 3 * 4 * 1120**2),
    Case("saxpy.cu", 1024, 4_000_000, 16_000_000, 160_000_000, 1, 2 * 4 * 160_000_000),
]


def cost(cli: str, file: str, size: int, cores: int, rounds: int) -> tuple[float, float]:
    """The seconds and the bytes of the quickest round."""
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    command = [cli, "explain", str(KERNELS / file), "--whole", "--n", str(size)]
    costs = []
    for _ in range(rounds):
        start = time.monotonic()
        child = subprocess.Popen(
            command,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            preexec_fn=lambda: os.sched_setaffinity(0, allowed),
        )
        _, status, usage = os.wait4(child.pid, 0)
        if status != 0:
            raise SystemExit(f"{' '.join(command)} failed.")
        costs.append((time.monotonic() - start, usage.ru_maxrss * 1024.0))
    return min(costs)


def compare(bench: Bench, case: Case, before: str) -> None:
    def seconds(size: int, cores: int = 1) -> float:
        return cost(bench.cli, case.file, size, cores, bench.rounds)[0]

    # At the least size, nearly all the time goes to starting and compiling.
    start = seconds(case.least)
    if before:
        theirs = cost(before, case.file, case.usual, 1, 1)[0]
        their_start = cost(before, case.file, case.least, 1, 2)[0]
        ours = seconds(case.usual)
        bench.ratio(f"{case.file} {case.usual}: speed-up of the command", theirs, ours, 100)
        bench.ratio("  without starting and compiling", theirs - their_start, ours - start, 100)
    alone, peak = cost(bench.cli, case.file, case.tenfold, 1, bench.rounds)
    bench.ratio(f"{case.file} {case.tenfold}: speed-up on two cores", alone, seconds(case.tenfold, 2), 1.7)
    work = (case.tenfold / case.large) ** case.power
    bench.near("  growth of the time, beside that of the work", (alone - start) / (seconds(case.large) - start), work)
    bench.ratio("  MiB, beside 4 times the buffers and 200", peak / MIB, 4 * case.buffer_bytes / MIB + 200, 1, True)


def main() -> int:
    parser = parser_for(__doc__)
    parser.add_argument("--before", default="", help="the stridescope-cli of another release")
    parser.set_defaults(rounds=7)
    arguments = parser.parse_args()
    bench = Bench(str(arguments.cli), {}, arguments.rounds)
    for case in CASES:
        compare(bench, case, arguments.before)
    return 1 if bench.missed else 0


if __name__ == "__main__":
    sys.exit(main())
