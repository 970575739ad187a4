"""Times the readers and writers beside NumPy's."""

import json
import subprocess
import timeit
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from clouds import Grains


def table(grains: Grains, timer: Path, folder: Path) -> Iterator[list[str]]:
    yield ["File", "MB", "numpy.loadtxt", "Read", "Ratio", "Read, MB/s", "Write, MB/s"]
    ids = np.random.default_rng(0).permutation(len(grains)) + 1
    atoms = np.column_stack([ids, np.ones(len(ids)), grains])
    dump = f"ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n{len(ids)}\nITEM: BOX BOUNDS ff ff ff\n"
    dump += "0 1\n" * 3 + "ITEM: ATOMS id type x y z radius"
    for name, rows, header, layout in [
        ("6-digit.csv", grains, "x,y,z,radius", "%g,%g,%g,%g"),
        ("9-digit.csv", grains, "x,y,z,radius", "%.9g,%.9g,%.9g,%.9g"),
        ("17-digit.csv", grains, "x,y,z,radius", "%.17g,%.17g,%.17g,%.17g"),
        ("6-digit.dump", atoms, dump, "%d %d %g %g %g %g"),
    ]:
        path = folder / name
        np.savetxt(path, rows, fmt=layout, header=header, comments="")
        delimiter = "," if "," in layout else None
        load = partial(np.loadtxt, path, delimiter=delimiter, skiprows=header.count("\n") + 1)
        numpy_ms = 1000 * sorted(timeit.repeat(load, number=1, repeat=3))[1]
        ours = json.loads(subprocess.check_output([timer, path, folder / f"copy{path.suffix}"]))
        size = path.stat().st_size
        yield [
            name,
            f"{size / 1e6:.0f}",
            f"{numpy_ms:.0f}",
            f"{ours['read_ms']:.0f}",
            f"{numpy_ms / ours['read_ms']:.1f}",
            f"{size / ours['read_ms'] / 1000:.0f}",
            f"{ours['written_bytes'] / ours['write_ms'] / 1000:.0f}",
        ]
