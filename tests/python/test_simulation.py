"""What the solver promises about its contacts, its history and its bits."""

import os
import signal
import threading
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

import graintouch as gt
from helpers import FILES, double_loop
from solver_helpers import FLOOR, SOFT, STICKY, R, head_on, model, on_floor, shaken_bed, state

ROUGH = {"restitution": 0.9, "friction": 0.5}
ROLLING = {"rolling_friction": 0.1, "rolling_stiffness": 50, "rolling_damping": 1e-4}
HOOKE = {"normal": "hooke", "stiffness": 200, "tangential_stiffness": 60}
LIKE_LAMMPS = {
    "hertz": {**ROUGH, "tangential_damping": 0},
    "hooke": {**HOOKE, **ROUGH, **ROLLING, "twisting_friction": 0.5},
    "jkr": {
        "normal": "jkr",
        "surface_energy": 0.05,
        "neck_break": "peak",
        "friction": 0.5,
        **ROLLING,
    },
    "dmt": {"normal": "dmt", "surface_energy": 0.2},
}


@pytest.mark.parametrize("law", LIKE_LAMMPS)
def test_a_bed_follows_lammps(law):
    """Friction and damping differ by LAMMPS's error of first order in the step."""
    bed = gt.read(FILES / "dynamics/bed.data", periodic="xyz")
    simulation = gt.Simulation(bed, model(step=1e-7, **LIKE_LAMMPS[law]))
    tolerance = 1e-8 if law == "dmt" else 5e-5
    for theirs in gt.read_frames(FILES / f"dynamics/{law}.dump.gz"):
        simulation.advance(theirs.timestep - simulation.step)
        ours = simulation.frame()
        assert ours.velocities == approx(theirs.velocities, abs=tolerance)
        assert ours.angular_velocities == approx(theirs.angular_velocities, abs=tolerance / R)
    assert simulation.step == 5000
    assert np.abs(ours.velocities - bed.velocities).mean() > 0.05


@pytest.mark.parametrize("shear", [0, 0.4])
def test_contacts_are_the_double_loop_s_as_grains_cross_the_box(shear):
    bed = shaken_bed(60, shear=shear, speed=1)
    simulation = gt.Simulation(bed, model(friction=0.3))
    for _ in range(20):
        simulation.advance(400)
        frame, contacts = simulation.frame(), simulation.contacts()
        expected = double_loop(np.column_stack([frame.centers, frame.radii]), frame.box.cell)
        assert np.hstack([contacts.pairs, contacts.shifts]).tolist() == list(map(list, expected))
    assert expected


@pytest.mark.parametrize("contact", [{}, STICKY])
def test_no_step_misses_a_contact(contact):
    bed = shaken_bed()
    bed.velocities[1] = [8, 5, 3]
    simulation = gt.Simulation(bed, model(**contact))
    for _ in range(1500):
        simulation.advance()
        simulation.verify()
    assert len(simulation.contacts().pairs) > 10


@pytest.mark.parametrize("normal", ["hooke", "hertz", "dmt"])
def test_an_elastic_bed_keeps_its_energy_and_momentum(normal):
    cohesion = {"surface_energy": 0.05} if normal == "dmt" else {}
    simulation = gt.Simulation(shaken_bed(), model(normal=normal, **cohesion))
    before = simulation.totals()
    simulation.advance(5000)
    after = simulation.totals()
    assert abs(after["contact_energy"]) > 0.01 * after["total_energy"] / 10
    assert after["total_energy"] == approx(before["total_energy"], 1e-3)
    assert after["momentum_x"] == approx(before["momentum_x"], 1e-12)


def test_a_rough_sticky_cluster_keeps_its_angular_momentum():
    bed = replace(shaken_bed(speed=0.05), box=None)
    simulation = gt.Simulation(bed, model(**STICKY))
    before = simulation.totals()
    simulation.advance(3000)
    after = simulation.totals()
    assert after["total_energy"] < 0.9 * before["total_energy"]
    for axis in "xyz":
        assert after[f"angular_momentum_{axis}"] == approx(
            before[f"angular_momentum_{axis}"], 1e-10
        )


