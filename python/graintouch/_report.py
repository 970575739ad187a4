import html
import os

import numpy as np

from . import _core
from ._frame import Frame, encoded
from ._read import Path


class Reporting:
    """A result that has the page of the command's `--report`. A notebook displays it."""

    def _report(self) -> _core.Report:
        raise NotImplementedError

    def to_html(self) -> str:
        return self._report().html()

    def write_report(self, file: Path) -> None:
        """Writes a page that opens offline."""
        self._report().write(os.fspath(file))

    def _repr_html_(self) -> str:
        return (
            f'<iframe title="graintouch" srcdoc="{html.escape(self.to_html())}" '
            'sandbox="allow-scripts allow-downloads" '
            'style="width: 100%; height: 900px; border: 0"></iframe>'
        )


def kept(frame: Frame) -> Frame:
    """A copy of what a page is made from, since the caller may change the frame."""
    copy = Frame(np.array(frame.centers), np.array(frame.radii), box=frame.box, source=frame.source)
    for name in ("ids", "slack", "masses", "densities"):
        if (values := getattr(frame, name)) is not None:
            setattr(copy, name, np.array(values))
    return copy


def report_on(frame: Frame, unit: str = "") -> _core.Report:
    if source := frame.source:
        return _core.Report(encoded([source.file, source.unit, *source.notes]), source.frame)
    return _core.Report(encoded(["", unit]), 0)
