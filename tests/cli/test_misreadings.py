"""Tables that invite a wrong reading: each gets the right one, or exit code 2 and the cause."""

import re

import pytest
from imported import TIMES, curve, fitted, notes, refusal, rows, saved, speedup
from program import run, run_json

RATES = "1,5.0e7\n2,9.5e7\n4,1.8e8\n8,3.2e8\n"
WEAK = "1,1000,10.0\n2,2000,10.2\n4,4000,10.5\n8,8000,11.0\n"


def test_an_import_says_what_it_took_and_what_it_left():
    (sweep,) = fitted("host,threads,time (ms),watts\n" + rows("a,{n},{t},{n}0"))
    assert sweep["notes"][0] == (
        'Jobs are from "threads", and times from "time (ms)", in ms. Left out: "watts".'
    )


@pytest.mark.parametrize(
    ("title", "options"),
    [
        ("cell-updates/cpu_second", ""),
        ("throughput_mcells_s", ""),
        ("tok_s", ""),
        ("GB_s", ""),
        ("GiB_s", ""),
        ("Mops", ""),
        ("cells_s", "--throughput"),
        ("img/sec/GPU", "--throughput"),
    ],
)
def test_a_rate_is_not_read_as_a_time(title, options):
    (sweep,) = fitted(f"ranks,{title}\n{RATES}", options)
    assert speedup(sweep) == pytest.approx(6.4)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (f"ranks,cells_s\n{RATES}", "cells_s.* rises.*--throughput or --time"),
        ("Weak scaling, 1M cells a rank\nranks time_s\n1 10\n2 10.3\n", "--scaling weak"),
        ("# weak scaling\n# on 2 racks\nnodes,time\n1,10\n2,10.2\n", "--scaling weak"),
        ("nodes,weak scaling time (s)\n1,10\n2,10.2\n", "--scaling weak"),
        ("cores,CPU time (s)\n1,100\n2,102\n4,106\n", "summed over the jobs.*--time"),
        ("cores,core-hours\n16,100\n32,104\n", "summed over the jobs"),
        ("threads,ideal time,measured\n1,100,100\n2,50,55\n4,25,32\n", "--y"),
        ("threads,time,failed\n1,100,0\n2,52,0\n4,28,0\n8,9,3\n", "line 5, failed: .*--by none"),
        ("BenchmarkA-1 612 2000 ns/op\nBenchmarkA-2 1143 1050 ns/op\n", "line 1.*its job count"),
        (f"ranks,time\n{RATES}", "--throughput or --time"),
        ("users,score\n1,1000\n2,930\n4,700\n8,380\n", "score.* faster.*--throughput or --time"),
        ("|threads|time|\n|-|-|\n|1|9|\n|2|5|\n\n|ranks|MB/s|\n|-|-|\n|4|90|\n", "line 6.*another"),
        (f"ranks,img/sec/GPU\n{RATES}", "for each job.*--throughput"),
        (f"users,req/s/user\n{RATES}", "for each job"),
        (f"gpus,tokens/gpu/s\n{RATES}", "for each job"),
        (f"ranks,cells,wall_time\n{WEAK}", '"cells" grows in step.*--scaling weak'),
        ("ranks,side,time\n1,100,9\n8,200,10\n27,300,11\n", '"side" grows in step'),
        ("mode,ranks,time\nweak,1,10\nweak,2,11\n", '"mode" .*--scaling weak'),
        ("threads,time\n1,1.2 s\n2,620 ms\n4,330\n8,190 ms\n", "line 4, time: expected a unit"),
        ("threads,n,time\n8,100,1\n8,200,1.1\n", "--x"),
        ("threads,time\n" + rows("{n},{t} ~ 2"), "line 2"),
        ("Thread count Wall time (ms)\n" + rows("{n} {t}"), "line 1.*one title for each"),
        ({"benchmarks": [{"name": "test_a", "stats": {"median": 1}}]}, "foreign"),
        ({"results": [{"name": "a", "median": 1}]}, "foreign"),
    ],
)
def test_where_two_readings_remain_it_asks(content, message):
    assert re.search(message, run("fit", saved(content), code=2).stderr, re.DOTALL)


