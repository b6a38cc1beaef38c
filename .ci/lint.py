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
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

ROOT: Path = Path(__file__).resolve().parent.parent
FOLDERS: tuple[str, ...] = ("app", "core", "kernels", "runtime/library", "tests", "ui")
BATCH_FILES: int = 100
PASSED: Path = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "stridescope-lint"


def sources(suffix: str) -> list[Path]:
    """The programs in tests/data are inputs, which must stay as students write them."""
    found = (path for folder in FOLDERS for path in (ROOT / folder).rglob("*" + suffix))
    return sorted(path for path in found if not path.is_relative_to(ROOT / "tests/data"))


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


def flags_by_file(build: Path) -> dict[Path, list[str]]:
    """A file that is compiled with others has the flags of the generated file that includes them."""
    flags: dict[Path, list[str]] = {}
    # GCC keeps backtrace.h among its own headers.
    of_gcc = subprocess.check_output(["g++", "-print-file-name=include"], text=True).strip()
    for entry in json.loads((build / "compile_commands.json").read_text()):
        compiled = Path(entry["file"])
        text = compiled.read_text() if "Unity" in compiled.parts else ""
        for path in [compiled, *map(Path, re.findall(r'^#include "(/.+)"', text, re.MULTILINE))]:
            flags[path.resolve()] = [*clang_flags(entry["command"]), "-idirafter" + of_gcc]
    return flags


def stamp_of(path: Path, flags: list[str], setup: str) -> Path:
    digest = hashlib.sha256((setup + " ".join(flags).replace(str(ROOT), "")).encode())
    for part in sorted(with_headers(path, set())):
        digest.update(part.read_bytes())
    return PASSED / digest.hexdigest()


def is_experiment(path: Path) -> bool:
    """They all name their parts alike, so each is read in a namespace of its own."""
    text = path.read_text()
    has_members = re.search(r"^(\S+ )?[A-Z]\w+::\w+\(", text, re.MULTILINE)
    return not has_members and bool(re.search(r"^Experiment \w+\(\) \{", text, re.MULTILINE))


@cache
def own_names(path: Path) -> set[str]:
    """Roughly, the names that a file defines outside its classes."""
    if is_experiment(path):
        return set()
    pattern = r"^(?!namespace)\w[^(={\n]*?(?<![:\w])(\w+)(?: : [^{\n]*)? ?[(={]"
    return set(re.findall(pattern, path.read_text(), re.MULTILINE)) - {"main", "SUITE", "fields", "void"}


def group_of(path: Path) -> str:
    """A module that a driver loads has flags of its own, and the simulator has its own namespaces."""
    if path.parent.name in ("ptx", "simulate", "watch"):
        return "simulator"
    is_module = path.name in ("faulty_driver.cpp", "access_log.cpp")
    return path.name if is_module else path.relative_to(ROOT).parts[0]


def batches(files: list[Path]) -> list[list[Path]]:
    """Files that can be read as one. Most of clang-tidy's time goes to the system's headers."""
    found: list[list[Path]] = []
    for path in files:
        for batch in found:
            taken = set().union(*map(own_names, batch))
            fits = group_of(batch[0]) == group_of(path) and not taken & own_names(path)
            if fits and len(batch) < BATCH_FILES:
                batch.append(path)
                break
        else:
            found.append([path])
    return sorted(found, key=len, reverse=True)


def complaints(path: Path, flags: list[str]) -> str:
    command = ["clang-tidy-16", "--quiet", f"--config-file={ROOT}/.clang-tidy", str(path)]
    result = subprocess.run([*command, "--", *flags], capture_output=True, text=True)
    return "" if result.returncode == 0 else result.stdout or result.stderr


def part_of(path: Path, number: int) -> str:
    """A file's text with its main renamed. The #undef also lets the next file include a header again."""
    start = re.compile(r"^(?=int main\()", re.MULTILINE)
    text = start.sub(f"#define main main{number}\n", path.read_text()) + "#undef main\n"
    own = f"namespace stridescope::part{number} {{"
    return text.replace("namespace stridescope {", own) if is_experiment(path) else text


def clean_files(batch: list[Path], flags: dict[Path, list[str]]) -> list[Path]:
    if len(batch) == 1:
        # Alone, a file's complaints have their own lines, and its names cannot clash with another's.
        if text := complaints(batch[0], flags[batch[0]]):
            print(text, flush=True)
        return [] if text else batch
    with tempfile.TemporaryDirectory() as folder:
        joined = Path(folder) / "joined.cpp"
        joined.write_text("".join(part_of(path, i) for i, path in enumerate(batch)))
        # A renamed main may lack its return. The build checks all other functions for one.
        if not complaints(joined, ["-Wno-return-type", *(flag for path in batch for flag in flags[path])]):
            return batch
    half = len(batch) // 2
    return clean_files(batch[:half], flags) + clean_files(batch[half:], flags)


def main() -> int:
    files = sources(".cpp")
    formatted = subprocess.run(["clang-format-16", "--dry-run", "-Werror", *files, *sources(".h")])

    flags = flags_by_file(Path(sys.argv[1]))
    setup = subprocess.check_output(["clang-tidy-16", "--version"], text=True)
    setup += (ROOT / ".clang-tidy").read_text()
    PASSED.mkdir(parents=True, exist_ok=True)
    stamps = {path: stamp_of(path, flags[path], setup) for path in files}
    waiting = batches([path for path in files if not stamps[path].exists()])
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for clean in pool.map(lambda batch: clean_files(batch, flags), waiting):
            for path in clean:
                stamps[path].touch()
    passed = sum(stamp.exists() for stamp in stamps.values())
    print(f"clang-tidy: {passed} of {len(files)} files are clean")
    return 0 if passed == len(files) and formatted.returncode == 0 else 1


if __name__ == "__main__":
    sys.exit(main())
