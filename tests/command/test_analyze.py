import os
from pathlib import Path

import numpy as np
import pytest
import voronotalt

from helpers import (
    REFERENCE,
    columns,
    double_loop,
    dump_of,
    groups_of,
    random_grains,
    refusal,
    run,
    save,
    save_grains,
    summaries,
    summary,
    table,
)

PERIODIC = ("--box", 4, "--periodic", "xyz")


def analyzed(grains, *options):
    return summary("analyze", save_grains("in.csv", np.array(grains)), "-o", "out", *options)


def diameters_of(grains, labels):
    return 2 * np.cbrt(np.bincount(labels, grains[:, 3] ** 3))


@pytest.mark.parametrize("seed", range(3))
def test_agglomerates_and_statistics_agree_with_numpy(seed):
    grains = random_grains(300, seed, edge=10)
    found = analyzed(grains)
    pairs = np.array(double_loop(grains))[:, :2]
    labels, sizes = groups_of(300, pairs)
    assert (found["agglomerates"], found["lone_grains"]) == ((sizes > 1).sum(), (sizes == 1).sum())
    each = table("out/grains.csv")
    assert list(each["coordination"]) == list(np.bincount(pairs.ravel(), minlength=300))
    assert list(each["agglomerate"] < 0) == list(sizes[labels] == 1)

    mass = 4 / 3 * np.pi * grains[:, 3] ** 3
    diameters = diameters_of(grains, labels)
    rows = table("out/agglomerates.csv")
    assert list(rows["grains"]) == sorted(sizes[sizes > 1], reverse=True)
    for row in rows:
        inside = labels == labels[row["first_id"]]
        assert list(each["agglomerate"] == row["agglomerate"]) == list(inside)
        center = np.average(grains[inside, :3], axis=0, weights=mass[inside])
        squares = ((grains[inside, :3] - center) ** 2).sum(axis=1) + 0.6 * grains[inside, 3] ** 2
        expected = {
            "mass": mass[inside].sum(),
            "center_y": center[1],
            "radius_of_gyration": np.average(squares, weights=mass[inside]) ** 0.5,
            "equivalent_diameter": diameters[labels[row["first_id"]]],
            "exposed_area": each["exposed_area"][inside].sum(),
            "covered_area": (4 * np.pi * grains[:, 3] ** 2 - each["exposed_area"])[inside].sum(),
        }
        assert {key: row[key] for key in expected} == pytest.approx(expected)

    for basis, weights in [("number", None), ("volume", diameters**3)]:
        expected = np.percentile(diameters, [10, 50, 90], method="inverted_cdf", weights=weights)
        assert [found[f"d{share}_by_{basis}"] for share in (10, 50, 90)] == pytest.approx(expected)
    assert found["d32"] == pytest.approx(np.average(diameters, weights=diameters**2))
    assert found["d43"] == pytest.approx(np.average(diameters, weights=diameters**3))
    assert found["agglomerated_mass_share"] == pytest.approx(
        np.average(sizes[labels] > 1, weights=mass)
    )


@pytest.mark.parametrize("edge", [3, 6, 10])
def test_areas_and_volumes_agree_with_voronota(edge):
    grains = random_grains(300, edge, edge)
    found = analyzed(grains)
    tessellation = voronotalt.RadicalTessellation([voronotalt.Ball(*row) for row in grains], 0.0)
    cells = tessellation.cells  # They point into the tessellation.
    each = table("out/grains.csv")
    assert each["exposed_area"] == pytest.approx([cell.sas_area for cell in cells], abs=1e-8)
    volumes = np.array([cell.volume for cell in cells])
    assert found["volume"] == pytest.approx(volumes.sum(), rel=1e-9)
    by_agglomerate = np.bincount(each["agglomerate"] + 1, volumes)[1:]
    assert table("out/agglomerates.csv")["volume"] == pytest.approx(by_agglomerate, rel=1e-9)


