"""Times pack beside growing the grains in LAMMPS."""

import time
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

import graintouch as gt
import lammps_dynamics as lammps
from harness import Bench, Row

COUNT = 100_000
SETTLING_STEPS = 1000
EQUAL = {"fraction": 0.63, "species": {"a": {"diameter": 1}}}
TEN_TO_ONE = {
    "fraction": 0.75,
    "species": {"a": {"diameter": 10, "mass_share": 0.7}, "b": {"diameter": 1, "mass_share": 0.3}},
}


def time_pack(recipe: dict[str, Any], seed: int) -> tuple[float, gt.Frame]:
    start = time.perf_counter()
    bed = gt.pack({**recipe, "count": COUNT, "seed": seed}, threads=1)
    seconds = time.perf_counter() - start
    assert gt.count_contacts(bed.centers, bed.radii, bed.box) == 0
    return seconds, bed


def grow_in_lammps(bench: Bench, bed: gt.Frame) -> tuple[float, int]:
    """Seconds, and the overlaps that are left.

    Frictionless grains of mass 1 and stiffness 1 grow from random places to 1.002 diameters, with
    the longest stable step and light drag, and then settle.
    """
    assert bed.box is not None
    data, dump = bench.folder / "grow.data", bench.folder / "grown.dump"
    centers = np.random.default_rng(bench.seed).random((len(bed), 3)) @ bed.box.cell
    lammps.write_data(data, replace(bed, centers=centers))
    script = f"""atom_style sphere 1
newton on
comm_modify vel yes
read_data {data}
set group all density {6 / np.pi}
pair_style gran/hooke 1 0 0 0 0 0
pair_coeff * *
neighbor 0.3 bin
neigh_modify every 1 delay 0 check yes
atom_modify sort 100 2
fix move all nve/sphere
fix drag all viscous 0.015
timestep 0.6
variable size equal ramp(0.9,1.002)
fix grow all adapt 1 atom diameter v_size mass no
run 200
unfix grow
run {SETTLING_STEPS}
write_dump all custom {dump} id x y z radius modify format float %.17g
"""
    seconds = sum(lammps.loop_seconds(lammps.run(script, bench.folder)))
    grown = gt.read(dump)
    return seconds, gt.count_contacts(grown.centers, bed.radii, grown.box)


def packing(bench: Bench) -> Iterator[Row]:
    """Seconds to pack 10^5 grains on one core."""
    yield ["Packing", "graintouch", "LAMMPS", "Overlaps that LAMMPS left", "Ratio"]
    ours, bed = time_pack(EQUAL, bench.seed)
    theirs, left = grow_in_lammps(bench, bed)
    yield ["equal, 0.63", f"{ours:.1f}", f"{theirs:.1f}", str(left), f"{theirs / ours:.1f}"]
    yield ["10 to 1, 0.75", f"{time_pack(TEN_TO_ONE, bench.seed)[0]:.1f}", "", "", ""]
