"""Runs other tools and reads their figures, in GB/s unless a name says otherwise."""

import importlib
import os
import re
from pathlib import Path
from statistics import median
from typing import Any, Callable

from harness import Bench, output

Figures = dict[str, float]


def clpeak(bench: Bench, program: str, test: str) -> float:
    """Its best vector width. It numbers platforms and devices apart, so ours is found by name."""
    for platform in range(4):
        text = output([program, "--platform", str(platform), "--use-event-timer", test])
        if bench.device["name"] in text:
            section = text.split(bench.device["name"])[1].split("Device:")[0]
            return max(float(figure) for figure in re.findall(r"float\d* *: ([\d.]+)", section))
    raise SystemExit(f"clpeak does not list {bench.device['name']}")


def babelstream(bench: Bench, program: str, floats: int) -> Figures:
    """It times on the host clock, and reports its best repeat."""
    device = str(bench.device["number"] - 1)
    text = output([program, "--device", device, "--float", "--csv", "-s", str(floats), "-n", "16"])
    rows = {line.split(",")[0]: line.split(",") for line in text.splitlines()}
    work = {"R1W0": ("Dot", 2), "R1W1": ("Copy", 2), "R2W1": ("Add", 3)}
    return {
        kernel: arrays * floats * 4 / float(rows[name][5]) / 1e9
        for kernel, (name, arrays) in work.items()
    }


def fpga_mem_bench(program: str, mebibytes: int) -> Figures:
    """On the first GPU. It reads its kernels from the folder that it was built in."""
    command = [str(Path(program).resolve()), "-s", str(mebibytes), "-n", "16"]
    text = output(command, Path(program).parent, {**os.environ, "DEVICE_TYPE": "GPU"})
    return {kernel: float(figure) for kernel, figure in re.findall(r"(R\dW\d): ([\d.]+) GB/s", text)}


def pytorch(floats: int) -> Figures:
    """The same work on the first CUDA device, as medians of 16 event timings."""
    torch: Any = importlib.import_module("torch")

    def rate(arrays: int, work: Callable[[], object]) -> float:
        seconds: list[float] = []
        for _ in range(17):
            start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
            # Work ahead of the first event keeps Python's own delay out of the timing.
            c.zero_()
            start.record()
            work()
            end.record()
            torch.cuda.synchronize()
            seconds.append(start.elapsed_time(end) / 1e3)
        return arrays * floats * 4 / median(seconds[1:]) / 1e9

    a, b, c, d = (torch.rand(floats, device="cuda") for _ in range(4))
    pinned = torch.rand(floats).pin_memory()
    side = int(floats**0.5)
    return {
        "R1W0": rate(1, a.sum),
        "R0W1": rate(1, lambda: d.fill_(1.5)),
        "R1W1": rate(2, lambda: d.copy_(a)),
        "R2W1": rate(3, lambda: torch.add(a, b, out=d)),
        "to-device": rate(1, lambda: d.copy_(pinned, non_blocking=True)),
        "to-host": rate(1, lambda: pinned.copy_(d, non_blocking=True)),
        "transpose": rate(2, lambda: d.view(side, side).copy_(a.view(side, side).t())),
    }


def median_of_rounds(bench: Bench, turn: Callable[[], dict[str, Figures]]) -> dict[str, Figures]:
    """Lets every tool take its turn in each round, so that a change in load meets them all."""
    rounds = [turn() for _ in range(bench.rounds)]
    return {
        tool: {name: median(each[tool][name] for each in rounds) for name in figures}
        for tool, figures in rounds[0].items()
    }
