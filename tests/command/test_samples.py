"""Other people's real files, where GRAINTOUCH_SAMPLES names a folder with an EXPECTED.tsv."""

import csv
import os
from pathlib import Path

import pytest

from helpers import refusal, summary

FOLDER = os.environ.get("GRAINTOUCH_SAMPLES")
LINES = Path(FOLDER, "EXPECTED.tsv").read_text().splitlines() if FOLDER else []
COLUMNS = {".txt": "x,y,z,radius", ".xyzr": "skip,skip,skip,x,y,z,radius"}


def within(value, expected):
    low, _, high = expected.partition("..")
    return int(low) <= value <= int(high or low)


@pytest.mark.parametrize(
    "sample", list(csv.DictReader(LINES, delimiter="\t")), ids=lambda s: s["file"]
)
def test_sample(sample):
    file = Path(FOLDER, sample["file"])
    if sample["note"].startswith("error"):
        assert "declares 2253 grains but holds 2737 rows" in refusal("contacts", file)
        assert summary("contacts", file, "--frame", 0)["grains"] == 0
        return
    options = []
    if "asks for --columns" in sample["note"]:
        assert "--columns" in refusal("contacts", file)
        options = ["--columns", COLUMNS[file.suffix]]
    found = summary("analyze", file, *options)
    assert found["grains"] == int(sample["grains"])
    assert within(found["contacts"], sample["contacts"])
    assert within(found["largest_agglomerate"], sample["largest_agglomerate"] or "0")
    if sample["exposed_area"]:
        assert found["exposed_area"] == pytest.approx(float(sample["exposed_area"]), rel=2e-4)
