"""Periodic beds of shaken grains, for timing the solver."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any

import numpy as np

import graintouch as gt
from clouds import Grains

RADIUS = 5e-4
DENSITY, MODULUS, POISSON = 2500.0, 1e7, 0.3
RESTITUTION, FRICTION = 0.9, 0.5
#: A tenth of the Rayleigh time.
STEP = 4e-6
#: Of each component of the first velocities.
SPEED = 0.1

HERTZ = {"normal": "hertz"}
HOOKE = {"normal": "hooke", "stiffness": 200.0}
JKR = {
    "normal": "jkr",
    "neck_break": "peak",
    "surface_energy": 0.05,
    "rolling_friction": 0.1,
    "rolling_stiffness": 50.0,
    "rolling_damping": 1e-4,
    "twisting_friction": FRICTION,
}


def nearly_equal(count: int, rng: np.random.Generator) -> Grains:
    return RADIUS * rng.uniform(0.95, 1.05, count)


def ten_to_one(count: int, rng: np.random.Generator) -> Grains:
    """70% of the volume is coarse."""
    radii = nearly_equal(count, rng)
    radii[: round(count / (1 + 3000 / 7))] *= 10
    return radii


@dataclass(frozen=True)
class Bed:
    name: str
    contact: dict[str, Any] = field(default_factory=lambda: HERTZ)
    sizes: Callable[[int, np.random.Generator], Grains] = nearly_equal
    fraction: float = 0.66
    count: int = 32_000
    #: Copies along each axis. Each has its own velocities.
    tiles: int = 1

    def model(self) -> dict[str, Any]:
        material = {"density": DENSITY, "youngs_modulus": MODULUS, "poisson_ratio": POISSON}
        contact = {"restitution": RESTITUTION, "friction": FRICTION, **self.contact}
        return {"material": {"soft": material}, "contact": contact, "time": {"step": STEP}}

    def make(self, seed: int) -> gt.Frame:
        rng = np.random.default_rng(seed)
        radii = self.sizes(self.count, rng)
        edge = float((4 / 3 * np.pi * np.sum(radii**3) / self.fraction) ** (1 / 3))
        tile = gt.Frame(rng.random((self.count, 3)) * edge, radii, box=gt.Box(edge))
        centers = gt.relax(tile, self.model())[0].centers % edge
        corners = edge * np.array(list(product(range(self.tiles), repeat=3)))
        bed = gt.Frame(
            (corners[:, None] + centers).reshape(-1, 3),
            np.tile(radii, len(corners)),
            box=gt.Box(self.tiles * edge),
        )
        shake = SPEED * (RADIUS / bed.radii[:, None]) ** 1.5
        return replace(bed, velocities=shake * rng.normal(size=(len(bed), 3)))


BEDS = [
    Bed("dense"),
    Bed("dense, 10^6", count=37_037, tiles=3),
    Bed("sizes 10 to 1", sizes=ten_to_one, fraction=0.83),
    Bed("JKR, rolling, twisting", JKR),
    Bed("dense, Hooke", HOOKE),
    Bed("loose", fraction=0.5),
    Bed("dilute", fraction=0.05),
]
