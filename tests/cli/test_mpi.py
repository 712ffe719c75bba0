"""Real launches of one to four ranks on this host."""

import os
import shutil
import socket
import subprocess
from pathlib import Path

import pytest
from program import BUILD, PROGRAM, command, faults, points_of, run, run_json, strict_json

HOST = socket.gethostname()
MODULE = BUILD / "lib/bench4xpu/mpi/communicator.so"
# Open MPI's settings: any user, more ranks than cores, shared memory alone, and no second of grace
# for the survivors of a failure.
LAUNCH = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
}
FAULTY = "-d faulty:0 -i 1200 -r 3 -p Blocks"

needs_mpi = pytest.mark.skipif(
    not MODULE.exists() or not shutil.which("mpirun"), reason="it was built without MPI"
)


def launch(*ranks, code=0, options=""):
    """Each rank is its options, or a pair of its faults and its options."""
    line = ["mpirun", *options.split()]
    for rank in ranks:
        listed, words = rank if isinstance(rank, tuple) else ("", rank)
        line += ["-n", "1", "env", f"FAULTS={listed}", *command(words, "--out run"), ":"]
    done = subprocess.run(
        line[:-1],
        env={**os.environ, **faults(), **LAUNCH},
        capture_output=True,
        text=True,
        timeout=120,
        check=False,
    )
    assert done.returncode == code, done.stdout + done.stderr
    return done


def with_faults(words, *listed):
    return [(own, words) for own in listed]


def saved():
    """With whatever the journal adds."""
    return run_json("fit run.json")


def statuses(sweep):
    return [point["status"] for point in sweep["points"]]


def test_the_executable_links_no_mpi_and_says_when_the_module_is_absent():
    libraries = subprocess.run(["ldd", PROGRAM], capture_output=True, text=True, check=True)
    assert "libmpi" not in libraries.stdout
    Path("lib").mkdir()
    for library in (BUILD / "lib").glob("libbench4xpu.so*"):
        shutil.copy(library, "lib")
    assert "built without MPI" in run("--mpi split", env={"LD_LIBRARY_PATH": "lib"}, code=3).stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--mpi both", "split"),
        ("--ranks 1:4", "only with --mpi split"),
        ("--mpi fleet --shares rate", "only with --mpi split"),
        ("--mpi split --ranks 0:4", "--ranks"),
        ("--mpi split --energy all", "--energy"),
    ],
)
def test_bad_options_are_told_before_mpi_starts(words, message):
    assert message in run(words, code=2).stderr


@needs_mpi
@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--mpi split -w metropolis", "cannot share metropolis"),
        ("--mpi split --ranks 1:3", "started 2"),
        ("--mpi split --ranks 1:2 --jobs 2,4", "one job count"),
        ("--mpi fleet -w gemm --size 1x2", "for gemm is"),
    ],
)
def test_what_ranks_refuse_is_told_once(words, message):
    assert launch(*[f"-g openmp {words}"] * 2, code=2).stderr.count(message) == 1


@needs_mpi
@pytest.mark.parametrize(
    ("ranks", "words"),
    [
        (3, "-w pi,splutter,ceil --size 9001 -i 1000 -p Blocks,Hybrid --jobs 1,2,7,64"),
        (4, "-w splutter --mode dense,sparse -i 5000 --scaling weak --jobs 6,35"),
    ],
)
def test_split_outputs_equal_those_of_one_process(ranks, words):
    words = f"-g openmp -r 1 {words}"
    split = strict_json(launch(*[f"{words} --mpi split --json"] * ranks).stdout)
    assert split["environment"]["mpi_ranks"] == ranks
    for shared, alone in zip(points_of(split), points_of(run_json(words)), strict=True):
        assert (shared["status"], shared["ranks"]) == ("ok", ranks)
        assert (shared["outputs"], shared["work"]) == (alone["outputs"], alone["work"])
        assert sum(shared["details"]["rank_jobs"]) == shared["jobs"] == alone["jobs"]


@needs_mpi
@pytest.mark.parametrize(
    ("words", "work"),
    [
        ("-w gemm --size 50x33x17x3 --type fp32,int8", 2 * 50 * 33 * 17 * 3),
        ("-w deepnorm --size 2x11x40 --type fp32,bf16", 3 * 2 * 11 * 40),
    ],
)
def test_split_shares_rows(words, work):
    launch(*[f"{words} -g openmp --jobs 2,7 -r 1 --mpi split"] * 3)
    for sweep in saved()["sweeps"]:
        kind = sweep["parameters"]["type"]
        size = {"fp32": 4, "bf16": 2}[kind] if sweep["workload"] == "deepnorm" else 1
        assert statuses(sweep) == ["ok", "ok"]
        for point in sweep["points"]:
            assert point["work"] == work * size
            assert point["outputs"]["relative_error"] < (1e-2 if kind == "bf16" else 1e-5)


