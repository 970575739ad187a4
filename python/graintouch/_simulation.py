import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._analysis import Analysis, analysis_from
from ._arrays import Reals, as_reals
from ._errors import Error
from ._frame import Frame, copy_of, frame_from
from ._model import Model, toml_of
from ._read import Path
from ._table import Table, table_of


@dataclass(frozen=True)
class ContactForces:
    """The pairs of grains that act on each other, as sorted positions in the frame."""

    pairs: NDArray[np.int32]
    shifts: NDArray[np.int32]
    #: Negative for a JKR neck that holds across a gap.
    overlaps: Reals
    #: On the first grain of each pair.
    forces: Reals


class Simulation:
    """Grains that collide and stick.

    The frame gives the grains and the box. `model` has the physics of a case file, as dicts or as
    TOML text. The results have the same bits for any thread count, and looking at them changes
    nothing. Ctrl-C stops it between two steps, and it can go on from there.

    >>> pair = Frame([[0, 0, 0], [0.021, 0, 0]], 0.01, velocities=[[1, 0, 0], [-1, 0, 0]])
    >>> glass = {"density": 2800, "youngs_modulus": 48e9, "poisson_ratio": 0.2}
    >>> model = {"material": {"glass": glass}, "contact": {"restitution": 0.5}}
    >>> simulation = Simulation(pair, model)
    >>> simulation.advance_to(1e-3)
    >>> simulation.frame().velocities[:, 0].round(2).tolist()
    [-0.5, 0.5]
    """

    def __init__(self, grains: Frame, model: Model, threads: int = 0) -> None:
        self._hold(_core.Simulation(copy_of(grains), toml_of(model), threads), threads)

    def _hold(self, core: _core.Simulation, threads: int) -> "Simulation":
        self._core, self._threads, self._lock = core, threads, threading.Lock()
        return self

    @contextmanager
    def _alone(self) -> Iterator[_core.Simulation]:
        with self._lock:
            yield self._core

    @classmethod
    def from_case(cls, case_file: Path, threads: int = 0) -> "Simulation":
        """The start of a case file. It writes nothing."""
        return cls.__new__(cls)._hold(_core.Simulation.from_case(case_file, threads), threads)

    @classmethod
    def load(cls, checkpoint: Path, threads: int = 0) -> "Simulation":
        """From a checkpoint of `save` or of a run. It goes on to the same bits as the original."""
        return cls.__new__(cls)._hold(_core.Simulation.load(checkpoint, threads), threads)

    def save(self, checkpoint: Path) -> None:
        with self._alone() as core:
            core.save(checkpoint)

    def advance(self, steps: int = 1) -> None:
        with self._alone() as core:
            core.advance(steps)

    def advance_to(self, time: float) -> None:
        """Shortens the last step to land on `time`."""
        with self._alone() as core:
            core.advance_to(time)

    @property
    def step(self) -> int:
        with self._alone() as core:
            return core.step()

    @property
    def time(self) -> float:
        with self._alone() as core:
            return core.time()

    @property
    def time_step(self) -> float:
        with self._alone() as core:
            return core.time_step()

    def frame(self) -> Frame:
        """A copy of the grains, in the order that they were given in."""
        with self._alone() as core:
            return frame_from(core.frame())

    def totals(self) -> dict[str, Any]:
        """The energies, momenta, wall forces and ledger, named as in a run's series.csv."""
        with self._alone() as core:
            return table_of(core.totals()).row(0)

    def contacts(self) -> ContactForces:
        with self._alone() as core:
            return ContactForces(*core.contacts())

    def analyze(
        self, gap: float = 0.0, *, oxide_shell: float = 0.0, sweep: float | None = None
    ) -> Analysis:
        """As `graintouch.analyze`. Cohesive necks that still hold count as links."""
        with self._alone() as core:
            options = gap, oxide_shell, sweep, self._threads
            tables = core.analyze(*options)
            return analysis_from(tables, frame_from(core.frame()), options, core.necks())

    def composition(self, *, by_agglomerate: bool = False) -> Table:
        """Each grain's mass of each material, of metal and of oxide, and the gas it has given off.

        It has no columns unless grains merge, break up or burn.
        """
        with self._alone() as core:
            return table_of(core.composition(by_agglomerate))

    def lineage(self) -> Table:
        """A row for each parent and child of every merge, breakup and burnout so far."""
        with self._alone() as core:
            return table_of(core.lineage())

    def verify(self) -> None:
        """Raises `Error` unless the solver's contacts are those of a fresh search."""
        with self._alone() as core:
            core.verify()

    def set_grains(self, grains: Frame) -> None:
        """Replaces the grains, so that they can appear, vanish, move and change size.

        Contacts between ids that stay keep their history. The box stays, and the gas goes back to
        the model's flow.
        """
        with self._alone() as core:
            core.set_grains(copy_of(grains))

    def set_gas_velocities(self, velocities: ArrayLike) -> None:
        """The gas velocity at each grain of the frame, in place of the model's flow."""
        rows = np.ascontiguousarray(as_reals(velocities, "velocities"))
        if rows.shape[1:] != (3,):
            raise Error(f"velocities must have the shape (n, 3), but has {rows.shape}")
        with self._alone() as core:
            core.set_gas_velocities(rows)

    def gas_reactions(self) -> Reals:
        """The mean force of each grain's drag on the gas, since the last `set_` call."""
        with self._alone() as core:
            return core.gas_reactions()

    def __repr__(self) -> str:
        return f"<Simulation at step {self.step}, {self.time:.6g} s>"


def relax(grains: Frame, model: Model, threads: int = 0) -> tuple[Frame, float]:
    """Pushes grains apart, and off the walls, until none overlap or no room is left.

    It returns a new frame, and the deepest overlap that remains as a share of the smaller radius.

    >>> model = "material.wax = {density = 900, youngs_modulus = 1e8, poisson_ratio = 0.4}"
    >>> relax(Frame([[0, 0, 0], [1, 0, 0]], 1), model)[1]
    0.0
    """
    centers, deepest = _core.relax(copy_of(grains), toml_of(model), threads)
    return replace(grains, centers=centers), deepest
