"""Turns what callers give into arrays that the extension can view, copying only where it must."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import Error

Reals = NDArray[np.float64]
Whole = TypeVar("Whole", np.int32, np.int64)

_DOUBLE = np.dtype(np.float64)


def as_reals(values: ArrayLike, name: str) -> Reals:
    if type(values) is np.ndarray and values.dtype is _DOUBLE and values.flags.aligned:
        return values
    if np.ma.is_masked(values):
        raise Error(f"{name} has masked values; fill them in or leave their grains out")
    if np.iscomplexobj(values):
        raise TypeError(f"{name} must be real numbers")
    array = np.asarray(values, _DOUBLE)
    return array if array.flags.aligned else array.copy()


def as_grains(centers: ArrayLike, radii: ArrayLike) -> tuple[Reals, Reals]:
    centers, radii = as_reals(centers, "centers"), as_reals(radii, "radii")
    shape = centers.shape
    if len(shape) != 2 or shape[1] != 3:
        if shape != (0,):
            raise Error(f"centers must have the shape (n, 3), but has {shape}")
        centers = centers.reshape(0, 3)
    if radii.shape != shape[:1]:
        if radii.shape not in ((), (shape[0], 1)):
            raise Error(f"there are {shape[0]} centres, but radii has the shape {radii.shape}")
        radii = np.broadcast_to(radii, (shape[0], 1))[:, 0]
    return centers, radii


def as_wholes(values: ArrayLike, dtype: type[Whole], name: str) -> NDArray[Whole]:
    """Refuses numbers that would change."""
    given = np.asarray(values)
    with np.errstate(invalid="ignore"):
        wholes: NDArray[Whole] = np.require(given, dtype, ("C", "A"))
    if given.dtype != dtype and not np.array_equal(given, wholes):
        raise Error(f"{name} must be whole numbers that fit {np.dtype(dtype)}")
    return wholes


def per_grain(
    values: ArrayLike | None, shape: tuple[int, ...], name: str, dtype: Any = np.float64
) -> NDArray[Any] | None:
    if values is None:
        return None
    if np.shape(values) != shape:
        raise Error(f"{name} must have the shape {shape}, but has {np.shape(values)}")
    if dtype is np.float64:
        return np.ascontiguousarray(as_reals(values, name))
    return as_wholes(values, dtype, name)
