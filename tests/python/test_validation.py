"""The solver gives the values of theory."""

import numpy as np
import pytest
from pytest import approx

import graintouch as gt
from solver_helpers import FLOOR, SOFT, R, head_on, model, on_floor


def solid(density, modulus, ratio):
    return {"density": density, "youngs_modulus": modulus, "poisson_ratio": ratio}


def impact(simulation, overlap_and_force):
    """The peak overlap, the peak force and the duration."""
    rows = []
    while len(rows) < 2 or rows[-1][1] > 0:
        simulation.advance()
        rows.append((simulation.time, *overlap_and_force(simulation)))
    times, overlaps, forces = np.array(rows).T
    return overlaps.max(), forces.max(), np.interp(0, overlaps[:-3:-1], times[:-3:-1])


def between_grains(simulation):
    frame, forces = simulation.frame(), simulation.contacts().forces
    return frame.radii.sum() - np.ptp(frame.centers[:, 0]), -forces[:, 0].sum()


def at_the_floor(simulation):
    frame = simulation.frame()
    return frame.radii[0] - frame.centers[0, 2], -simulation.totals()["wall_1_force_z"]


@pytest.mark.parametrize(
    ("material", "expected"),
    [
        (solid(2800, 48e9, 0.2), (274.11e-6, 10.697e3, 40.34e-6)),
        (solid(2500, 20e9, 0.25), (368.30e-6, 7.108e3, 54.20e-6)),
    ],
)
@pytest.mark.parametrize(("step", "tolerance"), [(None, 1e-3), (1e-7, 1.5e-4)])
def test_a_pair_collides_as_hertz_says(material, expected, step, tolerance):
    simulation = gt.Simulation(head_on(0.01, 10), model(material, step))
    assert impact(simulation, between_grains) == approx(expected, tolerance)


@pytest.mark.parametrize(
    ("material", "expected"),
    [
        (solid(2699, 70e9, 0.3), (49.72e-6, 11.370e3, 731.66e-6)),
        (solid(1800, 40e9, 0.35), (52.12e-6, 7.233e3, 767.07e-6)),
    ],
)
def test_a_grain_hits_a_rigid_wall(material, expected):
    simulation = gt.Simulation(on_floor(0.1, (0, 0, -0.2)), model(material, wall=[FLOOR]))
    assert impact(simulation, at_the_floor) == approx(expected, 1e-3)


def test_an_oblique_impact_slides_throughout():
    along, down = 3.9 * np.sin(np.pi / 3), 3.9 * np.cos(np.pi / 3)
    alumina = model(solid(4000, 380e9, 0.23), wall=[FLOOR], friction=0.092, restitution=0.98)
    simulation = gt.Simulation(on_floor(2.5e-3, (along, 0, -down)), alumina)
    simulation.advance_to(1e-4)
    frame = simulation.frame()
    assert frame.velocities[0, 0] / along == approx(0.8948, 2e-4)
    assert frame.angular_velocities[0] == approx([0, 355.2, 0], 1e-3)


@pytest.mark.parametrize("normal", ["hooke", "hertz"])
@pytest.mark.parametrize("restitution", [0.1, 0.2, 0.3, 0.5, 0.7, 0.9])
def test_the_default_step_gives_the_restitution_wherever_in_a_step_they_meet(normal, restitution):
    for gap in np.linspace(0, 1e-6, 23):
        pair = head_on(R, 0.1, gap)
        simulation = gt.Simulation(pair, model(normal=normal, restitution=restitution))
        simulation.advance_to(2e-3)
        assert simulation.frame().velocities[1, 0] == approx(0.1 * restitution, 0.01)


@pytest.mark.parametrize(("normal", "expected"), [("hooke", 0.397), ("hertz", 0.40)])
def test_clipped_damping_raises_the_restitution(normal, expected):
    clipped = model(normal=normal, restitution=0.3, clip_damping=True)
    simulation = gt.Simulation(head_on(R, 0.1), clipped)
    simulation.advance_to(2e-3)
    assert simulation.frame().velocities[1, 0] == approx(0.1 * expected, 0.03)


def rolling_sphere(velocity, spin, **contact):
    """It rests on the floor, and starts with this motion."""
    glass = solid(2500, 1e9, 0.3)
    weight, modulus = 9.81 * 2500 * 4 / 3 * np.pi * R**3, 1e9 / (1 - 0.3**2)
    overlap = (0.75 * weight / modulus / np.sqrt(R)) ** (2 / 3)
    physics = model(glass, None, [0, 0, -9.81], [FLOOR], restitution=0.5, **contact)
    return gt.Simulation(on_floor(R, velocity, spin, overlap), physics), np.sqrt(R * overlap)


def test_a_sliding_sphere_rolls_on_at_five_sevenths():
    simulation, _ = rolling_sphere((0.1, 0, 0), (0, 0, 0), friction=0.3)
    simulation.advance_to(0.03)
    frame = simulation.frame()
    assert [frame.velocities[0, 0], R * frame.angular_velocities[0, 1]] == approx(
        [0.5 / 7] * 2, 1e-4
    )


