"""The search across MPI ranks, on grains that are already distributed by space."""

import json
import subprocess
from collections.abc import Iterator

import numpy as np

import clouds
from clouds import Grains
from harness import ROOT, Bench, Row, core_counts, require_agreement


def bricks(grains: Grains, count: int, axis: int = 0) -> list[Grains]:
    """Halves the cloud on each axis in turn, and keeps the rows' order."""
    if count == 1:
        return [grains]
    below = grains[:, axis] < np.median(grains[:, axis])
    halves = grains[below], grains[~below]
    return [brick for half in halves for brick in bricks(half, count // 2, (axis + 1) % 3)]


def search(bench: Bench, grains: Grains, count: int, calls: int) -> dict[str, Grains]:
    """Each figure, for each rank."""
    for rank, brick in enumerate(bricks(grains, count)):
        brick.tofile(f"{bench.cloud}.{rank}")
    command = ["mpirun", "--allow-run-as-root", "--oversubscribe", "-n", count]
    command += [ROOT / "build/bench/time_ranks", bench.cloud, calls]
    lines = subprocess.check_output(list(map(str, command))).splitlines()
    figures = [json.loads(line) for line in lines]
    return {key: np.array([rank[key] for rank in figures]) for key in figures[0]}


def ranks(bench: Bench) -> Iterator[Row]:
    """Ten times the grains across ranks of one thread each, in milliseconds, best of 15."""
    counts = core_counts()
    yield ["Cloud", "1 rank", *(f"{count} ranks, speed-up" for count in counts)]
    for recipe in clouds.STANDARD:
        grains = clouds.make(recipe, 10 * bench.count, bench.seed)
        runs = {count: search(bench, grains, count, 15) for count in (1, *counts)}
        require_agreement(recipe.__name__, {f"{k}": runs[k]["contacts"].sum() for k in runs})
        one, *more = (run["ms"].max() for run in runs.values())
        yield [recipe.__name__, f"{one:.0f}", *(f"{one / ms:.2f}" for ms in more)]


def ghosts(bench: Bench) -> Iterator[Row]:
    """Traffic in one search, and the ghosts that a giant of 100 diameters in the middle adds."""
    most = ["Messages a rank", "kB a rank", "Collectives", "kB in collectives"]
    yield ["Cloud", "Grains", "Ranks", *most, "Ghosts", "In a contact", "Ghosts with the giant"]
    cases = [(clouds.bed, 1, 16), (clouds.bed, 10, 16), (clouds.bed, 10, 64)]
    for recipe, times, count in [*cases, (clouds.lognormal, 10, 16), (clouds.powerlaw, 10, 16)]:
        grains = clouds.make(recipe, times * bench.count, bench.seed)
        run = search(bench, grains, count, 1)
        giant = np.median(grains, axis=0) * [1, 1, 1, 100]
        with_giant = search(bench, np.vstack([grains, giant]), count, 1)
        yield [
            recipe.__name__,
            f"{len(grains):,}",
            f"{count}",
            f"{run['messages'].max()}",
            f"{run['bytes'].max() / 1e3:,.0f}",
            f"{run['collectives'].max()}",
            f"{run['collective_bytes'].max() / 1e3:.1f}",
            f"{run['ghosts_received'].sum():,}",
            f"{run['ghosts'].sum():,}",
            f"{with_giant['ghosts_received'].sum():,}",
        ]
