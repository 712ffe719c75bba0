#!/usr/bin/env python3
"""Takes the figures of docs/performance.md again, by running the commands that it shows.

Name sections to run only those. The output of each goes to FOLDER/SECTION.log, with its records
beside it. A command that this machine cannot run is reported, and the others go on.
"""

import argparse
import os
import re
import subprocess
import sys
import time
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[1]


def commands_by_section() -> dict[str, list[str]]:
    page = (SOURCE / "docs/performance.md").read_text(encoding="utf-8")
    sections = {}
    for title, body in re.findall(r"^## (.+?)\n(.*?)(?=^## |\Z)", page, re.MULTILINE | re.DOTALL):
        blocks = "".join(re.findall(r"^```sh\n(.*?)^```", body, re.MULTILINE | re.DOTALL))
        name = "-".join(re.findall(r"\w+", title.lower()))
        sections[name] = blocks.replace("\\\n", "").splitlines()
    return {name: commands for name, commands in sections.items() if commands}


def main() -> int:
    sections = commands_by_section()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("sections", nargs="*", help=", ".join(sections))
    options = parser.parse_args()
    if unknown := set(options.sections) - set(sections):
        parser.error(f"expected some of {', '.join(sections)}, got {', '.join(sorted(unknown))}")

    options.folder.mkdir(exist_ok=True)
    for name in ("build", "tests", "examples"):
        if not (options.folder / name).is_symlink():
            (options.folder / name).symlink_to(SOURCE / name)
    environment = {**os.environ, "PATH": f"{SOURCE / 'build/bin'}:{os.environ['PATH']}"}
    environment.pop("OPENBLAS_CORETYPE", None)  # it can halve the peer's speed
    failures = 0
    for name in options.sections or sections:
        with (options.folder / f"{name}.log").open("w") as log:
            for command in sections[name]:
                print(f"$ {command}", file=log, flush=True)
                start_s = time.monotonic()
                done = subprocess.run(
                    ["bash", "-c", command],
                    cwd=options.folder,
                    env=environment,
                    stdout=log,
                    stderr=log,
                    check=False,
                )
                outcome = "failed" if done.returncode else "ran"
                print(
                    f"{name}: {outcome} in {time.monotonic() - start_s:.1f} s: {command}",
                    flush=True,
                )
                failures += done.returncode != 0
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
