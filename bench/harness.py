"""What the benchmark tables share."""

import json
import os
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import clouds
from clouds import Grains

ROOT = Path(__file__).resolve().parent.parent
Row = list[str]


class Bench:
    def __init__(self, folder: Path, count: int, seed: int) -> None:
        self.folder, self.count, self.seed = folder, count, seed
        self.cloud = folder / "cloud"

    def load(self, recipe: clouds.Recipe, times: int = 1) -> Grains:
        grains = clouds.make(recipe, times * self.count, self.seed)
        grains.tofile(self.cloud)
        return grains

    def time(self, *options: str, engine: str = "graintouch") -> dict[str, Any]:
        command = [str(ROOT / "build/bench/time_search"), engine, str(self.cloud), *options]
        figures: dict[str, Any] = json.loads(subprocess.check_output(command))
        return figures


def core_counts() -> list[int]:
    return [count for count in (2, 4, 8, 16) if count <= len(os.sched_getaffinity(0))]


def require_agreement(name: str, counts: dict[str, int]) -> None:
    if len(set(counts.values())) > 1:
        sys.exit(f"the counts for {name} differ: {counts}")


def print_table(caption: str | None, rows: Iterable[Row]) -> None:
    print(f"\n{caption}\n")
    for number, row in enumerate(rows):
        print(f"| {' | '.join(row)} |", flush=True)
        if number == 0:
            print("|---" * len(row) + "|")
