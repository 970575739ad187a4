"""Clouds for the survey. The code is not tuned to them."""

from itertools import product
from typing import Any

import numpy as np

import clouds
import graintouch as gt


def pack_case(count: int, seed: int) -> dict[str, Any]:
    sieves = {"openings": [0.5, 1, 2, 4], "shares": [20, 45, 35]}
    sand = {"sizes": "sieves", "by": "mass", **sieves}
    return {"count": count, "seed": seed, "fraction": 0.6, "species": {"sand": sand}}


def packed(count: int, seed: int) -> gt.Frame:
    """Copies of a sieved sand from `pack`, swollen by 2%, in a periodic box."""
    side = int(np.ceil((count / 20_000) ** (1 / 3)))
    tile = gt.pack(pack_case(-(-count // side**3), seed))
    assert tile.box is not None
    corners = np.array(list(product(range(side), repeat=3))) @ tile.box.cell
    centers = (corners[:, None] + tile.centers).reshape(-1, 3)[:count]
    radii = 1.02 * np.tile(tile.radii, side**3)[:count]
    return gt.Frame(centers, radii, box=gt.Box(side * tile.box.cell))


def milled(count: int, seed: int) -> gt.Frame:
    """Weibull sizes in a flat, open heap, in random order."""
    rng = np.random.default_rng(seed)
    grains = clouds.scattered(rng, 0.05 + rng.weibull(1.3, count), 0.35)
    return gt.Frame(grains[:, :3] * [3, 3, 1 / 9], grains[:, 3].copy())


def sheared(count: int, seed: int) -> gt.Frame:
    """Three sizes in a sheared box, with rows sorted by height."""
    rng = np.random.default_rng(seed)
    radii = rng.choice([0.5, 1.7, 6], count, p=[0.96, 0.039, 0.001]) * rng.uniform(0.9, 1.1, count)
    edge = (4 / 3 * np.pi * np.sum(radii**3) / 0.45) ** (1 / 3)
    cell = edge * np.array([[1, 0, 0], [0.4, 1, 0], [-0.2, 0.3, 1]])
    centers = rng.random((count, 3)) @ cell
    return gt.Frame(centers[np.argsort(centers[:, 2])], radii, box=gt.Box(cell))


FRESH = [packed, milled, sheared]
