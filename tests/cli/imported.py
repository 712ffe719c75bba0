"""Saves a small file, and gives what `fit` makes of it."""

import json
from pathlib import Path

from program import run, run_json

TIMES = {1: 100, 2: 52, 4: 28, 8: 16}


def saved(content, name="data.csv"):
    Path(name).write_text(content if isinstance(content, str) else json.dumps(content))
    return name


def fitted(content, options=""):
    return run_json("fit", saved(content), options)["sweeps"]


def curve(sweep):
    return {point["jobs"]: point["median_s"] for point in sweep["points"]}


def notes(sweep):
    return " ".join(sweep["notes"])


def speedup(sweep):
    return sweep["points"][0]["median_s"] / sweep["points"][-1]["median_s"]


def rows(form, times=None):
    return "".join(form.format(n=n, t=t) + "\n" for n, t in (times or TIMES).items())


def refusal(content, options=""):
    return " ".join(run("fit", saved(content), options, code=2).stderr.split())
