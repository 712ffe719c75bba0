"""`run` on the CPU: sweeps, flags, and the files that it leaves."""

import csv
import os
from pathlib import Path

import numpy as np
import pytest
from program import SHARED, faults, points_of, run, run_json, strict_json

QUICK = "-g openmp -i 64000 -r 2"


def shapes(record):
    return [(point["groups"], point["threads"]) for point in points_of(record)]


def test_a_default_sweep_shows_its_work_and_saves_it():
    shown = run("--alu cpu -i 1M")
    for part in ("openmp:0", "speed-up", "efficiency", "amdahl", "Peak rate", "Serial fraction"):
        assert part in shown.stdout
    assert "\x1b" not in shown.stdout + shown.stderr
    assert "\r" not in shown.stderr
    (path,) = Path("bench4xpu-results").glob("*.json")
    assert f"Wrote {path}" in shown.stdout

    record = strict_json(path.read_text())
    (sweep,) = record["sweeps"]
    assert (record["format"], record["version"], record["complete"]) == ("bench4xpu", 1, True)
    assert (sweep["para"], sweep["variant"], sweep["timing"]) == ("Hybrid", "tuned", "kernel")
    jobs = [point["jobs"] for point in sweep["points"]]
    assert jobs == [2**power for power in range(len(jobs))]
    assert jobs[-1] > sweep["width"]

    with np.load(path.with_suffix(".npz"), allow_pickle=False) as arrays:
        table = arrays["arr_0"]
    for column, point in zip(table.T, sweep["points"], strict=True):
        samples = point["samples_s"]
        expected = [point["jobs"], np.mean(samples), np.median(samples), np.std(samples)]
        assert column == pytest.approx(expected)
        assert point["rate"] == pytest.approx(point["outputs"]["samples"] / point["median_s"])


def test_the_originals_command_line_works():
    shown = run("-a CPU -g OpenCL -p Hybrid -i 100000 -s 1 -e 8 -t 1 -r 5 -f --out old")
    assert "Amdahl Normalized: T=" in shown.stdout
    assert "Mylq 2nd order Normalized: T=" in shown.stdout
    record = strict_json(Path("old.json").read_text())
    assert shapes(record) == [(1, n) for n in range(1, 8)] + [(2, 4)]
    assert {len(point["samples_s"]) for point in points_of(record)} == {5}


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("-e 3", [(1, 1), (2, 1), (3, 1)]),
        ("-s15", [(15, 1), (16, 1)]),
        ("--jobs=4:12:4 --parastyle threads", [(1, 4), (1, 8), (1, 12)]),
        ("--jobs 64 -p Blocks,Threads,Hybrid", [(64, 1), (1, 64), (4, 16)]),
        ("--blocks 1:2 --thr 3,5", [(1, 3), (1, 5), (2, 3), (2, 5)]),
    ],
)
def test_shapes(options, expected):
    assert shapes(run_json(QUICK, options)) == expected


def test_weak_scaling_gives_each_job_the_work():
    record = run_json(QUICK, "--scaling weak --jobs 1,2,4,8")
    assert [p["outputs"]["samples"] for p in points_of(record)] == [64000, 128000, 256000, 512000]
    assert "gustafson" in [fit["model"] for fit in record["sweeps"][0]["fits"]]


def test_a_peak_search_tries_shapes_that_fill_the_device():
    (sweep,) = run_json(QUICK, "--jobs peak")["sweeps"]
    assert len(sweep["points"]) > 2
    assert all(point["groups"] >= sweep["device"]["compute_units"] for point in sweep["points"])


@pytest.mark.parametrize(("option", "timing"), [("--timing transfer", "transfer"), ("-o", "total")])
def test_the_wider_timings_go_by_the_hosts_clock(option, timing):
    (sweep,) = run_json("-g faulty -i 1000 --jobs 1 -r 2", option, env=faults())["sweeps"]
    assert sweep["timing"] == timing
    assert 0 < sweep["points"][0]["median_s"] < 1  # the device's own clock says 1 s


