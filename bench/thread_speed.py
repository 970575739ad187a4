"""How the search, the analysis and the solver gain from threads."""

import timeit
from collections.abc import Callable, Iterator
from functools import partial

import beds
import clouds
import graintouch as gt
from clouds import Grains
from harness import Bench, Row, core_counts

Call = Callable[[], object]


def searching(grains: Grains, count: int) -> Call:
    return partial(gt.ContactFinder(count).find, grains[:, :3], grains[:, 3], overlaps=False)


def analysing(grains: Grains, count: int) -> Call:
    return partial(gt.analyze, grains[:, :3], grains[:, 3], threads=count)


def stepping(bed: beds.Bed, grains: gt.Frame, steps: int, count: int) -> Call:
    return partial(gt.Simulation(grains, bed.model(), count).advance, steps)


def threads(bench: Bench) -> Iterator[Row]:
    """Milliseconds on one thread, and the speed-ups on more. Each is the best of three calls."""
    counts = core_counts()
    yield ["Job", "1 thread", *map(str, counts)]
    jobs: dict[str, Callable[[int], Call]] = {}
    for recipe in clouds.bed, clouds.powerlaw:
        grains = clouds.make(recipe, bench.count, bench.seed)
        jobs[f"search, {recipe.__name__}"] = partial(searching, grains)
        jobs[f"analysis, {recipe.__name__}"] = partial(analysing, grains)
    for bed in beds.BEDS[:3]:
        steps = 100 if bed.tiles == 1 else 10
        jobs[f"{steps} steps, {bed.name}"] = partial(stepping, bed, bed.make(bench.seed), steps)
    for name, job in jobs.items():
        one, *more = (min(timeit.repeat(job(count), number=1, repeat=3)) for count in (1, *counts))
        yield [name, f"{1000 * one:.0f}", *(f"{one / seconds:.1f}" for seconds in more)]
