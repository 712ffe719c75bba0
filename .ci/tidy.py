"""Runs clang-tidy on every C++ source of a build, and names those that the build leaves out."""

import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# Built only on request, with another compiler, or outside the tree.
OUTSIDE_THE_BUILD = ("examples/", "tests/fuzz/")


def sources_of(unit: Path) -> frozenset[Path]:
    """A unity build's file stands for the sources that it includes."""
    included = re.findall(r'^#include "(.+\.cpp)"', unit.read_text(), re.MULTILINE)
    return frozenset(Path(name).resolve() for name in included or [unit])


def translation_units(build: Path) -> dict[frozenset[Path], Path]:
    """Kernels that are compiled once per instruction set are checked for the first of them."""
    entries = json.loads((build / "compile_commands.json").read_text())
    units: dict[frozenset[Path], Path] = {}
    for entry in entries:
        unit = Path(entry["file"])
        if unit.suffix in (".cpp", ".cxx"):
            units.setdefault(sources_of(unit), unit)
    return units


def passes(build: Path, unit: Path) -> bool:
    command = ["clang-tidy-14", "--quiet", "--config-file=.clang-tidy", "-p", str(build), str(unit)]
    command += ["--extra-arg=-Wno-unknown-warning-option", "--extra-arg=-Wno-error"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        print(done.stdout + done.stderr, flush=True)
    return done.returncode == 0


def main() -> int:
    build = Path(sys.argv[1])
    units = translation_units(build)
    covered = frozenset().union(*units)
    tracked = subprocess.check_output(["git", "ls-files", "*.cpp"], text=True).splitlines()
    for name in tracked:
        if Path(name).resolve() not in covered and not name.startswith(OUTSIDE_THE_BUILD):
            print(f"{name} is not part of this build, so clang-tidy has not seen it")
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(lambda unit: passes(build, unit), units.values()))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
