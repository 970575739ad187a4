import os
from collections.abc import Generator, Iterable
from typing import TypeAlias

from . import _core
from ._box import Axes, BoxLike, as_box, flags_of, numbers_of
from ._errors import Error
from ._frame import Frame, frame_from

Path: TypeAlias = str | os.PathLike[str]


def read_frames(
    files: Path | Iterable[Path],
    frames: str | int | slice = "all",
    *,
    columns: str | Iterable[str] = "",
    box: BoxLike = None,
    periodic: Axes | None = None,
    types: int | str | Iterable[int | str] = (),
    sort_by_id: bool = False,
    threads: int = 0,
) -> Generator[Frame, None, None]:
    """Reads frames one at a time. It tells the format by the content.

    Several `files`, or a name with `*`, are one series in the order of their numbers. `frames` is
    "all", "last", a number or a slice. `columns` gives all in order, as in "id,x,y,z,diameter", or
    some by name, as in "radius=c_size". `box` and `periodic` replace the file's. `types` keeps only
    the grains of those types.

    >>> from graintouch import Writer
    >>> with Writer("run.dump") as writer:
    ...     for step in range(4):
    ...         writer.add_grains(Frame([[step, 0, 0]], [1], timestep=100 * step))
    >>> [frame.timestep for frame in read_frames("run.dump", slice(1, None, 2))]
    [100, 300]
    """
    if isinstance(frames, slice):
        frames = ":".join(
            "" if part is None else str(part) for part in (frames.start, frames.stop, frames.step)
        )
    box = as_box(box)
    if periodic is None and box is not None:
        periodic = box.periodic
    trajectory = _core.Trajectory(
        [files] if isinstance(files, str | os.PathLike) else list(files),
        str(frames),
        columns if isinstance(columns, str) else ",".join(columns),
        numbers_of(box),
        None if periodic is None else flags_of(periodic),
        [str(one) for one in types]
        if isinstance(types, Iterable) and not isinstance(types, str)
        else [str(types)],
        sort_by_id,
        threads,
    )
    return (frame_from(fields) for fields in iter(trajectory.next, None))


def read(
    file: Path | Iterable[Path],
    frame: str | int = "last",
    *,
    columns: str | Iterable[str] = "",
    box: BoxLike = None,
    periodic: Axes | None = None,
    types: int | str | Iterable[int | str] = (),
    sort_by_id: bool = False,
    threads: int = 0,
) -> Frame:
    """Reads one frame: "last", or a number from 0 or from the end. See `read_frames`.

    >>> with open("grains.csv", "w") as file:
    ...     print("x,y,z,diameter", "0,0,0,3", sep="\\n", file=file)
    >>> read("grains.csv").radii.tolist()
    [1.5]
    """
    if isinstance(frame, slice) or frame == "all" or ":" in str(frame):
        raise Error("read gives one frame; read_frames gives several")
    return next(
        read_frames(
            file,
            frame,
            columns=columns,
            box=box,
            periodic=periodic,
            types=types,
            sort_by_id=sort_by_id,
            threads=threads,
        )
    )