@pytest.mark.parametrize("options", [(), PERIODIC])
def test_fragile_links_are_those_whose_loss_splits(options):
    grains = random_grains(60, 1) * [1, 1, 1, 0.8]
    found = analyzed(grains, *options)
    pairs = double_loop(grains, 4 * np.eye(3) if options else None)
    mass = 4 / 3 * np.pi * grains[:, 3] ** 3
    expected = {}
    for index, (i, j, *_) in enumerate(pairs):
        labels, _ = groups_of(60, pairs[:index] + pairs[index + 1 :])
        if labels[i] != labels[j]:
            light, heavy = sorted([i, j], key=lambda end: mass[labels == labels[end]].sum())
            expected[heavy, light] = mass[labels == labels[light]].sum()
    rows = table("out/fragile_links.csv")
    assert found["fragile_links"] == len(rows) > 5
    assert {(row["i"], row["j"]): row["mass_at_stake"] for row in rows} == pytest.approx(expected)
    assert (np.diff(rows["mass_at_stake"]) <= 0).all()


def test_masses_come_from_the_file():
    save("in.csv", "x,y,z,radius,density\n0,0,0,1,3\n1,0,0,1,1\n9,0,0,1,4\n")
    assert summary("analyze", "in.csv", "-o", "out")["agglomerated_mass_share"] == pytest.approx(
        0.5
    )
    assert table("out/agglomerates.csv")["center_x"] == pytest.approx([0.25])


def test_an_agglomerate_is_unwrapped_across_faces():
    analyzed([[3.7, 0.1, 2, 0.4], [0.1, 3.9, 2, 0.4], [8.8, 3.9, 2, 0.4]], *PERIODIC)
    unwrapped = columns(table("out/grains.csv"), "unwrapped_x", "unwrapped_y")
    assert unwrapped == pytest.approx(np.array([[-0.3, 4.1], [0.1, 3.9], [0.8, 3.9]]))
    (row,) = table("out/agglomerates.csv")
    assert (row["center_x"], row["spans_x"]) == pytest.approx((0.2, 0))


def test_a_ring_through_the_box_spans_it_and_has_no_fragile_link():
    found = analyzed([[1, y, 1, 0.6] for y in range(4)], *PERIODIC)
    assert (found["spanning_agglomerates"], found["fragile_links"]) == (1, 0)
    assert columns(table("out/agglomerates.csv"), "spans_x", "spans_y", "spans_z").tolist() == [
        [0, 1, 0]
    ]


@pytest.mark.parametrize("layout", ["%.6g", "%.4f", "%.5e", "%.17g"])
def test_a_tangent_chain_survives_rounding(layout):
    rng = np.random.default_rng(0)
    radii = rng.uniform(1, 2, 200)
    steps = np.abs(rng.normal(size=(200, 3)))
    steps *= ((radii + np.roll(radii, 1)) / np.linalg.norm(steps, axis=1))[:, None]
    np.savetxt("in.txt", np.column_stack([steps.cumsum(axis=0), radii]), layout, header="x y z r")
    found = summary("analyze", "in.txt")
    assert found["largest_agglomerate"] == 200 > found["largest_agglomerate_by_contacts"]
    assert found["contacts"] == summary("contacts", "in.txt")["contacts"]
    assert "by contacts alone" in run("analyze", "in.txt").stdout


def test_typed_numbers_are_exact():
    assert analyzed([[0, 0, 0, 1], [2.125, 0, 0, 1]])["agglomerates"] == 0


def test_a_sweep_gives_what_each_gap_gives():
    grains = random_grains(200, 2, edge=10)
    found = analyzed(grains, "--sweep", 0.5)
    steps = table("out/gap_sweep.csv")
    assert len(steps) > 50
    for shown in found["gap_sweep"]:
        labels, sizes = groups_of(200, double_loop(grains, gap=shown["gap"]))
        diameters = diameters_of(grains, labels)
        expected = ((sizes > 1).sum(), np.average(diameters, weights=diameters**3))
        step = steps[steps["gap"] <= shown["gap"]][-1]
        assert (shown["agglomerates"], shown["d43"]) == pytest.approx(expected)
        assert (step["agglomerates"], step["d43"]) == pytest.approx(expected)
    wide = analyzed(grains, "--gap", 0.5)
    assert wide["d43"] == pytest.approx(steps[-1]["d43"])
    assert (wide["exposed_area"], wide["volume"]) == pytest.approx(
        (found["exposed_area"], found["volume"])
    )


