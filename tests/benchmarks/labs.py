#!/usr/bin/env python3
"""Holds the labs against the libraries, their guides and Little's law, and prints ratios."""

import argparse
import sys

import peers
from harness import Bench, bench_from, parser_for
from peers import Figures

BINS = "2,16,256,4096,65536"
LADDERS = {
    "matmul": "matmul",
    "scan": "scan",
    "convolution": "convolution --radius 3 --x variant",
    "spmv": "spmv",
}
# What the guides say of an H100: the ladder, the faster rung, the slower one, and the gain.
GAINS = [
    ("matmul", "naive", "uncoalesced", 5.5),
    ("matmul", "tiled", "naive", 1.5),
    ("matmul", "registers", "tiled", 3.2),
    ("matmul", "tuned", "registers", 1.9),
    ("scan", "brent-kung", "kogge-stone", 1.2),
    ("scan", "three-pass", "brent-kung", 2.0),
    ("scan", "tuned", "three-pass", 1.5),
    ("convolution", "constant", "global", 1.1),
    ("convolution", "tiled", "constant", 2.0),
    ("convolution", "tuned", "tiled", 2.0),
    ("spmv", "csr-vector", "csr-scalar", 1.25),
    ("spmv", "ell", "csr-vector", 2.3),
    ("spmv", "tuned", "ell", 1.0),
    ("tensor", "wmma", "plain", 5.0),
    ("tensor", "tiled", "wmma", 7.0),
    ("tensor", "tuned", "tiled", 2.0),
    ("paths", "1", "2", 2.0),
    ("paths", "1", "8", 7.0),
    ("teams of 32", "1", "8", 1.0),
    ("one field", "soa", "aos", 6.0),
    ("one field", "aosoa", "soa", 0.9),
    ("all fields", "soa", "aos", 2.4),
    ("histogram ladder", "tuned", "local", 1.4),
    ("overlap", "16", "1", 1.5),
]


def take_turns(bench: Bench, arguments: argparse.Namespace) -> dict[str, Figures]:
    tools = {name: bench.figures(words, "variant") for name, words in LADDERS.items()}
    tools["histogram ladder"] = bench.figures("histogram --bins 256 --x variant", "variant")
    if not bench.is_gpu:
        tools["product"] = bench.figures("matmul --m 1024 --n 1024 --k 1024 --variant tuned", "variant", "gflop_per_s")
        if arguments.clblast:
            tools["product"]["CLBlast"] = peers.clblast(bench, 1024)
        return tools
    tools["product"] = bench.figures("matmul --m 4096 --n 4096 --k 4096 --variant tuned", "variant", "gflop_per_s")
    if bench.device["platform"] == "NVIDIA CUDA":
        tools["tensor"] = bench.figures("tensor", "variant")
        large = "tensor --m 4096 --n 4096 --k 4096 --variant tuned"
        tools["half product"] = bench.figures(large, "variant", "gflop_per_s")
    tools["paths"] = bench.figures("divergence --together 1 --paths 1,2,8", "paths")
    tools["teams of 32"] = bench.figures("divergence --together 32 --paths 1,8", "paths")
    tools["streams"] = bench.figures("streams --kernel R1W0,R1W1", "kernel")
    tools["sparse"] = bench.figures("spmv --rows 2^22 --variant tuned --pattern banded,scattered", "pattern")
    tools["filter"] = bench.figures("convolution --variant tuned --radius 1..3", "radius")
    tools["histogram"] = bench.figures(f"histogram --length 2^28 --variant tuned --bins {BINS}", "bins")
    tools["one field"] = bench.figures("layout --used 1 --x variant", "variant")
    tools["all fields"] = bench.figures("layout --used 8 --x variant", "variant")
    tools["overlap"] = bench.figures("overlap --chunks 1,16", "chunks")
    for name, words in ("kernel", "overlap --chunks 32"), ("copies", "overlap --chunks 32 --flops 256"):
        tools[name] = bench.run(words)[0]["metrics"]
    tools["occupancy"] = bench.figures("occupancy --workgroup 32 --in-flight 1 --groups 1,2,4", "groups")
    tools["latency"] = bench.figures("latency --size 1GiB", "size", "ns_per_load")
    if arguments.vendor:
        tools["NVIDIA"] = peers.vendor_libraries(arguments.vendor)
    if arguments.pytorch:
        tools["PyTorch"] = peers.pytorch_convolution(8192)
    return tools


