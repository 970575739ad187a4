from collections.abc import Iterator, KeysView, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    import pandas

    from ._core import Column


class Table:
    """Named NumPy columns. As with a data frame, `len` counts rows and iteration gives names.

    >>> table = Table({"grains": np.array([5, 2])})
    >>> len(table), list(table), table.row(1)
    (2, ['grains'], {'grains': 2})
    >>> int(table.to_pandas().grains.sum())
    7
    """

    __slots__ = ("_columns",)

    def __init__(self, columns: Mapping[str, NDArray[Any]]) -> None:
        self._columns = dict(columns)

    def keys(self) -> KeysView[str]:
        return self._columns.keys()

    def row(self, number: int) -> dict[str, Any]:
        """One row as plain Python values."""
        return {name: values.item(number) for name, values in self._columns.items()}

    def to_pandas(self) -> "pandas.DataFrame":
        """A data frame that shares the columns' memory."""
        import pandas

        return pandas.DataFrame(self._columns, copy=False)

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self._columns[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(next(iter(self._columns.values()), ()))

    def __repr__(self) -> str:
        return f"<Table of {len(self)} rows: {', '.join(self)}>"


def table_of(columns: "list[Column]", **first: NDArray[Any]) -> Table:
    for name, values, words, is_flag in columns:
        first[name] = np.array(words)[values - 1] if words else values != 0 if is_flag else values
    return Table(first)
