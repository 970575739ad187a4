import numpy as np
import pytest
from ovito.io import export_file, import_file

from helpers import FILES, as_read, columns, run, summary, table

NAMES = ["lammps_plain.dump", "lammps_general.dump"]


@pytest.mark.parametrize("ending", ["dump", "xyz"])
@pytest.mark.parametrize("name", NAMES)
def test_ovito_opens_our_trajectories(name, ending):
    found = summary("contacts", FILES / name, "--grains", "last.csv")
    run("contacts", FILES / name, "--frame", "all", "--grains", f"all.{ending}")
    pipeline = import_file(f"all.{ending}")
    assert pipeline.num_frames == found["frame"] + 1
    data, expected = pipeline.compute(found["frame"]), table("last.csv")
    assert np.asarray(data.particles.positions) == pytest.approx(columns(expected, *"xyz"), 1e-14)
    assert np.array_equal(data.particles.identifiers, expected["id"])
    assert np.asarray(data.particles["Radius"]) == pytest.approx(expected["radius"])
    coordination = next(key for key in data.particles if key.lower() == "coordination")
    assert np.array_equal(data.particles[coordination], expected["coordination"])
    assert (
        pytest.approx(np.array([*found["box"]["cell"], found["box"]["origin"]])) == data.cell[...].T
    )
    assert list(data.cell.pbc) == [axis in found["periodic"] for axis in "xyz"]


@pytest.mark.parametrize("kind", ["lammps/dump", "xyz", "lammps/data"])
def test_we_read_what_ovito_writes(kind):
    wanted = ["Particle Identifier", "Particle Type", *(f"Position.{k}" for k in "XYZ"), "Radius"]
    options = {"atom_style": "sphere"} if kind == "lammps/data" else {"columns": wanted}
    original = FILES / NAMES[0]
    export_file(import_file(original), "theirs", kind, frame=2, precision=17, **options)
    names = ["id", "x", "y", "z", "radius"]
    assert columns(as_read("theirs"), *names) == pytest.approx(columns(as_read(original), *names))
    periodic = ["--periodic", "xy"] if kind == "lammps/data" else []
    assert summary("contacts", "theirs", *periodic)["contacts"] == 22
