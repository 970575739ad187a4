"""Prints the benchmark tables in Markdown, and fails if an engine's count differs."""

import argparse
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import geometric_mean

import numpy as np

import clouds
import file_speed
from analysis_speed import areas, commands
from harness import ROOT, Bench, Row, core_counts, print_table, require_agreement
from hostile_clouds import HOSTILE
from lammps_peer import TUNED, time_lammps
from mpi_speed import ghosts, ranks
from packing_speed import packing
from python_speed import python, python_peers
from report_speed import report
from solver_speed import evolution, solver, solver_memory
from survey import survey
from thread_speed import threads


def peers(bench: Bench) -> Iterator[Row]:
    """One core beside LAMMPS, nanoflann and CGAL, in milliseconds."""
    engines = ["LAMMPS", "LAMMPS, bin size tuned", "nanoflann", "CGAL", "graintouch"]
    yield ["Cloud", "Contacts", *engines, "Ratio", "Ratio on AVX2", "Ratio with tuned bins"]
    ratios = []
    for recipe in [None, *clouds.STANDARD]:
        if recipe is None:
            grains = np.loadtxt(ROOT / "data/reference_cloud.csv", delimiter=",", skiprows=1)
            grains.tofile(bench.cloud)
        else:
            grains = bench.load(recipe)
        name = "reference" if recipe is None else recipe.__name__
        runs = {engine: bench.time(engine=engine) for engine in ("nanoflann", "cgal")}
        timings = time_lammps(ROOT / "build/lammps/bin/lmp", grains, bench.folder)
        usual = [timing for timing in timings if not timing.setting.startswith(TUNED)][:1]
        tuned = [timing for timing in timings if timing.setting.startswith(TUNED)][:1]
        fastest = min([run["ms"] for run in runs.values()] + [timing.ms for timing in usual])
        fastest_tuned = min([fastest] + [timing.ms for timing in tuned])
        ours, avx2 = runs["graintouch"], runs["avx2"] = bench.time(), bench.time("--avx2")
        counts = {engine: run["contacts"] for engine, run in runs.items()}
        require_agreement(name, counts | {timing.setting: timing.contacts for timing in timings})
        ratios.append([fastest / ours["ms"], fastest / avx2["ms"], fastest_tuned / ours["ms"]])
        yield [
            name,
            f"{ours['contacts']:,}",
            f"{usual[0].ms:.4g} ({usual[0].setting})" if usual else "refuses",
            f"{tuned[0].ms:.4g} ({tuned[0].setting})" if tuned else "",
            *(f"{runs[engine]['ms']:.4g}" for engine in ("nanoflann", "cgal", "graintouch")),
            *(f"{ratio:.1f}" for ratio in ratios[-1]),
        ]
    means = [f"{geometric_mean(column):.1f}" for column in zip(*ratios, strict=True)]
    yield ["geometric mean", "", "", "", "", "", ours["instruction_set"], *means]


def scaling(bench: Bench) -> Iterator[Row]:
    """Threads, first calls, size and memory."""
    counts = core_counts()
    speedups = [f"{count} threads, speed-up" for count in counts]
    yield ["Cloud", *speedups, "First call / reused", "Time a grain at 10x", "Bytes a grain"]
    for recipe in clouds.STANDARD:
        bench.load(recipe)
        many = [bench.time(f"--threads={count}") for count in counts]
        runs = [bench.time("--seconds=0.3") for _ in range(3)]
        one = {key: np.median([run[key] for run in runs]) for key in ("ms", "first_ms")}
        bench.load(recipe, times=10)
        yield [
            recipe.__name__,
            *(f"{one['ms'] / run['ms']:.2f}" for run in many),
            f"{one['first_ms'] / one['ms']:.2f}",
            f"{bench.time()['ms'] / 10 / one['ms']:.2f}",
            f"{max(run['working_bytes'] for run in runs + many) / bench.count:.0f}",
        ]


def hostile(bench: Bench) -> Iterator[Row]:
    """Clouds built to be slow, on one core."""
    yield ["Cloud", "Contacts a grain", "Time / bed", "Bytes a grain", "What it is"]
    bench.load(clouds.bed)
    bed_ms = bench.time()["ms"]
    for recipe in HOSTILE:
        bench.load(recipe)
        run = bench.time()
        yield [
            recipe.__name__,
            f"{run['contacts'] / bench.count:.1f}",
            f"{run['ms'] / bed_ms:.1f}",
            f"{run['working_bytes'] / bench.count:.0f}",
            recipe.__doc__ or "",
        ]


def options(bench: Bench) -> Iterator[Row]:
    """What each option costs on `bed`, on one core, in milliseconds."""
    yield ["Call", "Time"]
    grains = bench.load(clouds.bed)
    edge = f"--periodic-edge={np.ptp(grains[:, 0]) + 0.5}"
    for name, flags in {
        "pairs": [],
        "sorted": ["--sorted"],
        "with overlaps": ["--overlaps"],
        "periodic": [edge],
        "periodic, with shifts": [edge, "--shifts"],
        "a skin of 0.1 diameters, between searches": ["--skin=0.1"],
    }.items():
        yield [name, f"{bench.time(*flags)['ms']:.0f}"]


def files(bench: Bench) -> Iterator[Row]:
    """Reading and writing `bed` on all cores, in milliseconds."""
    return file_speed.table(bench.load(clouds.bed), ROOT / "build/bench/time_files", bench.folder)


def main() -> None:
    tables: dict[str, Callable[[Bench], Iterator[Row]]] = {
        table.__name__: table
        for table in (
            peers,
            scaling,
            threads,
            hostile,
            options,
            files,
            areas,
            commands,
            python,
            python_peers,
            report,
            solver,
            solver_memory,
            evolution,
            packing,
            ranks,
            ghosts,
            survey,
        )
    }
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    parser.add_argument(
        "tables", nargs="*", help=f"some of {', '.join(tables)}; the default is all"
    )
    parser.add_argument("--count", type=float, default=1e6, help="grains in each cloud")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    if unknown := set(arguments.tables) - set(tables):
        parser.error(f"there is no table named {', '.join(unknown)}")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), int(arguments.count), arguments.seed)
        for name in arguments.tables or tables:
            print_table(tables[name].__doc__, tables[name](bench))


if __name__ == "__main__":
    main()
