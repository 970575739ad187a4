from typing import TYPE_CHECKING, Any, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import Reals, as_grains
from ._box import BoxLike, numbers_of
from ._cuda import DeviceName, device_named, find_on_gpu, gpu_grains, is_on_gpu
from ._errors import Error
from ._table import Table

if TYPE_CHECKING:
    import pandas
    import scipy.sparse


class Contacts:
    """One row a contact, in an order that does not depend on the thread count.

    It stays valid whatever later happens to the finder or to the input arrays.

    >>> found = find_contacts([[0.5, 0, 0], [9.5, 0, 0]], 0.75, box=10)
    >>> found.pairs.tolist(), found.shifts.tolist(), found.overlaps.tolist()
    ([[0, 1]], [[-1, 0, 0]], [0.5])
    """

    __slots__ = ("_found", "_overlaps", "_pairs", "_shifts", "grains")

    def __init__(self, found: _core.Found, grains: int) -> None:
        self._found: _core.Found | None = found
        self._pairs = found.pairs()
        self._shifts: NDArray[np.int32] | None = None
        self._overlaps: Reals | None = None
        #: How many grains were searched.
        self.grains = grains

    @property
    def pairs(self) -> NDArray[np.int32]:
        """The positions `i <= j` in the input, of the shape (m, 2). It is read-only."""
        return self._pairs

    @property
    def shifts(self) -> NDArray[np.int32]:
        """Grain `i` touches grain `j` moved by `shift @ box.cell`. All are 0 in an open box."""
        if self._shifts is None:
            shifts = self._found.shifts() if self._found else None
            self._shifts = np.zeros((len(self), 3), np.int32) if shifts is None else shifts
        return self._shifts

    @property
    def overlaps(self) -> Reals:
        """`ri + rj - distance`, which is negative where only the gap makes the contact."""
        if (overlaps := self._measure()) is None:
            raise Error("this search was run with overlaps=False")
        return overlaps

    def _measure(self) -> Reals | None:
        if self._overlaps is None and self._found:
            self._overlaps = self._found.overlaps()
        return self._overlaps

    def coordination(self) -> NDArray[np.int32]:
        """How many contacts each grain has. Its own image touches a grain on both sides."""
        return _core.coordination(self.pairs, self.grains)

    def to_scipy(
        self, values: ArrayLike | None = None, *, symmetric: bool = True
    ) -> "scipy.sparse.csr_array":
        """A square sparse matrix with a 1 for each contact, or with its entry in `values`.

        A pair's images add up. Without `symmetric`, only the upper triangle is filled.

        >>> found = find_contacts([[0, 0, 0], [1, 0, 0], [5, 0, 0]], 0.75)
        >>> found.to_scipy(found.overlaps).toarray().tolist()
        [[0.0, 0.5, 0.0], [0.5, 0.0, 0.0], [0.0, 0.0, 0.0]]
        """
        import scipy.sparse

        entries = np.ones(len(self), np.int32) if values is None else np.asarray(values)
        i, j = self.pairs.T
        if symmetric:
            entries, i, j = np.tile(entries, 2), np.concatenate([i, j]), np.concatenate([j, i])
        return scipy.sparse.csr_array((entries, (i, j)), shape=(self.grains, self.grains))

    def to_pandas(self) -> "pandas.DataFrame":
        """The columns i, j, overlap, shift_x, shift_y and shift_z."""
        columns: dict[str, NDArray[Any]] = {"i": self.pairs[:, 0], "j": self.pairs[:, 1]}
        if (overlaps := self._measure()) is not None:
            columns["overlap"] = overlaps
        columns.update(zip(("shift_x", "shift_y", "shift_z"), self.shifts.T, strict=True))
        return Table({name: values.copy() for name, values in columns.items()}).to_pandas()

    def __len__(self) -> int:
        return len(self._pairs)

    def __repr__(self) -> str:
        return f"<Contacts: {len(self)} among {self.grains} grains>"

    def __getstate__(self) -> tuple[Any, ...]:
        return self.pairs, self.shifts, self._measure(), self.grains

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._found = None
        self._pairs, self._shifts, self._overlaps, self.grains = state


