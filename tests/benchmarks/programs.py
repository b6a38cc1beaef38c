#!/usr/bin/env python3
"""Times `simulate` on two cores, from the source to the report, against the time that a student will wait."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness import Bench, parser_for

PROGRAMS = Path(__file__).resolve().parents[1] / "data/programs"
HOMEWORK = Path(__file__).resolve().parents[2] / "resources/homework"

SOURCE = """
#include <cstdio>
#include <vector>
__global__ void add(const float* a, const float* b, float* c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];
}
__global__ void multiply(const float* a, const float* b, float* c, int n) {
    int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
    float sum = 0;
    for (int k = 0; k < n; ++k) sum += a[y * n + k] * b[k * n + x];
    c[y * n + x] = sum;
}
int main() {
    const int n = SIDE ? SIDE * SIDE : N;
    std::vector<float> host(n, 1);
    float *a, *b, *c;
    for (float** each : {&a, &b, &c}) cudaMalloc(each, n * sizeof(float));
    for (float* each : {a, b}) cudaMemcpy(each, host.data(), n * sizeof(float), cudaMemcpyHostToDevice);
    for (int i = 0; i < LAUNCHES; ++i) {
        if (SIDE) multiply<<<dim3(SIDE / 16, SIDE / 16), dim3(16, 16)>>>(a, b, c, SIDE);
        else add<<<(n + 255) / 256, 256>>>(a, b, c, n);
    }
    cudaMemcpy(host.data(), c, n * sizeof(float), cudaMemcpyDeviceToHost);
    return host[n - 1] != (SIDE ? SIDE : 2);
}
"""


def cost(command: list[str], rounds: int, code: int = 0) -> tuple[float, float]:
    """The seconds and the mebibytes of the quickest round."""
    costs = []
    for _ in range(rounds):
        start = time.monotonic()
        child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        if os.waitstatus_to_exitcode(status) != code:
            raise SystemExit(f"{' '.join(command)} failed")
        costs.append((time.monotonic() - start, usage.ru_maxrss / 1024))
    return min(costs)


def sizes(n: int = 0, side: int = 0, launches: int = 1) -> list[str]:
    return ["sizes.cu", f"-DN={n}", f"-DSIDE={side}", f"-DLAUNCHES={launches}"]


def long_launch(bench: Bench) -> None:
    start = time.monotonic()
    with subprocess.Popen([bench.cli, "simulate", *sizes(side=4096)], stderr=subprocess.PIPE, text=True) as child:
        assert child.stderr
        if not any("from a sample" in line for line in child.stderr):
            raise SystemExit("the long launch showed no sample")
        shown = time.monotonic()
        child.send_signal(signal.SIGINT)
        child.communicate()
    bench.ratio("A product of 4096 shows a sample, in seconds", shown - start, 5, 1, at_most=True)
    bench.ratio("It stops, in seconds", time.monotonic() - shown, 1, 1, at_most=True)


def main() -> int:
    arguments = parser_for(__doc__).parse_args()
    bench = Bench(str(Path(arguments.cli).resolve()), {}, arguments.rounds)
    nvcc = str(Path(bench.cli).with_name("stridescope-nvcc"))
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        Path("sizes.cu").write_text(SOURCE)
        shutil.copytree(PROGRAMS / "streams", "streams")
        thrust = str(next((PROGRAMS / "thrust").glob("*.cu")))

        def seconds(what: list[str], code: int = 0) -> float:
            return cost([bench.cli, "simulate", *what], bench.rounds, code)[0]

        bench.ratio("One file and its Makefile, in seconds", seconds(["streams"]), 2, 1, at_most=True)
        bench.ratio("The tutorial's three files, in seconds", seconds([str(HOMEWORK)], 1), 2, 1, at_most=True)
        compiling = cost([nvcc, "-c", thrust], bench.rounds)[0]
        bench.ratio("Thrust, against compiling it and one second", seconds([thrust]), compiling + 1, 1, at_most=True)
        bench.ratio("Adding 100 million, in seconds", seconds(sizes(n=100_000_000)), 10, 1, at_most=True)
        bench.ratio("A naive product of 1024, in seconds", seconds(sizes(side=1024)), 15, 1, at_most=True)
        long_launch(bench)
        memory = []
        for launches in (10_000, 100):
            # Apart from the build, whose compiler needs more than the program.
            cost([nvcc, *sizes(n=1024, launches=launches)], 1)
            memory.append(cost(["./a.out"], bench.rounds)[1])
        bench.ratio("Memory of 10,000 launches and of 100, in MiB", memory[0], memory[1], 1.05, at_most=True)
    return 1 if bench.missed else 0


if __name__ == "__main__":
    sys.exit(main())
