"""graintouch pack."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from helpers import ROOT, as_read, columns, double_loop, refusal, run, save, summary, table

EQUAL = "[pack.species.glass]\ndiameter = 1\n"
TWO_SIZES = """
[pack.species.coarse]
diameter = 10
mass_share = 70
[pack.species.fine]
diameter = 1
mass_share = 30
"""


def packed(keys, species=EQUAL, *options):
    found = summary(
        "pack", save("case.toml", f"[pack]\n{keys}\n{species}"), "-o", "bed.dump", *options
    )
    assert summary("contacts", "bed.dump")["contacts"] == 0
    return found, as_read("bed.dump")


@pytest.mark.parametrize(
    ("species", "count", "fraction"), [(EQUAL, 2000, 0.63), (TWO_SIZES, 9000, 0.75)]
)
def test_dense_packings(species, count, fraction):
    found, grains = packed(f"count = {count}\nfraction = {fraction}", species)
    edge = found["box"]["cell"][0][0]
    assert len(grains) == count
    assert np.sum(4 / 3 * np.pi * grains["radius"] ** 3) / edge**3 == approx(fraction)
    assert 0 <= columns(grains, *"xyz").min() < columns(grains, *"xyz").max() <= edge


def test_the_seed_alone_decides_the_result():
    keys = "count = 5000\nfraction = 0.5\naspect = [1, 1, 3]"
    found, first = packed(keys, EQUAL, "--threads", 1)
    assert np.array_equal(first, packed(keys, EQUAL, "--threads", 3)[1])
    assert not np.array_equal(first, packed(keys + "\nseed = 2")[1])
    assert np.diagonal(found["box"]["cell"]) / found["box"]["cell"][0][0] == approx([1, 1, 3])


@pytest.mark.parametrize("by", ["number", "mass"])
@pytest.mark.parametrize(
    ("sizes", "passing"),
    [
        ('"lognormal"\nmedian = 2\ngeometric_deviation = 1.3', {2: 0.5, 2.6: 0.8413}),
        ('"power_law"\nexponent = -2\nmin_diameter = 1\nmax_diameter = 4', {2: 2 / 3, 4: 1}),
        ('"sieves"\nopenings = [8, 4, 2, 1]\nshares = [20, 50, 30]', {2: 0.3, 4: 0.8}),
    ],
)
def test_size_distributions(sizes, passing, by):
    grains = packed(
        "count = 20000\nfraction = 0.1", f'[pack.species.a]\nby = "{by}"\nsizes = {sizes}'
    )[1]
    weights = grains["radius"] ** (3 if by == "mass" else 0)
    for diameter, share in passing.items():
        assert np.average(2 * grains["radius"] <= diameter, weights=weights) == approx(
            share, abs=0.003
        )


def test_mass_shares_allow_for_density():
    species = TWO_SIZES.replace("= 10", "= 2\ndensity = 1000").replace(
        "= 1\n", "= 1\ndensity = 3000\n"
    )
    found, grains = packed("count = 1500\nfraction = 0.3", species)
    assert found["species"]["coarse"] == {"grains": 700, "mass_share": approx(0.7)}
    assert grains["density"][grains["radius"] == 0.5].tolist() == [3000] * 800


def test_a_gaussian_cloud_around_a_centre_grain():
    grains = packed('shape = "cloud"\ncount = 1500\nspread = 10\ncentre_diameter = 6')[1]
    assert columns(grains, "id", *"xyz", "radius")[0].tolist() == [1, 0, 0, 0, 3]
    assert double_loop(columns(grains, *"xyz", "radius")) == []
    assert stats.kstest(columns(grains, *"xyz").ravel(), stats.norm(0, 10).cdf).pvalue > 0.01


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("count = 500\nfraction = 0.7\n" + EQUAL, "out of reach: the grains jam"),
        ("count = 1\nfraction = 0.6\n" + EQUAL, "does not fit"),
        ('shape = "cloud"\ncount = 500\nspread = 1\n' + EQUAL, "need a pack.spread of 3.13"),
        ("count = 100\nfraction = 0.6\n" + TWO_SIZES, "one grain of the species 'coarse'"),
        ("count = 2e9\nfraction = 0.1\n" + EQUAL, "memory"),
        (
            "count = 100\nfraction = 0.6\n" + TWO_SIZES.replace("mass_share = 30", ""),
            "all have a mass_share",
        ),
        ("count = 100\nfracton = 0.6\n" + EQUAL, "line 3: 'pack.fracton' is not a known key"),
        (
            'count = 9\nfraction = 0.1\n[pack.species.a]\nsizes = "sieve"\nopenings = [1, 2]',
            "line 5: pack.species.a.sizes cannot be 'sieve'",
        ),
        ("count = 100\nfraction = 63\n" + EQUAL, "line 3: pack.fraction must be"),
        (
            'count = 9\nfraction = 0.1\n[pack.species.a]\nsizes = "sieves"\nby = "mass"\n'
            "openings = [1, 2]\nshares = [1, 2]",
            "line 8",
        ),
    ],
)
def test_refusals(text, message):
    assert message in refusal("pack", save("case.toml", "[pack]\n" + text), "-o", "bed.dump")
    assert not Path("bed.dump").exists()


def test_the_propellant_example():
    text = (ROOT / "examples/propellant/case.toml").read_text()
    run("pack", save("case.toml", text.replace("count = 60000", "count = 8000")), "-o", "bed.dump")
    sweep = summary("analyze", "bed.dump", "--types", "aluminium", "--sweep", 10e-6)["gap_sweep"]
    assert sweep[0]["agglomerates"] == 0
    assert sweep[-1]["d43"] > 2 * sweep[0]["d43"]


def test_the_aluminium_example_starts():
    shutil.copy(ROOT / "examples/aluminium/case.toml", "case.toml")
    save("case.toml", Path("case.toml").read_text().replace("duration = 4e-3", "duration = 3e-4"))
    found = summary("run", "case.toml", "--verify", 100)
    series, events = table("out/series.csv"), table("out/events.csv")
    assert found["merges"] == np.sum(events["parent"] != events["child"]) > 0
    assert series["mass"] + series["gas_mass"] == approx(series["mass"][0], 1e-12)
    assert table("out/final.csv")["oxide_mass"].sum() == approx(found["oxide_mass"]) != 0
