#!/usr/bin/env python3
"""Runs streams, transfer and random beside whichever peers are named, and prints ratios."""

import argparse
import sys

import peers
from harness import Bench, bench_from, parser_for
from peers import Figures


def take_turns(bench: Bench, arguments: argparse.Namespace) -> dict[str, Figures]:
    size = 2**30 if bench.is_gpu else 2**28
    tools = {"ours": bench.figures(f"streams --size {size}", "kernel")}
    if arguments.clpeak:
        tools["clpeak"] = {"R1W0": peers.clpeak(bench, arguments.clpeak, "--global-bandwidth")}
    if not bench.is_gpu:
        points = bench.run(f"streams --size {size} --timer host")
        tools["our best"] = {p["params"]["kernel"]: p["bytes"] / min(p["samples_s"]) / 1e9 for p in points}
    if arguments.babelstream:
        tools["BabelStream"] = peers.babelstream(bench, arguments.babelstream, size // 4)
    if arguments.fpga_mem_bench and bench.is_gpu:
        tools["FPGAMemBench"] = peers.fpga_mem_bench(arguments.fpga_mem_bench, size >> 20)
    if arguments.pytorch:
        tools["PyTorch"] = peers.pytorch(size // 4)
        tools["ours"] |= bench.figures(f"transfer --size {size} --memory pinned --x direction", "direction")
    return tools


def compare_random(bench: Bench, write: float) -> None:
    for generator in ("mrg31k3p", "mrg32k3a", "lfsr113"):
        common = f"random --generator {generator} --precision double --count 2^28"
        split = bench.figures(f"{common} --variant split --streams 1024,65536", "streams")
        plain = bench.figures(f"{common} --variant per-stream --streams 2^18,2^20", "streams")
        best = max(*split.values(), *plain.values())
        if generator == "mrg31k3p":
            bench.ratio("mrg31k3p doubles against R0W1, GB/s", best, write, 0.5)
        bench.ratio(f"{generator}, split with 1024 streams against its best", split["1024"], best, 0.8)


def main() -> int:
    parser = parser_for(__doc__)
    for peer in ("--clpeak", "--babelstream", "--fpga-mem-bench"):
        parser.add_argument(peer, metavar="PATH", help="the built program")
    parser.add_argument("--pytorch", action="store_true", help="compare with the installed PyTorch")
    parser.add_argument("--pin-rate", type=float, help="what the memory's pins allow, in GB/s")
    arguments = parser.parse_args()
    bench = bench_from(arguments)

    tools = peers.median_of_rounds(bench, lambda: take_turns(bench, arguments))
    ours = tools.pop("ours")
    our_best = tools.pop("our best", ours)
    for work, figure in ours.items():
        for tool, figures in tools.items():
            if work in figures:
                # On a noisy CPU, BabelStream's best repeat is held against our best sample.
                mine = our_best[work] if tool == "BabelStream" else figure
                bench.ratio(f"{work} against {tool}, GB/s", mine, figures[work], 0.98 if "to-" in work else 1.0)
        if work in tools.get("clpeak", {}) and not bench.is_gpu:
            bench.ratio(f"{work}, our best against clpeak's best, GB/s", our_best[work], tools["clpeak"][work], 1.0)
        if arguments.pin_rate and work.startswith("R"):
            target = 0.94 if work in ("R1W0", "R0W1") else 0.90
            bench.ratio(f"{work} against the pin rate, GB/s", figure, arguments.pin_rate, target)
    if bench.is_gpu:
        compare_random(bench, ours["R0W1"])
    return 1 if bench.missed else 0


if __name__ == "__main__":
    sys.exit(main())
