"""Times the Python package beside the C++ library, SciPy and vesin."""

import time
import timeit
from collections.abc import Callable, Iterator, Sized
from functools import partial
from statistics import median

import numpy as np
import vesin

import clouds
import graintouch as gt
import scipy_groups
from clouds import Grains
from harness import Bench, Row, require_agreement

#: vesin has one cutoff for all grains. It is left out where that would list more pairs than this.
MOST_LISTED = 2e8


def time_call(call: Callable[[], Sized], seconds: float = 1) -> tuple[float, int]:
    """The median in milliseconds after a first call, and the result's length."""
    result, times = call(), list[float]()
    while sum(times) < seconds:
        start = time.perf_counter()
        result = call()
        times.append(time.perf_counter() - start)
    return 1000 * median(times), len(result)


def arrays_of(grains: Grains) -> tuple[Grains, Grains]:
    return grains[:, :3].copy(), grains[:, 3].copy()


def python(bench: Bench) -> Iterator[Row]:
    """From Python on one core: milliseconds in C++, and Python's time over that."""
    yield ["Cloud", "C++", "finder.find", "with overlaps=False", "find_contacts"]
    for recipe in clouds.STANDARD:
        grains = arrays_of(bench.load(recipe))
        find = partial(gt.ContactFinder(threads=1).find, *grains)
        calls = [find, partial(find, overlaps=False), partial(gt.find_contacts, *grains, threads=1)]
        rounds = [
            [bench.time("--seconds=0.4")["ms"], *(time_call(call, 0.4)[0] for call in calls)]
            for _ in range(5)
        ]
        native, *ours = np.min(rounds, axis=0)
        yield [recipe.__name__, f"{native:.1f}", *(f"{ms / native:.2f}" for ms in ours)]
    few = arrays_of(clouds.make(clouds.bed, 10, bench.seed))
    find = partial(gt.ContactFinder().find, *few)
    calls = [find, partial(find, overlaps=False), partial(gt.find_contacts, *few)]
    times = [min(timeit.repeat(call, number=10_000, repeat=9)) * 100 for call in calls]
    yield ["ten grains", "", *(f"{microseconds:.1f} µs" for microseconds in times)]


def vesin_pairs(lister: vesin.NeighborList, centers: Grains, radii: Grains) -> Sized:
    i, j, d = lister.compute(centers, np.zeros((3, 3)), False, "ijd", copy=False)
    touching = d < radii[i] + radii[j]
    return np.column_stack([i[touching], j[touching]])


def suits_vesin(centers: Grains, cutoff: float) -> bool:
    """It also needs grains that fill their bounding box, because it caps its number of cells."""
    sample = centers[:: max(1, len(centers) // 20_000)]
    tree = scipy_groups.tree_of(sample)
    cell = max(cutoff, float(np.ptp(centers, axis=0).prod() / 1e5) ** (1 / 3))
    listed, checked = (
        (tree.count_neighbors(tree, [cutoff, cell]) - len(sample))
        / 2
        * (len(centers) / len(sample)) ** 2
    )
    return bool(listed < MOST_LISTED and checked < 10 * MOST_LISTED)


def python_peers(bench: Bench) -> Iterator[Row]:
    """From arrays to pairs in Python on one core, in milliseconds."""
    yield ["Cloud", "cKDTree", "vesin", "find_contacts", "Ratio"]
    for recipe in clouds.STANDARD:
        centers, radii = arrays_of(bench.load(recipe))
        runs = {"cKDTree": time_call(partial(scipy_groups.find_pairs, centers, radii))}
        if suits_vesin(centers, cutoff := 2 * radii.max()):
            lister = vesin.NeighborList(cutoff=cutoff, full_list=False, n_threads=1)
            runs["vesin"] = time_call(partial(vesin_pairs, lister, centers, radii))
        fastest = min(ms for ms, _ in runs.values())
        runs["ours"] = time_call(partial(gt.find_contacts, centers, radii, threads=1))
        require_agreement(recipe.__name__, {name: count for name, (_, count) in runs.items()})
        cells = [
            f"{runs[name][0]:.4g}" if name in runs else "not run"
            for name in ("cKDTree", "vesin", "ours")
        ]
        yield [recipe.__name__, *cells, f"{fastest / runs['ours'][0]:.1f}"]
