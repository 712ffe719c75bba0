"""metropolis and splutter through the program, read back with NumPy."""

import csv
from pathlib import Path

import numpy as np
import pytest
from program import SHARED, points_of, run, run_json

ORIGINAL_BINS = SHARED / "data/legacy/splutter_bins.csv"


def spins_of(path):
    magic, size, pixels = Path(path).read_bytes().split(b"\n", 2)
    assert magic == b"P4"
    width, height = map(int, size.split())
    black = np.unpackbits(np.frombuffer(pixels, np.uint8).reshape(height, -1), axis=1)
    return 1 - 2 * black[:, :width].astype(int)


def test_each_temperature_gives_a_sweep_and_the_image_of_its_outputs():
    record = run_json(
        "-w ising -g openmp --size 70 -i 20 --temperature 2.1:2.3:0.1 --field 0.25",
        "--jobs 1,6 -r 1 --image --out cooled",
    )
    temperatures = [sweep["parameters"]["temperature"] for sweep in record["sweeps"]]
    assert temperatures == [2.1, 2.2, 2.3]
    for temperature, sweep in zip(temperatures, record["sweeps"], strict=True):
        spins = spins_of(f"cooled-L70-T{temperature}-B0.25.pbm")
        bonds = spins * (np.roll(spins, 1, axis=0) + np.roll(spins, 1, axis=1))
        for point in sweep["points"]:
            outputs = point["outputs"]
            assert outputs["magnetization"] == pytest.approx(spins.mean())
            assert outputs["energy"] == pytest.approx(-bonds.mean() - 0.25 * spins.mean())


def test_a_lattice_that_does_not_fit_is_refused_with_its_bytes():
    done = run("-w metropolis -g openmp --size 16M --jobs 1", code=3)
    assert "64000000000000 bytes" in done.stdout + done.stderr


@pytest.mark.skipif(not ORIGINAL_BINS.exists(), reason="the original's histograms are absent")
def test_splutter_gives_the_originals_histograms():
    for row in csv.DictReader(ORIGINAL_BINS.read_text().splitlines()):
        record = run_json(
            "-w splutter -g openmp --variant tuned,plain -r 1 -p {style} --jobs {jobs}".format(
                **row
            ),
            "-i {iterations} -m {cells} --seed {seed_w},{seed_z}".format(**row),
        )
        counts = [int(count) for count in row["histogram"].split()]
        assert [point["outputs"]["histogram"] for point in points_of(record)] == [counts] * 2
