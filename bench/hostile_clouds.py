"""Clouds built to slow a search down, each with at most ten contacts a grain."""

import numpy as np
from numpy.random import Generator

from clouds import Grains, Recipe, bed, cubic_sites, on_unit_sphere, rows, scattered


def crowded(rng: Generator, count: int) -> Grains:
    """Equal grains at random, with nearly ten contacts a grain."""
    return scattered(rng, np.full(count, 0.5), 2.5)


def tangent_lattice(_: Generator, count: int) -> Grains:
    """Every neighbour is exactly tangent, and whole planes share a coordinate."""
    return rows(cubic_sites(count), 0.5)


def line(rng: Generator, count: int) -> Grains:
    """A chain along a diagonal."""
    return rows(np.arange(count)[:, None] * np.ones(3) / np.sqrt(3), rng.uniform(4, 5, count))


def tilted_sheet(rng: Generator, count: int) -> Grains:
    """One layer, at an angle to every axis."""
    axes = np.linalg.qr(rng.normal(size=(3, 2)))[0].T
    return rows(rng.random((count, 2)) @ axes * np.sqrt(count), 1.2)


def one_point(_: Generator, count: int) -> Grains:
    """Zero radii, all at one place."""
    return rows(np.ones((count, 3)), 0)


def sixty_decades(rng: Generator, count: int) -> Grains:
    """Radii spread evenly over 60 powers of ten."""
    return scattered(rng, 10 ** rng.uniform(-60, 0, count), 3)


def cusp(rng: Generator, count: int) -> Grains:
    """Sizes and spacings that shrink together towards one point, over 100 powers of ten."""
    distances = 10 ** rng.uniform(-100, 0, count)
    spacing = (4 * np.pi * np.log(1e100) / count) ** (1 / 3)
    return rows(on_unit_sphere(rng, count) * distances[:, None], 0.6 * spacing * distances)


def many_cusps(rng: Generator, count: int) -> Grains:
    """A thousand such points, each over 10 powers of ten."""
    distances = 10 ** rng.uniform(-10, 0, count)
    centers = 4 * cubic_sites(1000)[rng.integers(1000, size=count)]
    spacing = min((4 * np.pi * np.log(1e10) * 1000 / count) ** (1 / 3), 1)
    return rows(centers + on_unit_sphere(rng, count) * distances[:, None], spacing * distances / 2)


def fractal(rng: Generator, count: int) -> Grains:
    """Clusters within clusters, each 30 times smaller than the last."""
    centers = np.zeros((1, 3))
    while len(centers) < count:
        centers = (30 * centers[:, None] + rng.random((len(centers), 10, 3))).reshape(-1, 3)
    return rows(centers[:count], 0.3)


def large_over_dust(rng: Generator, count: int) -> Grains:
    """A bed with as many specks scattered through it."""
    large = bed(rng, count // 2)
    dust = rng.random((count - len(large), 3)) * large[:, :3].max(axis=0)
    return np.concatenate([large, rows(dust, 1e-7)])


def dust_in_a_pore(rng: Generator, count: int) -> Grains:
    """A lattice with a whole bed of specks in one of its pores."""
    dust = bed(rng, count // 2) * 1e-7 + [10.5, 10.5, 10.5, 0]
    return np.concatenate([rows(cubic_sites(count - len(dust)), 0.51), dust])


def one_in_eight_large(rng: Generator, count: int) -> Grains:
    """Points among large grains, so that nearly every group of neighbours holds a large one."""
    return scattered(rng, np.where(np.arange(count) % 8 == 0, 1.0, 0.0), 7)


def one_in_fifty_large(rng: Generator, count: int) -> Grains:
    """The same, with fewer and larger ones."""
    return scattered(rng, np.where(np.arange(count) % 50 == 0, 1.0, 0.0), 9.5)


def nine_giants(rng: Generator, count: int) -> Grains:
    """Nine grains that each hold all the others."""
    grains = rows(rng.random((count, 3)), 1e-5)
    grains[:9, 3] = 2
    return grains


def giants_beside_dust(rng: Generator, count: int) -> Grains:
    """A heap of overlapping giants, with dust in the corner of their bounding box."""
    heap = int(4 * np.sqrt(count))
    giants = rows(rng.normal(0, 0.01, (heap, 3)), 1)
    return np.concatenate([giants, rows(0.8 + 0.1 * rng.random((count - heap, 3)), 1e-5)])


def giants_in_a_shell(rng: Generator, count: int) -> Grains:
    """The same heap, inside a shell of dust that clears it by 5% of its radius."""
    heap = int(4 * np.sqrt(count))
    giants = rows(rng.normal(0, 1e-3, (heap, 3)), 1)
    return np.concatenate([giants, rows(1.05 * on_unit_sphere(rng, count - heap), 1e-5)])


def giants_in_a_tight_shell(rng: Generator, count: int) -> Grains:
    """The same, with a clearance of a millionth of the radius."""
    heap = int(4 * np.sqrt(count))
    giants = rows(rng.normal(0, 1e-8, (heap, 3)), 1)
    return np.concatenate([giants, rows(1.000001 * on_unit_sphere(rng, count - heap), 0)])


def loose_heap_in_a_tight_shell(rng: Generator, count: int) -> Grains:
    """Giants spread over a tenth of their radius, with points all over their outer surface."""
    heap = int(4 * np.sqrt(count))
    giants = rows(0.1 * on_unit_sphere(rng, heap), 1)
    return np.concatenate([giants, rows(1.100001 * on_unit_sphere(rng, count - heap), 0)])


def heaps_in_shells(rng: Generator, count: int) -> Grains:
    """Many small heaps of 250 grains, each in its own tight shell of 3000 points."""
    index = np.arange(count)
    in_heap = index % 3250 < 250
    offsets = on_unit_sphere(rng, count) * np.where(in_heap, 1e-8, 1.000001)[:, None]
    return rows(3 * cubic_sites(count // 3250 + 1)[index // 3250] + offsets, in_heap.astype(float))


HOSTILE: list[Recipe] = [
    crowded,
    tangent_lattice,
    line,
    tilted_sheet,
    one_point,
    sixty_decades,
    cusp,
    many_cusps,
    fractal,
    large_over_dust,
    dust_in_a_pore,
    one_in_eight_large,
    one_in_fifty_large,
    nine_giants,
    giants_beside_dust,
    giants_in_a_shell,
    giants_in_a_tight_shell,
    loose_heap_in_a_tight_shell,
    heaps_in_shells,
]
