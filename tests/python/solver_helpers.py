"""Small scenes for the solver's tests."""

import numpy as np

import graintouch as gt

SOFT = {"density": 2500, "youngs_modulus": 1e7, "poisson_ratio": 0.3}
FLOOR = {"point": [0, 0, 0], "normal": [0, 0, 1]}
R = 5e-4
STICKY = {
    "normal": "jkr",
    "surface_energy": 0.5,
    "restitution": 0.7,
    "friction": 0.5,
    "rolling_friction": 0.1,
    "twisting_friction": 0.5,
}


def model(material=SOFT, step=None, gravity=None, wall=None, gas=None, **contact):
    return {
        "material": {"main": material},
        "contact": contact,
        "time": {"step": step},
        "gravity": {"acceleration": gravity},
        "wall": wall,
        "gas": gas,
    }


def head_on(radius, speed, gap=0.0, other=None):
    other = other or radius
    return gt.Frame(
        [[-radius - gap, 0, 0], [other, 0, 0]],
        [radius, other],
        velocities=[[speed, 0, 0], [-speed, 0, 0]],
    )


def on_floor(radius, velocity=(0, 0, 0), spin=(0, 0, 0), overlap=0.0):
    return gt.Frame(
        [[0, 0, radius - overlap]], radius, velocities=[velocity], angular_velocities=[spin]
    )


def shaken_bed(count=300, fraction=0.45, speed=0.3, seed=0, shear=0.0):
    rng = np.random.default_rng(seed)
    radii = R * rng.uniform(0.7, 1.3, count)
    radii[0] = 3 * R
    edge = (4 / 3 * np.pi * np.sum(radii**3) / fraction) ** (1 / 3)
    cell = edge * np.array([[1, 0, 0], [shear, 1, 0], [0, -shear, 1]])
    bed = gt.Frame(
        rng.random((count, 3)) @ cell,
        radii,
        ids=rng.permutation(count) + 10,
        box=gt.Box(cell),
        velocities=speed * rng.normal(size=(count, 3)),
        angular_velocities=speed / R * rng.normal(size=(count, 3)),
    )
    return gt.relax(bed, model())[0]


def state(simulation):
    frame = simulation.frame()
    return np.hstack([frame.centers, frame.velocities, frame.angular_velocities])