def test_history_survives_reordering_and_rebuilds():
    """A cluster that flies is searched and sorted again and again, and must move as one at rest."""
    bed = replace(shaken_bed(80, 0.6, 0.05), box=None)
    flipped = gt.Frame(
        bed.centers[::-1],
        bed.radii[::-1],
        velocities=np.add(bed.velocities[::-1], [20, 0, 0]),
        angular_velocities=bed.angular_velocities[::-1],
    )
    resting, flying = (gt.Simulation(one, model(step=2e-6, **STICKY)) for one in (bed, flipped))
    resting.advance(500)
    flying.advance(500)
    assert len(resting.contacts().pairs) > 50
    assert flying.frame().angular_velocities[::-1] == approx(
        resting.frame().angular_velocities, abs=1e-5
    )


def test_a_long_neck_outlasts_rebuilds_and_links_its_grains():
    """It is longer than the skin."""
    physics = model(
        {**SOFT, "youngs_modulus": 2e3, "density": 1e13}, 0.01, normal="jkr", surface_energy=0.1
    )
    pair = head_on(R, -1e-4, -1e-9)
    pair.velocities = np.add(pair.velocities, [0, 0.01, 0])
    simulation = gt.Simulation(pair, physics)
    simulation.advance(70)
    assert simulation.contacts().overlaps == approx([-1.4e-4], 0.01)
    found = simulation.analyze(sweep=1e-3)
    assert (found.statistics.contacts, found.statistics.links) == (0, 1)
    assert found.gap_sweep["agglomerates"].tolist() == [1]
    assert gt.analyze(simulation.frame()).statistics.agglomerates == 0


def test_looking_saving_and_threads_change_no_bit():
    bed, physics = (
        shaken_bed(3000, shear=0.2),
        model(gas={"density": 1, "viscosity": 1e-3}, **STICKY),
    )
    straight, watched = gt.Simulation(bed, physics, 1), gt.Simulation(bed, physics, 2)
    straight.advance(700)
    for threads in (5, 1, 3, 2, 4, 1, 2):
        watched.advance(63)
        watched.analyze(), watched.contacts(), watched.verify()
        watched.advance(37)
        watched.save("state.gt")
        watched = gt.Simulation.load("state.gt", threads)
    assert np.array_equal(state(straight), state(watched))
    assert straight.totals() == watched.totals()
    assert np.array_equal(straight.gas_reactions(), watched.gas_reactions())


def test_grains_appear_vanish_and_grow_while_the_others_keep_their_history():
    bed = replace(shaken_bed(80, 0.6, 0.05), box=None)
    kept, changed = (gt.Simulation(bed, model(step=2e-6, **STICKY)) for _ in range(2))
    for simulation in (kept, changed):
        simulation.advance(300)
    kept.set_grains(kept.frame())
    frame = changed.frame()
    far = [[1, 0, 0], [1, 0, 3 * R]]
    changed.set_grains(
        gt.Frame(
            np.vstack([frame.centers[::-1], far]),
            [*frame.radii[::-1], R, 2.001 * R],
            [*frame.ids[::-1], 1, 2],
            velocities=np.vstack([frame.velocities[::-1], np.zeros((2, 3))]),
            angular_velocities=np.vstack([frame.angular_velocities[::-1], np.zeros((2, 3))]),
        )
    )
    assert changed.contacts().pairs[-1].tolist() == [80, 81]
    fresh = gt.Simulation(frame, model(step=2e-6, **STICKY))
    for simulation in (kept, changed, fresh):
        simulation.advance(100)
    assert state(changed)[79::-1] == approx(state(kept), abs=1e-7)
    assert state(fresh) != approx(state(kept), abs=1)
    changed.set_grains(gt.Frame(np.zeros((0, 3)), []))
    changed.advance(3)
    assert len(changed.frame()) == 0


def test_a_host_gets_back_the_momentum_that_its_gas_gave():
    gas = {"density": 1.2, "viscosity": 1e-3}
    simulation = gt.Simulation(shaken_bed(), model(gas=gas, friction=0.3))
    rng, before, given = np.random.default_rng(0), simulation.totals()["momentum_y"], 0
    for _ in range(5):
        simulation.set_gas_velocities(rng.normal(3, 1, (300, 3)))
        simulation.advance_to(simulation.time + 1.2345e-4)
        given -= simulation.gas_reactions()[:, 1].sum() * 1.2345e-4
    assert given > 0
    assert simulation.totals()["momentum_y"] - before == approx(given, 1e-11)


