"""Times every command and call at four sizes, on clouds that the code is not tuned to."""

import json
import shutil
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

import fresh_clouds
import graintouch as gt
from analysis_speed import COMMAND
from graintouch._model import toml_of
from harness import Bench, Row

Figures = dict[str, Any]
MODEL = {
    "material": {"sand": {"density": 2600, "youngs_modulus": 1e7, "poisson_ratio": 0.25}},
    "contact": {"restitution": 0.6, "friction": 0.4},
    "gas": {"density": 1.2, "viscosity": 1.8e-5},
}
SHORT_FRAME = 1000


def prepare(folder: Path, frame: gt.Frame, seed: int) -> None:
    gt.write(folder / "cloud.dump", frame)
    (folder / "model.toml").write_text(toml_of(MODEL))
    case = {**MODEL, "grains": {"file": "cloud.dump"}, "box": {}, "time": {"steps": 10}}
    (folder / "case.toml").write_text(toml_of(case))
    (folder / "pack.toml").write_text(toml_of({"pack": fresh_clouds.pack_case(len(frame), seed)}))
    short = fresh_clouds.milled(min(len(frame), SHORT_FRAME), seed)
    rng = np.random.default_rng(seed)
    with gt.Writer(folder / "long.dump") as writer:
        for step in range(len(frame) // len(short)):
            short.centers += rng.normal(0, 0.02, short.centers.shape)
            short.timestep = step
            writer.add_grains(short)


def commands(folder: Path, frame: gt.Frame, with_solver: bool, base: int) -> Iterator[Figures]:
    fine = f"--cell-size={np.median(frame.radii)}"
    lines = [
        "contacts cloud.dump",
        "contacts cloud.dump -o pairs.csv",
        "analyze cloud.dump",
        "analyze cloud.dump -o tables",
        "analyze cloud.dump --report a.html",
        "audit cloud.dump --cell-size",
        "audit cloud.dump --cell-size --report a.html",
        "audit cloud.dump --pairs pairs.csv",
        "convert cloud.dump -o a.vtp",
    ]
    if with_solver:
        lines += ["contacts long.dump", "contacts long.dump --frame all"]
        lines += ["analyze long.dump --frame all", "run case.toml --overwrite"]
        lines += ["pack pack.toml -o a.dump"] if len(frame) <= base else []
    for line in lines:
        words = [fine if word == "--cell-size" else word for word in line.split()]
        times = list[float]()
        while sum(times) < 0.1:
            start = time.perf_counter()
            done = subprocess.run(
                ["time", "-f", "%M", str(COMMAND), *words], capture_output=True, cwd=folder
            )
            times.append(time.perf_counter() - start)
        if done.returncode > 1:
            sys.exit(done.stderr.decode())
        peak = 1024 * int(done.stderr.split()[-1])
        yield {"call": f"`{line}`", "ms": 1000 * min(times), "bytes": peak}


def lines_of(folder: Path, *command: object) -> Iterator[Figures]:
    output = subprocess.check_output(list(map(str, command)), cwd=folder)
    return map(json.loads, output.splitlines())


def survey(bench: Bench) -> Iterator[Row]:
    """Milliseconds on all cores, for the slowest cloud. The largest size is `packed` alone."""
    base = bench.count
    sizes = [100, 10**4, base, 10 * base]
    python: dict[str, dict[tuple[int, str], Figures]] = defaultdict(dict)
    native: dict[tuple[str, int, str], float] = {}
    for size in sizes:
        for recipe in fresh_clouds.FRESH[: 1 if size > base else None]:
            (folder := bench.folder / "survey").mkdir()
            frame = recipe(size, bench.seed)
            prepare(folder, frame, bench.seed)
            solver = ["--solver"] if recipe is fresh_clouds.packed else []
            script = Path(__file__).with_name("survey_calls.py")
            for figures in (
                *lines_of(folder, sys.executable, script, base, *solver),
                *commands(folder, frame, bool(solver), base),
            ):
                python[figures["call"]][size, recipe.__name__] = figures
            if size <= base:
                for figures in lines_of(folder, COMMAND.with_name("time_calls"), *solver):
                    native[figures["call"], size, recipe.__name__] = figures["ms"]
            shutil.rmtree(folder)

    more = [
        "Time a grain at 10x",
        "Bytes a grain",
        "C++ at 100",
        "Python / C++",
        "Over a yardstick",
    ]
    yield ["Call", *(f"{size:,}" for size in sizes), *more]
    for call, runs in python.items():
        worst = [
            max(
                (runs[key] for key in runs if key[0] == size), key=lambda run: run["ms"], default={}
            )
            for size in sizes
        ]
        middle, largest = runs[base, "packed"], worst[3]
        ours = {name: runs[size, name]["ms"] for size, name in runs if size == base}
        theirs = [native[call, base, name] for name in ours if (call, base, name) in native]
        small = [ms for (name, size, _), ms in native.items() if (name, size) == (call, 100)]
        held = worst[2]
        yield [
            call,
            *(f"{float(format(run['ms'], '.3g')):g}" if run else "" for run in worst),
            f"{largest['ms'] / 10 / middle['ms']:.2f}" if largest else "",
            f"{max(runs[base, name]['bytes'] for name in ours) / base:.0f}",
            f"{max(small):.2g}" if small else "",
            f"{sum(ours.values()) / sum(theirs):.2f}" if theirs else "",
            f"{held['ms'] / held['yardstick_ms']:.2g} × {held['yardstick']}"  # noqa: RUF001
            if "yardstick" in held
            else "",
        ]
