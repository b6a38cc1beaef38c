"""What the speed comparisons share: running programs and printing ratios against targets."""

import argparse
import json
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Optional

Json = dict[str, Any]


def output(command: list[str], cwd: Optional[Path] = None, env: Optional[dict[str, str]] = None) -> str:
    result = subprocess.run(
        command, cwd=cwd, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=600
    )
    if result.returncode != 0:
        raise SystemExit(f"{' '.join(command)} ended with {result.returncode}:\n{result.stderr}")
    return result.stdout


@dataclass
class Bench:
    cli: str
    device: Json
    rounds: int
    missed: int = 0

    @property
    def is_gpu(self) -> bool:
        return bool(self.device["type"] == "GPU")

    def run(self, arguments: str) -> list[Json]:
        """The points of one of our runs. Any that is not ok ends the comparison."""
        command = [self.cli, "run", *arguments.split(), "--device", str(self.device["number"])]
        points: list[Json] = json.loads(output([*command, "--json", "-"]))["points"]
        for point in points:
            if point["status"] != "ok":
                raise SystemExit(f"{arguments}: {point['reason']}")
        return points

    def figures(self, arguments: str, key: str, metric: str = "gb_per_s") -> dict[str, float]:
        """One metric for each value of a swept parameter."""
        return {str(point["params"][key]): point["metrics"][metric] for point in self.run(arguments)}

    def ratio(self, what: str, ours: float, theirs: float, target: float, at_most: bool = False) -> None:
        met = ours / theirs <= target if at_most else ours / theirs >= target
        self.report(what, ours, theirs, f"{'<=' if at_most else '>='} {target:<5}", met)

    def near(self, what: str, ours: float, theirs: float, within: float = 0.15) -> None:
        self.report(what, ours, theirs, f"1 +- {within:<3}", abs(ours / theirs - 1) <= within)

    def report(self, what: str, ours: float, theirs: float, target: str, met: bool) -> None:
        self.missed += not met
        print(
            f"{what:<58}{ours:10.4g} /{theirs:10.4g} = {ours / theirs:6.3f}"
            f"  target {target} {'met' if met else 'MISSED'}",
            flush=True,
        )


def parser_for(description: Optional[str]) -> argparse.ArgumentParser:
    built = Path(__file__).resolve().parents[2] / "build/bin/stridescope-cli"
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--cli", default=built if built.exists() else shutil.which("stridescope-cli"))
    parser.add_argument("--device", type=int, default=1, help="our device number")
    parser.add_argument("--rounds", type=int, default=3, help="turns that each tool takes")
    return parser


def bench_from(arguments: argparse.Namespace) -> Bench:
    # We pin PoCL's threads, so the peers get the same.
    os.environ.setdefault("POCL_AFFINITY", "1")
    devices: list[Json] = json.loads(output([str(arguments.cli), "devices", "--json"]))
    device = devices[arguments.device - 1]
    print(f"{device['name']}, driver {device['driver']}, {arguments.rounds} rounds")
    return Bench(str(arguments.cli), device, arguments.rounds)
