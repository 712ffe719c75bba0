"""`health` fails a node for each fault that is planted in it, and passes one that has none."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest
from program import BUILD, command, faults, run, run_json, strict_json
from test_mpi import HOST, LAUNCH, needs_mpi

CHECK = "health -g faulty --duration 0.4"


def node(listed=""):
    """The environment that adds the node of tests/faulty/node.cpp, and its NVML."""
    libraries = [str(BUILD / "tests/faulty/nvml"), os.environ.get("LD_LIBRARY_PATH", "")]
    return {
        "BENCH4XPU_PLUGIN_PATH": str(BUILD / "tests/faulty/node"),
        "LD_LIBRARY_PATH": ":".join(filter(None, libraries)),
        "FAULTS": listed,
    }


def findings(record, result):
    found = [one for one in record["health"]["findings"] if one["result"] == result]
    return {(one["device"], one["test"]): one for one in found}


def failures(listed, options=""):
    """Of device 0, by test. No other device may be blamed."""
    record = run_json(CHECK, options, env=node(listed), code=5)
    assert record["health"]["verdict"] == "fail"
    failed = findings(record, "fail")
    assert {device for device, _ in failed} == {"faulty:0"}
    return {test: one for (_, test), one in failed.items()}, record


def loads(record, device):
    return [s for s in record["sweeps"] if s["axis"] == "elapsed_s" and s["device"]["id"] == device]


def test_sound_cards_pass_every_test_and_the_page_plots_their_burn_in():
    record = run_json(CHECK, "--out run --format html,svg,csv", env=node("h100"))
    assert record["health"]["verdict"] == "pass"
    assert set(findings(record, "not judged")) == {
        ("faulty:0", "link to faulty:1"),
        ("faulty:0", "link to faulty:2"),
        ("faulty:1", "link to faulty:2"),
    }
    passed = findings(record, "pass")
    assert passed["faulty:2", "memory bandwidth"]["expected"] == pytest.approx(3.017e12, rel=1e-3)
    assert "power cap, which is normal" in passed["faulty:0", "throttling"]["text"]
    for load in loads(record, "faulty:0"):
        assert len(load["points"]) == 8
        assert all(p["check"]["runs"] == p["check"]["runs_checked"] > 0 for p in load["points"])
    assert "PASS: 3 accelerators" in Path("run.html").read_text()
    assert "seconds of burn-in" in Path("run.svg").read_text()


def test_this_shared_cpu_passes_but_not_beside_hardware_that_no_backend_can_drive(tmp_path):
    (tmp_path / "quantum.absent").write_text(f"not built: no qcc\n{tmp_path}\n")
    stranded = {"BENCH4XPU_PLUGIN_PATH": str(tmp_path)}
    words = "health --duration 0.1 --memory 1Mi"
    done = run(words, "--alu CPU --out run", env=stranded)
    record = strict_json(Path("run.json").read_text())
    assert set(findings(record, "pass")) >= {
        ("openmp:0", "memory test"),
        ("openmp:0", "results under load"),
    }
    assert ("openmp:0", "steady rate") in findings(record, "not judged")
    assert {sweep["device"]["id"] for sweep in record["sweeps"]} == {"openmp:0"}
    assert "PASS: 1 CPU" in done.stdout
    if all(device["alu"] == "CPU" for device in run_json("devices")["devices"]):
        failed = findings(run_json(words, env=stranded, code=5), "fail")
        assert list(failed) == [("quantum", "presence")]


def test_one_flipped_bit_in_a_burn_in_is_found_and_the_burn_in_goes_on():
    failed, record = failures("flip")
    assert set(failed) == {"results under load"}
    assert "1 wrong word; the first at byte 400" in failed["results under load"]["text"]
    points = loads(record, "faulty:0")[0]["points"]
    assert [point["status"] for point in points] == ["ok"] * 3 + ["wrong"] + ["ok"] * 4
    assert (points[3]["rate"], points[3]["details"]["wrong_bits"]) == (None, [1])


@pytest.mark.parametrize(
    ("fault", "words", "addresses"),
    [
        ("stuck", "bit 37 is stuck at 1", {0x1230}),
        ("alias", "aliased with offset 0x8000", {0, 8, 16, 24}),
        ("idle", "expected 18 launches, got 0", set()),
    ],
)
def test_bad_memory_is_named_with_its_addresses(fault, words, addresses):
    failed, record = failures(fault, "-d faulty:0")
    assert words in failed["memory test"]["text"]
    (test,) = [sweep for sweep in record["sweeps"] if sweep["health"]["test"] == "memory test"]
    assert set(test["points"][0]["details"].get("wrong_addresses", [])) == addresses


def test_a_rate_that_falls_by_15_percent_halfway_fails_unless_that_is_tolerated():
    failed, _ = failures("slow", "-d faulty:0")
    assert set(failed) == {"steady rate"}
    assert failed["steady rate"]["measured"] / failed["steady rate"]["expected"] == pytest.approx(
        0.85, abs=0.005
    )
    run(CHECK, "-d faulty:0 --tolerance 20%", env=node("slow"))


def test_the_power_cap_excuses_no_fall_at_a_steady_clock():
    failed, _ = failures("h100,slow", "-d faulty:0")
    assert "steady rate" in failed


def test_a_device_on_which_no_load_can_run_fails():
    record = run_json(CHECK, "-d faulty:0 --memory 1Mi", env=faults(), code=5)
    assert "no load could run" in findings(record, "fail")["faulty:0", "results under load"]["text"]


SPEEDS = {"memory bandwidth", "vector rate", "matrix rate", "host to device", "device to host"}


def test_a_lone_h100_that_is_15_percent_slow_fails_and_blames_its_power_limit():
    failed, _ = failures("h100,weak,limited", "-d faulty:0")
    assert set(failed) == SPEEDS
    assert "set to 400 W" in failed["matrix rate"]["cause"]


def test_a_host_link_that_is_crowded_for_a_while_is_measured_again():
    record = run_json("health -d faulty:0 --duration 3", env=node("h100,crowded"))
    assert findings(record, "pass")["faulty:0", "host to device"]["measured"] == pytest.approx(53e9)


def test_a_slow_good_node_excuses_only_links_and_a_lowered_power_limit():
    run(CHECK, "-d faulty:0 --out slow", env=node("h100,weak"), code=5)
    failed, _ = failures("h100,weak", "-d faulty:0 --expect slow.json")
    assert set(failed) == {"memory bandwidth", "vector rate", "matrix rate"}
    capped = run_json(CHECK, "-d faulty:0 --expect slow.json", env=node("h100,weak,limited"))
    assert "set to 400 W" in findings(capped, "pass")["faulty:0", "throttling"]["text"]


def test_a_node_that_has_lost_every_card_fails_by_presence():
    run(CHECK, "--out good", env=node())
    lost = run_json("health --duration 0.1 --alu ACCELERATOR --expect good.json", code=5)
    assert "expected 3 as on" in findings(lost, "fail")["faulty:missing", "presence"]["cause"]


def test_a_card_with_fewer_nvlinks_than_its_like_fails():
    failed, record = failures("h100,two,unlinked")
    assert (failed["NVLinks"]["measured"], failed["NVLinks"]["expected"]) == (15, 18)
    assert ("faulty:1", "NVLinks") in findings(record, "pass")


def test_an_unknown_model_is_not_judged_alone_but_is_beside_its_like_or_a_good_node():
    alone = run_json(CHECK, "-d faulty:0", env=node("weak"))
    assert {test for _, test in findings(alone, "not judged")} >= SPEEDS
    beside, _ = failures("weak")
    assert "median of 3 like devices" in beside["matrix rate"]["text"]
    run(CHECK, "--out good", env=node())
    against, _ = failures("weak", "-d faulty:0 --expect good.json")
    assert set(against) == SPEEDS
    short = run_json(CHECK, "--expect good.json", env=node("two"), code=5)
    (missing,) = findings(short, "fail").values()
    assert "expected 3 as on the good node, found 2" in missing["cause"]
    told = run(CHECK, "--expect good.json", env=node("h100"), code=2).stderr
    assert "none of these devices" in told


@pytest.mark.parametrize(("fault", "words"), [("garble", "byte 77"), ("cut", "error 9")])
def test_a_bad_link_fails_and_both_its_ends_are_still_burnt_in(fault, words):
    failed, record = failures(f"two,{fault}")
    assert list(failed) == ["link to faulty:1"]
    assert words in failed["link to faulty:1"]["text"]
    assert len(loads(record, "faulty:0")) == len(loads(record, "faulty:1")) == 3


def test_what_the_driver_knows_fails_the_card():
    failed, _ = failures("h100,hot,shared,ecc,pending,narrow")
    assert {test: one["cause"].split()[-1] for test, one in failed.items()} == {
        "throttling": "up",
        "other processes": "shared",
        "ECC errors": "failing",
        "remapped rows": "reset",
        "PCIe link": "so",
    }
    assert (failed["PCIe link"]["measured"], failed["PCIe link"]["expected"]) == (8, 16)
    braked, _ = failures("h100,brake", "-d faulty:0")
    assert "power supply" in braked["throttling"]["cause"]


@pytest.mark.parametrize(("fault", "words"), [("lose", "error 7"), ("hang", "nothing for 2 s")])
def test_a_device_that_disappears_fails_by_name_and_the_others_go_on(fault, words):
    failed, record = failures(fault, "--timeout 2")
    assert words in failed["presence"]["text"]
    assert record["complete"]
    assert len(loads(record, "faulty:0")[0]["points"]) == 2
    assert [len(load["points"]) for load in loads(record, "faulty:1")] == [8, 8, 8]


def test_a_killed_check_keeps_its_points_is_no_pass_and_can_be_resumed():
    words = "health -d faulty:0 --duration 2.5 --out run"
    saved = Path("run.json")
    with subprocess.Popen(command(words), env={**os.environ, **node("hang")}) as process:
        while process.poll() is None and not (saved.exists() and '"x"' in saved.read_text()):
            time.sleep(0.02)
        process.send_signal(signal.SIGKILL)
    cut = json.loads(saved.read_text())
    assert cut["health"]["verdict"] == "fail"
    assert "did not finish" in cut["health"]["summary"]
    assert "other options" in run(words, "--resume --tolerance 5%", env=node(), code=2).stderr
    whole = run_json(words, "--resume", env=node())
    assert len(whole["sweeps"]) == len(cut["sweeps"])
    points = loads(whole, "faulty:0")[0]["points"]
    assert points[0] == loads(cut, "faulty:0")[0]["points"][0]
    assert [point["x"] for point in points] == sorted(point["x"] for point in points)
    assert points[-1]["x"] > 2
    assert "nothing is measured" in run(words, "--resume", env=node()).stderr


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--duration 0", "--duration: expected 0.1 to"),
        ("--duration 1e9", "100 days"),
        ("--tolerance 0.1", "expected a percentage"),
        ("--memory 100%", "up to 95%"),
        ("--mpi split", "expected fleet"),
        ("--expect absent.json", "absent.json"),
        (f"--expect {Path(__file__).parent}/fixtures/version1.json", "run that on a good node"),
    ],
)
def test_bad_options_are_refused(options, words):
    assert words in run("health -g faulty", options, env=node(), code=2).stderr


@needs_mpi
def test_a_fleet_has_one_verdict_that_names_the_host_and_deals_out_a_hosts_cards():
    line = ["mpirun", "-n", "2", *command(CHECK, "--mpi fleet --timeout 2 --out run")]
    environment = {**os.environ, **node("h100,hang"), **LAUNCH}
    done = subprocess.run(
        line, env=environment, capture_output=True, text=True, timeout=120, check=False
    )
    assert done.returncode == 5, done.stdout + done.stderr
    assert f"FAIL: faulty:0 on {HOST} (presence)" in done.stdout
    sweeps = strict_json(Path("run.json").read_text())["sweeps"]
    assert {(sweep["rank"], sweep["device"]["id"]) for sweep in sweeps} == {
        (0, "faulty:0"),
        (1, "faulty:1"),
        (0, "faulty:2"),
    }
