#!/usr/bin/env python3
"""Measures `stream`, `link` and `scale` on an idle CPU, in turns with likwid-bench, NetPIPE and
hyperfine. Each figure is the median of the turns. It needs those three programs and AVX2."""

import argparse
import json
import os
import re
import statistics
import subprocess
import tempfile
from functools import partial
from pathlib import Path

ISA = "avx512" if "avx512f" in Path("/proc/cpuinfo").read_text() else "avx"
LIKWID_KERNELS = {
    "read": [f"load_{ISA}"],
    "write": [f"store_{ISA}", f"store_mem_{ISA}"],
    "copy": [f"copy_{ISA}", f"copy_mem_{ISA}"],
    "triad": [f"stream_sp_{ISA}_fma", f"stream_sp_mem_{ISA}_fma"],
}
BYTES_A_CORE = {"L1": 24_576, "L2": 393_216, "L3": 3_145_728, "memory": 503_316_480}
CORES = len(os.sched_getaffinity(0))
MPIRUN = "mpirun -n 2 --bind-to core"


def output(line):
    return subprocess.run(line, shell=True, check=True, capture_output=True, text=True).stdout


def our_point(line):
    return json.loads(output(line))["sweeps"][0]["points"][0]


def in_turns(label, turns, ours, theirs):
    pairs = [(ours(), theirs()) for _ in range(turns)]
    our, their = map(statistics.median, zip(*pairs, strict=True))
    print(f"{label:32} {our:10.4g} {their:10.4g} {our / their:7.3f}", flush=True)


def our_gb_per_s(mode, size):
    line = f"bench4xpu -g openmp -w stream --mode {mode} --size {size} --jobs {CORES} --json"
    return our_point(line)["rate"] / 1e9


def likwid_gb_per_s(kernels, size):
    # Its own search for a count takes seconds, in which a shared host's speed changes.
    work = f"-W N:{size}B:{CORES} -i {CORES * 10**10 // size}"
    printed = (output(f"likwid-bench -t {kernel} {work}") for kernel in kernels)
    return max(float(re.search(r"MByte/s:\s+(\S+)", text)[1]) for text in printed) / 1e3


def stream(turns):
    for mode, kernels in LIKWID_KERNELS.items():
        for level, size in BYTES_A_CORE.items():
            usable = kernels if level == "memory" else kernels[:1]
            ours = partial(our_gb_per_s, mode, size * CORES)
            theirs = partial(likwid_gb_per_s, usable, size * CORES)
            in_turns(f"{mode}, {level}, GB/s", turns, ours, theirs)


def our_message_us(size):
    line = f"{MPIRUN} bench4xpu -w link --mpi fleet --mode one-way --size {size} --json"
    return our_point(line)["median_s"] * 1e6


def netpipe_us(size):
    output(f"{MPIRUN} NPopenmpi -l {size} -u {size} -p 0 -o netpipe.txt")
    megabits_per_s = float(Path("netpipe.txt").read_text().split()[1])  # its time has few digits
    return 8 * size / 2**20 / megabits_per_s * 1e6


def link(turns):
    for size in (8, 1 << 10, 1 << 16, 1 << 20, 1 << 24):
        ours, theirs = partial(our_message_us, size), partial(netpipe_us, size)
        in_turns(f"{size} bytes, us", turns, ours, theirs)


def our_run_ms(command, runs):
    return our_point(f"bench4xpu scale --jobs 1 -r {runs} --json -- {command}")["median_s"] * 1e3


def hyperfine_ms(command, runs):
    output(f"hyperfine -N -w 1 -r {runs} --export-json times.json '{command}'")
    return json.loads(Path("times.json").read_text())["results"][0]["median"] * 1e3


def scale(turns):
    Path("numbers").write_text(" ".join(str(n * n) for n in range(40_000)))
    for command, runs in {"true": 500, "sleep 0.02": 30, "xz -T1 -c numbers": 10}.items():
        ours, theirs = partial(our_run_ms, command, runs), partial(hyperfine_ms, command, runs)
        in_turns(f"{command}, ms", turns, ours, theirs)


def main():
    comparisons = {function.__name__: function for function in (stream, link, scale)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("comparison", choices=comparisons)
    parser.add_argument("--turns", type=int, default=5)
    options = parser.parse_args()
    print(f"{'':32} {'bench4xpu':>10} {'peer':>10} {'ratio':>7}")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        comparisons[options.comparison](options.turns)


if __name__ == "__main__":
    main()
