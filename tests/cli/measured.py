"""The medians of sweeps that real devices gave. As a script, it prints each law's error on them."""

import json
from pathlib import Path

import synthetic
from program import run_json

MEASURED = Path(__file__).resolve().parent / "fixtures" / "measured"


def measured(name, **device):
    sweep = json.loads((MEASURED / f"{name}.json").read_text())
    del sweep["command"]
    sweep["device"].update(device)
    by_thread = sweep["job_meaning"] == "thread"
    sweep["points"] = [
        {
            "jobs": g * t if by_thread else g,
            "groups": g,
            "threads": t,
            "status": "ok",
            "work": w,
            "samples_s": [s],
        }
        for g, t, w, s in sweep.pop("groups, threads, work, median_s")
    ]
    return synthetic.save(Path("run.json"), synthetic.record([sweep]))


def fitted(path):
    (sweep,) = run_json("fit", path)["sweeps"]
    return sweep, {fit["model"]: fit for fit in sweep["fits"]}


if __name__ == "__main__":
    for path in sorted(MEASURED.iterdir()):
        sweep, laws = fitted(measured(path.stem))
        occupancy = laws.pop("occupancy")
        print(
            f"{path.stem:24}{len(sweep['points']):4} points,",
            f"in N {min(law['relative_error'] for law in laws.values()):.1%},",
            f"occupancy {occupancy['relative_error']:.2%} with {', '.join(occupancy['ci95'])};",
            f"units {occupancy['ci95'].get('units')},",
            f"serial fraction {sweep['conclusion']['serial_fraction']}",
        )
