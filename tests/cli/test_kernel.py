"""`kernel` on small kernels that are right, wrong or broken: in OpenCL C, and on a GPU in CUDA."""

import functools
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from program import SOURCE, points_of, run, run_json

# Lets one text serve both languages.
PRELUDE = {
    "cl": "#define KERNEL __kernel\n#define G __global\n#define SHARED __local\n"
    "#define I get_global_id(0)\n#define T get_local_id(0)\n"
    "#define SYNC barrier(CLK_LOCAL_MEM_FENCE)\n",
    "cu": "#define KERNEL __global__\n#define G\n#define SHARED __shared__\n"
    "#define I (blockIdx.x * blockDim.x + threadIdx.x)\n#define T threadIdx.x\n"
    "#define SYNC __syncthreads()\n",
}
HEAD = "KERNEL void scale(G float* x, float factor, G float* y)"
ARGUMENTS = "--arg in:x.npy --arg fp32:2.5 --arg out:y.npy --grid 1000 -r 2"


@functools.cache
def backends():
    return {device["backend"] for device in run_json("devices")["devices"]}


@pytest.fixture(params=["cl", "cu"])
def source(request):
    """Writes a kernel, and gives the words that name it."""
    if {"cl": "opencl", "cu": "cuda"}[request.param] not in backends():
        pytest.skip("there is no such device")
    x = np.arange(1, 1001, dtype=np.float32)
    np.save("x.npy", x)
    np.save("y.npy", 2.5 * x)

    def write(text):
        Path(f"k.{request.param}").write_text(PRELUDE[request.param] + text + "\n")
        return f"kernel k.{request.param}"

    write.suffix = request.param
    return write


def test_each_combination_is_a_point_and_only_a_right_one_is_named(source):
    kernel = source(
        HEAD
        + """ {
        #if CASE == 1
        oops;
        #endif
        SHARED float staged[64];
        if (I < 1000) staged[63 - T] = x[I];
        SYNC;
        if (I < 1000 && CASE != 2) y[I] = factor * staged[63 - T];
    }"""
    )
    done = run(kernel, ARGUMENTS, "--threads 64,99999 --define CASE=1,2,3 --out run", code=1)
    assert "The fastest that is right is 64 CASE=3" in done.stdout
    points = points_of(run_json("fit run.json"))
    statuses = ["failed", "failed", "wrong", "unsupported", "ok", "unsupported"]
    assert [point["status"] for point in points] == statuses
    assert "oops" in points[0]["reason"]
    assert f"k.{source.suffix}" + {"cl": ":9:", "cu": "(9)"}[source.suffix] in points[0]["reason"]
    assert (points[4]["groups"], points[4]["threads"], points[4]["label"]) == (16, 64, "64 CASE=3")
    assert points[4]["check"]["coverage"] == 1


def test_stray_writes_and_nan_are_wrong(source):
    kernel = source(
        HEAD
        + """ {
        if (I >= 1000) return;
        y[I] = factor * x[I];
        if (I != 999) return;
        if (CASE == 1) y[1000] += 1;
        if (CASE == 2) y[-2] = 0;
        if (CASE == 3) x[I] = 0;
        if (CASE == 4) y[I] += 0 * x[1000];
        if (CASE == 5) y[I] *= 1.001f;
    }"""
    )
    points = points_of(
        run_json(kernel, ARGUMENTS, "--threads 64 --define CASE=1,2,3,4,5,6", code=1)
    )
    told = ["past the end, at element 1000", "element -2", "changed this input", "nan", "1 of 1000"]
    for point, words in zip(points, told, strict=False):
        assert (point["status"], words in point["reason"]) == ("wrong", True), point["reason"]
    assert points[5]["status"] == "ok"
    run(kernel, ARGUMENTS, "--threads 64 --define CASE=5 --rtol 0.01")


def test_a_fault_costs_only_its_own_point(source):
    kernel = source(HEAD + " { if (I < 1000) y[I + (CASE == 2) * (1L << 42)] = factor * x[I]; }")
    record = run_json(kernel, ARGUMENTS, "--threads 64 --define CASE=1,2,3", code=1)
    assert [point["status"] for point in points_of(record)] == ["ok", "failed", "ok"]
    assert record["complete"]
    assert len(list(Path("bench4xpu-results").iterdir())) == 2


