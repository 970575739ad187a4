"""LAMMPS, extended XYZ, MercuryDPM and Yade. The lammps_* files are LAMMPS's own output."""

import numpy as np
import pytest

from helpers import FILES, as_read, columns, geometry, refusal, run, save, summary, table

PLAIN = FILES / "lammps_plain.dump"
ATOMS = np.loadtxt(PLAIN.read_text().splitlines()[-20:])
ATOMS = ATOMS[np.argsort(ATOMS[:, 0])]


def dump(rows, names="id x y z radius", flags="pp pp pp", count=None):
    count = rows.count("\n") if count is None else count
    box = f"ITEM: BOX BOUNDS {flags}\n0 9\n0 9\n-0.1 0.1\n"
    return f"ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n{count}\n{box}ITEM: ATOMS {names}\n{rows}"


def data(atoms, after=""):
    return f"title\n\n2 atoms\n0 9 xlo xhi\n0 9 ylo yhi\n0 9 zlo zhi\n\n{atoms}\n{after}"


@pytest.mark.parametrize("name", ["plain.dump", "scaled.dump", "unwrapped.dump", "tilted.data"])
def test_a_tilted_box_gives_the_pairs_that_lammps_found(name):
    options = ["--periodic", "xy"] if name.endswith("data") else []
    found = summary("contacts", FILES / f"lammps_{name}", "-o", "pairs.csv", *options)
    assert found["box"] == {"origin": [-1, 0, 0], "cell": [[4, 0, 0], [1.25, 3.5, 0], [0, 0, 3]]}
    assert found["periodic"] == "xy"
    theirs = (FILES / "lammps_pairs.dump").read_text().split("c_ends[2]")[-1].split("\n")
    expected = sorted(np.sort(np.loadtxt(theirs, int)[:, 1:], axis=1).tolist())
    assert columns(table("pairs.csv"), "i", "j").tolist() == expected


def test_dump_and_data_keep_every_array():
    dumped = np.sort(as_read(PLAIN), order="id")
    assert np.array_equal(columns(dumped, *dumped.dtype.names), ATOMS)
    stored = np.sort(as_read(FILES / "lammps_tilted.data"), order="id")
    names = ["id", "type", "x", "y", "z", "radius", "vx", "vy", "vz"]
    assert columns(stored, *names) == pytest.approx(ATOMS[:, :9], abs=1e-12)
    assert np.all(stored["density"] == pytest.approx(2.5))


@pytest.mark.parametrize("name", ["lammps_general.dump", "lammps_general.data"])
def test_a_general_triclinic_lattice(name):
    assert summary("contacts", FILES / name, "--periodic", "xyz")["contacts"] == 3 * 8


def test_a_flat_run_is_open_in_z():
    file = save("flat.dump", dump("1 1 1 0 0.5\n2 1.9 1 0 0.5\n"))
    found = summary("contacts", file)
    assert (found["contacts"], found["periodic"]) == (1, "xy")
    assert "z was taken as open" in found["notes"][0]
    assert summary("contacts", file, "--periodic", "xyz")["contacts"] > 1
    assert geometry(save("b", dump("1 2 0.5\n", "x y radius"))).tolist() == [[1, 2, 0, 0.5]]


def test_a_dump_without_flags_is_open():
    assert summary("contacts", save("a", dump("1 1 1 0 0.5\n", flags="")))["periodic"] == ""


def test_velocities_follow_their_ids():
    atoms = "Atoms\n\n1 1 0.5 9 0 0 0\n2 1 0.5 9 1 0 0 # note\n"
    rows = as_read(save("a", data(atoms, "Velocities\n\n2 4 5 6 0 0 0\n1 1 2 3 0 0 0\n")))
    assert columns(rows, "radius", "vx", "vz").tolist() == [[0.25, 1, 3], [0.25, 4, 6]]


