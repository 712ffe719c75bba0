"""`bench4xpu -w gemm` on the CPU: instruction sets, models, and the libraries beside it."""

import ctypes.util
import platform
from pathlib import Path

import pytest
from program import BUILD, points_of, run, run_json

GEMM = "-w gemm -g openmp -r 1 --cache warm"
needs_openblas = pytest.mark.skipif(not ctypes.util.find_library("openblas"), reason="no OpenBLAS")


def has_flag(flag):
    return flag in Path("/proc/cpuinfo").read_text().split()


@pytest.mark.parametrize("target", ["avx2", "baseline"])
def test_narrower_instruction_sets_give_right_products(target):
    built = (BUILD / f"lib/bench4xpu/openmp/{target}.so").exists()
    if not built or (target == "avx2" and not has_flag("avx2")):
        pytest.skip(f"no {target} here")
    record = run_json(
        GEMM,
        "--size 1x1x1,37x19x53x3,530x1100x29,10x520x700 --type fp64,fp32,fp16,bf16,int8 --jobs 1,3",
        env={"BENCH4XPU_CPU_TARGET": target},
    )
    assert [point["status"] for point in points_of(record)] == ["ok"] * 40


def test_a_saved_spreadsheet_gives_a_row_for_each_layer():
    Path("my model.csv").write_text("\ufeffM;K;N;batch\r\n64;32;48;1\r\n8;8;8;12\r\n")
    printed = run(GEMM, "--jobs 1 --model", Path("my model.csv")).stdout
    rows = [line.split() for line in printed.splitlines()]
    shares = {row[0]: row[-1] for row in rows if row and row[0] in ("64x32x48", "8x8x8x12")}
    assert len(shares) == 2
    assert sum(float(share.rstrip("%")) for share in shares.values()) == pytest.approx(100, abs=0.2)


def test_a_bad_layer_is_refused_with_its_line():
    Path("bad.csv").write_text("M,K,N,batch\n4,4,4,1\n4,-4,4,1\n")
    assert "line 3" in run(GEMM, "--model bad.csv", code=2).stderr


@needs_openblas
def test_tuned_beside_vendor_prints_their_ratio():
    done = run(GEMM, "--size 200 --variant tuned,vendor", env={"OMP_PROC_BIND": "true"})
    assert "tuned / vendor = " in done.stdout


@needs_openblas
@pytest.mark.skipif(platform.machine() != "x86_64" or not has_flag("avx2"), reason="no AVX2")
def test_narrow_openblas_kernels_are_obeyed_with_a_warning():
    options = "--size 64 --variant vendor --jobs 1"
    (point,) = points_of(run_json(GEMM, options, env={"OPENBLAS_CORETYPE": "Prescott"}))
    assert any("Prescott kernels" in warning for warning in point["warnings"])


def test_a_broken_openblas_costs_only_the_vendor_variant():
    for name in ("libopenblas.so", "libopenblas.so.0"):
        Path(name).write_text("not a library")
    options = "--size 64 --variant tuned,vendor --jobs 1"
    tuned, vendor = points_of(run_json(GEMM, options, env={"LD_LIBRARY_PATH": str(Path.cwd())}))
    assert (tuned["status"], vendor["status"]) == ("ok", "unsupported")
    assert "install libopenblas0" in vendor["reason"]


def test_an_edited_model_file_is_another_model():
    options = f"{GEMM} --model layers.csv --jobs 1"
    Path("layers.csv").write_text("8,8,8\n4,4,4\n")
    run(options, "--out old")
    Path("layers.csv").write_text("M;K;N\n8;8;8\n4;4;4\n")
    run(options, "--out old --resume")
    Path("layers.csv").write_text("8,8,8\n4,4,64\n")
    assert "other options" in run(options, "--out old --resume", code=2).stderr
    run(options, "--out new")
    assert "layers_digest" in run("compare old.json new.json", code=2).stdout


def test_a_model_can_come_through_a_pipe():
    record = run_json(GEMM, "--model /dev/stdin --jobs 1", input="8,8,8\n4,4,4\n")
    assert [stage["name"] for stage in points_of(record)[0]["stages"]] == ["8x8x8", "4x4x4"]
