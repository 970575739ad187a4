from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import Reals, as_reals
from ._errors import Error

Axes: TypeAlias = bool | str | Sequence[bool] | NDArray[np.bool_]


def flags_of(periodic: Axes) -> list[bool]:
    if isinstance(periodic, str):
        if periodic != "none" and set(periodic.lower()) - set("xyz,"):
            raise Error(f"periodic takes some of the letters x, y and z, but is {periodic!r}")
        return [axis in periodic.lower() for axis in "xyz"]
    if np.shape(periodic) not in ((), (3,)):
        raise Error("periodic takes one flag, three flags, or letters such as 'xy'")
    return [bool(flag) for flag in np.broadcast_to(periodic, 3)]


class Box:
    """The space that the grains live in. They may lie outside it.

    `cell` is one length, three lengths, or three edges as rows. `periodic` is one flag, three
    flags, or letters. Wherever a box is taken, its `cell` alone stands for one that is periodic on
    every axis.

    >>> box = Box([4, 4, 9], periodic="xy", origin=[-2, -2, 0])
    >>> box.periodic, box.cell[2].tolist()
    ((True, True, False), [0.0, 0.0, 9.0])
    """

    __slots__ = ("_numbers",)

    def __init__(
        self, cell: ArrayLike, periodic: Axes = True, origin: ArrayLike = (0, 0, 0)
    ) -> None:
        edges, corner = as_reals(cell, "cell"), as_reals(origin, "origin")
        if edges.shape not in ((), (3,), (3, 3)) or corner.shape != (3,):
            raise Error(
                "a box takes one length, three lengths or three edges, and a 3-vector as its origin"
            )
        if edges.ndim < 2:
            if (edges < 0).any():
                raise Error(f"a box's lengths must not be negative, but are {edges}")
            edges = np.diag(np.broadcast_to(edges, 3))
        self._numbers: tuple[float, ...] = (
            *corner.tolist(),
            *edges.ravel().tolist(),
            *map(float, flags_of(periodic)),
        )

    @property
    def origin(self) -> Reals:
        """The corner that the edges start from."""
        return self._fixed(0, 3)

    @property
    def cell(self) -> Reals:
        """The edges a, b and c, one a row."""
        return self._fixed(3, 12).reshape(3, 3)

    @property
    def periodic(self) -> tuple[bool, ...]:
        return tuple(map(bool, self._numbers[12:]))

    def _fixed(self, start: int, stop: int) -> Reals:
        numbers = np.array(self._numbers[start:stop])
        numbers.flags.writeable = False
        return numbers

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Box) and self._numbers == other._numbers

    def __hash__(self) -> int:
        return hash(self._numbers)

    def __repr__(self) -> str:
        return f"Box({self.cell.tolist()}, periodic={self.periodic}, origin={self.origin.tolist()})"


BoxLike: TypeAlias = Box | ArrayLike | None


def as_box(box: BoxLike) -> Box | None:
    return box if box is None or isinstance(box, Box) else Box(box)


def numbers_of(box: BoxLike) -> tuple[float, ...] | None:
    if box is None:
        return None
    return (box if isinstance(box, Box) else Box(box))._numbers