@pytest.mark.parametrize("factor", [10, 2, 0.1])
@pytest.mark.parametrize("first", [8, 32])
def test_a_setting_with_which_the_time_leaps_is_asked_about(factor, first):
    steps = {n: 100 * (factor if n >= first else 1) for n in (1, 2, 4, 8, 16, 32)}
    table = "threads,steps,time\n" + "".join(
        f"{n},{count:g},{count * (0.02 + 0.98 / n):.3f}\n" for n, count in steps.items()
    )
    assert re.search(f"line {first.bit_length() + 1}, steps: .*--by 2", refusal(table))
    assert [len(sweep["points"]) for sweep in fitted(table, "--by none")] == [6]
    assert [min(curve(sweep)) for sweep in fitted(table, "--by 2")] == [1, first]


@pytest.mark.parametrize("times", [(96, 50, 27, 15, 9, 6), (96, 50, 27, 26, 25, 25)])
def test_a_setting_that_leaves_the_curve_smooth_is_left_out(times):
    table = "".join(f"{2**i},{1 + i // 3},{time}\n" for i, time in enumerate(times))
    (sweep,) = fitted("threads,sockets,time\n" + table)
    assert 'Left out: "sockets"' in notes(sweep)


@pytest.mark.parametrize(
    ("content", "cell"),
    [
        ("nodes,ppn,time_s\n1,1,640\n1,2,325\n1,4,166\n2,4,88\n4,4,46\n", "line 2, ppn"),
        ("threads,steps,time\n" + rows("{n},100,{t}") + "4,1000,280\n", "line 6, steps"),
        ("threads,time,notes\n" + rows("{n},{t},") + "8,45,debug build\n", "line 6, notes"),
    ],
)
def test_samples_that_differ_widely_along_with_a_cell_are_asked_about(content, cell):
    assert re.search(f"{cell}: .*times as slow.*--by none", refusal(content))
    assert len(fitted(content, "--by none")) == 1


def test_one_slow_sample_is_only_a_sample():
    runs = [rows(f"{{n}},{i},{{t}}") for i in (1, 2, 3)]
    (sweep,) = fitted("threads,i,time\n" + "".join(runs).replace("4,2,28", "4,2,60"))
    assert curve(sweep) == TIMES


@pytest.mark.parametrize(("factor", "series"), [(1.1, 1), (2, 2)])
def test_a_second_pass_is_a_series_unless_its_times_agree(factor, series):
    again = rows("{n},{t},x", {n: factor * t for n, t in TIMES.items()})
    assert len(fitted("threads,time,notes\n" + rows("{n},{t},x") + again)) == series


def test_a_level_rate_beside_a_growing_size_is_asked_about():
    table = "ranks,atoms,ns/day\n1,32000,41.5\n2,64000,40.5\n4,128000,39.2\n"
    for options in ("", "--scaling weak"):
        assert re.search('"atoms" grows.*--throughput', refusal(table, options))
    assert speedup(fitted(table, "--throughput")[0]) == pytest.approx(39.2 / 41.5)


@pytest.mark.parametrize(("unit", "first_s"), [("ops/s", 1 / 100), ("us/op", 100e-6)])
def test_a_column_of_units_says_what_the_values_are(unit, first_s):
    table = "Threads,Score,Unit\n" + rows("{n},{t}," + unit)
    assert curve(fitted(table)[0])[1] == pytest.approx(first_s)
    assert "line 6, Unit: expected" in refusal(table + "16,9,ms/op\n")


def test_a_step_fails_with_its_job():
    (sweep,) = fitted(
        "JobID|NCPUS|Elapsed|Timelimit|State\n1|1|01:06:40|02:00:00|COMPLETED\n"
        "2|2|00:35:00|02:00:00|COMPLETED\n3|4|00:18:20|00:20:00|COMPLETED\n"
        "4|8|00:20:00|00:20:00|TIMEOUT\n4.extern|8|00:20:01|00:20:00|COMPLETED\n"
    )
    assert curve(sweep) == {1: 4000, 2: 2100, 4: 1100, 8: None}


