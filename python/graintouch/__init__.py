"""Every contact between spheres of mixed sizes, their agglomerates, and their exposed area.

>>> import graintouch as gt
>>> centers, radii = [[0, 0, 0], [1.5, 0, 0], [9, 0, 0]], [1, 1, 0.5]
>>> gt.find_contacts(centers, radii).pairs.tolist()
[[0, 1]]
>>> gt.analyze(centers, radii).statistics.lone_grains
1
"""

from ._analysis import Analysis, EventTracker, Statistics, analyze
from ._audit import Audit, PairReader, audit
from ._box import Box
from ._contacts import ContactFinder, Contacts, count_contacts, find_contacts
from ._core import instruction_set
from ._core import version as __version__
from ._cuda import GpuContacts
from ._errors import Error, ResultTooLarge
from ._frame import Frame, Source
from ._pack import pack
from ._read import read, read_frames
from ._run import Progress, RunResult, run
from ._simulation import ContactForces, Simulation, relax
from ._table import Table
from ._write import Writer, write

__all__ = [
    "Analysis",
    "Audit",
    "Box",
    "ContactFinder",
    "ContactForces",
    "Contacts",
    "Error",
    "EventTracker",
    "Frame",
    "GpuContacts",
    "PairReader",
    "Progress",
    "ResultTooLarge",
    "RunResult",
    "Simulation",
    "Source",
    "Statistics",
    "Table",
    "Writer",
    "__version__",
    "analyze",
    "audit",
    "count_contacts",
    "find_contacts",
    "instruction_set",
    "pack",
    "read",
    "read_frames",
    "relax",
    "run",
    "write",
]
