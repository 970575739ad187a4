"""Times LAMMPS's neighbour list build on a cloud, with the best of several settings."""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from clouds import Grains

BUILDS = 3


@dataclass(frozen=True)
class Timing:
    ms: float
    contacts: int
    setting: str


def _size_classes(radii: Grains) -> list[list[float]]:
    """Upper diameters of the `multi` classes to try. The empty list stands for `bin`."""
    diameters = 2 * radii
    smallest, largest = float(diameters.min()), float(diameters.max())
    if largest < 1.5 * smallest:
        return [[]]
    ordered = np.sort(diameters)
    below_widest_jump = float(ordered[np.argmax(ordered[1:] / ordered[:-1])])
    if largest > 2 * below_widest_jump > 2 * np.median(ordered):
        inner = [[below_widest_jump], [float(np.quantile(ordered, 0.7)), below_widest_jump]]
    else:
        inner = [list(np.geomspace(smallest, largest, count + 1)[1:-1]) for count in (3, 4, 6)]
        inner += [list(np.quantile(ordered, q)) for q in ([0.9, 0.995], [0.8, 0.97, 0.998])]
    return [[1.000001 * float(d) for d in (*limits, largest)] for limits in inner]


def _write_data(path: Path, grains: Grains) -> None:
    low, high = grains[:, :3].min(axis=0) - 1e-3, grains[:, :3].max(axis=0) + 1e-3
    header = f"cloud\n\n{len(grains)} atoms\n1 atom types\n"
    for axis, first, last in zip("xyz", low, high, strict=True):
        header += f"{first} {last} {axis}lo {axis}hi\n"
    rows = np.column_stack([np.arange(1, len(grains) + 1), 2 * grains[:, 3], grains[:, :3]])
    layout = "%d 1 %.17g 1 %.17g %.17g %.17g"
    np.savetxt(path, rows, fmt=layout, header=header + "\nAtoms\n", comments="")


def _script(data: Path, classes: list[float], builds: int) -> str:
    limits = " ".join(map(repr, classes))
    neighbours = (
        f"neighbor 0 multi\nneigh_modify collection/interval {len(classes)} {limits}"
        if classes
        else "neighbor 0 bin"
    )
    # The first run sorts the atoms, so the second times builds alone.
    return f"""units lj
atom_style sphere
boundary f f f
comm_modify vel yes
read_data {data}
pair_style gran/hooke 1 0 0 0 0 0
pair_coeff * *
{neighbours}
neigh_modify every 1 delay 0 check no one 100000 page 10000000
run 0
run {builds}
"""


def time_lammps(program: Path, grains: Grains, folder: Path) -> Timing | None:
    """The fastest setting's time for one build, or None if LAMMPS refuses the cloud."""
    data = folder / "cloud.data"
    _write_data(data, grains)
    builds = max(BUILDS, 500_000 // len(grains))
    timings = []
    for classes in _size_classes(grains[:, 3]):
        output = subprocess.run(
            [program, "-log", "none"],
            input=_script(data, classes, builds),
            capture_output=True,
            text=True,
            check=False,
            cwd=folder,
        ).stdout
        if "ERROR" in output:
            continue
        seconds = float(re.findall(r"^Neigh +\| \S+ +\| (\S+)", output, re.MULTILINE)[-1])
        contacts = int(re.findall(r"Total # of neighbors = (\d+)", output)[-1])
        setting = f"multi, {len(classes)} classes" if classes else "bin"
        timings.append(Timing(1000 * seconds / builds, contacts, setting))
    return min(timings, key=lambda timing: timing.ms, default=None)