@pytest.mark.parametrize("dimension", [1, 2, 3])
def test_rods_plates_and_cubes_have_their_dimension(dimension):
    blocks = []
    for side in range(5, 15) if dimension > 1 else range(10, 110, 10):
        sites = np.indices([side] * dimension + [1] * (3 - dimension)).reshape(3, -1).T
        blocks.append(
            np.column_stack([sites + np.array([0, 0, 20 * side]), np.full(len(sites), 0.51)])
        )
    assert analyzed(np.vstack(blocks))["fractal_dimension"] == pytest.approx(dimension, abs=0.05)
    assert analyzed(np.vstack(blocks[:3]))["fractal_dimension"] is None


def test_a_trajectory_gives_a_series_and_events():
    places = [[0, 1, 5, 9], [0, 1, 2, 3], [3, 1, 0]]
    ids = [[7, 8, 9, 10], [7, 8, 9, 10], [10, 8, 7]]
    save("in.dump", dump_of([[[x, 0, 0, 0.6] for x in row] for row in places], ids))
    found = summaries("analyze", "in.dump", "--frame", "all", "-o", "out")
    assert [(one["merges"], one["splits"]) for one in found[1:]] == [(1, 0), (0, 1)]
    series = columns(table("out/series.csv"), "frame", "timestep", "largest_agglomerate")
    assert series.tolist() == [[0, 0, 2], [1, 10, 4], [2, 20, 2]]
    assert table("out/events.csv").tolist() == [
        (1, 10, '"merge"', 7, 4, 7, 2),
        (1, 10, '"merge"', 7, 4, 9, 1),
        (1, 10, '"merge"', 7, 4, 10, 1),
        (2, 20, '"split"', 7, 3, 7, 2),
        (2, 20, '"split"', 7, 3, 10, 1),
    ]
    assert list(table("out/grains_2.csv")["agglomerate"]) == [-1, 0, 0]


def test_rows_without_ids_are_not_followed_past_a_change_in_their_count():
    save("a1.csv", "x,y,z,r\n0,0,0,1\n1,0,0,1\n")
    save("a2.csv", "x,y,z,r\n9,0,0,1\n0,0,0,1\n1,0,0,1\n")
    second = summaries("analyze", "a*.csv", "--frame", "all")[1]
    assert "splits" not in second
    assert "no ids" in second["notes"][-1]


@pytest.mark.parametrize("rows", ["", "0,0,0,0\n0,0,0,0\n"])
def test_nothing_to_measure(rows):
    found = summary("analyze", save("in.csv", "x,y,z,r\n" + rows), "-o", "out", "--sweep", 1e-3)
    assert (found["exposed_area"], found["volume"], found["d43"]) == (0, 0, None)


def test_a_failed_run_leaves_no_folder_and_keeps_old_results():
    save("bad.dump", dump_of([[[0, 0, 0, 1]], [[0, 0, 0, -1]]]))
    assert "line 20" in refusal("analyze", "bad.dump", "-o", "new/out")
    assert os.listdir() == ["bad.dump"]
    run("analyze", REFERENCE, "-o", "out")
    before = Path("out/grains.csv").read_bytes()
    refusal("analyze", "bad.dump", "-o", "out")
    assert "is an input" in refusal("analyze", "out/grains.csv", "-o", "out")
    assert Path("out/grains.csv").read_bytes() == before


def test_written_grains_read_back_to_the_same_result():
    first = analyzed(random_grains(), "--grains", "grains.dump", *PERIODIC)
    for again in (
        summary("analyze", "out/grains.csv", *PERIODIC),
        summary("analyze", "grains.dump"),
    ):
        assert again["exposed_area"] == first["exposed_area"]


@pytest.mark.parametrize(
    ("option", "cause"), [("--oxide-shell", "oxide shell"), ("--sweep", "sweep"), ("--gap", "gap")]
)
@pytest.mark.parametrize("value", ["-1", "nan"])
def test_bad_distances_are_refused(option, cause, value):
    assert cause in refusal("analyze", REFERENCE, f"{option}={value}")
