"""`bench4xpu dpu`."""

import csv
from pathlib import Path

import pytest
from program import SHARED, run, run_json

SAMPLES = SHARED / "data/dpu"
CORE = "DPU Core : #{}\nDPU Arch : B4096\nDPU Freqency : 300 MHz\n"
BOARD = "DPU Core Count : 2\n" + CORE.format(0) + CORE.format(1)
KERNEL = "DPU Kernel name: fruit_0\nWorkload MACs: 498.209MOP\nDPU Arch Type: B4096\n"


def expected_samples():
    path = SAMPLES / "expected.csv"
    return list(csv.DictReader(path.read_text().splitlines())) if path.exists() else []


def as_cell(value):
    if isinstance(value, bool | float):
        return f"{value:g}"
    return "" if value is None else str(value)


@pytest.mark.parametrize("row", expected_samples())
def test_real_tool_output(row):
    read = run_json("dpu", SAMPLES / row["file"])
    kernel = (read["kernels"] or [{}])[0]
    found = {
        **read["features"],
        **kernel,
        **read,
        "file": row["file"],
        "format": (read["boards"] + read["kernels"])[0]["format"],
        "arch": read["architecture"],
        "freq_mhz": read["frequency_mhz"],
        "peak_gops_all_cores": read["peak_gops"],
        "kernel": kernel.get("name"),
        "input_hwc": kernel["inputs"][0]["shape"] if kernel else None,
        "output_hwc": kernel["outputs"][0]["shape"] if kernel else None,
    }
    assert {key: as_cell(found.get(key)) for key in row} == row


def test_a_board_and_a_kernel_give_the_bounds():
    Path("board.txt").write_text(BOARD, encoding="utf-16", newline="\r\n")
    Path("kernel.txt").write_text("\0" + KERNEL)
    text = run("dpu board.txt kernel.txt").stdout
    assert "2457.6 GOPS" in text
    assert "at least 0.405 ms" in text
    assert "2466 frames/s on one core, 4933 on the board" in text

    read = run_json("dpu board.txt kernel.txt --latency-ms 1,2 6")
    assert read["min_latency_s"] == pytest.approx(498.209e6 / 1228.8e9)
    assert (read["mean_latency_s"], read["median_latency_s"]) == pytest.approx((3e-3, 2e-3))
    assert read["board_utilisation"] == pytest.approx(498.209 * 500 / (1000 * 2457.6))


def test_what_the_files_do_not_say_is_null():
    read = run_json("dpu -", input=KERNEL)
    assert (read["ops_per_cycle"], read["workload_mop"]) == (4096, 498.209)
    assert [read[key] for key in ("cores", "frequency_mhz", "peak_gops", "min_latency_s")] == [
        None
    ] * 4


def test_a_mismatch_is_a_warning():
    done = run("dpu -", input=BOARD.replace("B4096", "B1600") + KERNEL)
    assert "compiled for architecture B4096, but the board has B1600" in done.stderr


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("board.txt notes.txt", "notes.txt: nothing recognisable"),
        ("missing.txt", "No such file"),
        (".", "is a folder"),
        ("", "needs a file"),
        ("board.txt --latency-ms 0", "not a time"),
        ("board.txt --latency-ms soon", "'soon'"),
    ],
)
def test_bad_input_exits_2_with_the_cause(words, cause):
    Path("board.txt").write_text(BOARD)
    Path("notes.txt").write_text("Shopping: apples\n")
    assert cause in run("dpu", words, code=2).stderr