@needs_mpi
def test_a_sweep_of_ranks_is_fitted_and_names_the_slow_one():
    words = "-d faulty:0 -i 12000 -r 3 -p Blocks --jobs 12 --mpi split --ranks 1:4"
    done = launch(*with_faults(words, "paced", "paced", "paced", "paced,slow"))
    (sweep,) = saved()["sweeps"]
    points = sweep["points"]
    assert sweep["axis"] == "ranks"
    assert [point["ranks"] for point in points] == [1, 2, 3, 4]
    assert len({point["outputs"]["inside"] for point in points}) == 1
    assert points[3]["details"]["rank_median_s"] == pytest.approx([3, 3, 3, 6])
    for point, slowest_s in zip(points, [12, 6, 4, 6], strict=True):
        computes = point["details"]["compute_samples_s"]
        reductions = point["details"]["reduction_samples_s"]
        assert point["samples_s"] == [sum(pair) for pair in zip(computes, reductions, strict=True)]
        assert min(computes) >= slowest_s and min(reductions) > 0
    assert any(f"rank 3 on {HOST}" in warning for warning in points[3]["warnings"])
    assert "mylq" in [law["model"] for law in sweep["fits"]]
    assert sweep["conclusion"]["peak_jobs"] == 3
    assert "at 3 ranks" in done.stdout


@needs_mpi
def test_shares_follow_the_measured_rates():
    words = f"{FAULTY} --jobs 30 --mpi split --shares rate"
    launch(*with_faults(words, "paced", "paced,slow"))
    (point,) = points_of(saved())
    assert point["details"]["rank_jobs"] == [20, 10]
    assert point["outputs"] == points_of(run_json("-g openmp -i 1200 --jobs 30 -r 1"))[0]["outputs"]


@needs_mpi
def test_a_split_point_fails_by_its_rank_and_the_rest_go_on():
    words = f"{FAULTY} --jobs 3:18:3 --mpi split"
    launch(*with_faults(words, "zero@5", "third@2", "corrupt@3,fail@4"), code=1)
    record = saved()
    points = points_of(record)
    assert record["complete"]
    assert statuses(record["sweeps"][0]) == ["ok", "failed", "wrong", "failed", "failed", "ok"]
    for point, rank in zip(points[1:5], [1, 2, 2, 0], strict=True):
        assert point["reason"].startswith(f"rank {rank} on {HOST} (faulty:0): ")
        assert (point["details"]["failed_ranks"], point["samples_s"]) == ([rank], [])


@needs_mpi
def test_a_rank_without_a_device_fails_the_points_that_need_it():
    words = "-i 1200 -r 1 --jobs 6 --mpi split --ranks 1:3"
    launch(*[f"{words} -d faulty:{index}" for index in (0, 1, 9)], code=1)
    (sweep,) = saved()["sweeps"]
    assert statuses(sweep) == ["ok", "ok", "failed"]
    assert "rank 2" in sweep["points"][2]["reason"]
    assert "no device faulty:9" in sweep["points"][2]["reason"]


@needs_mpi
def test_no_device_on_any_rank_is_exit_code_3():
    assert "no rank has a device" in launch(*["-d faulty:9 --mpi fleet"] * 2, code=3).stderr


@needs_mpi
def test_a_hung_rank_is_named_and_the_split_resumes():
    words = f"{FAULTY} --jobs 2,4,6 --mpi split --timeout 3"
    launch(*with_faults(words, "", "hang@2"), code=1)
    record = saved()
    assert not record["complete"]
    assert statuses(record["sweeps"][0]) == ["ok", "failed"]
    assert points_of(record)[1]["reason"].startswith(f"rank 1 on {HOST}")
    launch(*[f"{words} --resume"] * 2, code=1)
    assert statuses(saved()["sweeps"][0]) == ["ok", "failed", "ok"]


@needs_mpi
@pytest.mark.parametrize(("mode", "jobs"), [("split", "2,4,6"), ("fleet", "1,2,3")])
def test_a_killed_rank_leaves_an_incomplete_record_that_resumes(mode, jobs):
    words = f"{FAULTY} --jobs {jobs} --mpi {mode}"
    launch(*with_faults(words, "", "kill@3"), code=137)
    assert not strict_json(Path("run.json").read_text())["complete"]
    before = saved()["sweeps"]
    assert statuses(before[-1]) == ["ok", "ok"]
    launch(*[f"{words} --resume"] * 2)
    after = saved()
    assert after["complete"]
    for old, new in zip(before, after["sweeps"], strict=True):
        assert statuses(new) == ["ok"] * 3
        for kept, point in zip(old["points"][:2], new["points"], strict=False):
            assert point["spans"][0] == kept["spans"][0]  # later rounds may have been added


