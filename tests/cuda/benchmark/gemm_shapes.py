#!/usr/bin/env python3
"""Times `tuned` beside `vendor` on the shapes of real models in shapes.csv, family by family.

It is no test: docs/performance.md has its figures.
"""

import argparse
import csv
import json
import statistics
import subprocess
from pathlib import Path
from typing import Any

Shape = dict[str, str]


def program_json(program: str, *words: str, given: str = "") -> Any:
    done = subprocess.run(
        [program, *words, "--json"], input=given, capture_output=True, text=True, check=False
    )
    if done.returncode != 0:
        raise SystemExit(done.stderr or done.stdout)
    return json.loads(done.stdout)


def print_blocks(shapes: list[Shape], tuned: Any, vendor: Any) -> None:
    """Adds up the linear layers of one Llama-3-8B block, for each M that decoding has."""
    blocks: dict[str, list[tuple[float, float]]] = {}
    for shape, ours, theirs in zip(shapes, tuned["stages"], vendor["stages"], strict=True):
        if shape["family"] == "decode" and shape["layer"].startswith("Llama-3-8B"):
            blocks.setdefault(shape["M"], []).append((ours["median_s"], theirs["median_s"]))
    for rows, layers in blocks.items():
        ours_s, theirs_s = map(sum, zip(*layers, strict=True))
        print(
            f"  {'Llama-3-8B block':42}{'M = ' + rows:20}{ours_s * 1e6:9.1f} us"
            f"{theirs_s * 1e6:9.1f} us{theirs_s / ours_s:6.2f}"
        )


def compare(options: argparse.Namespace, jobs: int, kind: str, shapes: list[Shape]) -> list[float]:
    """Runs the shapes as the layers of one model, prints a row for each and returns the ratios."""
    record = program_json(
        options.program,
        *f"-w gemm -d {options.device} --type {kind} --variant tuned,vendor".split(),
        *f"--jobs {jobs} -r {options.redo} --model /dev/stdin".split(),
        given="".join("{M},{K},{N},{batch}\n".format(**shape) for shape in shapes),
    )
    tuned, vendor = (sweep["points"][0] for sweep in record["sweeps"])
    for point in (tuned, vendor):
        if point["status"] != "ok":
            raise SystemExit(f"{kind}, {shapes[0]['family']}: {point['reason']}")
    ratios = []
    kernels = iter(tuned["details"].get("kernel", "").split(", "))
    for shape, ours, theirs in zip(shapes, tuned["stages"], vendor["stages"], strict=True):
        ratios.append(theirs["median_s"] / ours["median_s"])
        print(
            f"  {shape['layer']:42}{ours['name']:20}{ours['median_s'] * 1e6:9.1f} us"
            f"{theirs['median_s'] * 1e6:9.1f} us{ratios[-1]:6.2f}  {next(kernels, '')}"
        )
    print_blocks(shapes, tuned, vendor)
    return ratios


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the path of bench4xpu")
    parser.add_argument("--device", default="cuda:0")
    parser.add_argument("--type", default="bf16,fp16,fp32")
    parser.add_argument("--redo", type=int, default=9, help="samples of each shape")
    parser.add_argument("--shapes", type=Path, default=Path(__file__).with_name("shapes.csv"))
    options = parser.parse_args()

    families: dict[str, list[Shape]] = {}
    for shape in csv.DictReader(options.shapes.read_text().splitlines()):
        families.setdefault(shape["family"], []).append(shape)
    described = program_json(options.program, "describe", "gemm", "-d", options.device)
    for kind in options.type.split(","):
        for family, shapes in families.items():
            print(f"{kind}, {family}: tuned, vendor, and their ratio of rates", flush=True)
            ratios = compare(options, described["problems"][0]["jobs"], kind, shapes)
            mean = statistics.geometric_mean(ratios)
            print(f"  geometric mean {mean:.2f}, worst {min(ratios):.2f}\n")


if __name__ == "__main__":
    main()
