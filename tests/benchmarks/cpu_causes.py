#!/usr/bin/env python3
"""Counts the dips of a CPU's stride curves that get a cause, and those that rise without it."""

import json
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from statistics import median

from harness import Bench, Json, bench_from, output, parser_for

# Two runs on a CPU differ by up to 10%, so a rise must be more than that.
LEAST_RISE = 1.1


@dataclass
class Dip:
    """A point below half of its curve's best."""

    params: Json
    is_noisy: bool
    cause: str = ""
    gain: float = 0

    @property
    def rises(self) -> bool:
        return self.gain > LEAST_RISE


@dataclass
class Sampling:
    samples: int
    fastest: bool

    def points(self, bench: Bench, values: Json) -> list[Json]:
        """Each with the samples of all rounds."""
        runs = [bench.run(f"stride {flags(values)} --x stride --samples {self.samples}") for _ in range(bench.rounds)]
        return [{**same[0], "samples_s": [s for each in same for s in each["samples_s"]]} for same in zip(*runs)]

    def seconds(self, point: Json) -> float:
        return float(min(point["samples_s"]) if self.fastest else median(point["samples_s"]))


def flags(values: Json) -> str:
    # The size follows from index and vector.
    return " ".join(f"--{key} {value}" for key, value in values.items() if key != "size")


def counts_of(bench: Bench, dip: Dip) -> Json:
    """What explain says without measuring, so it cannot know whether the point will rise."""
    command = [bench.cli, "explain", "stride", *flags(dip.params).split(), "--device", str(bench.device["number"])]
    counts: Json = json.loads(output([*command, "--json"])).get("cpu", {})
    return counts


def remove_cause(bench: Bench, sampling: Sampling, dips: list[Dip], changes: Json) -> None:
    """Measures the dips again too, since a point that was low by chance would rise by itself."""
    values = {**dips[0].params, "stride": ",".join(str(dip.params["stride"]) for dip in dips)}
    points = sampling.points(bench, {**values, **{key: f"{values[key]},{new}" for key, new in changes.items()}})

    def seconds(params: Json) -> float:
        return next(sampling.seconds(point) for point in points if point["params"] == params)

    last = list(changes)[-1]
    for dip in dips:
        after = {**dip.params, **changes}
        # It must beat both the point itself and the point with all changes but the remedy.
        dip.gain = min(seconds(dip.params), seconds({**after, last: dip.params[last]})) / seconds(after)


def dips_of(bench: Bench, sampling: Sampling, curve: Json) -> list[Dip]:
    points = sampling.points(bench, curve)
    best = min(map(sampling.seconds, points))
    dips = [
        Dip(point["params"], bool({"noisy", "drift"} & set(point["flags"])))
        for point in points
        if sampling.seconds(point) > 2 * best
    ]
    with ThreadPoolExecutor() as pool:
        explained = list(pool.map(partial(counts_of, bench), dips))
    by_changes: dict[str, list[Dip]] = defaultdict(list)
    for dip, counts in zip(dips, explained):
        if counts.get("cause"):
            dip.cause = counts["cause"] + (f" L{counts['level']}" if "level" in counts else "")
            shared = {key: value for key, value in counts["test"]["before"].items() if value != dip.params[key]}
            by_changes[json.dumps({**shared, **counts["test"]["change"]})].append(dip)
    for changes, alike in by_changes.items():
        remove_cause(bench, sampling, alike, json.loads(changes))
    return dips


def summarise(bench: Bench, dips: list[Dip]) -> None:
    for cause in sorted({dip.cause for dip in dips} - {""}):
        own = [dip for dip in dips if dip.cause == cause]
        gain = median(dip.gain for dip in own)
        print(f"{cause}: {sum(dip.rises for dip in own)} of {len(own)} rise, by a median factor of {gain:.2f}")
    print(f"Flagged noisy or drift: {sum(dip.is_noisy for dip in dips)} of {len(dips)} dips")
    bench.ratio("Dips that get a cause", sum(bool(dip.cause) for dip in dips), len(dips), 0.8)
    bench.ratio("Dips that get a cause, and rise when it is removed", sum(dip.rises for dip in dips), len(dips), 0.8)


def main() -> int:
    parser = parser_for(__doc__)
    parser.set_defaults(rounds=1)
    parser.add_argument(
        "--shapes",
        nargs="+",
        default=["32:16", "64:16", "128:16", "64:256"],
        metavar="MIB:VISITS",
        help="the size of the buffer, and the visits of each work-item; a default run on a CPU has 16",
    )
    parser.add_argument("--vectors", nargs="+", type=int, default=[1, 4, 16])
    parser.add_argument("--access", choices=["read", "write"], default="read")
    parser.add_argument("--samples", type=int, default=5)
    parser.add_argument("--fastest", action="store_true", help="take each point's fastest sample, on a busy machine")
    arguments = parser.parse_args()
    bench = bench_from(arguments)
    if bench.device["type"] != "CPU":
        raise SystemExit("This is for a CPU. Name one with --device.")
    print({key: value for key, value in bench.device.items() if key.startswith(("system_", "tlb_")) or "page" in key})

    sampling = Sampling(arguments.samples, arguments.fastest)
    dips: list[Dip] = []
    for shape in arguments.shapes:
        mib, visits = map(int, shape.split(":"))
        for vector in arguments.vectors:
            index = (mib * 2**18 // vector).bit_length() - 1
            grid = index - (visits.bit_length() - 1)
            curve = {"index": index, "grid": grid, "vector": vector, "access": arguments.access}
            found = dips_of(bench, sampling, curve)
            gains = (f"{dip.params['stride']}:{f'{dip.gain:.1f}' if dip.cause else 'none'}" for dip in found)
            print(f"{mib} MiB, {visits} visits, vector {vector}. Stride:gain of each dip:", *gains, flush=True)
            dips += found
    if dips:
        summarise(bench, dips)
    else:
        print("No point is below half of its curve's best.")
    return 1 if bench.missed else 0


if __name__ == "__main__":
    sys.exit(main())