def test_each_grain_feels_its_own_gas():
    bed = shaken_bed(fraction=0.01, speed=0)
    simulation = gt.Simulation(bed, model(gas={"density": 0, "viscosity": 1e-5}))
    flow = np.random.default_rng(0).normal(size=(300, 3))
    simulation.set_gas_velocities(flow)
    simulation.advance()
    assert simulation.gas_reactions() == approx(-6 * np.pi * 1e-5 * bed.radii[:, None] * flow, 1e-3)


def test_the_solver_s_own_step_shrinks_as_a_gas_speeds_the_grains_up():
    gas = {"density": 1, "viscosity": 1e-2}
    simulation = gt.Simulation(head_on(R, 0, R), model(gas=gas, normal="hooke", stiffness=1))
    first = simulation.time_step
    simulation.set_gas_velocities([[0, 50, 0]] * 2)
    simulation.advance_to(0.1)
    assert simulation.time_step < first / 4
    assert simulation.frame().velocities[:, 1] == approx(50, 1e-3)


@pytest.mark.parametrize(
    ("grains", "physics", "cause"),
    [
        (
            head_on(R, 0.01),
            model(step=2e-4, normal="hooke", stiffness=200),
            "unstable at the contact of grains",
        ),
        (head_on(R, 0.05), model(step=1e-3), "time step of 0.001 s is unstable"),
        (head_on(R, 10, 0.1), model(step=1e-3), "moves at 10 m/s"),
        (head_on(R, 200), model(step=1e-8), "blown up: grains . and . overlap"),
        (on_floor(R, (0, 0, -200)), model(wall=[FLOOR]), "grain 0 is lost through wall 1"),
    ],
)
def test_a_failing_step_gives_its_cause_from_then_on(grains, physics, cause):
    simulation = gt.Simulation(grains, physics)
    for call in (
        lambda: simulation.advance(10_000),
        simulation.frame,
        lambda: simulation.save("bad.gt"),
    ):
        with pytest.raises(gt.Error, match=f"at step .*{cause}"):
            call()
    assert os.listdir() == []


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"radii": [R, 0]}, "grain 1 has a radius of 0"),
        ({"radii": [R, 1.6 * R]}, "overlap by 0.6 of the smaller radius.*relax"),
        ({"ids": [4, 4]}, "id 4 is on more than one"),
        ({"velocities": [[0, 0, 0], [0, np.nan, 0]]}, "grain 1 has a velocity"),
        ({"centers": [[0, 0, 0], [0, np.inf, 0]]}, "grain 1"),
    ],
)
def test_bad_grains_are_refused_and_change_nothing(change, cause):
    simulation = gt.Simulation(head_on(R, 0.1), model())
    before = state(simulation)
    for call in (simulation.set_grains, lambda grains: gt.Simulation(grains, model())):
        with pytest.raises(gt.Error, match=cause):
            call(replace(head_on(R, 0.1), **change))
    assert np.array_equal(state(simulation), before)


def test_relaxing_parts_even_grains_at_one_point_and_leaves_the_others():
    grains = gt.Frame([[0, 0, R]] * 40 + [[1, 1, 1]], np.linspace(R, 4 * R, 41))
    relaxed, deepest = gt.relax(grains, model(wall=[FLOOR]))
    assert deepest == 0
    assert double_loop(np.column_stack([relaxed.centers, relaxed.radii])) == []
    assert np.all(relaxed.centers[:, 2] >= relaxed.radii)
    assert np.abs(relaxed.centers[:40]).max() < 50 * R
    assert relaxed.centers[40].tolist() == [1, 1, 1]


def test_ctrl_c_stops_between_steps():
    bed = shaken_bed(3000)
    stopped, straight = (gt.Simulation(bed, model(friction=0.5)) for _ in range(2))
    threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        stopped.advance(10**12)
    straight.advance(stopped.step)
    assert np.array_equal(state(stopped), state(straight))
