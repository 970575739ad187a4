"""Times the solver beside LAMMPS."""

import os
import subprocess
import time
from collections.abc import Iterator
from dataclasses import replace
from statistics import median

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


def evolution(bench: Bench) -> Iterator[Row]:
    """Nanoseconds a grain-step on one core, without and with merging, breakup and burning."""
    yield ["Bed", "Without", "With", "Ratio", "Merges", "Breakups", "Burnt"]
    changes = {
        "merging": {"rule": "overlap", "overlap": 0.03},
        "breakup": {"surface_tension": 1.5e-6, "min_diameter": 1.5 * beds.RADIUS},
        "burning": {"flux": 5, "exponent": -0.5, "reference_diameter": 1e-3, "oxide_share": 0.2},
    }
    for bed in beds.BEDS[0], *beds.BEDS[-2:]:
        grains = bed.make(bench.seed)
        plain = {**bed.model(), "gas": {"density": 1.2, "viscosity": 1.8e-5}}
        if bed is beds.BEDS[0]:  # Only some of its contacts are as deep as this.
            full = {**plain, **changes, "merging": {"rule": "overlap", "overlap": 0.08}}
        else:
            full = {**plain, **changes}
        costs: list[list[float]] = [[], []]
        for _ in range(ROUNDS):
            for model, own in zip((plain, full), costs, strict=True):
                simulation = gt.Simulation(grains, model, 1)
                start = time.perf_counter()
                simulation.advance(600)
                seconds = time.perf_counter() - start
                own.append(1e9 * seconds / 600 / min(len(grains), len(simulation.frame())))
        without, with_all = map(median, costs)
        totals = simulation.totals()
        counts = [
            str(totals["merges"]),
            str(totals["breakups"]),
            f"{totals['gas_mass'] / totals['mass']:.1%}",
        ]
        yield [bed.name, f"{without:.0f}", f"{with_all:.0f}", f"{with_all / without:.2f}", *counts]
