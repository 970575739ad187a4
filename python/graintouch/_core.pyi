import enum
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

_Reals: TypeAlias = NDArray[np.float64]
_Wholes: TypeAlias = NDArray[np.int32]
_Array: TypeAlias = NDArray[Any] | None
_Box: TypeAlias = tuple[float, ...] | None
_Path: TypeAlias = str | os.PathLike[str]
_Given: TypeAlias = list[tuple[str, NDArray[Any], list[bytes]]]
Column: TypeAlias = tuple[str, NDArray[Any], list[str], bool]

version: str

def instruction_set() -> str: ...

class Device(enum.Enum):
    cpu = 0
    cuda = 1

class GpuFinder:
    def find(
        self,
        centers: Any,
        radii: Any,
        box: _Box,
        gap: float,
        sorted: bool,
        shifts: bool,
        overlaps: bool,
        /,
    ) -> tuple[Any, Any, Any]: ...
    def count(self, centers: Any, radii: Any, box: _Box, gap: float, /) -> int: ...

class Found:
    def pairs(self) -> _Wholes: ...
    def shifts(self) -> _Wholes | None: ...
    def overlaps(self) -> _Reals | None: ...

class Finder:
    def __init__(self, threads: int, skin: float, device: Device, /) -> None: ...
    def find(
        self,
        centers: _Reals,
        radii: _Reals,
        box: _Box,
        gap: float,
        sorted: bool,
        overlaps: bool | None,
        /,
    ) -> Found: ...
    def searches(self) -> int: ...

def find(
    centers: _Reals,
    radii: _Reals,
    box: _Box,
    gap: float,
    threads: int,
    sorted: bool,
    overlaps: bool | None,
    /,
) -> Found: ...
def coordination(pairs: _Wholes, grains: int, /) -> _Wholes: ...
def count(
    centers: _Reals, radii: _Reals, box: _Box, gap: float, threads: int, device: Device, /
) -> int: ...

class Cloud:
    def __init__(
        self,
        centers: _Reals,
        radii: _Reals,
        box: _Box,
        ids: _Array,
        slack: _Array,
        masses: _Array,
        densities: _Array,
        epsilon: float,
        /,
    ) -> None: ...

class Frame:
    def __init__(
        self,
        cloud: Cloud,
        types: _Array,
        type_names: list[bytes],
        velocities: _Array,
        angular_velocities: _Array,
        timestep: int | None,
        time: float | None,
        /,
    ) -> None: ...

class Trajectory:
    def __init__(
        self,
        files: list[_Path],
        frames: str,
        columns: str,
        box: _Box,
        periodic: list[bool] | None,
        types: list[str],
        sort_by_id: bool,
        threads: int,
        /,
    ) -> None: ...
    def next(self) -> dict[str, Any] | None: ...

class Writer:
    def __init__(self, file: _Path, threads: int, /) -> None: ...
    def add_grains(self, frame: Frame, results: _Given, /) -> None: ...
    def add_contacts(
        self, frame: Frame, pairs: _Wholes, shifts: _Wholes, overlaps: _Reals, /
    ) -> None: ...
    def add_table(self, columns: _Given, /) -> None: ...
    def commit(self) -> None: ...

class PairList:
    def __init__(self, pairs: NDArray[np.int64], /) -> None: ...
    def pairs(self) -> NDArray[np.int64]: ...

class PairReader:
    def __init__(self, file: _Path, columns: str, /) -> None: ...
    def list_for(self, number: int, timestep: int | None, /) -> PairList | None: ...

class EventTracker:
    def next(self, cloud: Cloud, agglomerates: _Wholes, /) -> list[Column]: ...

def analyze(
    cloud: Cloud,
    gap: float,
    oxide_shell: float,
    sweep: float | None,
    threads: int,
    device: Device,
    /,
) -> tuple[list[Column], ...]: ...

class AuditOptions:
    def __init__(
        self,
        cell_size: float | None,
        shell: int,
        stencil: int,
        split_largest: int,
        pairs: PairList | None,
        gap: float,
        ignore_unknown_ids: bool,
        threads: int,
        device: Device,
        /,
    ) -> None: ...

def audit(cloud: Cloud, options: AuditOptions, /) -> tuple[list[Column], ...]: ...

class Report:
    def __init__(self, texts: list[bytes], frame: int, /) -> None: ...
    @staticmethod
    def of_run(folder: _Path, threads: int, /) -> Report: ...
    def add_analysis(
        self,
        cloud: Cloud,
        gap: float,
        oxide_shell: float,
        sweep: float | None,
        threads: int,
        pairs: _Wholes | None,
        shifts: _Wholes | None,
        overlaps: _Reals | None,
        /,
    ) -> None: ...
    def add_audit(self, cloud: Cloud, options: AuditOptions, /) -> None: ...
    def html(self) -> str: ...
    def write(self, file: _Path, /) -> None: ...

class Simulation:
    def __init__(self, frame: Frame, model: str, threads: int, /) -> None: ...
    @staticmethod
    def from_case(file: _Path, threads: int, /) -> Simulation: ...
    @staticmethod
    def load(file: _Path, threads: int, /) -> Simulation: ...
    def save(self, file: _Path, /) -> None: ...
    def advance(self, steps: int, /) -> None: ...
    def advance_to(self, time: float, /) -> None: ...
    def step(self) -> int: ...
    def time(self) -> float: ...
    def time_step(self) -> float: ...
    def frame(self) -> dict[str, Any]: ...
    def totals(self) -> list[Column]: ...
    def contacts(self) -> tuple[_Wholes, _Wholes, _Reals, _Reals]: ...
    def necks(self) -> tuple[_Wholes, _Wholes, _Reals, _Reals]: ...
    def analyze(
        self, gap: float, oxide_shell: float, sweep: float | None, threads: int, /
    ) -> tuple[list[Column], ...]: ...
    def composition(self, by_agglomerate: bool, /) -> list[Column]: ...
    def lineage(self) -> list[Column]: ...
    def verify(self) -> None: ...
    def set_grains(self, frame: Frame, /) -> None: ...
    def set_gas_velocities(self, velocities: _Reals, /) -> None: ...
    def gas_reactions(self) -> _Reals: ...

def pack(file: _Path, threads: int, /) -> dict[str, Any]: ...
def pack_text(toml: str, threads: int, /) -> dict[str, Any]: ...
def relax(frame: Frame, model: str, threads: int, /) -> tuple[_Reals, float]: ...
def run(
    file: _Path,
    resume: bool,
    overwrite: bool,
    verify: int,
    threads: int,
    on_progress: Callable[[int, float, float, float], object],
    on_note: Callable[[str], object],
    /,
) -> tuple[bool, Path, int, float, list[Column]]: ...
