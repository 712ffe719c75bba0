"""The laws, conclusions and predictions, on the medians of sweeps that real devices gave."""

from pathlib import Path

import pytest
import synthetic
from measured import fitted, measured
from program import run, run_json


@pytest.mark.parametrize(
    ("name", "error"),
    [
        ("h100_pi_hybrid", 0.006),
        ("h100_pi_grid", 0.015),
        ("h100_metropolis_hybrid", 0.015),
        ("h100_metropolis_grid", 0.03),
        ("h100_pi_blocks", 0.006),
        ("h100_pi_threads", 0.002),
        ("h100_pi_kiss_grid", 0.015),
        ("h100_fma_grid", 0.006),
        ("h100_splutter_grid", 0.065),
        ("h100_copy_hybrid", 0.02),
        ("xeon2_pi_hybrid", 0.025),
        ("xeon16_pi_grid", 0.045),
    ],
)
def test_occupancy_explains_what_no_law_in_n_does(name, error):
    sweep, laws = fitted(measured(name))
    assert sweep["best_model"] == "occupancy"
    assert laws["occupancy"]["relative_error"] < error
    assert min(laws[model]["relative_error"] for model in ("amdahl", "mylq")) > 2 * error
    assert sweep["conclusion"]["serial_fraction"] < 0.01


@pytest.mark.parametrize("reported", [132, 100, 264])
def test_a_grid_shows_the_units_whatever_the_device_reports(reported):
    sweep, laws = fitted(measured("h100_pi_grid", compute_units=reported))
    assert laws["occupancy"]["ci95"]["units"] == [132, 132]
    assert "the times show 132 compute units" in " ".join(sweep["conclusion"]["sentences"])


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("h100_pi_blocks", "each needs 8 jobs (8 warps)"),
        ("h100_pi_threads", "each needs 256 jobs (8 warps)"),
        ("h100_fma_grid", "Scaling saturates at"),
        ("h100_splutter_grid", "Each further group on a unit costs"),
        ("h100_deepnorm_groups", "such as memory bandwidth"),
        ("xeon16_pi_grid", "the times show 16 cores"),
    ],
)
def test_the_conclusion_says_what_the_hardware_does(name, words):
    sweep, _ = fitted(measured(name))
    assert words in " ".join(sweep["conclusion"]["sentences"])


def test_a_dozen_lines_follow_the_table_and_the_rest_is_verbose():
    path = measured("h100_pi_hybrid")
    lines = run("fit", path).stdout.partition("Conclusion\n")[2].splitlines()
    assert len(lines) <= 12
    assert [line.split()[0] for line in lines[-3:]] == ["amdahl", "mylq", "occupancy"]
    assert "each needs 256 jobs (8 warps)" in " ".join(lines)
    verbose = run("fit --verbose", path).stdout
    assert all(word in verbose for word in ("mylq2", "waves", "usl", "latency_s", "Note:"))


def test_a_prediction_past_the_width_is_given_for_this_machine_and_for_a_wider_one():
    rows = "".join(f"{n},{0.1 + 0.9 / n}\n" for n in (1, 2, 4, 8))
    Path("times.csv").write_text("jobs,seconds\n" + rows)
    within, past = run_json("fit times.csv --width 8 --predict 6,64")["predictions"]
    assert within["as_many_workers"] is None
    assert past["time_s"] == pytest.approx(0.1 + 0.9 / 8)
    assert past["as_many_workers"]["time_s"] == pytest.approx(0.1 + 0.9 / 64)
    text = run("fit times.csv --width 8 --predict 64").stdout
    assert text.index("on this machine") < text.index("212.5 ms", text.index("Predicted"))
    assert text.index("as many workers as jobs") < text.index("114.1 ms")


def test_a_plateau_stands_for_an_unknown_width():
    rows = "".join(f"{n},{0.02 + 0.98 / min(n, 8)}\n" for n in (1, 2, 4, 8, 12, 16, 32))
    Path("times.csv").write_text("jobs,seconds\n" + rows)
    (past,) = run_json("fit times.csv --predict 128")["predictions"]
    assert past["time_s"] == pytest.approx(0.02 + 0.98 / 8)


def test_a_sweep_over_sizes_is_not_predicted():
    points = [synthetic.point(1, 1, size * 1e-9, x=size) for size in (10, 100, 1000, 10000)]
    sweep = synthetic.sweep("copy", points, axis="size")
    path = synthetic.save(Path("sizes.json"), synthetic.record([sweep]))
    done = run("fit", path, "--predict 64", code=2)
    assert "expected a sweep over jobs or ranks, got one over size" in done.stderr


def test_no_best_count_is_read_from_scattered_times():
    rows = "1,15.82,11,22\n2,15.87,11,22\n4,14.68,10,21\n8,14.43,10,21\n16,15.61,11,22\n"
    Path("times.csv").write_text("threads,run1,run2,run3\n" + rows)
    printed = run("fit times.csv").stdout
    assert "mylq" in printed
    assert "best at" not in printed
