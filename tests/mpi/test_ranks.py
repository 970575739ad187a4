"""The command under mpirun gives what one process gives."""

import gzip
import json
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from helpers import FILES, PROGRAM, REFERENCE, random_grains, run, save, save_grains, table

RANKS = [1, 2, 3, 4, 7]


def mpirun(ranks, *arguments, status=0, program=PROGRAM):
    launcher = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--quiet", "-n", ranks]
    # The default search for networks takes most of a short run's time.
    settings = {"OMPI_MCA_pml": "ob1", "OMPI_MCA_btl": "self,vader"}
    settings["OMPI_MCA_odls_base_sigkill_timeout"] = "0"
    done = subprocess.run(
        list(map(str, [*launcher, program, *arguments])),
        capture_output=True,
        stdin=subprocess.DEVNULL,
        text=True,
        timeout=120,
        env=os.environ | settings,
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done


def scenes(seed):
    """Grains, the box's flags and its tilt: from lone grains to a net that spans the box."""
    rng = np.random.default_rng(seed)
    for flags, tilt in [("ff ff ff", 0), ("pp pp pp", 0), ("pp pp pp", 3.5), ("pp ff pp", -2)]:
        for count, scale in [(700, 0.5), (700, 0.65), (400, 1.1), (5, 5), (1, 1), (0, 1)]:
            grains = random_grains(count, rng.integers(2**30), 10)
            grains[:, 3] *= scale
            yield grains, flags, tilt
        grains = random_grains(600, rng.integers(2**30), 10) * [1, 1, 1, 0.5]
        yield np.vstack([grains, [5, 5, 5, 4.6], grains[:3], [1, 1, 1, 0]]), flags, tilt
    turn = np.linspace(0, 2 * np.pi, 90, endpoint=False)
    ring = np.column_stack([5 + 4 * np.cos(turn), 5 + 4 * np.sin(turn), 5 + 0 * turn, turn])
    ring[:, 3] = rng.uniform(0.15, 0.2, len(ring))
    yield ring, "ff ff ff", 0
    yield ring[1:] + np.array([5, 5, 0, 0]), "pp pp pp", 0


def save_scenes(name, digits, seed=0):
    rng = np.random.default_rng(seed)
    with open(name, "w") as file:
        for step, (grains, flags, tilt) in enumerate(scenes(seed)):
            file.write(f"ITEM: TIMESTEP\n{step}\nITEM: NUMBER OF ATOMS\n{len(grains)}\n")
            file.write(f"ITEM: BOX BOUNDS xy xz yz {flags}\n")
            file.write(f"{min(tilt, 0)} {10 + max(tilt, 0)} {tilt}\n0 10 0\n0 10 0\n")
            file.write("ITEM: ATOMS id type x y z radius\n")
            labels = [3 * rng.permutation(len(grains)) + 1, rng.integers(1, 4, len(grains))]
            np.savetxt(file, np.column_stack([*labels, grains]), "%d %d" + f" %.{digits}g" * 4)
    return name


def assert_close(ours, expected, name):
    if isinstance(expected, dict):
        assert list(ours) == list(expected), name
        for key in expected:
            assert_close(ours[key], expected[key], f"{name}: {key}")
    elif isinstance(expected, list):
        for one, other in zip(ours, expected, strict=True):
            assert_close(one, other, name)
    elif np.asarray(expected).dtype.kind == "f":
        np.testing.assert_allclose(ours, expected, rtol=1e-12, atol=1e-12, err_msg=name)
    else:
        np.testing.assert_array_equal(ours, expected, err_msg=name)


def assert_same_as_one_process(ranks, *arguments):
    """Outputs go under `out`. Only sums of real numbers may differ, and then by rounding."""
    shutil.rmtree("one", ignore_errors=True)
    Path("out").mkdir()
    expected = run(*arguments, "--json")
    Path("out").rename("one")
    Path("out").mkdir()
    ours = mpirun(ranks, *arguments, "--json")
    assert ours.stderr == expected.stderr
    printed = [list(map(json.loads, done.stdout.splitlines())) for done in (ours, expected)]
    assert_close(*printed, "summary")
    assert sorted(os.listdir("out")) == sorted(os.listdir("one"))
    for file in Path("one").iterdir():
        other = Path("out", file.name)
        if other.read_bytes() != file.read_bytes():
            assert arguments[0] == "analyze", file.name
            found, wanted = table(other), table(file)
            assert found.dtype.names == wanted.dtype.names
            for column in wanted.dtype.names:
                assert_close(found[column], wanted[column], f"{file.name}: {column}")
    shutil.rmtree("out")
    return printed[0]


def test_the_library_for_host_codes():
    done = mpirun(
        7, "--gtest_brief=1", "--gtest_color=no", program=Path(PROGRAM).with_name("mpi_tests")
    )
    assert done.stdout.count("[  PASSED  ] 25 tests") == 7


@pytest.mark.parametrize("ranks", RANKS)
def test_contacts(ranks):
    options = ["--frame", "all", "-o", "out/pairs_*.csv", "--grains", "out/grains.dump"]
    printed = assert_same_as_one_process(ranks, "contacts", save_scenes("a.dump", 17), *options)
    assert sum(frame["contacts"] for frame in printed) > 5000


@pytest.mark.parametrize("ranks", RANKS)
def test_analysis_with_events_and_a_sweep(ranks):
    file = save_scenes("a.dump", 17, seed=ranks)
    options = ["--frame", "all", "-o", "out", "--sweep", 0.1]
    printed = assert_same_as_one_process(ranks, "analyze", file, *options)
    for key in ("spanning_agglomerates", "fragile_links", "merges", "splits"):
        assert any(frame.get(key) for frame in printed), key


def test_analysis_of_rounded_numbers_with_a_gap_and_a_shell():
    file = save_scenes("a.dump", 5)
    options = ["--frame", "all", "-o", "out", "--gap", 0.01, "--oxide-shell", 0.02]
    printed = assert_same_as_one_process(3, "analyze", file, *options, "--types", "1,3")
    assert any(frame["links"] > frame["contacts"] for frame in printed)


@pytest.mark.parametrize("name", ["c.npy", "fortran.npy", "a.csv.gz", "a.xyz", "a.vtp"])
def test_each_kind_of_reader(name):
    grains = random_grains(30_000, edge=45)
    np.save("c.npy", grains)
    np.save("fortran.npy", np.asfortranarray(grains, np.float32))
    save("a.csv.gz", gzip.compress(Path(save_grains("a.csv", grains, 6)).read_bytes(), 1))
    if not Path(name).exists():
        run("convert", "c.npy", "-o", name)
    (only,) = assert_same_as_one_process(3, "analyze", name, "-o", "out")
    assert only["grains"] == len(grains)


@pytest.mark.parametrize("name", ["lammps_tilted.data", "lammps_unwrapped.dump"])
def test_files_from_lammps(name):
    outputs = ["-o", "out/pairs.csv", "--grains", "out/grains.xyz"]
    assert assert_same_as_one_process(4, "contacts", FILES / name, *outputs)[0]["contacts"] > 0


def test_the_text_is_printed_once():
    assert mpirun(7, "analyze", REFERENCE).stdout == run("analyze", REFERENCE).stdout
    assert mpirun(2, "contacts", REFERENCE).stdout == run("contacts", REFERENCE).stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["analyze", "last_is_bad.npy", "-o", "out"], "last_is_bad.npy"),
        (["contacts", "bad.csv", "-o", "pairs.csv"], "bad.csv, line 41"),
        (["contacts", "twins.csv", "-o", "pairs.csv"], "id 7"),
        (["contacts", "missing.csv"], "missing.csv"),
        (["contacts", REFERENCE, "-o", "no/folder/pairs.csv"], "no/folder"),
        (["contacts", REFERENCE, "--no-such-option"], "--no-such-option"),
        (["contacts", "-"], "cannot be a pipe"),
        (["audit", REFERENCE, "--cell-size", 1], "without mpirun"),
    ],
)
def test_an_error_ends_all_ranks_with_one_message(arguments, cause):
    grains = random_grains()
    grains[-1, 3] = -1
    np.save("last_is_bad.npy", grains)
    save_grains("bad.csv", grains)
    rows = "".join(f"{row % 33},{row},0,0,1\n" for row in [*range(33), 40])
    save("twins.csv", "id,x,y,z,radius\n" + rows)
    before = sorted(os.listdir())
    done = mpirun(4, *arguments, status=2)
    assert (done.stdout, done.stderr.count(cause)) == ("", 1), done.stderr
    assert sorted(os.listdir()) == before


def test_a_plain_start_does_not_load_mpi():
    assert b"libmpi" not in subprocess.check_output(["ldd", PROGRAM])
