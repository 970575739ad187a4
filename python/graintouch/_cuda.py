"""Arrays that live on a GPU. They come in through DLPack, and go out as the same kind."""

import sys
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from . import _core
from ._box import BoxLike, numbers_of
from ._errors import Error

DeviceName: TypeAlias = Literal["cpu", "cuda"] | None

_DLPACK_CUDA = 2


def device_named(name: DeviceName) -> _core.Device:
    if name not in (None, "cpu", "cuda"):
        raise Error(f"the device must be 'cpu' or 'cuda', but is {name!r}")
    return _core.Device.cuda if name == "cuda" else _core.Device.cpu


def is_on_gpu(array: object) -> bool:
    return hasattr(array, "__dlpack_device__") and array.__dlpack_device__()[0] == _DLPACK_CUDA


def _library_of(array: Any) -> Any:
    if hasattr(array, "__array_namespace__"):
        return array.__array_namespace__()
    packages = (sys.modules[kind.__module__.partition(".")[0]] for kind in type(array).__mro__)
    return next(package for package in packages if hasattr(package, "from_dlpack"))


def _detached(array: Any) -> Any:
    """PyTorch exports no tensor that tracks gradients."""
    return array.detach() if getattr(array, "requires_grad", False) else array


def gpu_grains(centers: Any, radii: Any, device: DeviceName) -> tuple[Any, Any]:
    if device is not None and device_named(device) != _core.Device.cuda:
        raise Error("the centres are on a GPU, but the device is 'cpu'; copy them to the host")
    if len(centers.shape) != 2 or centers.shape[1] != 3:
        raise Error(f"centers must have the shape (n, 3), but has {tuple(centers.shape)}")
    if isinstance(radii, int | float):
        library = _library_of(centers)
        radii = library.full_like(centers[:1, 0], radii, dtype=library.float64)
    elif not is_on_gpu(radii):
        raise Error("the centres are on a GPU, so the radii must be too, or be one number")
    elif tuple(radii.shape) not in ((), (centers.shape[0],), (centers.shape[0], 1)):
        raise Error(
            f"there are {centers.shape[0]} centres, but radii has the shape {tuple(radii.shape)}"
        )
    return _detached(centers), _detached(radii)


@dataclass(frozen=True)
class GpuContacts:
    """As `Contacts`, in arrays of the input's library that stay on its GPU.

    Unsorted rows come in an order that varies. It stays valid whatever later happens to the finder.
    """

    pairs: Any
    #: None in an open box.
    shifts: Any
    #: None unless the search was run with `overlaps=True`.
    overlaps: Any

    def __len__(self) -> int:
        return int(self.pairs.shape[0])


def find_on_gpu(
    finder: _core.GpuFinder,
    grains: tuple[Any, Any],
    box: BoxLike,
    gap: float,
    sorted: bool,
    overlaps: bool,
) -> GpuContacts:
    numbers = numbers_of(box)
    periodic = numbers is not None and any(numbers[12:])
    arrays = finder.find(*grains, numbers, gap, sorted, periodic, overlaps)
    adopt = _library_of(grains[0]).from_dlpack
    return GpuContacts(*(None if array is None else adopt(array) for array in arrays))
