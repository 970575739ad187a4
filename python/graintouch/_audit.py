import os
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import as_wholes
from ._box import BoxLike
from ._cuda import DeviceName, device_named
from ._errors import Error
from ._frame import Frame, as_frame, cloud_of
from ._read import Path
from ._report import Reporting, kept, report_on
from ._table import Table, table_of


@dataclass(frozen=True)
class Audit(Reporting):
    """What `audit` finds, by the command's JSON keys. What does not apply is None."""

    passed: bool
    grains: int
    contacts: int
    found: int
    missed: int
    split_agglomerates: int
    #: The relative error of the exposed area, and so of a burn rate in proportion to it.
    burn_rate_error: float
    #: The pairs that are wrong: i, j, finding, place and overlap.
    findings: Table
    #: The agglomerates that fall apart: first_id, grains, pieces and largest_piece.
    splits: Table
    _make_report: Callable[[], _core.Report] = field(repr=False, compare=False)

    # With a cell size.
    guaranteed: bool | None = None
    d_max: float | None = None
    required_shell: int | None = None
    oversized: int | None = None
    distance_checks: int | None = None
    lookups: int | None = None
    missed_home: int | None = None
    missed_face: int | None = None
    missed_edge: int | None = None
    missed_corner: int | None = None
    missed_beyond: int | None = None
    outliers: int | None = None
    d_max_without_outliers: float | None = None
    recommended_cell_size: float | None = None
    recommended_shell: int | None = None
    recommended_split_largest: int | None = None
    recommended_distance_checks: int | None = None
    recommended_lookups: int | None = None

    # With a list of pairs.
    listed: int | None = None
    extra: int | None = None
    repeated: int | None = None
    undecided: int | None = None
    ignored: int | None = None
    full_list: bool | None = None
    counts_from_one: bool | None = None

    # Where contacts are missed.
    agglomerates: int | None = None
    lone_grains: int | None = None
    largest_agglomerate: int | None = None
    exposed_area: float | None = None
    agglomerates_without_missed: int | None = None
    lone_grains_without_missed: int | None = None
    largest_agglomerate_without_missed: int | None = None
    exposed_area_without_missed: float | None = None

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        known = {name: value for name, value in vars(self).items() if value is not None}
        shown = (f"{name}={value!r}" for name, value in known.items() if name[0] != "_")
        return f"Audit({', '.join(shown)})"

    def _report(self) -> _core.Report:
        return self._make_report()


class PairReader:
    """Another code's pair lists, from tables or a LAMMPS `dump local`, to give to `audit`.

    One reader passes through a trajectory's lists once, so audit the frames in order. `columns`
    gives the two id columns by name or by number from 1, as in "2,3".
    """

    def __init__(self, file: Path, columns: str = "") -> None:
        self._reader = _core.PairReader(file, columns)
        self._file = file
        self._lock = threading.Lock()

    def _list_for(self, frame: Frame) -> _core.PairList:
        with self._lock:
            found = self._reader.list_for(frame.source.frame if frame.source else 0, frame.timestep)
        if found is None:
            timestep = "" if frame.timestep is None else f"'s timestep, {frame.timestep}"
            raise Error(f"{os.fspath(self._file)} has no list for this frame{timestep}")
        return found


def _list_of(pairs: PairReader | Path | ArrayLike, frame: Frame) -> _core.PairList:
    if isinstance(pairs, str | os.PathLike):
        pairs = PairReader(pairs)
    if isinstance(pairs, PairReader):
        return pairs._list_for(frame)
    ids = as_wholes(pairs, np.int64, "pairs")
    if ids.shape[1:] != (2,) and ids.shape != (0,):
        raise Error(f"pairs must have the shape (m, 2), but has {ids.shape}")
    return _core.PairList(ids)


def _report_of(
    frame: Frame,
    grid: tuple[float | None, int, int, int],
    pairs: NDArray[np.int64] | None,
    rest: tuple[float, bool, int],
) -> _core.Report:
    report = report_on(frame)
    listed = None if pairs is None else _core.PairList(pairs)
    report.add_audit(cloud_of(frame), _core.AuditOptions(*grid, listed, *rest, _core.Device.cpu))
    return report


def audit(
    grains: Frame | ArrayLike,
    radii: ArrayLike | None = None,
    box: BoxLike = None,
    gap: float = 0.0,
    threads: int = 0,
    *,
    cell_size: float | None = None,
    shell: int = 1,
    stencil: int = 27,
    split_largest: int = 0,
    pairs: PairReader | Path | ArrayLike | None = None,
    ignore_unknown_ids: bool = False,
    device: DeviceName = None,
) -> Audit:
    """Tells whether another code's search loses contacts, and what that costs.

    Give a `Frame`, or centres and radii. Describe the code's sector grid, or give its `pairs`, or
    both. `pairs` is a file or an array, and holds the frame's ids if there are any, or else
    positions. `ignore_unknown_ids` passes over pairs of grains that the frame does not have.

    >>> centers, radii = [[0.9, 0, 0], [2.1, 0, 0]], [1, 0.5]
    >>> found = audit(centers, radii, cell_size=1)
    >>> found.guaranteed, found.missed, found.required_shell
    (False, 1, 2)
    >>> audit(centers, radii, pairs=[[1, 0]]).passed
    True
    """
    frame = as_frame(grains, radii, box)
    listed = None if pairs is None else _list_of(pairs, frame)
    grid, rest = (cell_size, shell, stencil, split_largest), (gap, ignore_unknown_ids, threads)
    options = _core.AuditOptions(*grid, listed, *rest, device_named(device))
    totals, findings, splits = _core.audit(cloud_of(frame), options)
    ids = None if listed is None else listed.pairs()
    return Audit(
        **table_of(totals).row(0),
        findings=table_of(findings),
        splits=table_of(splits),
        _make_report=partial(_report_of, kept(frame), grid, ids, rest),
    )
