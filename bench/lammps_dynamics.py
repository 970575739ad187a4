"""Times LAMMPS's stepping loop on a bed, with the best of its styles and neighbour settings."""

import math
import os
import re
import subprocess
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np

import beds
import graintouch as gt
from harness import ROOT

PROGRAMS = ROOT / "build/lammps/bin"


@dataclass(frozen=True)
class Setting:
    style: str
    commands: str
    #: In diameters of the fine grains.
    skin: float = 0.1
    newton: str = "off"


def write_data(path: Path, bed: gt.Frame) -> None:
    assert bed.box is not None
    header = f"bed\n\n{len(bed)} atoms\n1 atom types\n"
    for axis, edge in zip("xyz", bed.box.cell.diagonal(), strict=True):
        header += f"0 {edge} {axis}lo {axis}hi\n"
    ids = np.arange(1, len(bed) + 1)
    velocities = np.zeros((len(bed), 3)) if bed.velocities is None else bed.velocities
    with path.open("w") as file:
        layout = f"%d 1 %.17g {beds.DENSITY} %.17g %.17g %.17g"
        rows = np.column_stack([ids, 2 * bed.radii, bed.centers])
        np.savetxt(file, rows, layout, header=header + "\nAtoms\n", comments="")
        layout = "%d %.17g %.17g %.17g 0 0 0"
        np.savetxt(
            file, np.column_stack([ids, velocities]), layout, header="\nVelocities\n", comments=""
        )


def run(script: str, folder: Path, cores: int = 1) -> str:
    """Each core is an MPI rank."""
    (folder / "bed.in").write_text(script)
    ranks = [
        "--allow-run-as-root",
        "--mca",
        "btl",
        "self,sm",
        "--bind-to",
        "none",
        "-n",
        str(cores),
    ]
    start = [str(PROGRAMS / "mpirun"), *ranks] if cores > 1 else []
    return subprocess.check_output(
        [*start, str(PROGRAMS / "lmp"), "-log", "none", "-in", "bed.in"],
        text=True,
        cwd=folder,
        env={**os.environ, "OMP_NUM_THREADS": "1"},
    )


def loop_seconds(output: str) -> list[float]:
    return list(map(float, re.findall(r"Loop time of (\S+)", output)))


def styles(bed: beds.Bed) -> list[Setting]:
    """The older styles and JKR cannot take a restitution, so they get about the same damping."""
    law, modulus, nu, friction = bed.contact, beds.MODULUS, beds.POISSON, beds.FRICTION
    mass, radius = 2 / 3 * math.pi * beds.RADIUS**3 * beds.DENSITY, beds.RADIUS / 2
    ratio = -math.log(beds.RESTITUTION) / math.hypot(math.log(beds.RESTITUTION), math.pi)
    hertz, mindlin = 2 / 3 * modulus / (1 - nu**2), 2 * modulus / (2 - nu) / (1 + nu)
    viscosity = ratio * math.sqrt(5 * hertz / (mass * 0.15 * radius))
    granular = "pair_style granular\npair_coeff * * "
    tangential = f"tangential mindlin NULL 0.5 {friction}"
    if law["normal"] == "jkr":
        rolling = f"{law['rolling_stiffness']} {law['rolling_damping']} {law['rolling_friction']}"
        normal = f"jkr {modulus} {viscosity} {nu} {law['surface_energy']}"
        return [
            Setting(
                "granular",
                f"{granular}{normal} {tangential} rolling sds {rolling} twisting marshall",
            )
        ]
    if law["normal"] == "hooke":
        k = law["stiffness"]
        style, older = "gran/hooke/history", f"{k} NULL {2 * ratio * math.sqrt(k / mass)}"
        newer = f"hooke {k} {beds.RESTITUTION} tangential linear_history {2 / 7 * k} 0.5 {friction}"
    else:
        style, older = "gran/hertz/history", f"{hertz} {mindlin} {viscosity}"
        newer = f"hertz/material {modulus} {beds.RESTITUTION} {nu} {tangential}"
    return [
        Setting(style, f"pair_style {style} {older} NULL {friction} 1\npair_coeff * *"),
        Setting("granular", f"{granular}{newer} damping coeff_restitution"),
    ]


def rate(data: Path, bed: gt.Frame, setting: Setting, steps: int, cores: int) -> float:
    """Grain-steps a second, after a tenth as many steps."""
    skin, largest = setting.skin * 2 * beds.RADIUS, 2.001 * bed.radii.max()
    neighbours = f"neighbor {skin} bin"
    if largest > 4 * beds.RADIUS:
        classes = f"collection/interval 2 {2.2 * beds.RADIUS} {1.01 * largest}"
        neighbours = (
            f"neighbor {skin} multi\nneigh_modify {classes}\ncomm_modify mode multi reduce/multi"
        )
    script = f"""units si
newton {"on" if "multi" in neighbours else setting.newton}
atom_style sphere
atom_modify sort 1000 {4 * beds.RADIUS}
comm_modify vel yes
read_data {data}
{setting.commands}
{neighbours}
neigh_modify every 1 delay 0 check yes one 10000
fix move all nve/sphere
timestep {beds.STEP}
run {steps // 10}
run {steps}
"""
    return len(bed) * steps / loop_seconds(run(script, data.parent, cores))[-1]


def best_setting(data: Path, bed: gt.Frame, style: Setting, steps: int) -> Setting:
    tried = [
        Setting(style.style, style.commands, skin, newton)
        for skin, newton in product((0.03, 0.1, 0.3), ("off", "on"))
    ]
    return max(tried, key=lambda setting: rate(data, bed, setting, steps, 1))
