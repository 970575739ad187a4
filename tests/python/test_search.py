import gc
import pickle

import numpy as np
import pytest

import graintouch as gt
from helpers import double_loop, random_grains

GRAINS = random_grains(200, edge=6)
CENTERS, RADII = GRAINS[:, :3], GRAINS[:, 3]
CELL = np.array([[6, 0, 0], [2, 6, 0], [0, 1, 6]])


def rows_of(found):
    return [tuple(row) for row in np.hstack([found.pairs, found.shifts]).tolist()]


def overlaps_of(found, grains, cell=CELL):
    i, j = found.pairs.T
    d = grains[j, :3] - grains[i, :3] + found.shifts @ cell
    return grains[i, 3] + grains[j, 3] - np.linalg.norm(d, axis=1)


@pytest.mark.parametrize("overlaps", [None, True])
@pytest.mark.parametrize(
    ("box", "cell", "periodic"),
    [
        (None, None, ()),
        (6, 6 * np.eye(3), (1, 1, 1)),
        (CELL, CELL, (1, 1, 1)),
        (gt.Box(CELL, "xz", origin=(1, 2, 3)), CELL, (1, 0, 1)),
    ],
)
def test_agrees_with_the_double_loop(box, cell, periodic, overlaps):
    found = gt.find_contacts(CENTERS, RADII, box, 0.1, sorted=True, overlaps=overlaps)
    assert rows_of(found) == double_loop(GRAINS, cell, periodic, 0.1)
    assert found.pairs.dtype == np.int32
    assert found.overlaps == pytest.approx(
        overlaps_of(found, GRAINS, CELL if cell is None else cell)
    )
    assert gt.count_contacts(CENTERS, RADII, box, 0.1) == len(found)


def packed_record(array):
    records = np.zeros(len(array), [("flag", "u1"), ("value", "f8", array.shape[1:])])
    records["value"] = array
    return records["value"]


@pytest.mark.parametrize(
    "layout",
    [
        np.ndarray.tolist,
        np.asfortranarray,
        np.ma.array,
        packed_record,
        lambda array: array.astype(np.float32),
        lambda array: array.astype(">f8"),
        lambda array: (array + 0.6).astype(int),
        lambda array: array[::-2],
        lambda array: np.flip(array),
        lambda array: np.broadcast_to(array, array.shape),
    ],
)
def test_any_layout_of_the_input(layout):
    centers, radii = layout(CENTERS), layout(RADII)
    expected = double_loop(np.column_stack([centers, radii]).astype(float))
    assert rows_of(gt.find_contacts(centers, radii, sorted=True)) == expected


@pytest.mark.parametrize("centers", [[], np.zeros((0, 3)), [[0, 0, 0]]])
def test_no_contacts(centers):
    found = gt.find_contacts(centers, 1)
    assert (found.pairs.shape, found.shifts.shape, found.overlaps.shape) == ((0, 2), (0, 3), (0,))
    assert found.to_scipy().shape == (len(centers),) * 2
    assert gt.analyze(centers, 1).statistics.lone_grains == len(centers)


@pytest.mark.parametrize(
    "find", [gt.find_contacts, gt.ContactFinder().find, gt.ContactFinder(skin=0.3).find]
)
def test_results_outlive_later_searches_and_moved_grains(find):
    grains, rng, kept = GRAINS.copy(), np.random.default_rng(0), []
    for _ in range(6):
        kept.append((grains.copy(), find(grains[:, :3], grains[:, 3], CELL)))
        grains[:, :3] += rng.normal(0, 0.02, (200, 3))
    pairs_alone = find(CENTERS, RADII, sorted=True).pairs
    gc.collect()
    for _ in range(3):
        find(CENTERS, 2 * RADII)
    assert pairs_alone.tolist() == [list(row[:2]) for row in double_loop(GRAINS)]
    for then, found in kept:
        assert sorted(rows_of(found)) == double_loop(then, CELL)
        assert found.overlaps == pytest.approx(overlaps_of(found, then))


def test_the_overlaps_of_a_sparse_cloud_outlive_moved_grains():
    grains = GRAINS * [1, 1, 1, 0.3]
    found = gt.find_contacts(grains[:, :3], grains[:, 3], CELL)
    expected = overlaps_of(found, grains)
    grains[:] = 0
    assert 0 < len(found) < 25
    assert found.overlaps == pytest.approx(expected)


def test_a_loop_reuses_the_memory_of_its_results():
    finder = gt.ContactFinder()
    addresses = set()
    for _ in range(8):
        found = finder.find(CENTERS, RADII)
        addresses.add(found.pairs.ctypes.data)
    assert len(addresses) == 2


def test_scipy_and_pandas():
    found = gt.find_contacts(CENTERS, RADII)
    depth = RADII[:, None] + RADII - np.linalg.norm(CENTERS[:, None] - CENTERS, axis=2)
    np.fill_diagonal(depth, 0)
    assert found.to_scipy(found.overlaps).toarray() == pytest.approx(depth.clip(0))
    assert (found.to_scipy(symmetric=False).toarray() == np.triu(depth > 0)).all()
    assert (found.coordination() == (depth > 0).sum(axis=1)).all()
    frame = found.to_pandas()
    assert frame.overlap.to_numpy() == pytest.approx(depth[frame.i, frame.j])


def test_results_and_errors_can_be_pickled():
    box = gt.Box(CELL, "xy")
    found = gt.find_contacts(CENTERS, RADII, box)
    things = (box, found, gt.ContactFinder(), gt.analyze(CENTERS, RADII), gt.ResultTooLarge("x"))
    same_box, same, finder, analysis, error = pickle.loads(pickle.dumps(things))
    assert rows_of(same) == rows_of(found) == rows_of(finder.find(CENTERS, RADII, same_box))
    assert (same.overlaps == found.overlaps).all()
    assert len(analysis.grains) == 200
    assert type(error) is gt.ResultTooLarge


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"centers": CENTERS.T}, r"shape \(n, 3\), but has \(3, 200\)"),
        ({"radii": RADII[1:]}, "200 centres"),
        ({"radii": np.where(np.arange(200) == 7, np.nan, RADII)}, "grain 7"),
        ({"radii": np.ma.masked_greater(RADII, 0.5)}, "masked"),
        ({"gap": -1}, "gap"),
        ({"threads": -1}, "threads"),
        ({"box": [1, 2]}, "a box takes"),
        ({"box": 0}, "periodic in x"),
    ],
)
def test_bad_input_is_a_value_error(change, cause):
    with pytest.raises(ValueError, match=cause):
        gt.find_contacts(**{"centers": CENTERS, "radii": RADII, **change})


def test_overlaps_that_were_declined_are_an_error():
    with pytest.raises(gt.Error, match="overlaps=False"):
        gt.find_contacts(CENTERS, RADII, overlaps=False).overlaps.sum()


def test_a_result_that_cannot_fit_is_a_memory_error():
    with pytest.raises(MemoryError, match="499999500000 contacts"):
        gt.find_contacts(np.zeros((1_000_000, 3)), 1)
