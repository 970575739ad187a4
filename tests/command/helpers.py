"""Runs the command, and gives independent answers to check it against."""

import itertools
import json
import os
import subprocess
from pathlib import Path

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("GRAINTOUCH", str(ROOT / "build/graintouch"))
FILES = ROOT / "tests/files"
REFERENCE = ROOT / "data/reference_cloud.csv"


def run(*arguments, status=0, stdin=None, **options):
    done = subprocess.run(
        [PROGRAM, *map(str, arguments)], capture_output=True, input=stdin, check=False, **options
    )
    done.stdout, done.stderr = (
        text.decode(errors="replace") for text in (done.stdout, done.stderr)
    )
    assert done.returncode in ((0, 1) if status is None else (status,)), done.stderr
    return done


def summaries(*arguments, **options):
    return [json.loads(line) for line in run(*arguments, "--json", **options).stdout.splitlines()]


def summary(*arguments, **options):
    (only,) = summaries(*arguments, **options)
    return only


def refusal(*arguments, **options):
    done = run(*arguments, status=2, **options)
    assert done.stdout == ""
    return done.stderr


def save(name, contents):
    Path(name).write_bytes(contents if isinstance(contents, bytes) else contents.encode())
    return name


def table(file):
    return np.atleast_1d(np.genfromtxt(file, delimiter=",", names=True, dtype=None))


def columns(rows, *names):
    return np.column_stack([rows[name] for name in names])


def as_read(file, *options):
    """Every array that graintouch finds in a file."""
    run("convert", file, "-o", "as_read.csv", *options)
    return table("as_read.csv")


def geometry(file, *options):
    return columns(as_read(file, *options), "x", "y", "z", "radius")


def random_grains(count=40, seed=0, edge=4.0):
    rng = np.random.default_rng(seed)
    return np.column_stack([rng.random((count, 3)) * edge, rng.uniform(0.3, 0.7, count)])


def save_grains(name, grains, digits=17):
    np.savetxt(name, grains, f"%.{digits}g", ",", header="x,y,z,radius", comments="")
    return name


def double_loop(grains, cell=None, periodic=(1, 1, 1), gap=0.0):
    """Sorted rows of i, j and shift, for grains within two cells of each other."""
    reach = [0, 0, 0] if cell is None else [2 * flag for flag in periodic]
    rows = []
    for shift in itertools.product(*(range(-k, k + 1) for k in reach)):
        d = (
            grains[None, :, :3]
            - grains[:, None, :3]
            + (0 if cell is None else shift @ np.array(cell))
        )
        touching = (d**2).sum(axis=2) < (grains[:, None, 3] + grains[None, :, 3] + gap) ** 2
        touching = np.triu(touching, 0 if shift > (0, 0, 0) else 1)
        rows += [(i, j, *shift) for i, j in np.argwhere(touching).tolist()]
    return sorted(rows)


def groups_of(count, pairs):
    """Each grain's group, and each group's size."""
    ends = (
        np.array(pairs, dtype=int).reshape(len(pairs), -1) if len(pairs) else np.zeros((0, 2), int)
    )
    graph = coo_array((np.ones(len(ends)), (ends[:, 0], ends[:, 1])), shape=(count, count))
    labels = connected_components(graph, directed=False)[1]
    return labels, np.bincount(labels)


def dump_of(frames, ids=None):
    """A LAMMPS dump in an open box, with a timestep of 10 for each frame's number."""
    text = ""
    for number, grains in enumerate(frames):
        text += f"ITEM: TIMESTEP\n{10 * number}\nITEM: NUMBER OF ATOMS\n{len(grains)}\n"
        text += "ITEM: BOX BOUNDS ff ff ff\n" + "0 9\n" * 3 + "ITEM: ATOMS id x y z radius\n"
        for row, grain in enumerate(grains):
            text += " ".join(map(str, [ids[number][row] if ids else row + 1, *grain])) + "\n"
    return text
