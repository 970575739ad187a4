import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import as_wholes
from ._box import BoxLike
from ._cuda import DeviceName, device_named
from ._frame import Frame, as_frame, cloud_of
from ._report import Reporting, kept, report_on
from ._table import Table, table_of


@dataclass(frozen=True)
class Statistics:
    """The figures of a whole cloud. Sizes count lone grains too. What is undefined is NaN."""

    grains: int
    contacts: int
    #: Contacts, and pairs that only the input's rounding parts. They make the agglomerates.
    links: int
    agglomerates: int
    lone_grains: int
    #: In grains, and 0 if there is no agglomerate.
    largest_agglomerate: int
    agglomerates_by_contacts: int
    lone_grains_by_contacts: int
    largest_agglomerate_by_contacts: int
    spanning_agglomerates: int
    fragile_links: int
    mean_coordination: float
    agglomerated_mass_share: float
    exposed_area: float
    covered_area: float
    #: Of the union of the grains.
    volume: float
    summed_volume: float
    d_max: float
    d10_by_number: float
    d50_by_number: float
    d90_by_number: float
    d10_by_volume: float
    d50_by_volume: float
    d90_by_volume: float
    d32: float
    d43: float
    fractal_dimension: float
    fractal_dimension_error: float
    fractal_prefactor: float


@dataclass(frozen=True)
class Analysis(Reporting):
    """What `analyze` finds. The tables have the columns of the command's files."""

    statistics: Statistics
    #: In the order of the input: id, agglomerate (-1 for a lone grain), coordination and
    #: exposed_area, and in a periodic box unwrapped_x, unwrapped_y and unwrapped_z.
    grains: Table
    #: From the most grains to the fewest.
    agglomerates: Table
    #: The links whose loss would split an agglomerate, from the most mass at stake to the least.
    fragile_links: Table
    #: Each row holds for the gaps above its own, up to the next row's.
    gap_sweep: Table
    _make_report: Callable[[], _core.Report] = field(repr=False, compare=False)

    def _report(self) -> _core.Report:
        return self._make_report()


def analyze(
    grains: Frame | ArrayLike,
    radii: ArrayLike | None = None,
    box: BoxLike = None,
    gap: float = 0.0,
    threads: int = 0,
    *,
    oxide_shell: float = 0.0,
    sweep: float | None = None,
    device: DeviceName = None,
) -> Analysis:
    """Finds the agglomerates, their sizes, and their exact areas and volumes.

    Give a `Frame`, or centres and radii. A frame from a file brings its rounding, its ids and its
    masses, and so gives the command's figures. `gap` links grains closer than it, and changes no
    area. An `oxide_shell` of some thickness widens what each contact covers. `sweep` fills
    `gap_sweep` for the gaps up to it.

    >>> found = analyze([[0, 0, 0], [1, 0, 0], [3.25, 0, 0]], 1, sweep=1)
    >>> found.grains["agglomerate"].tolist()
    [0, 0, -1]
    >>> (found.grains["exposed_area"] / np.pi).round(9).tolist()
    [3.0, 3.0, 4.0]
    >>> found.gap_sweep["gap"].round(9).tolist()
    [0.0, 0.25]
    """
    frame = as_frame(grains, radii, box)
    options = gap, oxide_shell, sweep, threads
    tables = _core.analyze(cloud_of(frame), *options, device_named(device))
    return analysis_from(tables, kept(frame), options)


Options = tuple[float, float, float | None, int]


def _report_of(frame: Frame, options: Options, necks: tuple[Any, ...] | None) -> _core.Report:
    report = report_on(frame, "m" if necks else "")
    pairs, shifts, overlaps, *_ = necks or (None, None, None)
    report.add_analysis(cloud_of(frame), *options, pairs, shifts, overlaps)
    return report


def analysis_from(
    tables: "tuple[list[_core.Column], ...]",
    frame: Frame,
    options: Options,
    necks: tuple[Any, ...] | None = None,
) -> Analysis:
    """It takes over the frame. Only a simulation has necks."""
    totals, each, agglomerates, links, sweep = tables
    ids = np.arange(len(frame)) if frame.ids is None else np.array(frame.ids, np.int64)
    return Analysis(
        Statistics(**table_of(totals).row(0)),
        table_of(each, id=ids),
        table_of(agglomerates),
        table_of(links),
        table_of(sweep),
        partial(_report_of, frame, options, necks),
    )


class EventTracker:
    """Follows the agglomerates from frame to frame by their grains' ids.

    >>> tracker = EventTracker()
    >>> for x in (5, 1):
    ...     frame = Frame([[0, 0, 0], [x, 0, 0]], [1, 1], ids=[7, 8])
    ...     events = tracker.next(frame, analyze(frame))
    >>> events.row(1)
    {'event': 'merge', 'whole': 7, 'whole_grains': 2, 'part': 8, 'part_grains': 1}
    """

    def __init__(self) -> None:
        self._tracker = _core.EventTracker()
        self._lock = threading.Lock()

    def next(self, frame: Frame, analysis: Analysis) -> Table:
        """A row for each part of each merge and split since the last call.

        Wholes and parts are named by the least id of their grains.
        """
        agglomerates = as_wholes(analysis.grains["agglomerate"], np.int32, "agglomerate")
        with self._lock:
            return table_of(self._tracker.next(cloud_of(frame), agglomerates))
