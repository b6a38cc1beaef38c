"""Runs clang-format and clang-tidy on all C++ code, skipping files that passed unchanged.

Usage: lint.py BUILD_FOLDER
"""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT: Path = Path(__file__).resolve().parent.parent
FOLDERS: tuple[str, ...] = ("app", "core", "kernels", "tests", "tracer", "ui")
PASSED: Path = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "stridescope-lint"


def sources(suffix: str) -> list[Path]:
    return sorted(path for folder in FOLDERS for path in (ROOT / folder).rglob("*" + suffix))


def with_headers(path: Path, found: set[Path]) -> set[Path]:
    """The file and every header of ours that it reaches."""
    if path.is_file() and path not in found:
        found.add(path)
        for name in re.findall(r'^#include "(.+)"', path.read_text(), re.MULTILINE):
            with_headers(ROOT / name, found)
    return found


def clang_flags(command: str) -> list[str]:
    """What a compile command means for parsing. Clang cannot read GCC's precompiled headers."""
    words = shlex.split(command)
    flags: list[str] = []
    for before, word in zip(words, words[1:]):
        if word.startswith(("-D", "-I", "-std=", "-fPI")) or "-isystem" in (before, word):
            flags.append(word)
    return flags


def tidy(path: Path, flags: list[str], setup: str) -> bool:
    digest = hashlib.sha256((setup + " ".join(flags).replace(str(ROOT), "")).encode())
    for part in sorted(with_headers(path, set())):
        digest.update(part.read_bytes())
    stamp = PASSED / digest.hexdigest()
    if stamp.exists():
        return True
    result = subprocess.run(
        ["clang-tidy-16", "--quiet", str(path), "--", *flags], capture_output=True, text=True
    )
    if result.returncode == 0:
        stamp.touch()
    else:
        print(result.stdout or result.stderr, flush=True)
    return result.returncode == 0


def main() -> int:
    files = sources(".cpp")
    formatted = subprocess.run(["clang-format-16", "--dry-run", "-Werror", *files, *sources(".h")])

    database = json.loads((Path(sys.argv[1]) / "compile_commands.json").read_text())
    flags = {Path(entry["file"]).resolve(): clang_flags(entry["command"]) for entry in database}
    setup = subprocess.check_output(["clang-tidy-16", "--version"], text=True)
    setup += (ROOT / ".clang-tidy").read_text()
    PASSED.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda path: tidy(path, flags[path], setup), files))
    print(f"clang-tidy: {sum(results)} of {len(results)} files are clean")
    return 0 if all(results) and formatted.returncode == 0 else 1


if __name__ == "__main__":
    sys.exit(main())
