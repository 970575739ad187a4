"""The benchmark clouds, as shuffled rows of x, y, z and radius."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Grains = NDArray[np.float64]
Recipe = Callable[[Generator, int], Grains]


def rows(centers: Grains, radii: Grains | float) -> Grains:
    grains = np.empty((len(centers), 4))
    grains[:, :3], grains[:, 3] = centers, radii
    return grains


def scattered(rng: Generator, radii: Grains, solid_fraction: float) -> Grains:
    volume = 4 / 3 * np.pi * (radii**3).sum() / solid_fraction
    return rows(rng.random((len(radii), 3)) * volume ** (1 / 3), radii)


def on_unit_sphere(rng: Generator, count: int) -> Grains:
    points = rng.normal(size=(count, 3))
    unit: Grains = points / np.linalg.norm(points, axis=1)[:, None]
    return unit


def cubic_sites(count: int) -> Grains:
    side = int(np.ceil(count ** (1 / 3) - 1e-9))
    return np.column_stack(np.unravel_index(np.arange(count), (side,) * 3)).astype(float)


def bed(rng: Generator, count: int) -> Grains:
    """A shaken close packing of nearly equal grains."""
    corner_and_faces = np.array([[0, 0, 0], [1, 1, 0], [1, 0, 1], [0, 1, 1]]) / 2
    sites = cubic_sites(-(-count // 4))[:, None] + corner_and_faces
    centers = np.sqrt(2) * sites.reshape(-1, 3)[:count] + rng.normal(0, 0.02, (count, 3))
    return rows(centers, rng.uniform(0.48, 0.52, count))


def gas(rng: Generator, count: int) -> Grains:
    """Equal grains that fill 1% of the volume."""
    return scattered(rng, np.full(count, 0.5), 0.01)


def cloud(rng: Generator, count: int) -> Grains:
    """A Gaussian cloud around one grain 100 times larger."""
    width = 0.105 * (count / 2400) ** (1 / 3)
    grains = rows(rng.normal(0, width, (count, 3)), 0.006 + 0.009 * rng.random(count) ** 2)
    grains[0] = [0, 0, 0, min(width, 1.5)]
    return grains


def lognormal(rng: Generator, count: int) -> Grains:
    """A powder with a geometric standard deviation of 1.8."""
    return scattered(rng, 0.5 * np.exp(np.log(1.8) * rng.normal(size=count).clip(-3.5, 3.5)), 0.5)


def bimodal(rng: Generator, count: int) -> Grains:
    """Sizes of 10 to 1, with 70% of the volume in the coarse grains."""
    coarse = np.arange(count) < max(round(count * 7 / 3000), 1)
    return scattered(rng, rng.uniform(0.45, 0.55, count) * np.where(coarse, 10, 1), 0.6)


def powerlaw(rng: Generator, count: int) -> Grains:
    """Sizes of 100 to 1, with a number density that falls as r^-3.5."""
    share_larger = 1 - rng.random(count) * (1 - 1e-5)
    return scattered(rng, 0.5 * share_larger**-0.4, 0.6)


def agglomerates(rng: Generator, count: int) -> Grains:
    """Cores far apart, each coated with 1000 fines."""
    core_count = max(count // 1001, 1)
    fine_count = count - core_count
    cores = rows(5e4 * rng.random((core_count, 3)), rng.uniform(6, 12, core_count))
    hosts = cores[rng.integers(core_count, size=fine_count)]
    radii = rng.uniform(0.3, 0.7, fine_count)
    heights = hosts[:, 3] + 0.95 * radii
    fines = rows(hosts[:, :3] + on_unit_sphere(rng, fine_count) * heights[:, None], radii)
    return np.concatenate([cores, fines])


def escapee(rng: Generator, count: int) -> Grains:
    """The bed, with one grain a billion diameters away."""
    grains = bed(rng, count)
    grains[0, :3] = [1e9, -1e9, 1e9]
    return grains


STANDARD: list[Recipe] = [bed, gas, cloud, lognormal, bimodal, powerlaw, agglomerates, escapee]


def make(recipe: Recipe, count: int, seed: int) -> Grains:
    rng = np.random.default_rng(seed)
    return rng.permutation(recipe(rng, count))
