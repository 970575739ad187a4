import os
from collections.abc import Mapping
from typing import Any

from . import _core
from ._frame import Frame, frame_from
from ._model import toml_of
from ._read import Path


def pack(case: Path | Mapping[str, Any], threads: int = 0) -> Frame:
    """Builds grains that do not overlap, from a case file or from its `pack` table as a dict.

    >>> bed = pack({"count": 500, "fraction": 0.6, "species": {"glass": {"diameter": 1e-3}}})
    >>> len(bed), bed.type_names, bed.box.periodic
    (500, ['glass'], (True, True, True))
    """
    if isinstance(case, str | os.PathLike):
        return frame_from(_core.pack(case, threads))
    return frame_from(_core.pack_text(toml_of({"pack": case}), threads))