def test_inout_scratch_and_arrays_in_any_layout(source):
    counts = np.arange(-1, 999, dtype=">i4").reshape(10, 100)
    np.save("a.npy", np.asfortranarray(counts))
    np.save("b.npy", (counts - 7).astype("<i4"))
    kernel = source(
        "KERNEL void other(int b) {}\n"
        "KERNEL void add(G int* a, G long* tally, int b) { if (I < 1000) a[I] += b + tally[I]++; }"
    )
    words = "--arg inout:a.npy:b.npy --arg scratch:int64:1000 --arg int32:-7 --grid 1000 -r 3"
    assert "other" in run(kernel, words, code=2).stderr
    assert [p["status"] for p in points_of(run_json(kernel, words, "--name add"))] == ["ok"] * 3


def test_an_expected_value_that_equals_the_poison_must_still_be_written(source):
    np.save("ones.npy", np.full(4, -1, np.int32))
    run(source("KERNEL void idle(G int* a) {}"), "--arg out:ones.npy --grid 4 -r 1", code=1)


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        ("in:x.npy out:y.npy", "expected 3 for scale(float"),
        ("in:x.npy fp64:2.5 out:y.npy", "takes float here, got a value of fp64"),
        ("in:x.npy in:x.npy out:y.npy", "takes float here, got an array"),
        ("in:doubles.npy fp32:2.5 out:y.npy", "takes float* here, got an array of fp64"),
        ("in:x.npy fp32:2.5 out:nan.npy", "NaN"),
        ("in:x.npy fp32:1e60 out:y.npy", "too large"),
        ("in:x.npy fp32:2.5 inout:x.npy:doubles.npy", "as in the input"),
        ("in:none.npy", "none.npy"),
        ("x.npy", "expected in:FILE"),
    ],
)
def test_arguments_that_do_not_suit_are_refused_before_any_launch(source, arguments, told):
    np.save("doubles.npy", np.ones(1000))
    np.save("nan.npy", np.full(1000, np.nan, np.float32))
    words = [f"--arg {argument}" for argument in arguments.split()]
    assert told in run(source(HEAD + " {}"), *words, "--grid 1000", code=2).stderr
    assert not Path("bench4xpu-results").exists()


def test_a_typedef_hides_no_mismatch(source):
    body = "{ if (I < 1000) y[I] = factor * x[I]; }"
    kernel = source("typedef float real;\n" + HEAD.replace("float", "real") + body)
    run(kernel, ARGUMENTS)
    assert "takes float here" in run(kernel, ARGUMENTS.replace("fp32", "fp64"), code=2).stderr


def test_a_huge_value_does_not_hide_wrong_small_ones(source):
    x = np.append(np.float32(1e9), np.ones(999, np.float32))
    np.save("x.npy", x)
    np.save("y.npy", 2.5 * x)
    kernel = source(HEAD + "{ if (I < 1000) y[I] = I > 0 ? 0 : factor * x[I]; }")
    assert "999 of 1000 differ" in run(kernel, ARGUMENTS, "--threads 64", code=1).stdout


def test_the_example_is_placed_on_the_roofline_and_compares_by_label(source):
    example = SOURCE / "examples/kernel"
    subprocess.run([sys.executable, example / "make_arrays.py"], check=True)
    kernel = ["kernel", example / f"stencil.{source.suffix}"]
    words = "--arg in:grid.npy --arg out:mean.npy --arg int32:1024 --grid 1024x1024 -r 2"
    words += " --define ROWS=4 --threads"
    placed = run(*kernel, words, "32x8 --flops 4Mi --bytes 8Mi --out placed --format json,html")
    for text in (placed.stdout, Path("placed.html").read_text(encoding="utf-8")):
        assert "Roofline: at 0.500 FLOP/B" in text
    assert "both --flops and --bytes" in run(*kernel, words, "32x8 --flops 4Mi").stdout
    run(*kernel, words, "16x16,32x8 --out old")
    run(*kernel, words, "32x8 --out new")
    compared = run_json("compare old.json new.json --threshold 10000%")["points"]
    assert [point["label"] for point in compared] == ["32x8 ROWS=4"]
    assert "= 16x16 ROWS=4" in run("compare old.json new.json --threshold 10000%").stdout
