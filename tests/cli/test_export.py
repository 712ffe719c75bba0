"""The record's files and exports, as outside readers see them."""

import csv
import io
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import synthetic
from program import SHARED, points_of, run, run_json, strict_json

# Written by releases 1.0 and 1.1. Every later one must open them, so they are never made again.
FIXTURES = Path(__file__).parent / "fixtures"
GBENCH_COMPARE = Path("/usr/share/benchmark/compare.py")


@pytest.fixture
def record():
    content = synthetic.everything()
    synthetic.save(Path("run.json"), content)
    return content


def ok_points(sweep):
    return [point for point in sweep["points"] if point["status"] == "ok"]


def load_json(name):
    return strict_json(Path(name).read_text(encoding="utf-8"))


def csv_rows(name):
    return list(csv.DictReader(io.StringIO(run(f"export {name} --out -").stdout)))


def test_npz_has_the_originals_arrays_every_sample_and_the_record(record):
    run("export run.json --format npz")
    data = np.load("run.npz", allow_pickle=False)
    for index, sweep in enumerate(record["sweeps"]):
        rows = [
            [p[key] for p in ok_points(sweep)] for key in ("jobs", "mean_s", "median_s", "stddev_s")
        ]
        assert data[f"arr_{index}"].dtype == np.float64
        assert data[f"arr_{index}"].tolist() == rows
    points = points_of(record)
    assert data["status"].tolist() == [point["status"] for point in points]
    assert np.isnan(data["median_s"]).tolist() == [point["status"] != "ok" for point in points]
    pieces = np.split(data["samples_s"], data["sample_start"][1:].astype(int))
    assert [piece.tolist() for piece in pieces] == [p.get("samples_s", []) for p in points]
    assert strict_json(data["record"].tobytes())["sweeps"][0]["best_model"] == "waves"


def test_an_exported_row_of_no_jobs_is_refused(record):
    text = run("export run.json --out -").stdout
    Path("edited.csv").write_text(text.replace(",kernel,4,4,1,", ",kernel,0,4,1,", 1))
    assert "line 4" in run("fit edited.csv", code=2).stderr


def test_npz_saved_again_by_numpy_reads_the_same(record):
    run("export run.json --format npz")
    np.savez_compressed("small.npz", **np.load("run.npz"))
    assert csv_rows("small.npz") == csv_rows("run.json")


def assert_holds(new, old):
    """A later release may add members, and may fit better, but loses nothing measured."""
    if isinstance(old, dict):
        for key in old.keys() - {"version", "fits", "best_model", "conclusion"}:
            assert_holds(new[key], old[key])
    elif isinstance(old, list):
        for new_item, old_item in zip(new, old, strict=True):
            assert_holds(new_item, old_item)
    else:
        assert new == old


@pytest.mark.parametrize("name", ["version1.json", "version1.npz"])
def test_version_1_still_opens(name):
    run("export", FIXTURES / name, "--format json,html --out again")
    assert_holds(load_json("again.json"), load_json(FIXTURES / "version1.json"))
    assert "8 points passed" in Path("again.html").read_text(encoding="utf-8")


def test_a_survey_of_release_1_0_0_still_opens():
    old = FIXTURES / "survey-1.0.0.json"
    run("export", old, "--format json,html --out again")
    assert_holds(load_json("again.json"), load_json(old))
    assert "49 points passed" in Path("again.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("kind", "shown"),
    [
        ("axis", "copy, over size"),
        ("function", "sort, over n"),
        ("health", "memory test"),
        ("kernel", "32x8 ROWS=4"),
        ("latency", "512 KiB"),
        ("link", "within one host"),
        ("model", "phase=decode"),
        ("program", "command=seq 1000"),
        ("stream", "Bandwidth"),
    ],
)
def test_each_kind_of_record_of_release_1_1_still_opens(kind, shown):
    original = FIXTURES / "records-1.1.0" / f"{kind}.json"
    run("export", original, "--format npz,html --out between")
    run("export between.npz --out again.json")
    assert_holds(load_json("again.json"), load_json(original))
    assert shown in Path("between.html").read_text(encoding="utf-8")


def test_csv_has_a_row_for_each_point_and_no_time_for_a_wrong_one(record):
    rows = csv_rows("run.json")
    for row, point in zip(rows, points_of(record), strict=True):
        assert (int(row["jobs"]), row["status"]) == (point["jobs"], point["status"])
        assert (
            row["median_s"] == ""
            if point["reason"]
            else float(row["median_s"]) == point["median_s"]
        )
    assert float(rows[1]["speedup"]) == pytest.approx(2, rel=0.05)
    assert (rows[0]["parameter_marsaglia"], rows[0]["output_energy"]) == ("MWC", "")
    assert rows[-1]["output_energy"] == "-0.817"


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ('a "b", c\né', 'a "b", c\né'),
        ("=1+2", "'=1+2"),
        (" @SUM(A1)", "' @SUM(A1)"),
        ("A-1", "A-1"),
    ],
)
def test_csv_keeps_text_as_text(name, cell):
    sweep = synthetic.pi_sweep(device={**synthetic.DEVICE, "name": name})
    synthetic.save(Path("run.json"), synthetic.record([sweep]))
    assert csv_rows("run.json")[0]["device_name"] == cell


def test_gbench_has_a_repetition_for_each_sample(record):
    run("export run.json --format gbench")
    runs = {}
    for entry in load_json("run.gbench.json")["benchmarks"]:
        if entry["run_type"] == "iteration":
            runs.setdefault(entry["name"], []).append(entry["real_time"])
    points = [point for sweep in record["sweeps"] for point in ok_points(sweep)]
    assert list(runs.values()) == [[time_s * 1e9 for time_s in p["samples_s"]] for p in points]


