import numpy as np
import pytest

from helpers import (
    REFERENCE,
    double_loop,
    dump_of,
    random_grains,
    refusal,
    run,
    save,
    save_grains,
    summaries,
    summary,
    table,
)

PLACES = ["home", "face", "edge", "corner", "beyond"]


def audited(grains, *options):
    return summary("audit", save_grains("in.csv", np.array(grains)), *options, status=None)


def places_in_grid(grains, size, shell, cell, periodic):
    """For each two grains, an index into PLACES."""
    counts = np.maximum(np.floor(1 / np.linalg.norm(np.linalg.inv(cell), axis=0) / size), 1)
    wrapped = np.floor((grains[:, :3] @ np.linalg.inv(cell)) % 1 * counts)
    sectors = np.where(periodic, wrapped, np.floor(grains[:, :3] / size))
    steps = np.abs(sectors[:, None] - sectors)
    steps = np.where(periodic, np.minimum(steps, counts - steps), steps)
    return np.where(steps.max(axis=2) > shell, 4, (steps > 0).sum(axis=2))


@pytest.mark.parametrize("seed", range(40))
def test_a_random_setting_agrees_with_the_double_loop(seed):
    rng = np.random.default_rng(seed)
    grains = random_grains(120, seed, edge=6) - [1, 1, 1, 0]
    stencil = rng.choice([27, 27, 19, 7])
    shell = rng.choice([1, 2, 3, 7, 40]) if stencil == 27 else 1
    size, split = rng.uniform(0.3, 2.8) / shell, rng.choice([0, 0, 1, 9])
    periodic = rng.random(3) < 0.5
    cell = np.diag(rng.uniform(4, 6, 3))
    cell[1, 0] = 1.5 if periodic.all() else 0
    found = audited(
        grains,
        "--cell-size",
        size,
        "--shell",
        shell,
        "--stencil",
        stencil,
        "--split-largest",
        split,
        "--box",
        *cell.ravel(),
        "--periodic",
        "".join(np.array(list("xyz"))[periodic]) or "none",
        "-o",
        "missed.csv",
    )

    places = places_in_grid(grains, size, shell, cell, periodic)
    checked = places <= {27: 3, 19: 2, 7: 1}[stencil]
    largest = np.argsort(-grains[:, 3])[:split]
    checked[largest] = checked[:, largest] = True
    missed = [(i, j) for i, j, *_ in double_loop(grains, cell, periodic) if not checked[i, j]]
    assert found["distance_checks"] == np.triu(checked, 1).sum()
    assert found["lookups"] == (120 - split) * (stencil if shell == 1 else (2 * shell + 1) ** 3)
    assert found["missed"] == len(missed)
    assert not (missed and found["guaranteed"])
    if missed:
        rows = [(row["i"], row["j"], row["place"].strip('"')) for row in table("missed.csv")]
        assert rows == [(i, j, PLACES[places[i, j]]) for i, j in missed]


@pytest.mark.parametrize(
    ("options", "required"),
    [
        ((), 3),
        (("--gap", 0.001), 4),
        (("--gap", 1e-9), 4),
        (("--gap", 1e-9, "--box", 0.1, "--periodic", "xyz"), 3),
    ],
)
def test_the_guarantee_counts_the_gap_and_the_true_sector_width(options, required):
    found = audited([[0, 0, 0, 0.0135]], "--cell-size", 0.009, "--shell", 3, *options)
    assert (found["required_shell"], found["guaranteed"]) == (required, required == 3)


def test_absurd_settings_are_still_counted():
    grains = np.vstack([random_grains(50), [[1e40, 0, -1e40, 0.1]]])
    assert audited(grains, "--cell-size", 1e-30)["distance_checks"] == 0
    wide = audited(grains, "--cell-size", 1e-9, "--shell", 10**11)
    assert (wide["distance_checks"], wide["guaranteed"]) == (50 * 49 // 2, True)
    assert wide["lookups"] == pytest.approx(51 * 8e33)
    split = audited(grains, "--cell-size", 1e-3, "--split-largest", 1000)
    assert (split["distance_checks"], split["lookups"], split["guaranteed"]) == (51 * 25, 0, True)


def test_five_billion_checks_are_counted_without_making_them():
    grains = np.random.default_rng(0).random((100_000, 4)) * [1, 1, 1, 1e-4]
    np.save("in.npy", grains)
    found = summary("audit", "in.npy", "--cell-size", 1, "--columns", "x,y,z,radius")
    assert found["distance_checks"] == 100_000 * 99_999 // 2


@pytest.mark.parametrize(("count", "large"), [(500, 0), (500, 3), (60_000, 5)])
def test_the_advice_is_safe_and_costs_what_it_says(count, large):
    grains = random_grains(count, 0, edge=1.5 * count ** (1 / 3))
    grains[:large, 3] = np.linspace(3, 4, large)
    first = audited(grains, "--cell-size", 2 * grains[:, 3].max())
    advice = {key: first[f"recommended_{key}"] for key in ("cell_size", "shell", "split_largest")}
    second = audited(
        grains, *(f"--{key.replace('_', '-')}={value}" for key, value in advice.items())
    )
    assert first["outliers"] == advice["split_largest"] == large
    assert second["guaranteed"]
    assert (
        second["distance_checks"]
        == first["recommended_distance_checks"]
        <= first["distance_checks"]
    )
    assert second["lookups"] == first["recommended_lookups"]


def test_a_trajectory_names_its_first_unsafe_frame():
    save("in.dump", dump_of([[[0, 0, 0, radius]] for radius in (0.4, 0.5, 0.6, 0.5)]))
    options = ("audit", "in.dump", "--cell-size", 1, "--frame", "all")
    found = summaries(*options, status=1)
    assert [one["d_max"] for one in found] == [0.8, 1, 1.2, 1]
    assert [one["first_unsafe_frame"] for one in found] == [None, None, 2, 2]
    assert run(*options, status=1).stdout.endswith("first unsafe frame  2\n")
    assert "--frame all" in summary(*options[:4])["notes"][0]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("", "--cell-size or --pairs"),
        ("--cell-size 0", "cell size must be"),
        ("--cell-size nan", "cell size must be"),
        ("--cell-size 1 --shell 0", "shell must be"),
        ("--cell-size 1 --stencil 26", "27, 19 or 7"),
        ("--cell-size 1 --stencil 19 --shell 2", "only for a shell of 1"),
        ("--cell-size 1 --split-largest -1", "cannot be split off"),
    ],
)
def test_impossible_settings_are_refused(options, cause):
    assert cause in refusal("audit", REFERENCE, *options.split())
