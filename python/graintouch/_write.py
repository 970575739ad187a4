import threading
from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import as_reals, as_wholes
from ._contacts import Contacts
from ._errors import Error
from ._frame import Frame, copy_of, encoded
from ._read import Path
from ._table import Table

Columns: TypeAlias = Table | Mapping[str, ArrayLike]


def _column(name: str, given: ArrayLike) -> tuple[str, NDArray[Any], list[bytes]]:
    values = np.asarray(given)
    if values.ndim != 1:
        raise Error(
            f"the column {name!r} must have one dimension, but has the shape {values.shape}"
        )
    if values.dtype.kind in "OSUT":
        words, numbers = np.unique(np.array(values.tolist(), str), return_inverse=True)
        return name, numbers.astype(np.int32) + 1, encoded(words)
    if values.dtype.kind in "biu":
        if np.can_cast(values.dtype, np.int32):
            return name, as_wholes(values, np.int32, name), []
        return name, as_wholes(values, np.int64, name), []
    return name, np.ascontiguousarray(as_reals(given, name)), []


class Writer:
    """Writes one file, whole or not at all: nothing changes at its path until `commit`.

    The name's ending picks the format: .csv, .dump, .xyz or .vtp, with or without .gz. A `with`
    block commits if it ends without an error.

    >>> with Writer("sizes.csv") as writer:
    ...     writer.add_table({"frame": [0, 1], "d43": [0.5, 0.75]})
    >>> with open("sizes.csv") as file:
    ...     file.read().split()
    ['frame,d43', '0,0.5', '1,0.75']
    """

    def __init__(self, file: Path, threads: int = 0) -> None:
        self._writer: _core.Writer | None = _core.Writer(file, threads)
        self._lock = threading.Lock()

    def _call(self, method: Any, *arguments: Any, last: bool = False) -> None:
        """A call that fails may have written a part, so it closes the writer."""
        with self._lock:
            writer, self._writer = self._writer, None
            if writer is None:
                raise Error("the writer is closed: it has committed, or a call has failed")
            method(writer, *arguments)
            self._writer = None if last else writer

    def add_grains(self, frame: Frame, results: Columns | None = None) -> None:
        """Adds a frame, with a column for each of `results`. A dump or XYZ file takes many."""
        given = {} if results is None else results
        self._call(
            _core.Writer.add_grains,
            copy_of(frame),
            [_column(name, given[name]) for name in given if name != "id" or frame.ids is None],
        )

    def add_contacts(self, frame: Frame, contacts: Contacts) -> None:
        """Adds the contacts as .csv rows of the frame's ids, or as .vtp lines."""
        if contacts.grains != len(frame):
            raise Error(
                f"the contacts are among {contacts.grains} grains, and the frame has {len(frame)}"
            )
        self._call(
            _core.Writer.add_contacts,
            copy_of(frame),
            contacts.pairs,
            contacts.shifts,
            contacts.overlaps,
        )

    def add_table(self, table: Columns) -> None:
        """Adds rows to a .csv file. Each call must give the same columns."""
        self._call(_core.Writer.add_table, [_column(name, table[name]) for name in table])

    def commit(self) -> None:
        self._call(_core.Writer.commit, last=True)

    def __enter__(self) -> "Writer":
        return self

    def __exit__(self, error_type: object, *_: object) -> None:
        if error_type is None:
            self.commit()
        self._writer = None


def write(file: Path, frame: Frame, results: Columns | None = None, threads: int = 0) -> None:
    """Writes one frame's grains, with a column for each of `results`. See `Writer`.

    >>> from graintouch import analyze, read
    >>> frame = Frame([[0, 0, 0], [1, 0, 0]], [1, 1])
    >>> write("grains.vtp", frame, analyze(frame).grains)
    >>> len(read("grains.vtp"))
    2
    """
    with Writer(file, threads) as writer:
        writer.add_grains(frame, results)
