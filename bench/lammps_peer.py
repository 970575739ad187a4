"""Times LAMMPS's neighbour list build on a cloud, with the best of several settings."""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from clouds import Grains

BUILDS = 3
TUNED = "bins of"


@dataclass(frozen=True)
class Timing:
    ms: float
    contacts: int
    setting: str


def _settings(radii: Grains) -> list[tuple[str, str]]:
    """A label and the commands of each neighbour setting to try."""
    diameters = np.sort(2 * radii)
    smallest, largest = diameters[0], diameters[-1]
    if largest < 1.5 * smallest:
        tuned = "neighbor 0 bin\nneigh_modify binsize"
        widths = [
            (f"{TUNED} {width:.0f} d", f"{tuned} {width * largest}") for width in (1.001, 2, 4)
        ]
        return [("bin", "neighbor 0 bin"), *widths]
    below_jump = diameters[np.argmax(diameters[1:] / diameters[:-1])]
    if largest > 2 * below_jump >= 2 * np.median(diameters):
        # A wider class of fines has fewer, fuller bins.
        inner = [[below_jump * width] for width in (1, 2, 3) if below_jump * width < largest]
    else:
        inner = [list(np.geomspace(smallest, largest, count + 1)[1:-1]) for count in (3, 4)]
        inner += [list(np.quantile(diameters, q)) for q in ([0.9, 0.995], [0.8, 0.97, 0.998])]
    classes = [[str(1.000001 * limit) for limit in (*limits, largest)] for limits in inner]
    multi = "neighbor 0 multi\nneigh_modify collection/interval"
    return [(f"{len(one)} classes", f"{multi} {len(one)} {' '.join(one)}") for one in classes]


def _write_data(path: Path, grains: Grains) -> None:
    low, high = grains[:, :3].min(axis=0) - 1e-3, grains[:, :3].max(axis=0) + 1e-3
    header = f"cloud\n\n{len(grains)} atoms\n1 atom types\n"
    for axis, first, last in zip("xyz", low, high, strict=True):
        header += f"{first} {last} {axis}lo {axis}hi\n"
    rows = np.column_stack([np.arange(1, len(grains) + 1), 2 * grains[:, 3], grains[:, :3]])
    layout = "%d 1 %.17g 1 %.17g %.17g %.17g"
    np.savetxt(path, rows, fmt=layout, header=header + "\nAtoms\n", comments="")


def _script(data: Path, neighbours: str, builds: int) -> str:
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


def time_lammps(program: Path, grains: Grains, folder: Path) -> list[Timing]:
    """The time of one build with each setting that LAMMPS accepts, fastest first."""
    data = folder / "cloud.data"
    _write_data(data, grains)
    builds = max(BUILDS, 500_000 // len(grains))
    timings = []
    for setting, neighbours in _settings(grains[:, 3]):
        output = subprocess.run(
            [program, "-log", "none"],
            input=_script(data, neighbours, builds),
            capture_output=True,
            text=True,
            check=False,
            cwd=folder,
        ).stdout
        if "ERROR" in output:
            continue
        seconds = float(re.findall(r"^Neigh +\| \S+ +\| (\S+)", output, re.MULTILINE)[-1])
        contacts = int(re.findall(r"Total # of neighbors = (\d+)", output)[-1])
        timings.append(Timing(1000 * seconds / builds, contacts, setting))
    return sorted(timings, key=lambda timing: timing.ms)
