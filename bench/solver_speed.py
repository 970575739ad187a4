"""Times the solver beside LAMMPS."""

import os
import subprocess
import time
from collections.abc import Iterator
from dataclasses import replace
from statistics import median
from typing import Any

import numpy as np

import beds
import graintouch as gt
import lammps_dynamics as lammps
from analysis_speed import COMMAND
from graintouch._model import toml_of
from harness import Bench, Row

ROUNDS = 3


def own_rate(bed: beds.Bed, grains: gt.Frame, steps: int, threads: int) -> float:
    """Grain-steps a second, after a tenth as many steps."""
    simulation = gt.Simulation(grains, bed.model(), threads)
    simulation.advance(steps // 10)
    start = time.perf_counter()
    simulation.advance(steps)
    seconds = time.perf_counter() - start
    simulation.verify()
    return len(grains) * steps / seconds


def solver(bench: Bench) -> Iterator[Row]:
    """Millions of grain-steps a second over the stepping loop."""
    cores = len(os.sched_getaffinity(0))
    yield [
        "Bed",
        "Contacts a grain",
        "Cores",
        "LAMMPS, older style",
        "LAMMPS, granular",
        "graintouch",
        "Ratio",
    ]
    data = bench.folder / "bed.data"
    settings: list[lammps.Setting] = []
    for bed in beds.BEDS:
        grains = bed.make(bench.seed)
        lammps.write_data(data, grains)
        steps = 300 if bed.tiles == 1 else 50
        if bed.tiles == 1:  # A tiled bed follows its tile, and takes its fastest.
            settings = [
                lammps.best_setting(data, grains, style, 80) for style in lammps.styles(bed)
            ]
        else:
            settings = settings[:1]
        contacts = 2 * gt.count_contacts(grains.centers, grains.radii, grains.box) / len(grains)
        for used in sorted({1, cores}):
            rounds = [
                [
                    *(lammps.rate(data, grains, setting, steps, used) for setting in settings),
                    own_rate(bed, grains, steps, used),
                ]
                for _ in range(ROUNDS)
            ]
            *theirs, ours = (median(rates) / 1e6 for rates in zip(*rounds, strict=True))
            rates = {
                one.style == "granular": f"{rate:.2f}"
                for one, rate in zip(settings, theirs, strict=True)
            }
            cells = [rates.get(False, ""), rates.get(True, "")]
            yield [
                bed.name,
                f"{contacts:.1f}",
                str(used),
                *cells,
                f"{ours:.1f}",
                f"{ours / max(theirs):.1f}",
            ]


def solver_memory(bench: Bench) -> Iterator[Row]:
    """The peak resident memory of a whole run of 10^6 grains, with all its output."""
    yield ["Bed", "Bytes a grain"]
    for bed in beds.BEDS[0], beds.BEDS[3]:
        grains = replace(bed, count=37_037, tiles=3).make(bench.seed)
        gt.write(bench.folder / "bed.dump", grains)
        case = {**bed.model(), "grains": {"file": "bed.dump"}, "box": {}}
        case["time"]["steps"] = 200
        (bench.folder / "case.toml").write_text(toml_of(case))
        command = [COMMAND, "run", "--overwrite", bench.folder / "case.toml"]
        done = subprocess.run(
            ["time", "-f", "%M", *map(str, command)], capture_output=True, check=True
        )
        yield [bed.name, f"{1024 * int(done.stderr.split()[-1]) / len(grains):.0f}"]


def cost_of(grains: gt.Frame, model: dict[str, Any]) -> tuple[float, dict[str, Any]]:
    """Nanoseconds a grain-step over 1000 steps, and the totals after them."""
    simulation = gt.Simulation(grains, model, 1)
    seconds, work = 0.0, 0
    for _ in range(10):
        start = time.perf_counter()
        simulation.advance(100)
        seconds += time.perf_counter() - start
        work += 100 * len(simulation.frame())
    return 1e9 * seconds / work, simulation.totals()


def evolution(bench: Bench) -> Iterator[Row]:
    """Nanoseconds a grain-step on one core, without and with merging, breakup and burning."""
    yield ["Bed", "Without", "With", "Ratio", "Merges", "Breakups"]
    metal = {"materials": [1]}
    changes = {
        "merging": {"rule": "dwell", "dwell_time": 20 * beds.STEP, **metal},
        "breakup": {"surface_tension": 1e-6, "min_diameter": 1.5 * beds.RADIUS, **metal},
        "burning": {"flux": 5, "exponent": -0.5, "reference_diameter": 1e-3, "oxide_share": 0.2},
    }
    for bed in beds.BEDS[0], *beds.BEDS[-2:]:
        grains = bed.make(bench.seed)
        grains.types = np.where(np.arange(len(grains)) % 10 == 0, 1, 2).astype(np.int32)
        plain = {**bed.model(), "gas": {"density": 1.2, "viscosity": 1.8e-5}}
        plain["material"] = dict.fromkeys("12", plain["material"]["soft"])
        rounds = [(cost_of(grains, plain), cost_of(grains, plain | changes)) for _ in range(ROUNDS)]
        without, with_all = (median(cost for cost, _ in runs) for runs in zip(*rounds, strict=True))
        counts = [str(rounds[0][1][1][name]) for name in ("merges", "breakups")]
        yield [bed.name, f"{without:.0f}", f"{with_all:.0f}", f"{with_all / without:.2f}", *counts]
