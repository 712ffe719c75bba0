#!/usr/bin/env python3
"""Times DeepNorm's `tuned` beside torch.compile of the same formula, for several lengths of row.

On both sides a sample is one launch between two events, submitted while the queue is held. It is
no test: docs/performance.md has its figures. It needs PyTorch.
"""

import argparse
import itertools
import math
import multiprocessing
import os
import statistics
from collections.abc import Callable

import torch
from gemm_shapes import program_json

TYPES = {"fp32": torch.float32, "fp16": torch.float16, "bf16": torch.bfloat16}
WIDTHS = "64,1001,1024,5120,16384,32768,65536,131072,262144"
TENSOR_BYTES = 512 << 20
HOLD_CYCLES = 4_000_000  # some 2 ms
ALPHA = 2.213364


def deepnorm(
    x: torch.Tensor, gx: torch.Tensor, gamma: torch.Tensor, beta: torch.Tensor
) -> torch.Tensor:
    return torch.nn.functional.layer_norm(ALPHA * x + gx, gamma.shape, gamma, beta)


def rows_of(kind: str, width: int) -> int:
    return TENSOR_BYTES // (width * TYPES[kind].itemsize)


def compiled(device: str, kind: str, width: int) -> Callable[[], torch.Tensor]:
    """Compiles for this shape alone, and checks the first and the last row."""
    torch.cuda.set_device(device)
    torch.compiler.reset()
    rows = rows_of(kind, width)
    x, gx = (torch.randn(rows, width, dtype=TYPES[kind], device=device) for _ in range(2))
    gamma, beta = (torch.randn(width, dtype=TYPES[kind], device=device) for _ in range(2))
    # A launch setting that was picked while other processes used the card must not be kept.
    options = {"autotune_local_cache": False}
    function = torch.compile(deepnorm, dynamic=False, fullgraph=True, options=options)
    got = function(x, gx, gamma, beta)[[0, -1]].float()
    expected = deepnorm(x[[0, -1]].float(), gx[[0, -1]].float(), gamma.float(), beta.float())
    torch.testing.assert_close(got, expected, rtol=0.02, atol=0.05)
    return lambda: function(x, gx, gamma, beta)


def fill_cache(device: str, kind: str, width: int) -> None:
    compiled(device, kind, width)
    torch.cuda.empty_cache()


def torch_s(function: Callable[[], torch.Tensor], redo: int) -> float:
    samples_s = []
    for _ in range(redo):
        function().fill_(math.nan)  # as bench4xpu does, which leaves the same in L2
        torch.cuda.synchronize()
        start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        torch.cuda._sleep(HOLD_CYCLES)
        start.record()
        function()
        stop.record()
        stop.synchronize()
        samples_s.append(start.elapsed_time(stop) / 1e3)
    return statistics.median(samples_s)


def tuned_s(options: argparse.Namespace, jobs: int, kind: str, width: int) -> float:
    record = program_json(
        options.program,
        *f"-w deepnorm -d {options.device} --type {kind} --variant tuned --alpha {ALPHA}".split(),
        *f"--size 1x{rows_of(kind, width)}x{width} --jobs {jobs} -r {options.redo}".split(),
    )
    point = record["sweeps"][0]["points"][0]
    if point["status"] != "ok":
        raise SystemExit(f"{kind}, H = {width}: {point['reason']}")
    return point["median_s"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the path of bench4xpu")
    parser.add_argument("--device", default="cuda:0")
    parser.add_argument("--type", default="bf16,fp32")
    parser.add_argument("--widths", default=WIDTHS, help="values of H")
    parser.add_argument("--redo", type=int, default=5, help="samples of each width")
    parser.add_argument(
        "--compilers",
        type=int,
        default=min(os.cpu_count() or 1, 8),
        help="processes that first fill torch.compile's cache, with 3 GiB of the card each, or 0",
    )
    options = parser.parse_args()

    cases = list(itertools.product(options.type.split(","), map(int, options.widths.split(","))))
    if options.compilers > 0:
        os.environ["TORCHINDUCTOR_COMPILE_THREADS"] = "1"
        with multiprocessing.get_context("spawn").Pool(options.compilers) as pool:
            pool.starmap(fill_cache, [(options.device, *case) for case in cases], chunksize=1)

    described = program_json(options.program, "describe", "deepnorm", "-d", options.device)
    print("GB/s of x, gx and y: tuned, torch.compile, and their ratio", flush=True)
    for kind, width in cases:
        ours_s = tuned_s(options, described["problems"][0]["jobs"], kind, width)
        theirs_s = torch_s(compiled(options.device, kind, width), options.redo)
        gigabytes = 3 * rows_of(kind, width) * width * TYPES[kind].itemsize / 1e9
        print(
            f"  {kind}, H = {width:<8}{gigabytes / ours_s:8.0f}{gigabytes / theirs_s:8.0f}"
            f"{theirs_s / ours_s:7.3f}",
            flush=True,
        )


if __name__ == "__main__":
    main()
