"""Runs the built program, which BENCH4XPU_BUILD locates (default: build/)."""

import json
import os
import subprocess
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("BENCH4XPU_BUILD", SOURCE / "build"))
PROGRAM = BUILD / "bin" / "bench4xpu"
SHARED = SOURCE.parent / "shared"


def strict_json(text):
    def refuse(constant):
        raise ValueError(f"{constant} is not JSON")

    return json.loads(text, parse_constant=refuse)


def command(*words):
    """Each str is split at spaces. A Path is one word, whatever it holds."""
    line = [str(PROGRAM)]
    for word in words:
        line += word.split() if isinstance(word, str) else [str(word)]
    return line


def run(*words, code=0, env=None, **options):
    """Runs it in the current folder, and asserts its exit code."""
    done = subprocess.run(
        command(*words),
        env={**os.environ, **(env or {})},
        capture_output=True,
        text=True,
        timeout=300,
        check=False,
        **options,
    )
    assert done.returncode == code, done.stdout + done.stderr
    return done


def run_json(*words, **options):
    return strict_json(run(*words, "--json", **options).stdout)


def points_of(record):
    return [point for sweep in record["sweeps"] for point in sweep["points"]]


def faults(listed=""):
    """The environment that adds the `faulty` backend of tests/faulty/."""
    return {"BENCH4XPU_PLUGIN_PATH": str(BUILD / "tests/faulty/plugins"), "FAULTS": listed}
