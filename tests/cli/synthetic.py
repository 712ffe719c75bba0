"""Made-up records for the tests of commands that only read them. No time here was measured."""

import json
import math
import random
import statistics

DEVICE = {"id": "cuda:0", "backend": "cuda", "alu": "GPU", "name": "Test GPU"}


def point(groups, threads, time_s, work=1e9, **members):
    noise = random.Random(f"{groups} {threads} {time_s}")
    samples = [time_s * noise.lognormvariate(0, 0.01) for _ in range(7)]
    median_s = statistics.median(samples)
    return {
        "jobs": groups * threads,
        "groups": groups,
        "threads": threads,
        "status": "ok",
        "reason": None,
        "samples_s": samples,
        "median_s": median_s,
        "mean_s": statistics.fmean(samples),
        "stddev_s": statistics.pstdev(samples),
        "ci95_s": [min(samples), max(samples)],
        "rate": work / median_s,
        "outputs": {},
        "check": {"method": "serial reference", "coverage": 1.0},
        "warnings": [],
        **members,
    }


def not_ok(groups, threads, status, reason):
    shape = {"jobs": groups * threads, "groups": groups, "threads": threads}
    return {**shape, "status": status, "reason": reason}


def sweep(workload, points, parameters=None, **members):
    return {
        "workload": workload,
        "parameters": parameters or {},
        "variant": "tuned",
        "para": "Hybrid",
        "scaling": "strong",
        "timing": "kernel",
        "device": DEVICE,
        "rate_unit": "samples/s",
        "points": points,
        **members,
    }


def record(sweeps, **members):
    environment = {"host": "node1", "date": "2026-01-31T14:25:01Z", "command": "bench4xpu"}
    head = {"format": "bench4xpu", "version": 1, "complete": True, "environment": environment}
    return {**head, "sweeps": sweeps, **members}


def save(path, content):
    path.write_text(json.dumps(content), encoding="utf-8")
    return path


def pi_sweep(t1_s=2.0, width=256, **members):
    """Amdahl's law with 0.1% serial, up to the device's width."""
    counts = [2**power for power in range(13)]
    points = [point(n, 1, t1_s * (0.001 + 0.999 / min(n, width))) for n in counts]
    parameters = {"type": "fp32", "marsaglia": "MWC", "iterations": 10**9}
    return sweep("pi", points, parameters, width=width, **members)


def grid_sweep(blocks, threads):
    """Shapes of more than 1024 threads are unsupported."""
    points = [
        point(b, t, math.ceil(b / 132) / (b * min(t, 128)))
        if t <= 1024
        else not_ok(b, t, "unsupported", "a group holds at most 1024 threads")
        for b in blocks
        for t in threads
    ]
    parameters = {"type": "int32", "marsaglia": "KISS", "iterations": 10**9}
    return sweep("pi", points, parameters, para="Grid")


def peak_sweep(workload, rate, unit, parameters, intensity=1.0, stages=(), **members):
    work = 1e12
    total = sum(share for _, share, _ in stages)
    layers = [
        {"name": name, "work": work * part, "median_s": work / rate * share / total}
        for name, share, part in stages
    ]
    declared = {"operations": work, "bytes_moved": work / intensity, "stages": layers}
    points = [point(132, 256, work / rate, work, **declared)]
    return sweep(workload, points, parameters, para="Peak", rate_unit=unit, **members)


def ising_sweeps(field=0.0):
    states = [(1.5, -1.951, 0.987), (2.0, -1.746, 0.911), (2.5, -1.106, 0.02), (3.0, -0.817, -0.01)]
    return [
        sweep(
            "metropolis",
            [point(132, 256, 0.01, outputs={"energy": energy, "magnetization": magnetization})],
            {"size": 1024, "temperature": temperature, "coupling": 1.0, "field": field},
            rate_unit="flips/s",
        )
        for temperature, energy, magnetization in states
    ]


def everything():
    """A record that has every kind of plot, a failure and a warning."""
    plain = pi_sweep(7.0, variant="plain")
    plain["points"][3] = not_ok(8, 1, "wrong", "job 5 counted 0 where the reference has 98174")
    plain["points"][9]["warnings"] = ["the device was throttled by its power cap"]
    layers = [("3072x1024x1024", 3, 0.4), ("512x64x512x96", 4, 0.1), ("3072x1024x4096", 3, 0.5)]
    model = {"model": "bert", "type": "fp32"}
    return record(
        [
            pi_sweep(),
            plain,
            grid_sweep([2**p for p in range(11)], [2**p for p in range(12)]),
            peak_sweep("copy", 3e12, "B/s", {}),
            peak_sweep("fma", 64e12, "FLOP/s", {"type": "fp32"}),
            peak_sweep("fma", 32e12, "FLOP/s", {"type": "fp64"}),
            peak_sweep("gemm", 44e12, "FLOP/s", model, 150, layers),
            peak_sweep("gemm", 47e12, "FLOP/s", model, 150, layers, variant="vendor"),
            peak_sweep("deepnorm", 2e12, "B/s", {"type": "fp32"}, 0.75),
            *ising_sweeps(),
        ]
    )
