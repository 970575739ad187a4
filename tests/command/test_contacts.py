import resource

import numpy as np
import pytest

from helpers import (
    REFERENCE,
    columns,
    double_loop,
    random_grains,
    refusal,
    run,
    save,
    save_grains,
    summary,
    table,
)


def test_the_reference_cloud():
    assert "1,539" in run("contacts", REFERENCE).stdout
    found = summary("contacts", REFERENCE, "-o", "pairs.csv", "--grains", "grains.csv")
    assert (found["grains"], found["contacts"]) == (2400, 1539)
    grains = np.loadtxt(REFERENCE, delimiter=",", skiprows=1)
    pairs = table("pairs.csv")
    assert pairs.dtype.names == ("i", "j", "overlap")
    assert columns(pairs, "i", "j").tolist() == [list(row[:2]) for row in double_loop(grains)]
    one, other = grains[pairs["i"]], grains[pairs["j"]]
    distances = np.linalg.norm(one[:, :3] - other[:, :3], axis=1)
    assert pairs["overlap"] == pytest.approx(one[:, 3] + other[:, 3] - distances, abs=1e-16)
    assert table("grains.csv")["coordination"][0] == 36


@pytest.mark.parametrize(
    ("box", "cell"),
    [
        ("4", np.eye(3) * 4),
        ("4 5 6", np.diag([4, 5, 6])),
        ("-1,3,-2,3,0,6", np.diag([4, 5, 6])),
        ("4,0,0,1,4,0,0,1,4", [[4, 0, 0], [1, 4, 0], [0, 1, 4]]),
    ],
)
def test_box_periodic_and_gap(box, cell):
    grains = random_grains()
    file = save_grains("grains.csv", grains)
    run(
        "contacts", "--box", *box.split(), file, "--periodic", "xz", "--gap", 0.1, "-o", "pairs.csv"
    )
    rows = columns(table("pairs.csv"), "i", "j", "shift_x", "shift_y", "shift_z").tolist()
    assert [tuple(row) for row in rows] == double_loop(grains, cell, (1, 0, 1), 0.1)


@pytest.mark.parametrize("ids", [[30, 10, 20], [9007199254740993, -5, 20]])
def test_pairs_are_sorted_by_the_files_ids(ids):
    rows = "".join(f"{grain_id},{x},0,0,0.6\n" for x, grain_id in enumerate(ids))
    lines = run("contacts", save("a.csv", "id,x,y,z,r\n" + rows), "-o", "-").stdout.splitlines()
    assert [line.rsplit(",", 1)[0] for line in lines] == [
        "i,j",
        f"{ids[1]},20",
        f"{ids[1]},{ids[0]}",
    ]


def test_the_output_does_not_depend_on_threads():
    file = save_grains("grains.csv", random_grains(30000, edge=30))
    outputs = {run("contacts", file, "-o", "-", "--threads", n).stdout for n in (1, 2, 5)}
    assert len(outputs) == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--gap", "-1"], "gap must be finite and not negative"),
        (["--periodic", "xy"], "--periodic needs --box"),
        (["--periodic", "q"], "letters x, y and z"),
        (["--box", "1,2"], "--box takes"),
        (
            ["--box", "0,0,0,1,1,1", "--periodic", "xyz"],
            "cloud.csv, frame 0: the box is periodic in x",
        ),
        (["--threads", "-2"], "threads must be"),
        (["--frame", "soon"], "no choice of frames"),
        (["--types", "1"], "needs a type column"),
        (["-o", "pairs.png"], "must end in .csv"),
        (["-o", "missing/pairs.csv"], "cannot be written: No such file"),
        (["--unheard-of"], "--unheard-of"),
    ],
)
def test_bad_usage(options, message):
    assert message in refusal("contacts", REFERENCE, *options)


def test_no_command_shows_the_help():
    assert "contacts" in refusal()


@pytest.mark.limits_memory
def test_a_result_past_the_memory_limit_is_counted_but_not_listed():
    file = save("heap.csv", "0,0,0,1\n" * 100_000)

    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))

    options = ["contacts", file, "--threads", 2]
    assert summary(*options, preexec_fn=limit)["contacts"] == 4_999_950_000
    assert "4999950000 contacts need" in refusal(*options, "-o", "pairs.csv", preexec_fn=limit)
