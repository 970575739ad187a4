"""The published figures of the 2400-grain case."""

import pytest

from helpers import REFERENCE, run, summary, table

SETTINGS = [
    # cell size, shell, stencil, split; distance checks, lookups, missed, guaranteed
    ((0.06, 1, 27, 0), (269_450, 64_800, 0, True)),
    ((0.03, 1, 27, 0), (38_914, 64_800, 0, False)),
    ((0.015, 1, 27, 0), (5_015, 64_800, 104, False)),
    ((0.015, 4, 27, 0), (125_548, 1_749_600, 0, True)),
    ((0.029998565001629587, 1, 27, 1), (41_229, 64_773, 0, True)),
    ((0.06, 1, 19, 0), (195_841, 45_600, 1, False)),
]
CENSUS = ("agglomerates", "lone_grains", "largest_agglomerate")


def figures(found):
    return tuple(found[key] for key in ("distance_checks", "lookups", "missed", "guaranteed"))


def check_damage(found):
    assert [found[key] for key in CENSUS] == [262, 1053, 386]
    assert [found[f"{key}_without_missed"] for key in CENSUS] == [277, 1078, 197]
    assert found["exposed_area"] == pytest.approx(2.253463, abs=5e-7)
    assert found["exposed_area_without_missed"] == pytest.approx(2.275472, abs=5e-7)
    assert found["burn_rate_error"] == pytest.approx(2.275472 / 2.253463 - 1, abs=1e-6)


def test_analysis():
    found = summary("analyze", REFERENCE, "-o", "out")
    assert [found[key] for key in ("grains", "contacts", *CENSUS)] == [2400, 1539, 262, 1053, 386]
    assert found["exposed_area"] == pytest.approx(2.253463, abs=5e-7)
    assert found["exposed_area"] + found["covered_area"] == pytest.approx(2.676063, abs=5e-7)
    assert found["volume"] == pytest.approx(0.008745044, abs=5e-10)
    assert table("out/grains.csv")["coordination"][0] == 36


@pytest.mark.parametrize(("setting", "expected"), SETTINGS)
def test_audit(setting, expected):
    options = zip(("--cell-size", "--shell", "--stencil", "--split-largest"), setting, strict=True)
    found = summary("audit", REFERENCE, *sum(options, ()), status=0 if expected[3] else 1)
    assert figures(found) == expected
    assert found["found"] == 1539 - found["missed"]
    advice = [found[f"recommended_{key}"] for key in ("cell_size", "shell", "split_largest")]
    assert advice == [0.029998565001629587, 1, 1]
    assert (found["recommended_distance_checks"], found["recommended_lookups"]) == (41_229, 64_773)
    assert found["outliers"] == 1


def test_the_pair_across_a_corner():
    run("audit", REFERENCE, "--cell-size", 0.06, "--stencil", 19, "-o", "missed.csv", status=1)
    (only,) = table("missed.csv")
    assert (only["i"], only["j"], only["place"]) == (835, 1704, '"corner"')


def test_what_the_lost_contacts_do():
    found = summary("audit", REFERENCE, "--cell-size", 0.015, "--splits", "splits.csv", status=1)
    check_damage(found)
    assert (found["required_shell"], found["missed_beyond"]) == (4, 104)
    splits = table("splits.csv")
    assert len(splits) == found["split_agglomerates"]
    assert (splits[0]["grains"], splits[0]["largest_piece"]) == (386, 197)
    assert (splits["pieces"] - 1).sum() == (277 + 1078) - (262 + 1053)


def test_demo():
    found = summary("demo")
    all_pairs, *sectors, ours = found["searches"]
    assert (all_pairs["distance_checks"], all_pairs["found"], ours["found"]) == (
        2_878_800,
        1539,
        1539,
    )
    assert [figures(row) for row in sectors] == [expected for _, expected in SETTINGS]
    check_damage(found["too_fine"])
    assert "386, but 197 without the missed" in run("demo").stdout
