import gzip
from pathlib import Path

import numpy as np
import pytest

from helpers import (
    FILES,
    REFERENCE,
    double_loop,
    dump_of,
    random_grains,
    refusal,
    run,
    save,
    save_grains,
    summaries,
    summary,
    table,
)

GRAINS = random_grains(60)
PAIRS = [row[:2] for row in double_loop(GRAINS)]
LAMMPS = (FILES / "lammps_plain.dump", "--pairs", FILES / "lammps_pairs.dump")


def listed(pairs, layout="{i},{j}\n", header="i,j\n"):
    return header + "".join(layout.format(i=i, j=j, row=row) for row, (i, j) in enumerate(pairs))


def audited(text, *options, status=0):
    save_grains("in.csv", GRAINS)
    return summary("audit", "in.csv", "--pairs", save("theirs", text), *options, status=status)


def errors(found):
    return tuple(found[key] for key in ("missed", "extra", "repeated", "undecided"))


def test_a_list_that_lammps_wrote():
    found = summaries("audit", *LAMMPS, "--frame", "all")
    assert [one.get("found") for one in found] == [21, None, 22]
    assert errors(summary("audit", *LAMMPS)) == (0, 0, 0, 0)
    assert "no list for this frame's timestep, 10" in refusal("audit", *LAMMPS, "--frame", 1)


def test_missed_extra_and_repeated_pairs_are_named():
    extra = next((0, j) for j in range(1, 60) if (0, j) not in PAIRS)
    found = audited(listed([*PAIRS[2:], extra, PAIRS[5][::-1]]), "-o", "out.csv", status=1)
    assert errors(found) == (2, 1, 1, 0)
    assert found["found"] == len(PAIRS) - 2
    rows = table("out.csv")
    assert [(row["i"], row["j"]) for row in rows] == [*PAIRS[:2], extra, PAIRS[5]]
    assert list(rows["overlap"] > 0) == [True, True, False, True]


def test_a_list_loses_what_its_grid_loses():
    grid = summary("audit", REFERENCE, "--cell-size", 0.015, "-o", "missed.csv", status=1)
    run("contacts", REFERENCE, "-o", "all.csv")
    kept = set(table("all.csv")[["i", "j"]].tolist()) - set(
        table("missed.csv")[["i", "j"]].tolist()
    )
    found = summary(
        "audit", REFERENCE, "--pairs", save("kept.csv", listed(kept)), "--cell-size", 0.06, status=1
    )
    assert found["exposed_area_without_missed"] == grid["exposed_area_without_missed"]
    assert sum(found[f"missed_{place}"] for place in ("home", "face", "edge", "corner")) == 104


def test_pairs_within_rounding_are_undecided():
    save("in.csv", "x,y,z,r\n1.00001,0,0,0.5\n2,0,0,0.5\n3.00001,0,0,0.5\n3.9,0,0,0.5\n")
    found = summary("audit", "in.csv", "--pairs", save("theirs", "1,2\n2,3\n"))
    assert errors(found) == (0, 0, 0, 2)
    assert errors(summary("audit", "in.csv", "--pairs", save("theirs", "0,1\n"), status=1)) == (
        1,
        0,
        0,
        0,
    )


def test_each_image_in_a_small_box_counts():
    options = (save("in.csv", "x,y,z,r\n0,0,0,0.6\n0.5,0,0,0.3\n"), "--box", 1, "--periodic", "x")
    run("contacts", *options, "-o", "ours.csv")
    assert summary("audit", *options, "--pairs", "ours.csv")["found"] == 3
    assert summary("audit", *options, "--pairs", save("once", "0 1\n"), status=1)["missed"] == 2


