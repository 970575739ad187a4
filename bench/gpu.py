"""Times the search on a GPU beside vesin and CuPy, and prints Markdown tables."""

import argparse
import time
from collections.abc import Callable, Iterator, Sized
from functools import cache, partial
from statistics import geometric_mean, median
from typing import Any

import cupy
import numpy as np
import vesin
from cupyx.scipy.spatial import KDTree

import clouds
import graintouch as gt
from clouds import Grains
from harness import Row, print_table, require_agreement
from hostile_clouds import HOSTILE

#: CuPy's tree has one radius for a whole call, so the grains are searched in classes this wide.
CLASS_RATIO = 2


def timed(call: Callable[[], Sized], seconds: float = 0.2) -> tuple[float, int]:
    """The median in milliseconds after a first call, and the result's length."""
    count, times = len(call()), list[float]()
    while sum(times) < seconds:
        start = time.perf_counter()
        call()
        cupy.cuda.runtime.deviceSynchronize()
        times.append(time.perf_counter() - start)
    return 1000 * median(times), count


@cache
def grains_of(recipe: clouds.Recipe, count: int) -> tuple[Grains, Grains]:
    grains = clouds.make(recipe, count, 1)
    return grains[:, :3].copy(), grains[:, 3].copy()


def on_gpu(recipe: clouds.Recipe, count: int) -> list[Any]:
    return [cupy.asarray(values) for values in grains_of(recipe, count)]


def touching(centers: Any, radii: Any, i: Any, j: Any) -> Any:
    keep = ((centers[j] - centers[i]) ** 2).sum(axis=1) < (radii[i] + radii[j]) ** 2
    return cupy.stack([i[keep], j[keep]], axis=1)


def by_vesin(lister: Any, centers: Any, radii: Any) -> Any:
    i, j, d = lister.compute(centers, cupy.zeros((3, 3)), False, "ijd", copy=False)
    keep = d < radii[i] + radii[j]
    return cupy.stack([i[keep], j[keep]], axis=1)


def by_cupy(centers: Any, radii: Any) -> Any:
    """Each grain asks a tree of each class of larger grains for its nearest, until none is left."""
    classes = cupy.floor(cupy.log(radii / radii.min()) / np.log(CLASS_RATIO)).astype(int)
    found = []
    for number in cupy.unique(classes).tolist():
        held, asking = cupy.flatnonzero(classes == number), cupy.flatnonzero(classes <= number)
        tree, nearest = KDTree(centers[held]), 4
        reach = 2 * float(radii[held].max())
        while len(asking) > 0:
            k = min(nearest, len(held))
            distances, rows = tree.query(centers[asking], k, distance_upper_bound=reach)
            distances, rows = distances.reshape(-1, k), rows.reshape(-1, k)
            more = (distances[:, -1] < radii[asking] + reach / 2) & (k < len(held))
            row, column = cupy.nonzero(cupy.isfinite(distances) & ~more[:, None])
            i, j = asking[row], held[rows[row, column]]
            once = (classes[i] < number) | (i < j)
            found.append(touching(centers, radii, i[once], j[once]))
            asking, nearest = asking[more], 4 * nearest
    return cupy.concatenate(found)


def clouds_table(count: int) -> Iterator[Row]:
    """Milliseconds for one search, index build included, with warm buffers."""
    yield ["Cloud", "Contacts", "On the GPU", "Over the floor", "With transfers", "CPU, all cores"]
    block = cupy.empty(2**30, np.uint8)
    bytes_per_ms = 2 * block.nbytes / timed(block.copy)[0]
    times = []
    for recipe in clouds.STANDARD:
        host = grains_of(recipe, count)
        runs = {
            "gpu": timed(partial(gt.ContactFinder().find, *on_gpu(recipe, count))),
            "ferried": timed(partial(gt.ContactFinder(device="cuda").find, *host, overlaps=False)),
            "cpu": timed(partial(gt.ContactFinder().find, *host, overlaps=False)),
        }
        require_agreement(recipe.__name__, {name: run[1] for name, run in runs.items()})
        (ms, contacts), (ferried, _), (cpu, _) = runs.values()
        floor = (32 * count + 8 * contacts) / bytes_per_ms
        times.append(ms)
        cells = [f"{ms:.2f}", f"{ms / floor:.0f}", f"{ferried:.1f}", f"{cpu:.1f}"]
        yield [recipe.__name__, f"{contacts:,}", *cells]
    yield ["geometric mean", "", f"{geometric_mean(times):.2f}", "", "", ""]


def peers(count: int) -> Iterator[Row]:
    """Milliseconds from device arrays to a device array of pairs."""
    yield ["Cloud", "Peer", "Its time", "graintouch", "Ratio"]
    for recipe in clouds.STANDARD:
        centers, radii = on_gpu(recipe, count)
        ours, contacts = timed(partial(gt.ContactFinder().find, centers, radii))
        name, peer = "CuPy KDTree", partial(by_cupy, centers, radii)
        if recipe in (clouds.bed, clouds.gas):
            lister = vesin.NeighborList(cutoff=2 * float(radii.max()), full_list=False)
            name, peer = "vesin", partial(by_vesin, lister, centers, radii)
        theirs, their_contacts = timed(peer)
        require_agreement(recipe.__name__, {name: their_contacts, "graintouch": contacts})
        yield [recipe.__name__, name, f"{theirs:.4g}", f"{ours:.2f}", f"{theirs / ours:.0f}"]


def sizes(count: int) -> Iterator[Row]:
    """Milliseconds for `lognormal` at each size."""
    yield ["Grains", "On the GPU", "With transfers", "CPU, one core", "CPU, all cores"]
    for size in (size for power in range(2, 10) for size in (10**power, 3 * 10**power)):
        if size <= min(count, 10**6):
            host = grains_of(clouds.lognormal, size)
            finders = gt.ContactFinder(device="cuda"), gt.ContactFinder(1), gt.ContactFinder()
            calls = [partial(gt.ContactFinder().find, *on_gpu(clouds.lognormal, size))]
            calls += [partial(finder.find, *host, overlaps=False) for finder in finders]
            yield [f"{size:,}", *(f"{timed(call, 0.1)[0]:.3g}" for call in calls)]


def hostile(count: int) -> Iterator[Row]:
    """Milliseconds on the GPU for up to 10^6 grains: clouds built to be slow, and options."""
    yield ["Cloud", "On the GPU"]
    count = min(count, 10**6)
    for recipe in HOSTILE:
        ms, _ = timed(partial(gt.ContactFinder().find, *on_gpu(recipe, count)), 0.05)
        yield [recipe.__name__, f"{ms:.2f}"]
    centers, radii = on_gpu(clouds.bed, count)
    edge = float(cupy.ptp(centers[:, 0])) + 0.5
    options: dict[str, Any] = {"": {}, ", sorted": {"sorted": True}, ", periodic": {"box": edge}}
    for name, chosen in options.items():
        ms, _ = timed(partial(gt.ContactFinder().find, centers, radii, **chosen))
        yield ["bed" + name, f"{ms:.2f}"]


def main() -> None:
    tables = {"clouds": clouds_table, "sizes": sizes, "hostile": hostile, "peers": peers}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", help=f"some of {', '.join(tables)}")
    parser.add_argument("--count", type=float, default=1e7, help="grains in each cloud")
    arguments = parser.parse_args()
    print(cupy.cuda.runtime.getDeviceProperties(0)["name"].decode())
    for name in arguments.tables or tables:
        print_table(tables[name].__doc__, tables[name](int(arguments.count)))


if __name__ == "__main__":
    main()
