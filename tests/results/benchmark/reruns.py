#!/usr/bin/env python3
"""Runs one command of bench4xpu several times, and says how well each run foretold the others."""

import argparse
import itertools
import json
import math
import statistics
import subprocess
import tempfile
from pathlib import Path


def points_of(path):
    return [point for sweep in json.loads(path.read_text())["sweeps"] for point in sweep["points"]]


def print_intervals(paths):
    held, reaches, spreads = [], [], []
    for reruns in zip(*map(points_of, paths), strict=True):
        medians = [point["median_s"] for point in reruns]
        intervals = [point["ci95_s"] for point in reruns]
        held += [low <= statistics.median(medians) <= high for low, high in intervals]
        reaches.append(statistics.median(math.log(high / low) / 2 for low, high in intervals))
        spreads.append(1.96 * statistics.stdev(map(math.log, medians)))
    print(f"holds: {sum(held)} of {len(held)}")
    for name, values in (("reach", reaches), ("spread", spreads)):
        print(f"{name}:", "; ".join(f"{value:.2%}" for value in values))


def print_comparisons(paths):
    results = [
        json.loads(
            subprocess.run(["bench4xpu", "compare", *pair, "--json"], stdout=subprocess.PIPE).stdout
        )
        for pair in itertools.permutations(paths, 2)
    ]
    print(f"false regressions: {sum(each['regression'] for each in results)} of {len(results)}")
    detectable = [point["detectable"] for each in results for point in each["points"]]
    print(f"typical detectable: {statistics.median(detectable):.0%}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", type=int)
    parser.add_argument("words", nargs=argparse.REMAINDER, help="the options of bench4xpu")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{run}.json") for run in range(options.runs)]
        for path in paths:
            command = ["bench4xpu", *options.words, "--energy=off", "--out", path.with_suffix("")]
            subprocess.run(command, check=True, capture_output=True)
        print_intervals(paths)
        print_comparisons(paths)


if __name__ == "__main__":
    main()
