"""Times the analysis and the audit beside Voronota-LT and SciPy."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import numpy as np

import clouds
from harness import ROOT, Bench, Row, require_agreement

COMMAND = ROOT / "build/bench/graintouch"


def time_command(*command: object, repeats: int = 5) -> tuple[float, bytes]:
    """The median in milliseconds, and the output."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        done = subprocess.run(list(map(str, command)), stdout=subprocess.PIPE, check=False)
        times.append(1000 * (time.perf_counter() - start))
    if not done.stdout:
        sys.exit(f"{command} failed")
    return median(times), done.stdout


def time_voronota(grains: clouds.Grains) -> tuple[float, float, float]:
    """Milliseconds, exposed area and volume. Turning the array into its objects is not timed."""
    os.environ["OMP_NUM_THREADS"] = "1"
    import voronotalt

    del os.environ["OMP_NUM_THREADS"]
    balls = voronotalt.VectorBall([voronotalt.Ball(*row) for row in grains.tolist()])
    start = time.perf_counter()
    result = voronotalt.RadicalTessellation(balls, 0.0)
    ms = 1000 * (time.perf_counter() - start)
    area, volume = np.sum([(cell.sas_area, cell.volume) for cell in result.cells], axis=0)
    return ms, area, volume


def areas(bench: Bench) -> Iterator[Row]:
    """Areas and volumes on one core, search included, in milliseconds."""
    yield ["Cloud", "Voronota-LT", "graintouch", "Ratio", "Areas differ by", "Volumes differ by"]
    for recipe in (clouds.bed, clouds.lognormal, clouds.bimodal):
        theirs, area, volume = time_voronota(bench.load(recipe))
        ours = bench.time(engine="analyze")
        yield [
            recipe.__name__,
            f"{theirs:.0f}",
            f"{ours['ms']:.0f}",
            f"{theirs / ours['ms']:.1f}",
            f"{abs(area / ours['exposed_area'] - 1):.0e}",
            f"{abs(volume / ours['volume'] - 1):.0e}",
        ]


def commands(bench: Bench) -> Iterator[Row]:
    """Whole commands on a nine-digit CSV file and all cores, in milliseconds."""
    yield ["Cloud", "SciPy script", "analyze", "Ratio", "analyze -o", "audit, safe", "audit, lossy"]
    file = bench.folder / "cloud.csv"
    for recipe in clouds.STANDARD[:-1]:
        grains = bench.load(recipe)
        np.savetxt(file, grains, "%.9g", ",", header="x,y,z,radius", comments="")
        script = Path(__file__).with_name("scipy_groups.py")
        theirs, count = time_command(sys.executable, script, file, repeats=1)
        ours, summary = time_command(COMMAND, "analyze", file, "--json")
        counts = {
            "SciPy": int(count),
            "graintouch": json.loads(summary)["agglomerates_by_contacts"],
        }
        require_agreement(recipe.__name__, counts)
        others = [
            time_command(COMMAND, name, file, *options, repeats=3)[0]
            for name, *options in [
                ("analyze", "-o", bench.folder / "results"),
                ("audit", "--cell-size", 2.01 * grains[:, 3].max()),
                ("audit", "--cell-size", np.median(grains[:, 3])),
            ]
        ]
        cells = [f"{theirs:.0f}", f"{ours:.0f}", f"{theirs / ours:.1f}"]
        yield [recipe.__name__, *cells, *(f"{ms:.0f}" for ms in others)]
