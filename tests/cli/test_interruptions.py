"""Whatever stops a run, the record is valid and `--resume` finishes it."""

import os
import random
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest
from program import command, faults, points_of, run, run_json, strict_json

SWEEP = "-g faulty -i 1000 -p blocks -r 2 --jobs 1:6 --out run"


def saved():
    return strict_json(Path("run.json").read_text())


def jobs_of(record):
    return [point["jobs"] for point in points_of(record)]


def start(words, listed_faults):
    return subprocess.Popen(
        command(words),
        env={**os.environ, **faults(listed_faults)},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )


def wait_for_points(count):
    deadline = time.monotonic() + 60
    while not Path("run.json").exists() or len(jobs_of(saved())) < count:
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_during_a_hung_launch(stop):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background shell ignores it
    process = start(SWEEP, "hang@4")
    wait_for_points(3)
    assert "another run" in run(SWEEP, "--force", env=faults(), code=2).stderr
    process.send_signal(stop)
    assert process.wait(30) == (-stop if stop == signal.SIGKILL else 128 + stop)
    assert (saved()["complete"], jobs_of(saved())) == (False, [1, 2, 3])

    # The saved samples stay, and only the missing ones are taken, which are now twice as slow.
    run(SWEEP, "--resume", env=faults("slow"))
    samples_s = [point["samples_s"] for point in points_of(saved())]
    assert samples_s == [[(1 if jobs <= 3 else 2) / jobs, 2 / jobs] for jobs in range(1, 7)]
    assert (saved()["complete"], jobs_of(saved())) == (True, [1, 2, 3, 4, 5, 6])
    assert sorted(path.name for path in Path().iterdir()) == ["run.json", "run.npz"]


def test_kills_at_random_moments():
    sweep = "-g faulty -i 20000 -p blocks -r 2 --jobs 1:1500 --out run --resume"
    moments = random.Random(1)
    for _ in range(8):
        process = start(sweep, "")
        time.sleep(moments.uniform(0, 0.25))
        process.kill()
        process.wait()
        if Path("run.json").exists():
            assert jobs_of(saved()) == list(range(1, len(jobs_of(saved())) + 1))
    assert jobs_of(run_json(sweep, env=faults())) == list(range(1, 1501))


def test_a_crashing_driver_loses_no_finished_point():
    run(SWEEP, env=faults("crash@5"), code=-signal.SIGSEGV)
    record = run_json("fit run.json")
    assert (record["complete"], jobs_of(record)) == (False, [1, 2, 3, 4])


def test_a_full_disk_leaves_a_valid_record():
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20000, 20000))

    sweep = SWEEP + " --jobs 1:100"
    assert "run.j" in run(sweep, env=faults(), code=1, preexec_fn=limit_files).stderr
    assert not saved()["complete"]
    assert 0 < len(jobs_of(run_json("fit run.json"))) < 100
    assert jobs_of(run_json(sweep, "--resume", env=faults())) == list(range(1, 101))


def test_timeout_ends_a_long_point_and_the_sweep_goes_on():
    record = run_json(SWEEP, "-r 100 --timeout 1", env=faults("dawdle@2"), code=1)
    assert [point["status"] for point in points_of(record)] == ["ok", "failed"] + ["ok"] * 4
    assert "--timeout" in points_of(record)[1]["reason"]


def test_timeout_ends_a_hung_point_and_resume_goes_on_from_the_next():
    assert "--resume" in run(SWEEP, "--timeout 3", env=faults("hang@2"), code=1).stderr
    assert not saved()["complete"]
    run(SWEEP, "--resume", env=faults("hang@2"), code=1)
    assert [point["status"] for point in points_of(saved())] == ["ok", "failed"] + ["ok"] * 4


@pytest.mark.parametrize(
    ("change", "told"),
    [
        ("-i 2000", "other options"),
        ("--jobs 1:7", "other options"),
        ("-d faulty:1", "another device"),
    ],
)
def test_resume_refuses_another_request(change, told):
    run(SWEEP, env=faults())
    before = Path("run.json").read_bytes()
    assert told in run(SWEEP, "--resume", change, env=faults(), code=2).stderr
    assert Path("run.json").read_bytes() == before
    run(SWEEP, "--resume -i 1k", env=faults())


def test_a_long_sweep_needs_no_more_handles_than_a_short_one():
    def limit_handles():
        resource.setrlimit(resource.RLIMIT_NOFILE, (32, 32))

    record = run_json("-g openmp -i 1 -r 1 --blocks 1:40 --threads 1:50", preexec_fn=limit_handles)
    assert [point["status"] for point in points_of(record)] == ["ok"] * 2000


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


@pytest.mark.parametrize("room", [100, 3000, 8000])
def test_a_forced_run_that_cannot_write_keeps_the_old_files(room):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    run(SWEEP, "--format json,npz,csv", env=faults())
    before = files()
    longer = SWEEP.replace("1:6", "1:60") + " --format json,npz,csv --force"
    assert "old record is kept" in run(longer, env=faults(), code=1, preexec_fn=limit).stderr
    assert files() == before
    run(longer, env=faults())
    assert (len(jobs_of(saved())), files().keys()) == (60, before.keys())


def test_a_forced_run_whose_export_fails_names_the_files_that_are_old():
    words = SWEEP + " --format html,csv --force"
    run(words, env=faults())
    before = files()
    room = (len(before["run.json"]) + len(before["run.html"])) // 2

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    stderr = run(words.replace("1:6", "1:5"), env=faults(), code=1, preexec_fn=limit).stderr
    assert "still in run.html, run.csv;" in stderr
    assert (len(jobs_of(saved())), files()["run.csv"]) == (5, before["run.csv"])
    assert files().keys() == before.keys()
    run("export run.json", stderr[stderr.index("--format") :])
    assert files()["run.csv"].count(b"\n") == before["run.csv"].count(b"\n") - 1


def test_an_interrupted_run_leaves_no_legacy_file():
    process = start(SWEEP + " --format legacy", "hang@4")
    wait_for_points(3)
    process.terminate()
    process.wait(30)
    assert not list(Path().glob("Pi_*"))
    run(SWEEP, "--format legacy --resume", env=faults())
    assert len(list(Path().glob("Pi_*_1_6_*"))) == 2


@pytest.mark.parametrize(
    "words",
    [
        "-i 1000 --jobs 1:3 --format legacy",
        "-i 1000 --format legacy",
        "-i 1000 --jobs 1:3 --format svg",
        "-w metropolis --size 32 --jobs 1 --image",
    ],
)
def test_every_clash_is_found_before_measuring(words):
    words = f"-g openmp -r 2 --out run {words}"
    run(words)
    for path in Path().glob("run.*"):
        path.unlink()
    before = files()
    done = run(words, code=2)
    assert "exists; pass --force" in done.stderr
    assert (done.stdout, files()) == ("", before)
    run(words, "--force")


def test_a_legacy_file_of_another_range_is_no_clash():
    run("-g openmp -r 2 -i 1000 --format legacy --jobs 1:2 --out first")
    run("-g openmp -r 2 -i 1000 --format legacy --jobs 1:3 --out second")
    assert len(list(Path().glob("Pi_*"))) == 4