def test_rolling_friction_slows_a_rolling_sphere_evenly():
    simulation, _ = rolling_sphere((0.1, 0, 0), (0, 0.1 / R, 0), friction=0.5, rolling_friction=0.1)
    simulation.advance_to(0.05)
    assert simulation.frame().velocities[0, 0] == approx(0.1 - 0.1 * 9.81 / 1.4 * 0.05, 2e-3)


def test_twisting_friction_slows_a_spinning_sphere_evenly():
    simulation, contact_radius = rolling_sphere((0, 0, 0), (0, 0, 100), twisting_friction=0.6)
    simulation.advance_to(0.05)
    slowing = 2 / 3 * contact_radius * 0.6 * 9.81 / (0.4 * R**2)
    assert 100 - simulation.frame().angular_velocities[0, 2] == approx(slowing * 0.05, 5e-3)


GAMMA, REDUCED, MODULUS = 0.05, R / 2, 1e7 / 2 / (1 - 0.3**2)
PULL_OFF = 3 * np.pi * GAMMA * REDUCED


def pulled_apart(normal, **contact):
    """Overlaps and forces, as two grains too heavy to slow are drawn apart."""
    physics = model({**SOFT, "density": 1e20}, 1e-3, normal=normal, surface_energy=GAMMA, **contact)
    simulation = gt.Simulation(head_on(R, -2e-7, -1e-6), physics)
    rows = []
    while len((contacts := simulation.contacts()).pairs):
        rows.append((contacts.overlaps[0], -contacts.forces[0, 0]))
        simulation.advance()
    return np.array(rows).T


@pytest.mark.parametrize(("rule", "last_force"), [("theory", -5 / 9), ("peak", -1)])
def test_a_jkr_neck_holds_until_it_breaks(rule, last_force):
    overlaps, forces = pulled_apart("jkr", neck_break=rule)
    assert forces.min() == approx(-PULL_OFF, 1e-5)
    assert np.interp(0, overlaps[::-1], forces[::-1]) == approx(-8 / 9 * PULL_OFF, 1e-5)
    assert forces[-1] == approx(last_force * PULL_OFF, 0.05)


def test_dmt_is_hertz_less_a_constant():
    overlaps, forces = pulled_apart("dmt")
    assert forces == approx(
        4 / 3 * MODULUS * np.sqrt(REDUCED * overlaps**3) - 4 / 3 * PULL_OFF, abs=1e-12
    )
    assert 0 < overlaps[-1] < 1e-9


@pytest.mark.parametrize(("rule", "factor"), [("theory", 7.092), ("peak", 3.503)])
def test_a_jkr_impact_loses_the_energy_of_theory(rule, factor):
    physics = model(step=2e-8, normal="jkr", surface_energy=GAMMA, neck_break=rule)
    simulation = gt.Simulation(head_on(R, 0.02, 1e-7), physics)
    before = simulation.totals()["total_energy"]
    simulation.advance_to(1e-3)
    lost = factor * ((2 * GAMMA) ** 5 * REDUCED**4 / MODULUS**2) ** (1 / 3)
    assert before - simulation.totals()["kinetic_energy"] == approx(lost, 3e-3)


AIR = {"density": 1.2, "viscosity": 1.8e-5}


@pytest.mark.parametrize("step", [None, 10.0])
def test_terminal_slip_at_any_step(step):
    physics = model(
        {"density": 2000}, step, [0, 0, -9.81], gas={**AIR, "velocity": [0, 0, 0.4]}, normal="none"
    )
    simulation = gt.Simulation(gt.Frame([[0, 0, 0]], 5e-5), physics)
    simulation.advance(2000)
    assert 0.4 - simulation.frame().velocities[0, 2] == approx(0.4575, 2e-4)


def test_drag_above_a_reynolds_number_of_1000():
    thrown = gt.Frame([[0, 0, 0]], 0.01, velocities=[[50, 0, 0]])
    simulation = gt.Simulation(thrown, model({"density": 1000}, gas=AIR, normal="none"))
    simulation.advance_to(3)
    rate = 3 / 8 * 0.44 * 1.2 / 1000 / 0.01
    assert simulation.frame().velocities[0, 0] == approx(50 / (1 + rate * 50 * 3), 3e-3)


def test_parcels_take_up_a_shear_flow_and_never_meet():
    gas = {**AIR, "velocity_gradient": [[0, 20, 0], [0, 0, 0], [0, 0, 0]]}
    parcels = gt.Frame([[0, 0.1, 0], [0, 0.1, 0], [0, -0.2, 0]], 1e-5)
    simulation = gt.Simulation(parcels, model({"density": 1000}, gas=gas, normal="none"))
    simulation.advance_to(0.05)
    assert simulation.frame().velocities == approx(np.array([[2, 0, 0], [2, 0, 0], [-4, 0, 0]]))


