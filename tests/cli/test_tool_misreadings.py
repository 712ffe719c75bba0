"""Other tools' files that invite a wrong reading: benchmarks' JSON, models and DPU dumps."""

import json

import pytest
from imported import TIMES, curve, fitted, notes, refusal, saved, speedup
from program import run, run_json


def test_of_two_vague_parameters_the_one_that_shortens_the_time_counts_the_jobs():
    results = [
        {"command": "zstd", "times": [level * t], "parameters": {"level": str(level), "t": str(n)}}
        for level in (3, 9)
        for n, t in TIMES.items()
    ]
    assert [speedup(sweep) for sweep in fitted({"results": results})] == [100 / 16] * 2


@pytest.mark.parametrize("command", ["sleep 0.0{}", "dd count=100{}", "a 1{0} -j {0}x"])
def test_a_hyperfine_parameter_may_follow_digits(command):
    results = [
        {"command": command.format(n), "times": [1 / n], "parameters": {"t": str(n)}}
        for n in (2, 3, 11)
    ]
    (sweep,) = fitted({"results": results})
    assert list(curve(sweep)) == [2, 3, 11]


def hyperfine(times):
    def result(n, time):
        samples = [time * (1 + step / 200) for step in (-2, -1, 0, 0, 1, 2)]
        return {
            "command": f"solver1 -j {n} --cells {n}000",
            "times": samples,
            "parameters": {"threads": str(n)},
        }

    return {"results": [result(n, time) for n, time in times.items()]}


def test_a_hyperfine_sample_of_zero_is_left_out_with_a_note():
    document = hyperfine({1: 1.0, 2: 0.5})
    document["results"][1]["times"].append(0)
    (sweep,) = fitted(document)
    assert curve(sweep) == {1: 1, 2: 0.5}
    assert "0 s are left out (1)" in notes(sweep)


def test_scans_that_start_apart_are_compared_where_they_meet():
    old = saved(hyperfine({1: 1.0, 2: 0.55, 4: 0.325}), "old.json")
    new = saved(hyperfine({2: 1.1, 4: 0.65, 8: 0.425}), "new.json")
    points = json.loads(run("compare --json", old, new, code=4).stdout)["points"]
    assert [point["jobs"] for point in points if point["verdict"] == "slower"] == [2, 4]


def test_google_benchmarks_counters_stand_in_for_its_version():
    def entry(threads, time_ms):
        name = f"Lookup/real_time/threads:{threads}"
        rate = {"items_per_second": 1000 * threads / time_ms}
        return {"name": name, "threads": threads, "real_time": time_ms, "time_unit": "ms", **rate}

    entries = [entry(1, 10), entry(2, 10.1), entry(8, 10.4)]
    document = {"context": {"library_version": ""}, "benchmarks": entries}
    assert speedup(fitted(document)[0]) == pytest.approx(7.69, abs=0.01)
    for one in entries:
        del one["items_per_second"]
    assert "does not say which Google Benchmark" in notes(fitted(document)[0])


def aggregates(time_us, deviation_us):
    head = {"run_name": "Parse", "run_type": "aggregate", "repetitions": 20, "time_unit": "us"}
    values = {"mean": time_us, "median": time_us, "stddev": deviation_us}
    return {
        "benchmarks": [
            {**head, "name": f"Parse_{name}", "aggregate_name": name, "real_time": value}
            for name, value in values.items()
        ]
    }


def benchmarks(times, **counters):
    entries = [
        {"name": name, "real_time": time, "time_unit": "s"}
        | {counter: values[at] for counter, values in counters.items()}
        for at, (name, time) in enumerate(times.items())
    ]
    return {"context": {"library_version": "v1.9.1"}, "benchmarks": entries}


def test_a_counter_gives_the_jobs_where_the_argument_only_numbers_the_cases():
    cases = {f"BM/{at}": time for at, time in enumerate(TIMES.values())}
    (sweep,) = fitted(benchmarks(cases, num_threads=list(TIMES)))
    assert curve(sweep) == TIMES
    (sweep,) = fitted(benchmarks({f"BM/{n}": t for n, t in TIMES.items()}, num_threads=[8] * 4))
    assert curve(sweep) == TIMES


def test_a_size_is_not_taken_for_the_jobs_beside_another_unnamed_argument():
    grid = benchmarks({f"BM/{size}/{n}": size * t for size in (1, 4, 16) for n, t in TIMES.items()})
    assert "may be argument 2. Name them with --x" in refusal(grid)
    assert curve(fitted(grid, "--x 2")[0]) == TIMES


def test_google_benchmarks_aggregates_give_an_interval():
    (point,) = fitted(aggregates(100, 1))[0]["points"]
    assert point["ci95_s"] == pytest.approx([99.415e-6, 100.588e-6], rel=1e-4)


def test_aggregates_alone_can_show_a_regression():
    old, new = saved(aggregates(100, 1), "old.json"), saved(aggregates(200, 2), "new.json")
    assert "slower" in run("compare", old, new, code=4).stdout


def test_a_models_header_is_never_ignored():
    def described(content, code=0):
        done = run("describe gemm --model", saved(content), code=code)
        return " ".join((done.stdout + done.stderr).split())

    assert "A input fp32 1 x 1024 x 4096" in described("size_m,size_n,size_k\n1024,64,4096\n")
    assert 'ignored=column "L"' in described("M,N,K,L\n128,64,32,12\n")
    assert "no column M" in described("rows,columns,inner\n1024,64,4096\n", code=2)


KERNEL = (
    "Kernel Name : demo_0\nKernel Type : DPUKernel\nWorkload MACs : {}MOPS\nTotal Node Count : 8\n"
)


def test_two_builds_of_a_dpu_kernel_are_not_summed():
    read = run_json("dpu", saved(KERNEL.format(2000) + KERNEL.format(500)))
    assert read["workload_mop"] == 500
    assert "built more than once" in read["warnings"][0]


def test_a_notebooks_output_is_read():
    output = {"output_type": "stream", "text": KERNEL.format(500).splitlines(keepends=True)}
    notebook = {"cells": [{"outputs": [output], "source": ["!dnnc"]}], "nbformat": 4}
    (kernel,) = run_json("dpu", saved(notebook))["kernels"]
    assert (kernel["workload_mop"], kernel["nodes"]) == (500, 8)
