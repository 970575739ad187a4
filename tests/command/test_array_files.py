"""Files that NumPy and VTK wrote, and ours as VTK reads them."""

from pathlib import Path

import numpy as np
import pytest
import vtk
from vtk.util.numpy_support import numpy_to_vtk, vtk_to_numpy

from helpers import (
    FILES,
    as_read,
    columns,
    geometry,
    random_grains,
    refusal,
    run,
    save,
    summary,
    table,
)

GRAINS = np.round(random_grains(5000, edge=20) * 16) / 16  # Exact in few digits, and in floats.


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("dtype", ["<f8", "<f4", ">f8"])
def test_npy(dtype, order):
    np.save("a.npy", np.array(GRAINS, dtype, order=order))
    assert np.array_equal(geometry("a.npy"), GRAINS)


@pytest.mark.parametrize(
    ("array", "cause"),
    [
        (np.zeros((9, 3)), "3 columns"),
        (np.zeros(8), "shape is (8,)"),
        (np.zeros((9, 4), int), "float64 or float32"),
        (np.array([[0, 0, 0, 1], [0, 0, 0, -1.0]]), "grain 1 has -1"),
    ],
)
def test_a_bad_npy(array, cause):
    np.save("a.npy", array)
    assert cause in refusal("contacts", "a.npy")


def test_an_npy_that_claims_more_than_it_holds():
    np.save("a.npy", np.ones((9, 4)))
    claim = Path("a.npy").read_bytes().replace(b"(9, 4), }         ", b"(1999999999, 4), }")
    assert "cut short" in refusal("contacts", save("a.npy", claim))


def points_with_arrays(grid=False, size_name="radius", as_scalars=False):
    def array(name, values):
        made = numpy_to_vtk(np.ascontiguousarray(values), deep=True)
        made.SetName(name)
        return made

    data = vtk.vtkUnstructuredGrid() if grid else vtk.vtkPolyData()
    points = vtk.vtkPoints()
    points.SetData(array("Points", GRAINS[:, :3].astype(np.float32)))
    points.GetData().GetRange(-1)  # This makes the writers add metadata.
    data.SetPoints(points)
    data.Allocate(1)
    data.InsertNextCell(vtk.VTK_VERTEX, 1, [0])
    data.GetCellData().AddArray(array("radius", [99.0]))
    data.GetFieldData().AddArray(array("TimeValue", [0.5]))
    on_points = data.GetPointData()
    (on_points.SetScalars if as_scalars else on_points.AddArray)(array(size_name, GRAINS[:, 3]))
    on_points.SetVectors(array("velocity", -GRAINS[:, :3]))
    on_points.AddArray(array("id", np.arange(len(GRAINS), dtype=np.int64) + 7))
    on_points.AddArray(array("type", np.full(len(GRAINS), 200, np.uint8)))
    return data


def write(writer, data):
    writer.SetFileName("grains")
    writer.SetInputData(data)
    assert writer.Write()
    return "grains"


def assert_whole_and_cut(file):
    rows = as_read(file)
    assert np.array_equal(columns(rows, "x", "y", "z", "radius"), GRAINS)
    assert np.array_equal(columns(rows, "vx", "vy", "vz"), -GRAINS[:, :3])
    assert rows[-1][["id", "type"]].tolist() == (len(GRAINS) + 6, 200)
    whole = Path(file).read_bytes()
    assert "cut, line " in refusal("contacts", save("cut", whole[: len(whole) * 2 // 3]))


@pytest.mark.parametrize("version", [42, 51])
@pytest.mark.parametrize("binary", [False, True])
@pytest.mark.parametrize("grid", [False, True])
def test_legacy_files(grid, binary, version):
    writer = vtk.vtkDataSetWriter()
    writer.SetFileVersion(version)
    writer.SetFileType(vtk.VTK_BINARY if binary else vtk.VTK_ASCII)
    assert_whole_and_cut(write(writer, points_with_arrays(grid, as_scalars=grid)))


@pytest.mark.parametrize("mode", ["Ascii", "Binary", "Appended", "Raw"])
@pytest.mark.parametrize("compressor", ["None", "ZLib"])
@pytest.mark.parametrize("grid", [False, True])
def test_xml_files(grid, compressor, mode):
    writer = vtk.vtkXMLUnstructuredGridWriter() if grid else vtk.vtkXMLPolyDataWriter()
    getattr(writer, f"SetDataModeTo{mode.replace('Raw', 'Appended')}")()
    getattr(writer, f"SetCompressorTypeTo{compressor}")()
    writer.SetEncodeAppendedData(mode != "Raw")
    if grid:
        writer.SetHeaderTypeToUInt64()
        writer.SetByteOrderToBigEndian()
    assert_whole_and_cut(write(writer, points_with_arrays(grid)))


def test_a_size_array_of_another_name():
    file = write(vtk.vtkXMLPolyDataWriter(), points_with_arrays(size_name="Extent"))
    assert "Extent" in refusal("contacts", file)
    assert np.array_equal(geometry(file, "--columns", "diameter=Extent")[:, 3], GRAINS[:, 3] / 2)


def test_vtk_opens_our_grains_and_contacts():
    def opened(name):
        reader = vtk.vtkXMLPolyDataReader()
        reader.SetFileName(name)
        reader.Update()
        return reader.GetOutput()

    file = FILES / "lammps_plain.dump"
    count = summary("contacts", file, "-o", "lines.vtp", "--grains", "grains.vtp")["contacts"]
    run("contacts", file, "-o", "pairs.csv", "--grains", "grains.csv")
    grains, expected = opened("grains.vtp"), table("grains.csv")
    assert grains.GetNumberOfVerts() == 20
    assert np.array_equal(vtk_to_numpy(grains.GetPoints().GetData()), columns(expected, *"xyz"))
    for name in ("id", "radius", "coordination"):
        assert np.array_equal(vtk_to_numpy(grains.GetPointData().GetArray(name)), expected[name])

    lines = opened("lines.vtp")
    assert lines.GetNumberOfLines() == count
    i, j, overlap = (vtk_to_numpy(lines.GetCellData().GetArray(n)) for n in ("i", "j", "overlap"))
    lengths = [np.sqrt(lines.GetCell(cell).GetLength2()) for cell in range(count)]
    assert lengths == pytest.approx(expected["radius"][i - 1] + expected["radius"][j - 1] - overlap)