def test_a_fine_grain_rolls_out_of_the_groove_between_two_large_ones():
    """With normals and velocities from different moments, it hangs there."""
    large, start = 7 * R, np.radians(20)
    track = np.sqrt((large + R) ** 2 - large**2)
    centers = [[-large, 0, 0], [large, 0, 0], [0, track * np.sin(start), track * np.cos(start)]]
    hard = solid(2500, 1e9, 0.3)
    physics = model(hard, None, [0, 0, -9.81], restitution=0.5, friction=1)
    physics["material"] = {"1": {**hard, "fixed": True}, "2": hard}
    simulation = gt.Simulation(gt.Frame(centers, [large, large, R], types=[1, 1, 2]), physics)
    simulation.advance_to(0.01)
    while len(simulation.contacts().pairs) and simulation.time < 0.2:
        simulation.advance(200)
    _, y, z = simulation.frame().centers[2]
    without_slip = 2 * np.cos(start) / (3 + 0.4 * ((large + R) / track) ** 2)
    assert without_slip < z / np.hypot(y, z) < 2 / 3 * np.cos(start)


def test_two_materials_mix_and_a_pair_outranks_them():
    steel = {**solid(7800, 200e9, 0.3), "restitution": 0.9}
    glass = {**solid(2500, 60e9, 0.2), "restitution": 0.4, "types": [7]}
    pair = head_on(R, 1, other=3 * R)
    pair.types, pair.type_names = [1, 2], ["steel", "7"]
    physics = {"material": {"steel": steel, "glass": glass}}
    masses = 4 / 3 * np.pi * R**3 * np.array([7800, 27 * 2500])
    for contact, expected in [
        ({}, 0.6),
        ({"pair": [{"materials": ["steel", "glass"], "restitution": 1}]}, 1),
    ]:
        simulation = gt.Simulation(pair, {**physics, "contact": contact})
        overlap = impact(simulation, between_grains)[0]
        assert np.diff(simulation.frame().velocities[:, 0])[0] == approx(2 * expected, 0.01)
        assert simulation.frame().masses == approx(masses)
    modulus = 1 / (0.91 / 200e9 + 0.96 / 60e9)
    assert overlap == approx(
        (15 * 4 / np.sum(1 / masses) / 16 / modulus / np.sqrt(0.75 * R)) ** 0.4, 1e-3
    )


@pytest.mark.parametrize("outside", [False, True])
def test_a_cylinder_turns_back_a_grain(outside):
    side = -1 if outside else 1
    wall = {
        "shape": "cylinder",
        "point": [0, 0, 5],
        "axis": [0, 0, 2],
        "radius": 0.01,
        "outside": outside,
    }
    grain = gt.Frame([[0.01 - side * R, 0, 0]], R, velocities=[[side * 0.1, 0, 0.05]])
    simulation = gt.Simulation(grain, model(wall=[wall], restitution=0.6))
    simulation.advance_to(2e-3)
    assert simulation.frame().velocities[0] == approx([-side * 0.06, 0, 0.05], 0.01)


def test_a_turning_drum_spins_a_grain_at_its_bottom():
    drum = {
        "shape": "cylinder",
        "point": [0, 0, 0.01],
        "axis": [0, 1, 0],
        "radius": 0.01,
        "spin": 1,
    }
    physics = model(gravity=[0, 0, -9.81], wall=[drum], restitution=0.3, friction=0.8)
    simulation = gt.Simulation(on_floor(R), physics)
    simulation.advance_to(0.02)
    frame = simulation.frame()
    assert frame.velocities[0, 0] - R * frame.angular_velocities[0, 1] == approx(-0.01, 0.01)


def test_a_moving_wall_strikes_a_grain():
    simulation = gt.Simulation(
        on_floor(R, overlap=-4 * R), model(wall=[{**FLOOR, "velocity": [0, 0, 0.2]}])
    )
    simulation.advance_to(0.02)
    assert simulation.frame().velocities[0, 2] == approx(0.4, 1e-3)


def test_random_spheres_expose_the_area_of_theory():
    rng = np.random.default_rng(1)
    radii = rng.lognormal(0, 0.3, 40_000)
    edge = (4 / 3 * np.pi * np.sum(radii**3) / 0.5) ** (1 / 3)
    found = gt.analyze(rng.random((len(radii), 3)) * edge, radii, edge).statistics
    assert found.exposed_area / np.sum(4 * np.pi * radii**2) == approx(np.exp(-0.5), 0.01)


@pytest.mark.parametrize(("density", "spans"), [(0.3419 * 0.95, 0), (0.3419 * 1.05, 1)])
def test_random_spheres_span_the_box_from_the_threshold(density, spans):
    edge = (4 / 3 * np.pi * 200_000 / density) ** (1 / 3)
    centers = np.random.default_rng(1).random((200_000, 3)) * edge
    assert gt.analyze(centers, 1, edge).statistics.spanning_agglomerates == spans
