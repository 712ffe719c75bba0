"""ceil, deepnorm and the ceilings, as a user runs them."""

import os
import shutil

from program import BUILD, points_of, run, run_json


def test_ceil_modes_agree_and_a_missing_one_costs_only_its_sweep():
    record = run_json(
        "-w ceil -g openmp --size 8192 -i 20 --jobs 4 -r 2 --mode loop,launches,graph,process"
    )
    points = {sweep["parameters"]["mode"]: sweep["points"][0] for sweep in record["sweeps"]}
    assert points.pop("graph")["status"] == "unsupported"
    assert [point["outputs"]["sum"] for point in points.values()] == [33558527] * 3


def test_ceil_refuses_passes_that_fp32_cannot_count():
    assert "fp32" in run("-w ceil -g openmp -i 2e7", code=2).stderr


def test_a_child_that_fails_is_a_failed_point(tmp_path):
    plugins = shutil.copytree(BUILD / "lib/bench4xpu/openmp", tmp_path / "plugins/openmp").parent
    shutil.copy(BUILD / "lib/bench4xpu/openmp.so", plugins)
    (plugins / "openmp/worker").write_text("#!/bin/sh\nexit 7\n")
    record = run_json(
        "-w ceil -g openmp --mode process --size 1 --jobs 1",
        code=1,
        env={"BENCH4XPU_PLUGIN_PATH": os.fspath(plugins)},
    )
    assert "code 7" in points_of(record)[0]["reason"]


def test_a_size_that_does_not_fit_is_refused_with_the_bytes():
    record = run_json("-w deepnorm -g openmp --size 1Mix1Mix1Ki --jobs 1", code=3)
    assert "available" in points_of(record)[0]["reason"]


def test_a_type_that_the_device_lacks_leaves_the_others_running():
    record = run_json("-w fma -g openmp --type bf16,fp32 -i 1e6 --jobs 1 -r 1")
    assert [point["status"] for point in points_of(record)] == ["unsupported", "ok"]


def test_a_copy_within_the_cache_says_so():
    record = run_json("-w copy -g openmp --size 1000 --jobs 1 -r 1")
    assert any("cache" in warning for warning in points_of(record)[0]["warnings"])


def test_transfer_has_one_point_for_each_direction_memory_and_size():
    record = run_json("-w transfer -g openmp --size 1,4Ki -r 1")
    assert [len(sweep["points"]) for sweep in record["sweeps"]] == [1] * 8