def find_contacts(
    centers: ArrayLike,
    radii: ArrayLike,
    box: BoxLike = None,
    gap: float = 0.0,
    threads: int = 0,
    *,
    sorted: bool = False,
    overlaps: bool | None = None,
    device: DeviceName = None,
) -> Contacts:
    """Finds every pair of grains closer than `ri + rj + gap`, exactly as a double loop would.

    `centers` has the shape (n, 3), and `radii` holds n numbers or one. In a periodic `box` each
    touching image is a contact, a grain's own too. `threads=0` takes every core. `sorted` orders
    the rows by `i`, `j` and shift.

    By default the result keeps a copy of the grains, and measures the overlaps when they are first
    read. `overlaps=True` measures them at once and `overlaps=False` never; neither needs the copy.

    `device="cuda"` searches on the GPU. Arrays that are there already are searched there, and give
    a `GpuContacts`.

    >>> find_contacts([[0, 0, 0], [3, 0, 0], [1.5, 0, 0]], [1, 1, 0.6], sorted=True).pairs.tolist()
    [[0, 2], [1, 2]]
    """
    if device is not None or (type(centers) is not np.ndarray and is_on_gpu(centers)):
        finder = ContactFinder(threads, device=device)
        return finder.find(centers, radii, box, gap, sorted=sorted, overlaps=overlaps)
    centers, radii = as_grains(centers, radii)
    return Contacts(
        _core.find(centers, radii, numbers_of(box), gap, threads, sorted, overlaps), len(radii)
    )


def count_contacts(
    centers: ArrayLike,
    radii: ArrayLike,
    box: BoxLike = None,
    gap: float = 0.0,
    threads: int = 0,
    *,
    device: DeviceName = None,
) -> int:
    """The number of pairs that `find_contacts` gives, without storing them.

    >>> count_contacts(np.zeros((1000, 3)), 1)
    499500
    """
    if is_on_gpu(centers):
        return _core.GpuFinder().count(*gpu_grains(centers, radii, device), numbers_of(box), gap)
    return _core.count(
        *as_grains(centers, radii), numbers_of(box), gap, threads, device_named(device)
    )


class ContactFinder:
    """`find_contacts` for repeated calls: it keeps its buffers. Threads may share one.

    With a `skin` it also keeps the pairs within that distance of touching, and searches again by
    itself when a change could hide a contact. The skin affects speed and row order only.

    >>> finder = ContactFinder(skin=0.5)
    >>> [len(finder.find([[0, 0, 0], [x, 0, 0]], 1)) for x in (2.1, 2.0, 1.9)], finder.searches
    ([0, 0, 1], 1)
    """

    __slots__ = ("_finder", "_gpu_finder", "_gpu_searches", "_settings")

    def __init__(self, threads: int = 0, skin: float = 0.0, device: DeviceName = None) -> None:
        self._finder = _core.Finder(threads, skin, device_named(device))
        self._gpu_finder: _core.GpuFinder | None = None
        self._gpu_searches = 0
        self._settings = threads, skin, device

    def find(
        self,
        centers: ArrayLike,
        radii: ArrayLike,
        box: BoxLike = None,
        gap: float = 0.0,
        *,
        sorted: bool = False,
        overlaps: bool | None = None,
    ) -> Contacts:
        """The arguments are those of `find_contacts`."""
        if type(centers) is not np.ndarray and is_on_gpu(centers):
            grains = gpu_grains(centers, radii, self._settings[2])
            self._gpu_finder = self._gpu_finder or _core.GpuFinder()
            self._gpu_searches += 1
            found = find_on_gpu(self._gpu_finder, grains, box, gap, sorted, bool(overlaps))
            return cast(Contacts, found)
        centers, radii = as_grains(centers, radii)
        return Contacts(
            self._finder.find(centers, radii, numbers_of(box), gap, sorted, overlaps), len(radii)
        )

    @property
    def searches(self) -> int:
        """How many calls ran a whole search. Without a skin, all do."""
        return self._finder.searches() + self._gpu_searches

    def __reduce__(self) -> tuple[type["ContactFinder"], tuple[int, float, DeviceName]]:
        return type(self), self._settings
