#!/usr/bin/env python3
"""Holds the times in the command line's warnings of long launches against the real ones."""

import json
import re
import subprocess

from harness import bench_from, parser_for

ON_CPU = [
    "map --flops 32768 --length 2^24",
    "stencil --radius 4096 --length 2^23",
    "stencil --radius 256 --length 2^23 --variant global",
    "stencil --radius 4096 --length 2^23 --variant local",
    "random --streams 1 --count 2^22",
    "random --streams 4096 --count 2^29 --precision single",
    "reduce --variant atomic --length 2^27",
    "reduce --variant tree --length 2^28",
    "histogram --variant global --bins 1 --length 2^27",
    "histogram --variant local --bins 256 --length 2^29",
    "transpose --variant naive --rows 16384 --cols 16384",
    "transpose --variant tiled --rows 16384 --cols 32768",
    "stride --index 28 --vector 1 --grid 8 --workgroup 0 --stride 8",
    "row-sums --variant shuffled --rows 2 --cols 2^23",
    "mountain --gap 8 --size 1GiB --loads 2^28",
    "streams --kernel R1W1 --size 256MiB --block 1024 --vector 4 --halo 510",
]
ON_GPU = [
    "streams --kernel R1W1 --model single --size 256MiB",
    "stencil --radius 4096 --length 2^28 --variant global",
    "stencil --radius 16384 --length 2^28",
    "map --flops 65536 --length 2^30",
    "map --flops 65536 --length 2^26 --workgroup 1",
    "histogram --variant global --bins 1 --length 2^31",
    "random --streams 1 --count 2^23",
    "stride --index 30 --grid 8 --stride 8",
    "stride --index 30 --grid 30 --workgroup 0",
    "row-sums --variant direct --rows 64 --cols 2^22",
]


def main() -> None:
    bench = bench_from(parser_for(__doc__).parse_args())
    for words in ON_GPU if bench.is_gpu else ON_CPU:
        command = [bench.cli, "run", *words.split(), "--device", str(bench.device["number"])]
        result = subprocess.run([*command, "--samples", "1", "--json", "-"], capture_output=True, text=True)
        if result.returncode != 0:
            print(f"{words:<72}{result.stderr.strip()}")
            continue
        real = json.loads(result.stdout)["points"][0]["median_s"]
        said = re.search(r"about (\d+ \w+)", result.stderr)
        print(f"{words:<72}took {real:6.2f} s, foreseen: {said.group(1) if said else 'under 1 s'}", flush=True)


if __name__ == "__main__":
    main()