def test_short_launches_are_batched_and_still_checked():
    (point,) = points_of(run_json("-g openmp -i 10 --jobs 1 -r 2"))
    assert point["batch"] > 1
    assert point["outputs"]["samples"] == 10


def test_m_is_the_generator_or_the_memory():
    (sweep,) = run_json(QUICK, "--jobs 2 -m kiss -v INT64")["sweeps"]
    assert (sweep["parameters"]["marsaglia"], sweep["parameters"]["type"]) == ("KISS", "int64")
    (point,) = points_of(run_json(QUICK, "--jobs 2 -w splutter -m 8"))
    assert len(point["outputs"]["histogram"]) == 8


def test_counts_go_past_32_bits():
    (point,) = points_of(
        run_json("-g openmp -m cong -v int32 -i 6e9 --blocks 64 --threads 64 -r 1")
    )
    assert point["outputs"]["inside"] > 2**32
    assert point["outputs"]["pi"] == pytest.approx(np.pi, abs=1e-3)


def test_a_stream_that_outruns_shr3_is_warned_of():
    sweep = "-g openmp -m shr3 -i 1000 --jobs 1 -r 1 --seed"
    assert "SHR3's period" in str(points_of(run_json(sweep, "0,1"))[0]["warnings"])
    assert "SHR3's period" not in str(points_of(run_json(sweep, "110271,1"))[0]["warnings"])


@pytest.mark.parametrize("target", ["avx2", "baseline"])
def test_narrower_instruction_sets_give_the_same_counts(target):
    chosen = {"BENCH4XPU_CPU_TARGET": target}
    if not any(d["backend"] == "openmp" for d in run_json("devices", env=chosen)["devices"]):
        pytest.skip(f"this build or processor has no {target}")
    sweep = "-g openmp -m cong,shr3,mwc,kiss -v int32,int64,fp32,fp64"
    sweep += " -i 99k -r 1 -p threads --jobs 3,45"
    narrow = run_json(sweep, env=chosen)
    assert narrow["sweeps"][0]["device"]["details"]["instruction_set"] == target
    assert [p["outputs"] for p in points_of(narrow)] == [
        p["outputs"] for p in points_of(run_json(sweep))
    ]


@pytest.mark.skipif(not SHARED.is_dir(), reason="the original's counts are not here")
def test_every_count_of_the_original():
    with (SHARED / "data/legacy/pi_counts.csv").open() as table:
        for row in csv.DictReader(table):
            options = "-m {rng} -v {type} --jobs {jobs} -i {iterations} --seed {seed_w},{seed_z}"
            (point,) = points_of(run_json("-g openmp -r 1", options.format(**row)))
            assert point["outputs"]["inside"] == int(row["inside"]), row


@pytest.mark.parametrize("variable", ["OMP_NUM_THREADS", "OMP_THREAD_LIMIT"])
def test_the_real_team_is_recorded(variable):
    (sweep,) = run_json(QUICK, "-p blocks --jobs 8", env={variable: "1"})["sweeps"]
    assert (sweep["device"]["compute_units"], sweep["points"][0]["details"]["team"]) == (1, 1)


def test_the_team_follows_the_affinity_mask():
    cores = os.sched_getaffinity(0)
    for allowed in ({min(cores)}, cores):
        record = run_json(
            QUICK,
            "-p blocks --jobs 2",
            preexec_fn=lambda cpus=allowed: os.sched_setaffinity(0, cpus),
        )
        units = record["sweeps"][0]["device"]["compute_units"]
        assert units <= len(allowed)
        assert points_of(record)[0]["details"]["team"] == min(units, 2)


def test_work_that_rounding_made_uneven_is_pointed_out():
    def notes(iterations):
        record = run_json(f"-g openmp -i {iterations} --jobs 1,2,64 -r 1")
        return " ".join(record["sweeps"][0]["conclusion"]["notes"])

    assert "64 jobs 6.40 times the work of 1 job" in notes(10)
    assert "Rounding" not in notes(6401)