@pytest.mark.parametrize(
    "content",
    [
        "   threads  time (ms)\n" + rows("{n}0 {n:7} {t:10}"),
        '"threads" "time_ms"\n' + rows('"{n}0" {n} {t}'),
        "         time_ms\nthreads\n" + rows("{n} {t:14}"),
        "# A tibble: 4 x 2\n   threads time_ms\n     <int>   <dbl>\n" + rows("{n}0 {n:7} {t:7}"),
        "Name  Queue  threads time_ms\n----- ------ ------- -------\n"
        + rows("solve        {n:7} {t:7}"),
        "| threads | time (ms) |\n|---|---|\n" + rows("| {n} | **{t}** |"),
    ],
)
def test_a_printed_table_keeps_its_header(content):
    assert curve(fitted(content)[0]) == pytest.approx({n: t / 1000 for n, t in TIMES.items()})


@pytest.mark.parametrize("form", ["{},\n", ",{}\n"])
def test_section_rows_name_their_series(form):
    small, large = form.format("Small") + rows("{n},{t}"), form.format("Large") + rows("{n},{t}0")
    sweeps = fitted("threads,time\n" + small + large)
    assert {sweep["workload"]: curve(sweep)[8] for sweep in sweeps} == {"Small": 16, "Large": 160}


@pytest.mark.parametrize(
    ("old", "new"), [("GB/s", "MB/s"), ("GFLOPS", "MFLOPS"), ("GB_s", "MB_s"), ("time", "speedup")]
)
def test_tables_in_unlike_units_are_not_compared(old, new):
    for name, title in (("old.csv", old), ("new.csv", new)):
        saved(f"threads,{title}\n" + rows("{n},{t}"), name)
    assert "differs in unit" in " ".join(run("compare old.csv new.csv", code=2).stdout.split())
    assert run_json("compare old.csv old.csv")["notes"][0].startswith("old.csv: Jobs are from")


@pytest.mark.parametrize(("title", "code"), [("GFLOPS", 0), ("MFLOPS", 2), ("rate (FLOPS)", 2)])
def test_a_table_that_release_1_0_saved_without_its_unit_still_finds_its_partner(title, code):
    record = run_json("fit", saved("threads,GFLOPS\n" + RATES))
    record["sweeps"][0]["rate_unit"] = ""
    run("compare", saved(record, "old.json"), saved(f"threads,{title}\n" + RATES), code=code)


def test_what_nothing_in_the_table_settles_is_said():
    flat = "nodes,time\n1,10\n2,10.2\n4,10.5\n"
    assert "add --scaling weak" in notes(fitted(flat)[0])
    assert "add --scaling weak" not in notes(fitted(flat, "--scaling strong")[0])
    untitled = "threads,score\n" + rows("{n},{t}")
    assert "add --throughput" in notes(fitted(untitled)[0])
    assert "add --throughput" not in notes(fitted(untitled, "--time")[0])


def test_the_option_settles_the_scaling():
    table = f"ranks,cells,wall_time\n{WEAK}"
    assert "90.9%" in run("fit", saved(table), "--scaling weak").stdout
    assert "11.4%" in run("fit", saved(table), "--scaling strong").stdout


def test_a_column_that_never_varies_is_not_the_axis():
    table = "nodes,tasks_per_node,cpus_per_task,throughput\n"
    (sweep,) = fitted(table + rows("1,1,{n},{t}", {1: 100, 2: 190, 4: 350, 8: 600}))
    assert (list(curve(sweep)), speedup(sweep)) == ([1, 2, 4, 8], pytest.approx(6))


