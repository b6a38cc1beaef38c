#!/usr/bin/env python3
"""Holds the algorithm patterns against our own streams figures and any peers, and prints ratios."""

import argparse
import sys

import peers
from harness import Bench, bench_from, parser_for
from peers import Figures


def take_turns(bench: Bench, arguments: argparse.Namespace) -> dict[str, Figures]:
    tools = {name: bench.figures(name, "variant") for name in ("transpose", "reduce", "row-sums")}
    tools["stencil"] = bench.figures("stencil --variant tuned --radius 1..4", "radius")
    if not bench.is_gpu:
        tools["naive stencil"] = bench.figures("stencil --variant global --radius 1..4", "radius")
        return tools
    tools["streams"] = bench.figures("streams --kernel R1W0,R1W1", "kernel")
    tools["banks"] = bench.figures("banks --gap 1,32,33", "gap")
    tools["map"] = {"flat": max(bench.figures("map --flops 1024..4096", "flops", "gflop_per_s").values())}
    if arguments.clpeak:
        tools["map"]["clpeak"] = peers.clpeak(bench, arguments.clpeak, "--compute-sp")
    if arguments.pytorch:
        tools["PyTorch"] = peers.pytorch(2**28)
    return tools


def compare_gpu(bench: Bench, tools: dict[str, Figures]) -> None:
    read, copy = tools["streams"]["R1W0"], tools["streams"]["R1W1"]
    bench.ratio("Tuned transpose against copy, GB/s", tools["transpose"]["tuned"], copy, 0.95)
    bench.ratio("Tuned reduce against read, GB/s", tools["reduce"]["tuned"], read, 0.98)
    bench.ratio("Read against tuned reduce, GB/s", read, tools["reduce"]["tuned"], 0.98)
    bench.ratio("Cooperative row sums against read, GB/s", tools["row-sums"]["cooperative"], read, 0.95)
    for radius, figure in tools["stencil"].items():
        bench.ratio(f"Tuned stencil of radius {radius} against copy, GB/s", figure, copy, 0.90)
    if "PyTorch" in tools:
        torch = tools["PyTorch"]
        bench.ratio("Tuned transpose against PyTorch, GB/s", tools["transpose"]["tuned"], torch["transpose"], 3.0)
        bench.ratio("Tuned reduce against PyTorch's sum, GB/s", tools["reduce"]["tuned"], torch["R1W0"], 1.0)
    if "clpeak" in tools["map"]:
        bench.ratio("The roofline's flat against clpeak, GFLOP/s", tools["map"]["flat"], tools["map"]["clpeak"], 0.90)
    bench.ratio("Banks, gap 1 against gap 32, GB/s", tools["banks"]["1"], tools["banks"]["32"], 16.0)
    bench.ratio("Banks, gap 33 against gap 1, GB/s", tools["banks"]["33"], tools["banks"]["1"], 0.98)


def compare_cpu(bench: Bench, tools: dict[str, Figures]) -> None:
    bench.ratio("Tuned transpose against naive, GB/s", tools["transpose"]["tuned"], tools["transpose"]["naive"], 1.0)
    bench.ratio("Tuned reduce against atomic, GB/s", tools["reduce"]["tuned"], tools["reduce"]["atomic"], 1.0)
    for radius, figure in tools["stencil"].items():
        bench.ratio(f"Tuned stencil of radius {radius} against global, GB/s", figure, tools["naive stencil"][radius], 1.0)


def main() -> int:
    parser = parser_for(__doc__)
    parser.add_argument("--clpeak", metavar="PATH", help="the built program")
    parser.add_argument("--pytorch", action="store_true", help="compare with the installed PyTorch")
    arguments = parser.parse_args()
    bench = bench_from(arguments)
    tools = peers.median_of_rounds(bench, lambda: take_turns(bench, arguments))
    (compare_gpu if bench.is_gpu else compare_cpu)(bench, tools)
    return 1 if bench.missed else 0


if __name__ == "__main__":
    sys.exit(main())