@pytest.mark.skipif(not GBENCH_COMPARE.exists(), reason="needs libbenchmark-tools")
def test_googles_compare_tool_sees_a_slowdown():
    for name, t1_s in (("old", 2.0), ("new", 3.0)):
        synthetic.save(Path(f"{name}.json"), synthetic.record([synthetic.pi_sweep(t1_s)]))
        run(f"export {name}.json --format gbench")
    words = ["-d", "diff.json", "benchmarks", "old.gbench.json", "new.gbench.json"]
    subprocess.run([sys.executable, "-B", GBENCH_COMPARE, *words], check=True, capture_output=True)
    medians = [entry for entry in load_json("diff.json") if entry["aggregate_name"] == "median"]
    assert [m["measurements"][0]["time"] for m in medians] == pytest.approx([0.5] * 13, abs=0.05)


def test_trace_nests_a_runs_phases_inside_its_points():
    run("-g openmp -i 1e5 --jobs 1,2 -r 2 --out run --format trace")
    slices = [event for event in load_json("run.trace.json")["traceEvents"] if event["ph"] == "X"]
    assert {event["cat"] for event in slices} == {"point", "setup", "copy", "kernels", "check"}
    point_end = phase_end = 0
    for event in slices:
        if event["cat"] == "point":
            assert event["ts"] >= point_end
            phase_end, point_end = event["ts"], event["ts"] + event["dur"]
        else:
            assert phase_end <= event["ts"] <= event["ts"] + event["dur"] <= point_end
            phase_end = event["ts"] + event["dur"]


def test_legacy_files_have_the_originals_names_and_layouts(record):
    points = [synthetic.point(jobs, 1, 1 / jobs) for jobs in (1, 2, 3)]
    record["sweeps"].append(
        synthetic.sweep("splutter", points, {"iterations": 2000000}, timing="total")
    )
    record["environment"]["host"] = "../node 1"
    synthetic.save(Path("run.json"), record)
    files = run_json("export run.json --format legacy --out old")["files"]
    layouts = {
        "Pi_FP32_MWC_GPU_CUDA_Hybrid_1_4096_1000000000_Device0_InMetro_.._node_1": (7, 13),
        "Pi_FP32_MWC_GPU_CUDA_Hybrid_1_4096_1000000000_Device0_InMetro_.._node_1-sweep1": (7, 12),
        "Pi_INT32_KISS_GPU_CUDA_1_1024_1_2048_1000000000_Device0_InMetro_.._node_1": (12, 121),
        "Splutter_GPU_CUDA_Hybrid_1_3_02000000_Device0_OutMetro_.._node_1": (4, 3),
    }
    assert files == [f"old/{name}{suffix}" for name in layouts for suffix in (".npz", "")]
    for name, shape in layouts.items():
        data = np.load(f"old/{name}.npz")
        assert (data.files, data["arr_0"].shape) == (["arr_0"], shape)
        assert pytest.approx(data["arr_0"], rel=1e-6) == np.loadtxt(f"old/{name}").T
    rates = 1e9 / np.array(record["sweeps"][0]["points"][0]["samples_s"])
    expected = [rates.mean(), np.median(rates), rates.std()]
    assert np.load(files[0])["arr_0"][4:, 0] == pytest.approx(expected, abs=1)


@pytest.mark.skipif(not (SHARED / "data/legacy").is_dir(), reason="needs the original's files")
def test_the_originals_splutter_file_is_written_again_byte_for_byte():
    original = next((SHARED / "data/legacy").glob("Splutter_*node1"))
    points = [
        {"jobs": int(jobs), "mean_s": mean, "median_s": median, "stddev_s": stddev}
        for jobs, mean, median, stddev in np.loadtxt(original)
    ]
    device = {"id": "opencl:0", "backend": "opencl", "alu": "CPU"}
    sweep = synthetic.sweep(
        "splutter", points, {"iterations": 2000000}, para="Blocks", device=device
    )
    synthetic.save(Path("run.json"), synthetic.record([sweep]))
    run("export run.json --format legacy")
    assert Path(original.name).read_bytes() == original.read_bytes()


@pytest.mark.parametrize(
    ("options", "files"),
    [
        ("", ["run.csv"]),
        ("--out t.trace.json", ["t.trace.json"]),
        ("--format GBENCH --out g.json", ["g.json"]),
        ("--format csv,trace --out v1.2", ["v1.2.csv", "v1.2.trace.json"]),
        ("--out new/", ["new/run.csv"]),
    ],
)
def test_out_is_a_file_a_base_or_a_folder(record, options, files):
    assert run_json("export run.json", options)["files"] == files
    assert all(Path(name).stat().st_size > 0 for name in files)


def test_nothing_is_replaced_unasked(record):
    Path("run.csv").write_text("mine")
    assert "--force" in run("export run.json --format trace,csv", code=2).stderr
    assert Path("run.csv").read_text() == "mine" and not Path("run.trace.json").exists()
    run("export run.json --force")
    assert Path("run.csv").read_text().startswith("sweep,")
    assert (
        "being read" in run("export run.json --format trace --out run.json --force", code=2).stderr
    )
    assert "cannot write" in run("export run.json --out none/run.csv", code=1).stderr


@pytest.mark.parametrize("command", ["export", "report"])
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (json.dumps(synthetic.record([]))[:-9], "truncated"),
        (json.dumps(synthetic.record([], version=2)), "newer"),
        ('{"format": "other"}', "foreign"),
    ],
)
def test_a_bad_file_exits_2_and_says_why(command, text, cause):
    Path("run.json").write_text(text)
    assert cause in run(command, "run.json", code=2).stderr