@pytest.mark.parametrize(
    "content",
    [
        "threads,time\n" + rows("{n},{t} ± 2"),
        "threads,time\n" + rows("{n},{t} +/- 2"),
        "threads,time\n" + rows("{n},{t} # 3 runs, 2 warm-ups"),
        "threads time\n" + rows("{n} {t} ± 2 # 3 runs"),
        "threads;time\n" + rows("{n};{t}000 ± 1,5 ms"),
        "Threads Time (ms)\n" + rows("{n} {t}000"),
        rows("{n} {t}000 ms"),
        "threads,wall time,throughput\n,(ms),(MB/s)\n" + rows("{n},{t}000,{n}0"),
        "size,threads,time\n[MB],,ms\n" + rows("7,{n},{t}000"),
        "Cores Time Memory\n(-) (ms) (GB)\n" + rows("{n} {t}000 7"),
        "Cores Time\n      ms\n" + rows("{n} {t}000"),
        "Results (all times in milliseconds)\n\ncores time\n" + rows("{n} {t}000"),
        "# each run finished in 5 minutes\ncores,time\n" + rows("{n},{t} # no errors"),
        "Thread count   Wall time (ms)   Memory used\n" + rows("{n} {t}000 7"),
        "threads,phase_b_s\n" + rows("{n},{t}"),
        "threads,time_per_step_ms\n" + rows("{n},{t}000"),
        "threads,comm_per_step_ms\n" + rows("{n},{t}000"),
        "solver,threads,time\n" + rows("error-free,{n},{t}"),
        "threads,cells,time\n" + rows("{n},{n}00,{t}"),
        "threads,time\n1,100\n2,52\n\n# after a restart\nthreads,time\n4,28\n8,16\n",
    ],
)
def test_what_stands_beside_a_time_does_not_change_it(content):
    (sweep,) = fitted(content)
    assert curve(sweep) == pytest.approx(TIMES)


@pytest.mark.parametrize(
    "content",
    [
        "size,threads,time\nsmall,1,100\n,2,52\n,4,28\nlarge,1,400\n,2,210\n,4,110\n",
        "# size 1000\nthreads time\n1 100\n2 52\n4 28\n\n"
        "# size 2000\nthreads time\n1 400\n2 210\n4 110\n",
        "Small\nn,time\n1,100\n2,52\n4,28\nLarge\nn,time\n1,400\n2,210\n4,110\n",
        "1 100\n2 52\n4 28\n\n1 400\n2 210\n4 110\n",
        "np,height,time\n1,96,100\n2,96,52\n4,96,28\n1,192,400\n2,192,210\n4,192,110\n",
        "flags,np,time\n,1,100\n,2,52\n,4,28\n-O0,1,400\n-O0,2,210\n-O0,4,110\n",
        "command,median,parameter_threads\nzip2 -T1,100,1\nb -p 1,400,1\n"
        "zip2 -T2,52,2\nb -p 2,210,2\nzip2 -T4,28,4\nb -p 4,110,4\n",
    ],
)
def test_rows_that_differ_in_a_label_or_a_block_are_not_pooled(content):
    expected = [{1: 100, 2: 52, 4: 28}, {1: 400, 2: 210, 4: 110}]
    assert [curve(sweep) for sweep in fitted(content)] == expected
    assert len(fitted(content, "--by none")) == 1


def test_numbered_repetitions_are_pooled():
    (sweep,) = fitted("np,epoch,time\n1,1,9\n1,2,11\n\n2,1,5\n2,2,7\n")
    assert curve(sweep) == {1: 10, 2: 6}


@pytest.mark.parametrize(
    "content",
    [
        "JobID|NCPUS|Elapsed|State\n101|1|01:00:00|COMPLETED\n102|2|00:31:00|COMPLETED\n"
        "103|4|00:00:03|FAILED\n104|8|00:00:09|OUT_OF_MEMORY\n105|8|00:09:00|COMPLETED\n",
        "np,time,exit_code\n1,3600,0\n2,1860,0\n4,3,137\n8,540,0\n",
        "np,time\n1,3600\n2,1860\n4,timeout\n8,540\n",
        "np,time\n1,3600\n2,1860\n4,700 # crashed\n8,540\n",
        "1 3600\n2 1860\n4 700 # run FAILED\n8 540\n",
    ],
)
def test_a_failed_row_is_no_measurement(content):
    (sweep,) = fitted(content)
    assert curve(sweep) == {1: 3600, 2: 1860, 4: None, 8: 540}
    assert sweep["points"][2]["status"] == "failed"


@pytest.mark.parametrize(
    ("title", "seconds"), [("elapsed (h:mm)", 14400), ("time hh:mm", 14400), ("elapsed", 240)]
)
def test_a_clock_is_read_as_its_title_says(title, seconds):
    (sweep,) = fitted(f"nodes,{title}\n1,4:00\n2,2:05\n")
    assert curve(sweep)[1] == seconds


CLOCKS = "1,02:00:00,{}\n2,01:02:00,{}\n4,00:33:00,{}\n8,00:18:00,{}\n"
CLOCKS_S = {1: 7200, 2: 3720, 4: 1980, 8: 1080}