@needs_mpi
def test_a_link_is_measured_between_each_pair_of_ranks():
    done = launch(*["-g openmp -w link --size 8:128Ki:x128 -r 2 --mpi fleet --format html"] * 3)
    sweeps = saved()["sweeps"]
    pairs = [("rank 0", "rank 1"), ("rank 0", "rank 2"), ("rank 1", "rank 2")]
    assert [(sweep["device"]["id"], sweep["parameters"]["peer"]) for sweep in sweeps] == pairs * 2
    assert [statuses(sweep) for sweep in sweeps] == [["ok"] * 3] * 6
    for text in (done.stdout, Path("run.html").read_text()):
        assert "Time of the smallest message, one-way" in text


@needs_mpi
def test_a_fleet_names_its_slow_and_its_failing_rank():
    words = f"{FAULTY} --jobs 1,2 --mpi fleet --format json,html,csv"
    done = launch(*with_faults(words, "", "slow", "", "corrupt@2"), code=1)
    record = saved()
    assert [(sweep["rank"], sweep["host"]) for sweep in record["sweeps"]] == [
        (rank, HOST) for rank in range(4)
    ]
    assert statuses(record["sweeps"][3]) == ["ok", "wrong"]
    (spread,) = record["fleet"]
    assert spread["outliers"] == [
        {"rank": 1, "host": HOST, "device": "faulty:0", "rate": 1200, "of_median": 0.5}
    ]
    assert [(fault["rank"], fault["status"]) for fault in spread["faults"]] == [(3, "wrong")]
    for text in (" ".join(done.stdout.split()), Path("run.html").read_text()):
        assert f"rank 1 on {HOST} (faulty:0) is slow" in text
        assert f"rank 3 on {HOST} (faulty:0) gave a wrong result" in text
    assert "shares its device" in done.stderr
    assert Path("run.csv").read_text().count(f",3,{HOST}") == 2


@needs_mpi
def test_a_fleet_goes_on_without_a_hung_rank_or_one_with_no_device():
    words = "-i 1200 -r 1 -p Blocks --jobs 1,2,3 --mpi fleet --timeout 3 -d faulty:"
    launch(f"{words}9", ("hang@2", f"{words}0"), f"{words}1", code=1)
    record = saved()
    assert not record["complete"]
    assert [statuses(sweep) for sweep in record["sweeps"]] == [
        ["failed"] * 3,
        ["ok", "failed"],
        ["ok"] * 3,
    ]
    assert f"rank 1 on {HOST}" in record["environment"]["mpi_lost"]


@needs_mpi
def test_ranks_take_the_devices_of_their_host_in_turn():
    launch(*["survey -g faulty -w pi -r 1 --mpi fleet"] * 3)
    devices = [sweep["device"]["id"] for sweep in saved()["sweeps"]]
    assert devices == ["faulty:0", "faulty:1", "faulty:0"]


@needs_mpi
@pytest.mark.parametrize("binding", ["none", "hwthread"])
def test_ranks_keep_to_their_cores(binding, monkeypatch):
    if len(os.sched_getaffinity(0)) < 2:
        pytest.skip("it takes two cores")
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    words = "-g openmp -i 1000 -r 1 -p Blocks --jobs 1024 --mpi fleet"
    launch(words, words, options=f"--use-hwthread-cpus --bind-to {binding}")
    cores = 1 if binding == "hwthread" else len(os.sched_getaffinity(0)) // 2
    for sweep in saved()["sweeps"]:
        assert sweep["points"][0]["details"]["team"] <= cores


@needs_mpi
def test_a_rank_whose_model_file_differs_is_named():
    Path("node").mkdir()
    Path("layers.csv").write_text("8,8,8\n4,4,4\n")
    Path("node/layers.csv").write_text("8,8,8\n4,4,64\n")
    rank = command("-g openmp -w gemm --model layers.csv --jobs 2 -r 1 --mpi split --out run")
    done = subprocess.run(
        ["mpirun", "-n", "1", *rank, ":", "-n", "1", "-wdir", Path("node").resolve(), *rank],
        env={**os.environ, **LAUNCH},
        capture_output=True,
        timeout=120,
        check=False,
    )
    assert done.returncode == 1
    (point,) = points_of(saved())
    assert point["status"] == "failed"
    assert point["reason"].startswith("rank 1") and "layers_digest" in point["reason"]