@pytest.mark.parametrize(
    ("layout", "header"),
    [
        ("{i} {j}\n", ""),
        ("{j}\t{i}\r\n", "\ufeffid1\tid2\r\n"),
        ("{i};{j};0,25\n", "Contacts at step 100\n\nA;B;force\n"),
        ('{row},"{i}","{j}"\n', ",source,target\n"),
        ("{row},{i},{j}\n", ",0,1\n"),
        ("{row} {i} {j} 0 1.5\n", "# written by a solver\n"),
        ("{i:.18e} {j:.18e}\n", "42\n"),
        ("2,3,{i},{j}\n", "type1,type2,particle_i,particle_j\n"),
        ("7,{i},{j} # a remark\n", "step,p,q\n"),
    ],
)
def test_tables_as_people_save_them(layout, header):
    assert audited(listed(PAIRS, layout, header))["found"] == len(PAIRS)


def test_a_gzipped_list():
    assert audited(gzip.compress(listed(PAIRS).encode()))["found"] == len(PAIRS)


def test_a_full_list_passes_and_says_so():
    found = audited(listed(PAIRS + [pair[::-1] for pair in PAIRS]))
    assert (found["full_list"], errors(found)) == (True, (0, 0, len(PAIRS), 0))
    assert not audited(listed(PAIRS * 2), status=1)["full_list"]


def test_a_list_may_number_rows_from_one():
    found = audited(listed(np.array(PAIRS[1:]) + 1), status=1)
    assert (found["counts_from_one"], errors(found)) == (True, (1, 0, 0, 0))


@pytest.mark.parametrize("text", ["", "i,j\n"])
def test_an_empty_list_misses_everything(text):
    assert audited(text, status=1)["missed"] == len(PAIRS)


def test_pairs_of_grains_that_were_not_kept_are_passed_over():
    found = summary("audit", *LAMMPS, "--types", 1)
    assert found["ignored"] == 22 - found["found"] > 0


def test_a_numbered_series_of_tables():
    save("in.dump", dump_of([[[0, 0, 0, 1], [x, 0, 0, 1]] for x in (1, 3, 1)]))
    for name, text in [("p9.csv", "1,2\n"), ("p10.csv", "i,j\n"), ("p11.csv", "i,j\n")]:
        save(name, text)
    found = summaries("audit", "in.dump", "--pairs", "p*.csv", "--frame", "all", status=1)
    assert [one["passed"] for one in found] == [True, True, False]


def test_columns_in_doubt_are_asked_for():
    text = listed(PAIRS, "{i} {j} {j}\n", "")
    save_grains("in.csv", GRAINS)
    assert "--pair-columns" in refusal("audit", "in.csv", "--pairs", save("theirs", text))
    assert audited(text, "--pair-columns", "1,3")["found"] == len(PAIRS)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("i,j\n0,1\n\n0,99\n", "theirs, line 4: no grain has the id 99"),
        ("i,j\n0,x\n0,1\n", "theirs, line 2: an id must be a whole number, but is 'x'"),
        ("i,j\n,1\n0,1\n", "line 2: an id must be"),
        ("i,j\n#REF!,1\n0,1\n", "line 2: an id must be a whole number, but is '#REF!'"),
        ("0,1\n2\n", "theirs, line 2: an id must be"),
        ("0 1\n1.00001e+06 2\n", "line 2: the id 1.00001e+06 is rounded"),
        ("step,i,j\n0,0,1\n1,0,1\n", "line 3: earlier rows are from another moment"),
        ("1\n2\n3\n4\n", "a pair needs two"),
        ("These are\nsome notes\non the run\nand no pairs\n", "not a list of pairs"),
        ("i,j\n0,1\n".encode("utf-16"), "UTF-16"),
        (dump_of([[[0, 0, 0, 1]]]), "lists atoms, not pairs"),
        ("ITEM: NUMBER OF ENTRIES\n2\nITEM: ENTRIES a b\n0 1\n", "declares 2 entries but holds 1"),
        ((FILES / "lammps_pairs.dump").read_text(), "a second timestep"),
    ],
)
def test_bad_lists_are_refused(text, cause):
    assert cause in refusal("audit", save_grains("in.csv", GRAINS), "--pairs", save("theirs", text))


def test_the_list_is_not_overwritten():
    audited(listed(PAIRS))
    assert "is an input" in refusal("audit", "in.csv", "--pairs", "theirs", "-o", "theirs")
    assert Path("theirs").read_text() == listed(PAIRS)