@pytest.mark.parametrize("title", ["elapsed", "walltime", "time"])
@pytest.mark.parametrize(
    ("other", "cells"), [("energy_kj", [900, 600, 450, 400]), ("speedup", [1, 1.9, 3.6, 6.7])]
)
@pytest.mark.parametrize("order", [1, -1])
def test_a_clock_ranks_as_any_other_time(title, other, cells, order):
    body = "".join(CLOCKS.format(*cells).splitlines(keepends=True)[::order])
    (sweep,) = fitted(f"cores,{title},{other}\n{body}")
    assert curve(sweep) == CLOCKS_S
    assert f'Left out: "{other}"' in notes(sweep)


def test_a_clock_beside_another_time_is_asked_about_or_named():
    table = "cores,elapsed,io_time\n" + CLOCKS.format(90, 80, 75, 72)
    assert "--y" in refusal(table)
    assert 'Left out: "elapsed"' in notes(fitted(table, "--y io_time")[0])
    (sweep,) = fitted("NCPUS,Elapsed,ElapsedRaw\n" + CLOCKS.format(*CLOCKS_S.values()))
    assert curve(sweep) == CLOCKS_S


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("threads,ops/s,stddev\n1,900k,30\n2,1.7M,22\n4,3.1M,19\n", "line 2, ops/s: '900k'"),
        ("threads,runtime,mem\n1,1h 5m,900\n2,34m,800\n4,18m 20s,700\n", "line 2, runtime"),
        ("threads,throughput,p99_ms\n1,900 MB/s,10\n2,1.7 GB/s,7\n", "line 2, throughput"),
        ("threads,time,mem\n1,~100,900\n2,~52,800\n", "line 2, time"),
        ("threads,time,mem\n1,n/a,900\n2,n/a,800\n", "--y"),
        ("threads throughput\n1 900 MB/s\n2 1.7 GB/s\n", "line 3, throughput: expected MB/s"),
        ("threads,rate,unit\n1,900,MB/s\n2,1.7,GB/s\n", "line 3, rate: expected MB/s"),
        ("cores,time,energy\n1,10:00,900\n2,10:20,800\n", "--y"),
        ("threads time\n1 120\n2 62\n4 33\n8 900 ms\n", "line 2, time: expected a unit"),
        ("threads time mem\n1 120 5\n2 62 5\n8 900 ms 5\n", "line 2, time: expected a unit"),
        ("threads,time (s x 1000)\n1,100\n2,52\n", "expected a unit such as"),
        ("threads,time / 10^-3 s\n1,100\n2,52\n", "expected a unit such as"),
    ],
)
def test_a_measurement_that_cannot_be_read_is_not_replaced(content, message):
    assert message in refusal(content)


@pytest.mark.parametrize(
    "content",
    [
        "threads,time,throughput\n" + rows("{n},{t},{n}.5 GB/s"),
        "threads,start_time,seconds\n" + rows("{n},0{n}:00:00,{t}"),
        "threads,time,result\n" + rows("{n},2024-05-0{n} 10:00,{t}"),
        "threads,wall_limit,seconds\n" + rows("{n},02:00:00,{t}"),
        "threads,runtime,seconds\n" + rows("{n},go1.21,{t}"),
        "threads,time,time_min\n" + rows("{n},{t},1"),
        "threads,time,error\n1,100,0\n2,52,1e-9\n4,28,0\n8,16,0\n",
        "threads,time,timeout\n1,100,none\n2,52,60s\n4,28,60s\n8,16,60s\n",
        "threads,time,note\n1,100,\n2,52,\n4,28,\n8,16,with SMT\n",
        "threads,impl,time\n1,serial,100\n2,mpi,52\n4,mpi,28\n8,mpi,16\n",
        "threads time_s mem\n1 100 5\n2 52 s 5\n4 28000 ms 5\n8 16 5\n",
        "threads time_ms\n1 100 s\n2 52000\n4 28000\n8 16000 ms\n",
        "threads time\n" + rows("# {n} threads\n{n} {t}"),
    ],
)
def test_what_only_looks_like_a_measurement_a_failure_or_a_series_is_none(content):
    (sweep,) = fitted(content)
    assert curve(sweep) == pytest.approx(TIMES)


