"""Attraction, merging, breakup and burning."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

import graintouch as gt
from helpers import double_loop
from solver_helpers import FLOOR, SOFT, R, head_on, model, shaken_bed, state

AIR = {"density": 1.2, "viscosity": 1.8e-5}
MASS = 2500 * 4 / 3 * np.pi * R**3


def vector(totals, name):
    return np.array([totals[f"{name}_{axis}"] for axis in "xyz"])


def conserved(simulation):
    totals = simulation.totals()
    return [
        totals["mass"] + totals["gas_mass"],
        *(
            vector(totals, name) + vector(totals, f"burnt_{name}") - vector(totals, f"drag_{name}")
            for name in ("momentum", "angular_momentum")
        ),
    ]


def cloud(count, spread, speed, deviation=1.2, seed=1, **keys):
    sizes = {
        "sizes": "lognormal",
        "by": "number",
        "median": 2 * R,
        "geometric_deviation": deviation,
    }
    recipe = {"shape": "cloud", "count": count, "spread": spread, "seed": seed, **keys}
    grains = gt.pack({**recipe, "species": {"main": sizes}})
    motion = np.random.default_rng(seed).normal(0.3, 1, (2, len(grains), 3))
    return replace(grains, velocities=speed * motion[0], angular_velocities=speed / R * motion[1])


@pytest.mark.parametrize(
    ("law", "pull"), [("constant", 3), ("linear", 3 * 0.1), ("inverse_square", 3 / 0.1**2)]
)
@pytest.mark.parametrize("pinned", [False, True])
def test_a_grain_circles_the_centre_grain(law, pull, pinned):
    share = 0 if pinned else 1 / 8
    speed = np.sqrt(pull * (1 + share) * 0.1)
    pair = gt.Frame([[0.1, 0, 0], [0, 0, 0]], [R, 2 * R], velocities=[[0, speed, 0], [0, 0, 0]])
    attraction = {"law": law, "strength": 3, "pinned": pinned}
    simulation = gt.Simulation(pair, {**model(normal="none"), "attraction": attraction})
    before = simulation.totals()
    simulation.advance_to(np.pi * 0.1 / speed)
    centers, after = simulation.frame().centers, simulation.totals()
    assert centers[0] - centers[1] == approx([-0.1, 0, 0], abs=1e-6)
    assert after["total_energy"] == approx(before["total_energy"], 1e-9)
    assert after["momentum_y"] == approx(MASS * speed * (-1 if pinned else 1), 1e-9)


def test_a_softened_pull_across_a_periodic_face_keeps_the_energy():
    pair = gt.Frame([[0.01, 0, 0], [0.99, 0, 0]], R, ids=[5, 9], box=gt.Box(1))
    attraction = {
        "law": "inverse_square",
        "strength": 1,
        "softening": 0.02,
        "grain": 9,
        "pinned": True,
    }
    simulation = gt.Simulation(pair, {**model(normal="none"), "attraction": attraction})
    speeds = []
    for _ in range(2000):
        simulation.advance()
        speeds.append(simulation.frame().velocities[0, 0])
    assert min(speeds) == approx(-np.sqrt(2 * (1 - 0.5**0.5) / 0.02), 1e-4)


# At 0.1 m/s each, they touch for 0.141 ms, overlap by 0.0191 radii, and have a Weber number of 0.1.
@pytest.mark.parametrize(
    ("merging", "merges"),
    [
        ({"rule": "contact"}, True),
        ({"rule": "dwell", "dwell_time": 1.39e-4}, True),
        ({"rule": "dwell", "dwell_time": 1.42e-4}, False),
        ({"rule": "overlap", "overlap": 0.0190}, True),
        ({"rule": "overlap", "overlap": 0.0192}, False),
        ({"rule": "weber", "weber": 0.101, "surface_tension": 1}, True),
        ({"rule": "weber", "weber": 0.099, "surface_tension": 1}, False),
    ],
)
def test_each_rule_merges_at_its_threshold(merging, merges):
    simulation = gt.Simulation(head_on(R, 0.1, 1e-6), {**model(step=2e-7), "merging": merging})
    before = simulation.totals()["total_energy"]
    simulation.advance_to(1e-3)
    totals = simulation.totals()
    assert simulation.frame().radii == approx([R * 2 ** (1 / 3)] if merges else [R, R], 1e-14)
    taken = totals["merging_energy"] + totals["reshaping_energy"]
    assert totals["total_energy"] + taken == approx(before, 1e-4)
    assert taken == approx(before if merges else 0, 1e-4)


def test_a_merge_keeps_species_centre_of_mass_and_spin_across_a_periodic_face():
    grains = gt.Frame(
        [[R, 0.5, 0.5], [1 - 1.9 * R, 0.5, 0.5], [3 * R - 1e-6, 0.5, 0.5]],
        [R, 2 * R, R],
        ids=[7, 8, 9],
        types=[1, 2, 3],
        box=gt.Box(1),
        velocities=[[0, 1, 0], [0, 0, 0], [0, 0, 0]],
    )
    materials = {"1": SOFT, "2": {**SOFT, "density": 1250}, "3": SOFT}
    simulation = gt.Simulation(grains, {"material": materials, "merging": {"materials": [1, 2]}})
    frame, made_of = simulation.frame(), simulation.composition().row(0)
    assert frame.ids.tolist() == [8, 9]
    assert frame.radii[0] == approx(R * 9 ** (1 / 3), 1e-14)
    assert frame.centers[0] == approx([1 - 1.32 * R, 0.5, 0.5], 1e-15)
    assert frame.velocities[0] == approx([0, 0.2, 0])
    assert frame.angular_velocities[0, 2] == approx(0.8 * 2.9 * R / (0.4 * 5 * frame.radii[0] ** 2))
    assert [made_of[f"mass_of_{name}"] for name in materials] == approx([MASS, 4 * MASS, 0])
    assert simulation.lineage().to_pandas()[["parent", "child"]].values.tolist() == [[7, 8], [8, 8]]


def test_simultaneous_merges_do_not_depend_on_the_order():
    rng = np.random.default_rng(2)
    grains = [
        rng.random((900, 3)) * 0.04,
        rng.uniform(0.5, 1, 900) * R,
        np.arange(900),
        rng.normal(size=(900, 3)),
    ]
    results = []
    for order in (np.arange(900), rng.permutation(900)):
        centers, radii, ids, velocities = (values[order] for values in grains)
        frame = gt.Frame(centers, radii, ids, gt.Box(0.04), velocities=velocities)
        simulation = gt.Simulation(frame, {**model(), "merging": {}})
        results.append(state(simulation)[np.argsort(simulation.frame().ids)])
    assert len(results[0]) < 895
    assert np.array_equal(*results)


def test_a_merged_grain_does_not_fling_its_neighbour_or_leave_the_floor():
    grains = gt.Frame([[-0.99 * R, 0, R], [0.99 * R, 0, R], [0, 1.75 * R, R]], R, types=[1, 1, 2])
    physics = {"material": {"1": SOFT, "2": SOFT}, "merging": {"materials": [1]}, "wall": [FLOOR]}
    simulation = gt.Simulation(grains, physics)
    simulation.advance(500)
    simulation.verify()
    assert simulation.contacts().overlaps == approx([(2 ** (1 / 3) - 0.75) * R])
    assert simulation.totals()["total_energy"] == approx(0, abs=1e-25)


def test_the_energy_ledger_closes_in_an_elastic_bed():
    physics = {**model(step=2e-7), "merging": {"rule": "overlap", "overlap": 0.03}}
    simulation = gt.Simulation(shaken_bed(600), physics)
    before = simulation.totals()["total_energy"]
    simulation.advance(4000)
    totals = simulation.totals()
    assert totals["merges"] > 100
    after = totals["total_energy"] + totals["merging_energy"] + totals["reshaping_energy"]
    assert after == approx(before, 2e-3)


def test_no_contact_is_lost_as_the_largest_diameter_grows_tenfold():
    attraction = {"law": "linear", "strength": 1e4}
    simulation = gt.Simulation(
        cloud(2000, 20 * R, 0.01, 1.01), {**model(), "attraction": attraction, "merging": {}}
    )
    first = simulation.frame().radii.max()
    while simulation.frame().radii.max() < 10 * first:
        simulation.advance()
        simulation.verify()
        assert simulation.step < 20_000


@pytest.mark.parametrize(("weber", "fragments"), [(11.9, 1), (12.5, 2), (30, 16)])
def test_breakup_past_the_weber_number(weber, fragments):
    gas = {**AIR, "velocity": [np.sqrt(weber * 0.8 / (1.2 * 2 * R)), 0, 0]}
    drop = gt.Frame([[1e-3, 2e-3, 0]], R, ids=[4], angular_velocities=[[10, 200, -30]])
    simulation = gt.Simulation(
        drop, {**model(gas=gas, step=1e-9), "breakup": {"surface_tension": 0.8}}
    )
    before = conserved(simulation)
    simulation.advance(3)
    frame = simulation.frame()
    assert frame.radii == approx([R / fragments ** (1 / 3)] * fragments)
    assert double_loop(np.column_stack([frame.centers, frame.radii])) == []
    assert frame.centers.mean(axis=0) == approx([1e-3, 2e-3, 0], abs=1e-13)
    assert conserved(simulation)[2] == approx(before[2], rel=1e-12, abs=0)
    assert simulation.lineage()["child"].tolist() == frame.ids[frame.ids > 4].tolist()
    assert simulation.totals()["breakup_energy"] >= 0


@pytest.mark.parametrize("exponent", [0, -1, -0.2])
@pytest.mark.parametrize("normal", ["none", "hertz"])
def test_a_lone_grain_burns_out_in_the_closed_form_time(exponent, normal):
    burning = {"flux": 100, "exponent": exponent, "reference_diameter": 2 * R}
    simulation = gt.Simulation(
        gt.Frame([[0, 0, 0]], R), {**model(normal=normal), "burning": burning}
    )
    lifetime = 2500 * R / 100 / (1 - exponent)
    simulation.advance_to(lifetime / 2)
    assert simulation.frame().radii == approx([R * 0.5 ** (1 / (1 - exponent))], 1e-6)
    simulation.advance_to(lifetime)
    end = simulation.lineage().row(0)
    assert (end["event"], end["time"]) == (
        "burnout",
        approx(lifetime * (1 - 0.1 ** (1 - exponent)), 2e-4),
    )
    assert simulation.totals()["gas_mass"] == approx(MASS, 1e-13)


def test_covered_area_does_not_burn_and_oxide_stays():
    burning = {"flux": 1, "oxide_share": 0.25, "oxide_shell": R, "area_steps": 1}
    grains = gt.Frame([[0, 0, 0], [1.9999 * R, 0, 0], [1, 0, 0]], R)
    simulation = gt.Simulation(grains, {**model(step=1e-8), "burning": burning})
    assert simulation.totals()["burn_rate"] == approx(2.5 * 4 * np.pi * R**2, 1e-4)
    simulation.advance(10)
    each, joined = simulation.composition(), simulation.composition(by_agglomerate=True)
    burnt = 1e-7 * 4 * np.pi * R**2 * np.array([0.75, 0.75, 1])
    assert each["oxide_mass"] == approx(burnt / 4, 1e-4)
    assert each["metal_mass"] + each["oxide_mass"] + each["gas_mass"] == approx([MASS] * 3, 1e-14)
    assert joined["gas_mass"] == approx([1.5 * burnt[0]], 1e-4)


def test_bulky_oxide_grows_grains_into_contacts_that_are_not_lost():
    burning = {"flux": 100, "oxide_share": 1, "oxide_density": 250}
    simulation = gt.Simulation(
        shaken_bed(600, 0.2, 0), {**model(restitution=0.5), "burning": burning}
    )
    while simulation.frame().radii[1:].mean() < 1.4 * R:
        simulation.advance(3)
        simulation.verify()
    assert len(simulation.contacts().pairs) > 100


EVERYTHING = {
    **model(gas={**AIR, "viscosity": 1e-4}, restitution=0.7, friction=0.3, rolling_friction=0.1),
    "attraction": {"law": "linear", "strength": 3e4},
    "merging": {"rule": "dwell", "dwell_time": 2e-5},
    "breakup": {"surface_tension": 4e-4, "min_diameter": R},
    "burning": {"flux": 30, "oxide_share": 0.2, "min_diameter": 0.9 * R},
}


def test_the_sums_hold_through_thousands_of_merges_and_breakups():
    simulation = gt.Simulation(cloud(3000, 20 * R, 1, centre_diameter=10 * R), EVERYTHING)
    before = conserved(simulation)
    simulation.advance(5000)
    totals = simulation.totals()
    assert min(totals["merges"], totals["breakups"]) > 1000
    assert totals["burnouts"] > 0
    for first, last in zip(before, conserved(simulation), strict=True):
        assert np.linalg.norm(last - first) < 1e-12 * np.linalg.norm(first)
    events = simulation.lineage().to_pandas()
    assert set(events.child) - set(events.parent) - {-1} <= set(simulation.frame().ids)


def test_threads_and_checkpoints_change_no_bit_with_everything_on():
    grains = cloud(3000, 20 * R, 1, centre_diameter=10 * R)
    straight, resumed = gt.Simulation(grains, EVERYTHING, 1), gt.Simulation(grains, EVERYTHING, 2)
    straight.advance(7 * 131)
    for threads in (5, 1, 3, 2, 4, 1, 2):
        resumed.advance(131)
        resumed.verify()
        resumed.save("state.gt")
        resumed = gt.Simulation.load("state.gt", threads)
    assert np.array_equal(state(straight), state(resumed))
    assert straight.totals() == resumed.totals()
    assert straight.lineage().to_pandas().equals(resumed.lineage().to_pandas())
    assert len(straight.lineage()) > 100


def test_a_given_step_shrinks_with_the_fragments():
    gas = {**AIR, "velocity": [400, 0, 0]}
    physics = {**model(gas=gas, step=1e-6), "breakup": {"surface_tension": 2}}
    simulation = gt.Simulation(gt.Frame([[0, 0, 0]], R), physics)
    simulation.advance(2)
    assert simulation.time_step == approx(1e-6 * simulation.frame().radii[0] / R)
    assert simulation.time_step < 2e-7
