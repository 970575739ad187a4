"""Times each Python call on the folder's cloud.dump, and prints a line of JSON for each."""

import json
import pickle
import re
import shutil
import sys
import time
import zlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas
from scipy.sparse import coo_array

import fresh_clouds
import graintouch as gt
import scipy_groups

Call = Callable[[], object]
#: A name, the call, and the name and call of what it is held against.
Entry = tuple[str, Call, tuple[str, Call]]
LARGEST_FOR_PEERS = 10**6


def status_bytes(key: str) -> int:
    return 1024 * int(re.findall(rf"{key}:\s*(\d+)", Path("/proc/self/status").read_text())[0])


def measure(call: Call) -> dict[str, float]:
    Path("/proc/self/clear_refs").write_text("5")  # Forgets the peak.
    before, times = status_bytes("VmRSS"), list[float]()
    while sum(times) < 0.1:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return {"ms": 1000 * min(times), "bytes": status_bytes("VmHWM") - before}


def copying(*arrays: object) -> tuple[str, Call]:
    return "a copy", lambda: [np.array(array) for array in arrays]


def copying_file(name: str) -> tuple[str, Call]:
    return "cp", partial(shutil.copyfile, name, "copy")


def searches(frame: gt.Frame) -> Iterator[Entry]:
    grains = frame.centers, frame.radii, frame.box
    tree = "cKDTree", partial(scipy_groups.find_pairs, *grains[:2])
    yield "find_contacts", partial(gt.find_contacts, *grains), tree
    yield (
        "sorted, with overlaps",
        partial(gt.find_contacts, *grains, sorted=True, overlaps=True),
        tree,
    )
    yield "count_contacts", partial(gt.count_contacts, *grains), tree
    for name, skin in ("finder", 0.0), ("finder with a skin", 0.1):
        find = partial(gt.ContactFinder(skin=skin).find, *grains)
        find()
        yield name, find, tree
    found = gt.find_contacts(*grains, overlaps=True)
    ends = found.pairs.ravel()
    yield "coordination", found.coordination, ("bincount", partial(np.bincount, ends))
    rows = np.ones(len(found), bool), found.pairs.T
    yield "to_scipy", found.to_scipy, ("coo_array", lambda: coo_array(rows).tocsr())
    yield "to_pandas", found.to_pandas, copying(found.pairs, found.overlaps, found.shifts)
    yield "pickle", partial(pickle.dumps, found), copying(found.pairs, found.overlaps, found.shifts)

    def write(name: str) -> None:
        with gt.Writer(name) as writer:
            writer.add_contacts(frame, found)

    for name in "pairs.csv", "pairs.vtp":
        yield f"write {name}", partial(write, name), copying_file(name)


def analyses(frame: gt.Frame) -> Iterator[Entry]:
    tree = "cKDTree", partial(scipy_groups.find_pairs, frame.centers, frame.radii)
    yield "analyze", partial(gt.analyze, frame), tree
    yield "analyze with a sweep", partial(gt.analyze, frame, sweep=0.1), tree
    yield "analyze with a shell", partial(gt.analyze, frame, oxide_shell=0.02), tree
    analysis, tracker = gt.analyze(frame), gt.EventTracker()
    tracker.next(frame, analysis)
    yield "EventTracker.next", partial(tracker.next, frame, analysis), copying(frame.centers)
    yield "report of an analysis", analysis.to_html, tree
    yield "audit, safe", partial(gt.audit, frame, cell_size=2.01 * frame.radii.max()), tree
    lossy = partial(gt.audit, frame, cell_size=float(np.median(frame.radii)))
    yield "audit, lossy", lossy, tree
    yield "audit of pairs", partial(gt.audit, frame, pairs="pairs.csv"), tree
    yield "report of an audit", lossy().to_html, tree


def files(frame: gt.Frame) -> Iterator[Entry]:
    for name in "a.csv", "a.dump", "a.xyz", "a.vtp":
        yield f"write {name}", partial(gt.write, name, frame), copying_file(name)
        yield f"read {name}", partial(gt.read, name), copying_file(name)
    packing = "zlib", lambda: zlib.compress(Path("a.csv").read_bytes(), 1)
    yield "write a.csv.gz", partial(gt.write, "a.csv.gz", frame), packing
    yield (
        "read a.csv.gz",
        partial(gt.read, "a.csv.gz"),
        ("pandas", partial(pandas.read_csv, "a.csv.gz")),
    )
    np.save("a.npy", np.column_stack([frame.centers, frame.radii]))
    yield "read a.npy", partial(gt.read, "a.npy"), ("numpy.load", partial(np.load, "a.npy"))


def solver(frame: gt.Frame) -> Iterator[Entry]:
    start = partial(gt.Simulation, frame, Path("model.toml").read_text())
    tree = "cKDTree", partial(scipy_groups.find_pairs, frame.centers, frame.radii)
    yield "Simulation", start, tree
    simulation = start()
    state = copying(*[frame.centers] * 4)
    yield "advance(10)", partial(simulation.advance, 10), tree
    for name in "frame", "totals", "contacts":
        yield f"Simulation.{name}", getattr(simulation, name), state
    for name in "analyze", "verify":
        yield f"Simulation.{name}", getattr(simulation, name), tree
    flow = np.zeros_like(frame.centers)
    yield "set_gas_velocities", partial(simulation.set_gas_velocities, flow), copying(flow)
    yield "gas_reactions", simulation.gas_reactions, copying(flow)
    yield "set_grains", partial(simulation.set_grains, simulation.frame()), tree
    yield "save", partial(simulation.save, "a.gt"), copying_file("a.gt")
    yield "load", partial(gt.Simulation.load, "a.gt"), copying_file("a.gt")
    if len(frame) <= LARGEST_FOR_PEERS:
        slightly = replace(frame, radii=0.985 * frame.radii)
        yield "relax", partial(gt.relax, slightly, Path("model.toml").read_text()), tree
        yield "pack", partial(gt.pack, fresh_clouds.pack_case(len(frame), 1)), tree


def main() -> None:
    frame = gt.read("cloud.dump")
    known: dict[str, float] = {}
    for group in searches, analyses, files, *([solver] if "--solver" in sys.argv else []):
        for name, call, (yardstick, other) in group(frame):
            figures: dict[str, object] = {"call": name, **measure(call)}
            if len(frame) == int(sys.argv[1]):
                if yardstick != "cKDTree" or yardstick not in known:
                    known[yardstick] = measure(other)["ms"]
                figures |= {"yardstick": yardstick, "yardstick_ms": known[yardstick]}
            print(json.dumps(figures), flush=True)


if __name__ == "__main__":
    main()