def marked(title, usual, odd):
    return f"threads,time,{title}\n1,100,{usual}\n2,52,{usual}\n4,28,{usual}\n8,3,{odd}\n"


@pytest.mark.parametrize(
    "column",
    [
        ("failed", "False", "True"),
        ("timed_out", "0", "1"),
        ("status", "ok", "segfault"),
        ("result", "PASS", "MISMATCH"),
        ("verification", "SUCCESSFUL", "UNSUCCESSFUL"),
        ("error", "", "Segmentation fault"),
        ("error", "", "137 killed"),
        ("converged", "yes", "no"),
    ],
)
def test_a_row_that_lacks_the_others_success_failed(column):
    (sweep,) = fitted(marked(*column))
    assert curve(sweep) == {1: 100, 2: 52, 4: 28, 8: None}


@pytest.mark.parametrize(
    "column", [("check", "gut", "kaputt"), ("note", "", "node died"), ("errors", "0", "9000")]
)
def test_an_odd_remark_on_a_row_that_is_too_fast_is_asked_about(column):
    assert re.search(f"line 5, {column[0]}: .*--by none", refusal(marked(*column)))
    assert curve(fitted(marked(*column), "--by none")[0])[8] == 3


@pytest.mark.parametrize(
    "form",
    [
        "cores,machine,time\n1,a,100\n2,a,52\n4,a,28\n8,b,400\n16,b,210\n32,b,110\n",
        "cores,size,time\n1,10,100\n2,10,52\n4,10,28\n8,40,400\n16,40,210\n32,40,110\n",
        "Small\nnp time\n1 100\n2 52\n4 28\n\nLarge\nnp time\n8 400\n16 210\n32 110\n",
        "np time\n1 100\n2 52\n4 28\n\n8 400\n16 210\n32 110\n",
    ],
)
def test_series_need_no_job_count_in_common(form):
    expected = [{1: 100, 2: 52, 4: 28}, {8: 400, 16: 210, 32: 110}]
    assert [curve(sweep) for sweep in fitted(form)] == expected
    assert len(fitted(form, "--by none")) == 1


def test_a_switch_is_a_setting():
    table = "threads,time,{}\n1,100,0\n2,52,0\n1,200,1\n2,105,1\n"
    assert [sweep["workload"] for sweep in fitted(table.format("numa"))] == ["numa=0", "numa=1"]
    assert len(fitted(table.format("run"))) == 1


@pytest.mark.parametrize(("times", "series"), [((200, 105), 2), ((103, 51), 1)])
def test_numbered_rows_are_repetitions_only_if_their_times_agree(times, series):
    table = "threads,time,k\n1,100,1\n2,52,1\n1,{},2\n2,{},2\n".format(*times)
    assert len(fitted(table)) == series


@pytest.mark.parametrize(
    ("title", "seconds"),
    [
        ("time_min", 60),
        ("min_time", 1),
        ("Time (m)", 60),
        ("runtime_days", 86400),
        ("Time [10^-3 s]", 1e-3),
        ("time (x100 ms)", 0.1),
    ],
)
def test_a_stated_unit_is_kept(title, seconds):
    (sweep,) = fitted(f"threads,{title}\n" + rows("{n},{t}"))
    assert curve(sweep)[1] == pytest.approx(100 * seconds)


@pytest.mark.parametrize(
    "sizes",
    [
        "1M,4M,16M",
        "256 KiB,1 MiB,4 MiB",
        "128x128,256x256,512x512",
        "2^10,2^12,2^14",
        "N=10,N=40,N=160",
    ],
)
def test_a_size_that_grows_with_the_jobs_need_not_be_a_bare_number(sizes):
    table = "procs,grid,time\n1,{},10\n4,{},10.4\n16,{},11\n".format(*sizes.split(","))
    assert "--scaling weak" in refusal(table)


def test_a_baseline_of_no_workers_is_left_out_with_a_note():
    (sweep,) = fitted("workers,time\n0,41.0\n2,21.5\n4,11.2\n")
    assert curve(sweep) == {2: 21.5, 4: 11.2}
    assert "line 2 has 0 jobs" in notes(sweep)
