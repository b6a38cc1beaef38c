#!/usr/bin/env python3
"""Counts how often compare and the drift flag are right, with and without a background load."""

import itertools
import json
import multiprocessing
import random
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from harness import Bench, bench_from, output, parser_for


def copy_until(deadline: float) -> None:
    source, target = bytearray(128 << 20), bytearray(128 << 20)
    while time.monotonic() < deadline:
        target[:] = source


def come_and_go(seed: int) -> None:
    """Spells of one to six seconds, as often idle as busy. Loops with one seed keep in step."""
    dice = random.Random(seed)
    deadline = time.monotonic()
    while True:
        deadline += dice.uniform(1, 6)
        if dice.random() < 0.5:
            copy_until(deadline)
        time.sleep(max(deadline - time.monotonic(), 0))


def start_after(milliseconds: int) -> None:
    time.sleep(milliseconds / 1000)
    copy_until(float("inf"))


@contextmanager
def background(load: Callable[[int], None], argument: int, loops: int) -> Iterator[None]:
    workers = [multiprocessing.Process(target=load, args=(argument,)) for _ in range(loops)]
    for worker in workers:
        worker.start()
    try:
        yield
    finally:
        for worker in workers:
            worker.kill()


def saved(bench: Bench, folder: Path, arguments: str) -> Path:
    path = folder / f"{len(list(folder.iterdir()))}.json"
    output([bench.cli, "run", *arguments.split(), "--device", str(bench.device["number"]), "--json", str(path)])
    return path


def verdicts(bench: Bench, pairs: list[tuple[Path, Path]]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for first, second in pairs:
        points = json.loads(output([bench.cli, "compare", str(first), str(second), "--json"]))["points"]
        counts.update(point["verdict"] for point in points)
    print("  ", dict(counts))
    return counts


def identical(bench: Bench, folder: Path, requests: list[str]) -> Counter[str]:
    runs = [[saved(bench, folder, request) for request in requests] for _ in range(bench.rounds)]
    counts = verdicts(bench, [pair for a, b in itertools.combinations(runs, 2) for pair in zip(a, b)])
    bench.ratio("Equal runs called faster or slower", counts["faster"] + counts["slower"], counts.total(), 0.02, True)
    return counts


def slower_by(bench: Bench, folder: Path, what: str, requests: list[str]) -> None:
    runs = [[saved(bench, folder, request) for request in requests] for _ in range(2 * bench.rounds)]
    counts = verdicts(bench, [(a[0], b[1]) for a in runs for b in runs])
    bench.ratio(f"Found: {what}", counts["slower"], counts.total(), 0.5)


def step_is_flagged(bench: Bench, loops: int) -> None:
    offsets = ",".join(str(1024 * step) for step in range(12))
    request = f"coalescing --gap 1 --size 1GiB --x offset --offset {offsets}"
    start = time.monotonic()
    bench.run(request)
    halfway = round(500 * (time.monotonic() - start))
    honest = 0
    for _ in range(10):
        with background(start_after, halfway, loops):
            points = bench.run(request)
        usual = median(point["median_s"] for point in points[:3])
        honest += all("drift" in point["flags"] for point in points[-3:] if point["median_s"] > 1.2 * usual)
    bench.ratio("A load from halfway is flagged or leaves no step", honest, 10, 0.9)


def main() -> int:
    parser = parser_for(__doc__)
    parser.add_argument("--keep", type=Path, help="an empty folder to keep the run files in")
    arguments = parser.parse_args()
    bench = bench_from(arguments)
    loops = min(bench.device["compute_units"], multiprocessing.cpu_count())
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        if bench.is_gpu:
            counts = identical(bench, folder, ["stride", "streams", "transpose"])
            bench.ratio("Equal runs called the same", counts["same"], counts.total(), 0.9)
            # Memory limits both, so the first does 5% more arithmetic in the same time.
            slower_by(bench, folder, "5%", [f"map --flops {flops}" for flops in (21, 20)])
        else:
            with background(come_and_go, 1, loops):
                identical(bench, folder, ["streams", "latency", "transpose"])
                # Both fetch every line, and the second uses half as much of it.
                slower_by(bench, folder, "a factor of two", [f"coalescing --vector 4 --gap {gap}" for gap in (2, 4)])
            step_is_flagged(bench, loops)
    return 1 if bench.missed else 0


if __name__ == "__main__":
    raise SystemExit(main())