def test_extended_xyz():
    rows = "Al 0.1 1 1 0.2\nO 3.9 1 2 0.9\n"
    properties = "Properties=species:S:1:pos:R:3:radius:R:1"
    lattice = 'Lattice="4 0 0 0 4 0 0 0 4"'
    for settings, axes in [
        (f"{lattice} {properties}", "xyz"),
        (f'{properties} pbc="F T T" Origin="1 2 3" {lattice}', "yz"),
        (f"lattice=[[4,0,0],[0,4,0],[0,0,4]] pbc=[True, False, False] {properties}", "x"),
        (properties, ""),
    ]:
        found = summary("contacts", save("a.xyz", f"2\n{settings}\n{rows}"))
        assert (found["periodic"], found["contacts"]) == (axes, int("x" in axes))
    plain = save("b.xyz", f"2\nno settings\n{rows}")
    assert geometry(plain, "--columns", "diameter=5")[:, 3].tolist() == [0.1, 0.45]


def test_mercury():
    solid = "0 0 0 0 0 9 9 9\n1 0.5 0 0 0 9 9 9\n1 2 3 4 5 6 0.7 0 0 0 7 8 9 0\n"
    assert as_read(save("a.data", solid))[0].tolist() == (0, 1, 2, 3, 0.7, 4, 5, 6, 7, 8, 9)
    flat = "2 0.5 0 0 9 9\n1 2 4 5 0.7 0 0 0\n2 2 4 5 0.6 0 0 0\n"
    assert geometry(save("b.data", flat)).tolist() == [[1, 2, 0, 0.7], [2, 2, 0, 0.6]]


def test_yade():
    export = "#format id_x_y_z_r_matId\n# a comment\n5\t1\t2\t3\t0.5\t1\n"
    assert as_read(save("a.txt", export))[0].tolist() == (5, 1, 1, 2, 3, 0.5)
    pack = "##PERIODIC:: 4 5 6\n0.1 1 1 0.3 -1\n3.9 1 1.1 0.3 -1\n"
    found = summary("contacts", save("b.txt", pack))
    assert (found["periodic"], found["contacts"]) == ("xyz", 1)


ROW = "1 1 1 0 0.5\n"
BAD = {
    "short frame": (dump(ROW, count=3), 10, "declares 3 grains but holds 1 rows"),
    "short frame before another": (dump(ROW, count=3) + dump(ROW), 11, "holds 1 rows"),
    "long frame": (dump(ROW * 3, count=1), 11, "declares 1 grains but holds 3 rows"),
    "cut row": (dump(ROW + "2 1 1", count=2), 11, "3 fields where 5 are expected"),
    "cut header": (dump(ROW) + "ITEM: TIMESTEP\n5\n", 12, "cut short"),
    "absurd count": (dump(ROW, count=10**15), 4, "not a whole number from 0 to"),
    "large count": (dump(ROW, count=2 * 10**9), 10, "holds 1 rows"),
    "no size": (dump(ROW, "id x y z mass"), 9, "no column holds a radius"),
    "pair list": ((FILES / "lammps_pairs.dump").read_text(), 4, "not atoms"),
    "style full": (data("Atoms # full\n\n1 1 1 0.4 0 0 0\n2 1 1 0.4 1 0 0"), 9, "of style full"),
    "charges": (data("Atoms\n\n1 1 1 0.4 0 0 0\n2 1 2 -0.8 1 0 0"), 11, "do not look like"),
    "style atomic": (data("Atoms\n\n1 1 0 0 0\n2 1 1 0 0"), 9, "5 columns"),
    "plain xyz": ("1\n\nAl 0 0 0\n", 2, "no column holds a radius"),
    "bad lattice": ('1\nLattice="1 2" Properties=pos:R:3:r:R:1\n0 0 0 1\n', 2, "9 numbers"),
}


@pytest.mark.parametrize("kind", BAD)
def test_a_bad_file_is_refused_with_its_line(kind):
    text, line, cause = BAD[kind]
    message = refusal("contacts", save("bad", text))
    assert f"bad, line {line}: " in message
    assert cause in message


def test_an_empty_frame_is_valid():
    run("convert", save("a", dump("")), "-o", "b.dump")
    assert summary("contacts", "b.dump")["grains"] == 0
