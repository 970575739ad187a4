from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import Reals, as_grains, per_grain
from ._box import Box, BoxLike, as_box, numbers_of


@dataclass(frozen=True)
class Source:
    """How a frame was read."""

    file: str
    format: str
    #: The frame's number in the file or series, from 0.
    frame: int
    #: Whether the ids are the file's own, and not its row numbers.
    has_ids: bool
    size_column: str
    size_is_diameter: bool
    #: The length unit that the column names give, if any.
    unit: str
    #: What the reader assumed or changed.
    notes: list[str]


@dataclass(eq=False, repr=False)
class Frame:
    """The grains at one moment. What a file does not supply is None.

    >>> Frame(np.zeros((2, 3)), np.ones(2), box=Box(10))
    <Frame of 2 grains>
    """

    centers: Reals
    radii: Reals
    #: A file's ids, or else its row numbers from 0. Results name the grains by them.
    ids: NDArray[np.int64] | None = None
    box: Box | None = None
    #: Types that a file gives as words are numbered from 1, in the order of `type_names`.
    types: NDArray[np.int32] | None = None
    type_names: list[str] = field(default_factory=list)
    velocities: Reals | None = None
    angular_velocities: Reals | None = None
    densities: Reals | None = None
    masses: Reals | None = None
    #: How far a file's rounding can have moved each grain's surface. Scale it with the lengths.
    slack: Reals | None = None
    timestep: int | None = None
    time: float | None = None
    source: Source | None = None

    def __len__(self) -> int:
        return len(self.centers)

    def __repr__(self) -> str:
        origin = f", frame {self.source.frame} of {self.source.file}" if self.source else ""
        return f"<Frame of {len(self)} grains{origin}>"


def as_frame(grains: Frame | ArrayLike, radii: ArrayLike | None, box: BoxLike) -> Frame:
    """For calls that take a frame, or centres and radii."""
    if isinstance(grains, Frame) == (radii is not None):
        raise TypeError("give either a Frame, or centres and radii")
    frame = (
        grains if isinstance(grains, Frame) else Frame(np.asanyarray(grains), np.asanyarray(radii))
    )
    return frame if box is None else replace(frame, box=as_box(box))


def _epsilon_of(values: Any) -> float:
    dtype = np.asarray(values).dtype
    return float(np.finfo(dtype if dtype.kind == "f" and dtype.itemsize < 8 else np.float64).eps)


def cloud_of(frame: Frame) -> _core.Cloud:
    centers, radii = as_grains(frame.centers, frame.radii)
    return _core.Cloud(
        centers,
        radii,
        numbers_of(frame.box),
        per_grain(frame.ids, radii.shape, "ids", np.int64),
        per_grain(frame.slack, radii.shape, "slack"),
        per_grain(frame.masses, radii.shape, "masses"),
        per_grain(frame.densities, radii.shape, "densities"),
        max(_epsilon_of(frame.centers), _epsilon_of(frame.radii)),
    )


def encoded(words: Any) -> list[bytes]:
    return [str(word).encode(errors="surrogateescape") for word in words]


def copy_of(frame: Frame) -> _core.Frame:
    return _core.Frame(
        cloud_of(frame),
        per_grain(frame.types, (len(frame),), "types", np.int32),
        encoded(frame.type_names),
        per_grain(frame.velocities, (len(frame), 3), "velocities"),
        per_grain(frame.angular_velocities, (len(frame), 3), "angular_velocities"),
        frame.timestep,
        frame.time,
    )


def frame_from(fields: dict[str, Any]) -> Frame:
    if (numbers := fields["box"]) is not None:
        fields["box"] = Box([numbers[3:6], numbers[6:9], numbers[9:12]], numbers[12:], numbers[:3])
    return Frame(**{**fields, "source": fields["source"] and Source(*fields["source"])})