def compare_libraries(bench: Bench, tools: dict[str, Figures]) -> None:
    theirs = tools["NVIDIA"]
    bench.ratio("Matrix product of 4096 against cuBLAS, GFLOP/s", tools["product"]["tuned"], theirs["matmul"], 0.93)
    bench.ratio("The same in half precision, GFLOP/s", tools["half product"]["tuned"], theirs["tensor"], 0.55)
    bench.ratio("Scan against CUB, GB/s", tools["scan"]["tuned"], theirs["scan"], 1.0)
    for pattern, figure in tools["sparse"].items():
        bench.ratio(f"Sparse product, {pattern}, against cuSPARSE, GB/s", figure, theirs[pattern], 1.0)
    for bins, figure in tools["histogram"].items():
        bench.ratio(f"Histogram of {bins} bins against CUB, GB/s", figure, theirs[f"histogram-{bins}"], 1.0)


def compare_gpu(bench: Bench, tools: dict[str, Figures]) -> None:
    if "NVIDIA" in tools:
        compare_libraries(bench, tools)
    for radius, figure in tools.get("PyTorch", {}).items():
        bench.ratio(f"Convolution of radius {radius} against PyTorch, GB/s", tools["filter"][radius], figure, 1.0)
    bench.ratio("Convolution of radius 1 against copy, GB/s", tools["filter"]["1"], tools["streams"]["R1W1"], 0.90)
    for bins, figure in tools["histogram"].items():
        if int(bins) <= 4096:
            bench.ratio(f"Histogram of {bins} bins against read, GB/s", figure, tools["streams"]["R1W0"], 0.95)
    for limit in "kernel", "copies":
        times = tools[limit]
        slowest = max(times["upload_ms"], times["kernel_ms"], times["download_ms"])
        bench.ratio(f"Overlap, bound by the {limit}, against one stage, ms", times["time_ms"], slowest, 1.1, True)
    times = tools["copies"]
    bench.ratio("The same against both copies together, ms", times["time_ms"], times["both_copies_ms"], 1.1, True)


def check_claims(bench: Bench, tools: dict[str, Figures]) -> None:
    for ladder, fast, slow, claimed in GAINS:
        bench.near(f"{ladder}: {fast} against {slow}, as claimed", tools[ladder][fast] / tools[ladder][slow], claimed)
    (latency,) = tools["latency"].values()
    for groups, figure in tools["occupancy"].items():
        in_flight = 4 * 32 * int(groups) * bench.device["compute_units"]
        bench.near(f"Occupancy {groups} against Little's law, GB/s", figure, 2 * in_flight / latency, 0.2)


def compare_cpu(bench: Bench, tools: dict[str, Figures]) -> None:
    if "CLBlast" in tools["product"]:
        product = tools["product"]
        bench.ratio("Matrix product of 1024 against CLBlast, GFLOP/s", product["tuned"], product["CLBlast"], 1.0)
    naive = ["naive", "kogge-stone", "global", "csr-scalar", "global"]
    for name, variant in zip([*LADDERS, "histogram ladder"], naive):
        bench.ratio(f"{name}: tuned against {variant}, GB/s", tools[name]["tuned"], tools[name][variant], 1.0)


def check_growth(bench: Bench) -> None:
    """Ten times the work, at sizes that no cache holds."""
    scale = 8 if bench.is_gpu else 1
    for words, key, size in [
        (f"matmul --m {512 * scale} --n {512 * scale} --variant tuned", "k", 384),
        ("scan --variant tuned", "length", scale << 23),
        (f"convolution --cols {4096 * scale} --radius 1 --variant tuned", "rows", 2048),
        ("spmv --variant tuned", "rows", scale << 18),
        ("layout --fields 4 --used 4 --variant soa", "length", scale << 21),
        ("occupancy --groups 16 --in-flight 4", "length", scale << 23),
        ("overlap --chunks 16", "size", scale << 24),
        ("histogram --bins 256 --variant tuned", "length", scale << 24),
    ]:
        less, more = (point["median_s"] * 1e3 for point in bench.run(f"{words} --{key} {size},{10 * size}"))
        bench.ratio(f"{words.split()[0]}: ten times the {key}, ms", more, less, 12, True)


def main() -> int:
    parser = parser_for(__doc__)
    parser.add_argument("--vendor", metavar="PATH", help="the built vendor_libraries.cu")
    parser.add_argument("--pytorch", action="store_true", help="compare with the installed PyTorch")
    parser.add_argument("--clblast", action="store_true", help="compare with the installed CLBlast")
    parser.add_argument("--claims", action="store_true", help="check what the guides say of an H100")
    arguments = parser.parse_args()
    bench = bench_from(arguments)
    tools = peers.median_of_rounds(bench, lambda: take_turns(bench, arguments))
    (compare_gpu if bench.is_gpu else compare_cpu)(bench, tools)
    if arguments.claims:
        check_claims(bench, tools)
    check_growth(bench)
    return 1 if bench.missed else 0


if __name__ == "__main__":
    sys.exit(main())
