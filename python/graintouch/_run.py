import pathlib
from collections.abc import Callable
from dataclasses import dataclass

from . import _core
from ._read import Path
from ._report import Reporting
from ._table import Table, table_of


@dataclass(frozen=True)
class Progress:
    step: int
    time: float
    #: The share of the whole case that is done.
    share: float
    seconds_left: float


@dataclass(frozen=True)
class RunResult(Reporting):
    #: False if `on_progress` stopped it.
    finished: bool
    folder: pathlib.Path
    step: int
    #: Over this call's steps, without their output.
    grain_steps_per_second: float
    #: What series.csv holds.
    series: Table
    #: What the run assumed or changed.
    notes: list[str]

    def _report(self) -> _core.Report:
        return _core.Report.of_run(self.folder, 0)


def run(
    case_file: Path,
    *,
    resume: bool = False,
    overwrite: bool = False,
    verify: int = 0,
    threads: int = 0,
    on_progress: Callable[[Progress], bool | None] = lambda _: None,
) -> RunResult:
    """Runs a case file and writes its outputs, as `graintouch run` does.

    `on_progress` is called about 20 times a second. If it returns False or raises, or on Ctrl-C,
    the run writes a checkpoint and stops.

    >>> _ = pathlib.Path("drop.csv").write_text("x,y,z,radius\\n0,0,0,1e-3\\n")
    >>> _ = pathlib.Path("drop.toml").write_text('''
    ...     grains.file = "drop.csv"
    ...     material.water.density = 1000
    ...     contact.normal = "none"
    ...     gravity.acceleration = [0, 0, -10]
    ...     time.duration = 0.5''')
    >>> series = run("drop.toml").series
    >>> round(series.row(-1)["time"], 9), round(series.row(-1)["total_energy"], 12) == 0
    (0.5, True)
    """

    def goes_on(step: int, time: float, share: float, seconds_left: float) -> bool:
        answer = on_progress(Progress(step, time, share, seconds_left))
        return answer is None or bool(answer)

    notes: list[str] = []
    finished, folder, step, rate, series = _core.run(
        case_file, resume, overwrite, verify, threads, goes_on, notes.append
    )
    return RunResult(finished, folder, step, rate, table_of(series), notes)
