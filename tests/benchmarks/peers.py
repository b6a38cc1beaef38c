"""Runs other tools and reads their figures, in GB/s unless a name says otherwise."""

import ctypes
import importlib
import os
import re
import time
from functools import partial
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


def cuda_seconds(work: Callable[[], object], ahead: Callable[[], object]) -> float:
    """The median of 16 event timings. Work `ahead` keeps Python's own delay out of them."""
    torch: Any = importlib.import_module("torch")
    seconds: list[float] = []
    for _ in range(17):
        start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
        ahead()
        start.record()
        work()
        end.record()
        torch.cuda.synchronize()
        seconds.append(start.elapsed_time(end) / 1e3)
    return median(seconds[1:])


def pytorch(floats: int) -> Figures:
    """The same work on the first CUDA device."""
    torch: Any = importlib.import_module("torch")

    def rate(arrays: int, work: Callable[[], object]) -> float:
        return arrays * floats * 4 / cuda_seconds(work, c.zero_) / 1e9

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


def pytorch_convolution(side: int) -> Figures:
    """By radius, with the fastest algorithm that cuDNN finds. It pads with zeros, which costs it least."""
    torch: Any = importlib.import_module("torch")
    torch.backends.cudnn.benchmark = True
    image = torch.rand(1, 1, side, side, device="cuda")
    figures = {}
    for radius in 1, 2, 3:
        weights = torch.rand(1, 1, 2 * radius + 1, 2 * radius + 1, device="cuda")
        work = partial(torch.nn.functional.conv2d, image, weights, padding=radius)
        figures[str(radius)] = 8 * side * side / cuda_seconds(work, work) / 1e9
    return figures


def vendor_libraries(program: str) -> Figures:
    return {name: float(figure) for name, figure in map(str.split, output([program]).splitlines())}


def clblast(bench: Bench, side: int) -> float:
    """Its product of square float matrices on the first platform, in GFLOP/s by the host's clock."""
    opencl, blas = ctypes.CDLL("libOpenCL.so.1"), ctypes.CDLL("libclblast.so.1")
    handle, size, real = ctypes.c_void_p, ctypes.c_size_t, ctypes.c_float
    for create in opencl.clCreateContext, opencl.clCreateCommandQueue, opencl.clCreateBuffer:
        create.restype = handle
    platform, devices = handle(), (handle * 16)()
    opencl.clGetPlatformIDs(1, ctypes.byref(platform), None)
    opencl.clGetDeviceIDs(platform, size(0xFFFFFFFF), 16, devices, None)
    device = handle(devices[bench.device["number"] - 1])
    context = handle(opencl.clCreateContext(None, 1, ctypes.byref(device), None, None, None))
    queue = handle(opencl.clCreateCommandQueue(context, device, size(0), None))
    copy_from_host, row_major, untransposed = size(1 << 5), 101, 111
    ones = (real * side**2)(*[1.0] * side**2)
    a, b, c = (
        (handle(opencl.clCreateBuffer(context, copy_from_host, size(4 * side**2), ones, None)), size(0), size(side))
        for _ in range(3)
    )
    shape = (row_major, untransposed, untransposed, size(side), size(side), size(side))
    seconds: list[float] = []
    for _ in range(9):
        start = time.perf_counter()
        status = blas.CLBlastSgemm(*shape, real(1), *a, *b, real(0), *c, ctypes.byref(queue), None)
        if status != 0 or opencl.clFinish(queue) != 0:
            raise SystemExit(f"CLBlast failed with {status}")
        seconds.append(time.perf_counter() - start)
    return 2 * side**3 / median(seconds[1:]) / 1e9


def median_of_rounds(bench: Bench, turn: Callable[[], dict[str, Figures]]) -> dict[str, Figures]:
    """Lets every tool take its turn in each round, so that a change in load meets them all."""
    rounds = [turn() for _ in range(bench.rounds)]
    return {
        tool: {name: median(each[tool][name] for each in rounds) for name in figures}
        for tool, figures in rounds[0].items()
    }
