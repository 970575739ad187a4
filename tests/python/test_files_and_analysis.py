"""The package gives what the command gives."""

import dataclasses
import doctest
import importlib
import os
import pkgutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import graintouch as gt
from helpers import FILES, REFERENCE, ROOT, refusal, run, save, summary

DUMP = FILES / "lammps_plain.dump"


@pytest.mark.parametrize(
    "name", ["", *(f".{one.name}" for one in pkgutil.iter_modules(gt.__path__))]
)
def test_docstring_examples(name):
    assert doctest.testmod(importlib.import_module(f"graintouch{name}")).failed == 0


def test_the_manual_s_examples():
    save("bed.csv", REFERENCE.read_bytes())
    result = doctest.testfile(str(ROOT / "docs/python.md"), module_relative=False)
    assert result.attempted > result.failed == 0


@pytest.mark.parametrize("file", [REFERENCE, DUMP])
def test_analyze(file):
    expected = summary("analyze", file, "-o", "out", "--sweep", 0.01, "--oxide-shell", 1e-3)
    found = gt.analyze(gt.read(file), sweep=0.01, oxide_shell=1e-3)
    for name, value in dataclasses.asdict(found.statistics).items():
        assert value == expected[name] or (np.isnan(value) and expected[name] is None)
    for name in ("grains", "agglomerates", "fragile_links", "gap_sweep"):
        ours = getattr(found, name).to_pandas()
        written = pd.read_csv(f"out/{name}.csv")
        assert ours.astype(float).equals(written[list(ours)].astype(float))


def test_audit_of_a_grid():
    expected = summary("audit", REFERENCE, "--cell-size", 0.015, "-o", "missed.csv", status=1)
    found = gt.audit(gt.read(REFERENCE), cell_size=0.015)
    figures = {key: value for key, value in vars(found).items() if isinstance(value, int | float)}
    assert figures == {key: expected[key] for key in figures}
    assert found.guaranteed is False
    assert found.findings.to_pandas().equals(pd.read_csv("missed.csv"))


def test_audit_of_lists():
    reader = gt.PairReader(FILES / "lammps_pairs.dump")
    assert [gt.audit(one, pairs=reader).found for one in gt.read_frames(DUMP, "::2")] == [21, 22]
    with pytest.raises(gt.Error, match="no list for this frame's timestep, 10"):
        gt.audit(gt.read(DUMP, 1), pairs=FILES / "lammps_pairs.dump")
    frame = gt.read(DUMP)
    ids = frame.ids[gt.find_contacts(frame.centers, frame.radii, frame.box).pairs]
    assert gt.audit(frame, pairs=ids[1:]).missed == 1
    with pytest.raises(gt.Error, match="whole numbers"):
        gt.audit(frame, pairs=ids + 0.5)


def test_single_precision_keeps_a_tangent_chain_whole():
    centers = (np.arange(100)[:, None] * [0.6, 0.8, 0]).astype(np.float32)
    assert gt.analyze(centers, 0.5).statistics.largest_agglomerate == 100
    assert gt.analyze(centers.astype(float), 0.5).statistics.largest_agglomerate < 100


@pytest.mark.parametrize("name", ["out.dump", "out.xyz", "out.csv.gz", "out.vtp"])
def test_a_frame_survives_writing(name):
    frame = gt.read(DUMP)
    gt.write(Path(name), frame, gt.analyze(frame).grains)
    again = gt.read(name, box=frame.box)
    for field in ("centers", "radii", "ids", "types", "velocities", "masses"):
        assert np.array_equal(getattr(again, field), getattr(frame, field))
    assert (
        again.box == frame.box == gt.Box([[4, 0, 0], [1.25, 3.5, 0], [0, 0, 3]], "xy", [-1, 0, 0])
    )


def test_contacts_are_written_as_the_command_writes_them():
    frame = gt.read(DUMP, sort_by_id=True)
    with gt.Writer("ours.csv") as writer:
        writer.add_contacts(
            frame, gt.find_contacts(frame.centers, frame.radii, frame.box, sorted=True)
        )
    assert Path("ours.csv").read_text() == run("contacts", DUMP, "-o", "-").stdout


def test_read_options():
    assert len(gt.read(DUMP, types=1)) == 12
    assert gt.read(DUMP, -3, periodic="z").box.periodic == (False, False, True)
    frame = gt.read(save("in.txt", "7 2 0 0 0\n"), columns=["id", "diameter", "x", "y", "z"])
    assert (frame.ids[0], frame.radii[0], frame.box, frame.velocities) == (7, 1, None, None)


def test_text_stays_text():
    frame = gt.read(save("in.csv", b"type,x,y,z,r\nAl\xfc,0,0,0,1\n"))
    gt.write("out.csv", frame, {"label": ["=1+1"]})
    assert Path("out.csv").read_bytes().endswith(b'"Al\xfc",0,0,0,1,"\'=1+1"\n')


@pytest.mark.parametrize(
    ("file", "error"),
    [
        ("bad.csv", gt.Error),
        ("none.csv", FileNotFoundError),
        ("none*", FileNotFoundError),
        (".", IsADirectoryError),
    ],
)
def test_errors_have_the_command_s_words(file, error):
    save("bad.csv", "x,y,z,r\n0,0,0,1\n0,0,0,-1\n")
    with pytest.raises(error) as raised:
        gt.read(file)
    assert f"graintouch: {raised.value.args[-1]}\n" == refusal("contacts", file)


@pytest.mark.parametrize(
    ("fields", "results"),
    [
        ({}, {"short": [1]}),
        ({}, {"radius": [1, 2]}),
        ({"ids": [1, 2.5]}, {}),
        ({"velocities": [1, 2]}, {}),
        ({"types": [1, 5], "type_names": ["Al"]}, {}),
    ],
)
def test_a_failed_write_leaves_the_old_file(fields, results):
    save("out.csv", "old")
    with pytest.raises(gt.Error):
        gt.write("out.csv", gt.Frame(np.zeros((2, 3)), np.ones(2), **fields), results)
    assert (os.listdir(), Path("out.csv").read_text()) == (["out.csv"], "old")
