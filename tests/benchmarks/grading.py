#!/usr/bin/env python3
"""Grades a made-up class of 120 files twice, and prints the times and whether the scores agree."""

import json
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from harness import output, parser_for

SOLUTIONS = Path(__file__).resolve().parents[1] / "data/solutions"
FILES = 120


def make_class(cli: str, exercise: str, folder: Path) -> None:
    solved = {ending: (SOLUTIONS / f"{exercise}.{ending}").read_text() for ending in ("cu", "cl")}

    def beginning_with(statements: str) -> bytes:
        return solved["cu"].replace(") {\n", ") {\n" + statements + "\n", 1).encode()

    odd = {
        "loop.cu": beginning_with("for (volatile int spin = 0; spin >= 0; spin = 0) {}"),
        "array.cu": beginning_with("volatile int big[1 << 29]; big[threadIdx.x] = 1;"),
        "buffer.cu": ("//@ scratch huge: float[1 << 36]\n" + solved["cu"]).encode(),
        "empty.cu": b"",
        "report.pdf": b"%PDF-1.4\n\0",
        "notepad.cu": solved["cu"].encode("utf-16"),
        "=SUM(A1).cu": solved["cu"].encode(),
    }
    for name, content in odd.items():
        (folder / name).write_bytes(content)
    usual = [
        *solved.items(),
        *solved.items(),
        ("cu", output([cli, "exercise", exercise, "--cuda"])),
        ("cl", output([cli, "exercise", exercise])),
        ("cu", solved["cu"].replace("__syncthreads();", "")),
    ]
    for number in range(FILES - len(odd)):
        ending, text = usual[number % len(usual)]
        # A variable of its own keeps the simulator from using an earlier file's program.
        text = text.replace(") {\n", f") {{\n    int own{number} = 0;\n", 1)
        (folder / f"{number:03}.{ending}").write_text(f"//@ author Student {number}\n{text}")


def make_programs(cli: str, exercise: str, folder: Path) -> None:
    solved = (SOLUTIONS / f"{exercise}.cu").read_text()
    start = "int main(int argc, char** argv) {"
    usual = [solved, solved, solved, output([cli, "exercise", exercise, "--cuda"])]
    odd = [solved.replace(start, start + " for (volatile int spin = 0;; spin = 0) {}"), "", "int main() { oops; }"]
    for number in range(FILES):
        text = odd[number] if number < len(odd) else f"//@ author Student {number}\n{usual[number % len(usual)]}"
        (folder / f"{number:03}.cu").write_text(text)


def main() -> int:
    parser = parser_for(__doc__)
    parser.add_argument("exercise", nargs="?", default="transpose")
    arguments = parser.parse_args()
    cli = str(arguments.cli)
    rounds = []
    with tempfile.TemporaryDirectory() as folder:
        make = make_class if (SOLUTIONS / f"{arguments.exercise}.cl").exists() else make_programs
        make(cli, arguments.exercise, Path(folder))
        for _ in range(2):
            start = time.monotonic()
            rounds.append(json.loads(output([cli, "grade", arguments.exercise, folder, "--json", "-"])))
            print(f"{len(rounds[-1])} files in {time.monotonic() - start:.0f} s", flush=True)
    print("Scores:", dict(Counter(row["score"] for row in rounds[0])))
    for row in rounds[0]:
        if not row["student"]:
            print(f"{Path(row['file']).name:>12} {row['score']!s:>4}  {row['reason']}")
    print("The two rounds", "agree." if rounds[0] == rounds[1] else "DIFFER.")
    return 0 if rounds[0] == rounds[1] else 1


if __name__ == "__main__":
    sys.exit(main())
