import gzip

import numpy as np
import pytest

from helpers import as_read, geometry, refusal, save, summary

GRAINS = [[0.5, -1.25, 3, 0.75], [1.5, 2, 0.001, 0.25]]
ROWS = "0.5,-1.25,3,0.75\n1.5,2,0.001,0.25\n"
CLEAN = "x,y,z,radius\n" + ROWS
DIAMETERS = "0.5,-1.25,3,1.5\n1.5,2,0.001,0.5\n"

SAVED_AS = {
    "clean": CLEAN,
    "no header": ROWS,
    "tabs": CLEAN.replace(",", "\t"),
    "aligned with tabs": CLEAN.replace(",", "\t\t"),
    "aligned with spaces": "  " + CLEAN.replace(",", "   "),
    "typeset minus": CLEAN.replace("-", "\N{MINUS SIGN}"),
    "padded": CLEAN.replace(",", " , "),
    "pipes": CLEAN.replace(",", "|"),
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "spaces and decimal commas": ROWS.replace(",", " ").replace(".", ","),
    "quoted decimal commas": 'x,y,z,r\n"0,5","-1,25",3,"0,75"\n"1,5",2,"0,001","0,25"\n',
    "mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "trailing delimiters": CLEAN.replace("\n", ",,\n"),
    "titles": "sep=,\nRun 12 of 2026, bed A\n,,,\n\n" + CLEAN,
    "titles with numbers": "Time 0.5 Step 100\n2026 1 4\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n\n,,,\n  \n"),
    "comments": "# made by hand\n" + CLEAN.replace("75\n", "75 # first\n# second\n"),
    "header in a comment": "# seed 3\n# X Y Z Diameter\n" + DIAMETERS.replace(",", " "),
    "ParaView": '"Points:0","Points:1","Points:2","Radius"\n' + ROWS,
    "long names": "Position X,Position Y,Position Z,Particle Diameter\n" + DIAMETERS,
    "another order": ',d,z,note,y,x\n0,1.5,3,"a, b",-1.25,0.5\n1,0.5,0.001,,2,1.5\n',
    "Fortran": "x y z rad\n+5.D-1 -1.25d0 3. 7.5E-01\n1.5 2 1.d-3 .25\n",
    "one unit": "x (m) y (m) z (m) r (m)\n" + ROWS.replace(",", " "),
    "two units": "x [mm],y [mm],z [mm],d [µm]\n0.5,-1.25,3,1500\n1.5,2,0.001,500\n",
    "a row of units": "x,y,z,r\nmm,mm,mm,um\n0.5,-1.25,3,750\n1.5,2,0.001,250\n",
    "colours": "x,y,z,d,r,g,b\n" + DIAMETERS.replace("\n", ",255,0,0\n"),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_tables_as_people_save_them(form):
    assert geometry(save("grains.dat", SAVED_AS[form])).tolist() == GRAINS


def test_gzip_and_pipes():
    packed = gzip.compress(CLEAN[:20].encode()) + gzip.compress(CLEAN[20:].encode())
    assert geometry(save("grains", packed)).tolist() == GRAINS
    for contents in (CLEAN.encode(), packed):
        assert summary("contacts", "-", stdin=contents)["grains"] == 2


def test_the_summary_says_what_was_read():
    assumed = summary("contacts", save("a.txt", ROWS))
    assert "assumed to be x, y, z, radius" in assumed["notes"][0]
    named = summary("contacts", save("b.txt", SAVED_AS["two units"]))
    assert (named["size_column"], named["size_is"], named["unit"]) == ("d [µm]", "diameter", "mm")
    assert summary("contacts", save("c.txt", "x,y,z,r\n"))["grains"] == 0


def test_columns_supplies_the_layout():
    labelled = save("a.txt", "A 7 0.5 -1.25 3 1.5 9\nB 8 1.5 2 0.001 0.5 9\n")
    assert geometry(labelled, "--columns", "skip,id,x,y,z,diameter").tolist() == GRAINS
    assert geometry(labelled, "--columns", "x=3,y=4,z=5,d=6").tolist() == GRAINS
    sized = save("b.csv", "x,y,z,Size\n" + DIAMETERS)
    assert geometry(sized, "--columns", "diameter=size").tolist() == GRAINS


def test_other_arrays_are_kept_and_types_select():
    header = "id,material,x,y,z,r,vx,vy,vz,density,mass\n"
    file = save("a.csv", header + "7,Al,0,0,0,1,1,2,3,2700,5\n8.0,AP,1,0,0,1,4,5,6,1950,\n")
    assert as_read(file)[0].tolist() == (7, '"Al"', 0, 0, 0, 1, 1, 2, 3, 2700, 5)
    assert as_read(file, "--types", "AP")["id"].tolist() == [8]
    numbered = save("b.csv", "type,x,y,z,r\n1,0,0,0,1\n2,0,0,0,1\n3,0,0,0,1\n")
    assert as_read(numbered, "--types", "1,3")["id"].tolist() == [0, 2]


def test_a_long_table_with_holes_reads_exactly_and_names_a_late_line():
    grains = np.random.default_rng(0).random((60_000, 4))
    lines = [",".join(map(repr, row)) + "\n" * (1 + (row[0] < 0.01)) for row in grains.tolist()]
    text = "".join(lines)
    assert np.array_equal(geometry(save("long.csv", text)), grains)
    line = text.count("\n") + 1
    assert f"line {line}: " in refusal("contacts", save("long.csv", text + "1,2,3,x\n" + text))


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("x,y,z\n1,2,3\n", 1, "no column holds a radius or a diameter"),
        ("x,y,z,size\n" + ROWS, 1, "--columns radius=NAME"),
        ("x,y,height,r\n" + ROWS, 1, "no column holds z"),
        ("a,b,c,d\n" + ROWS, 1, "no column holds x"),
        ("x,x,y,z,r\n1,1,2,3,4\n", 1, "could be the x"),
        ("x,y,z,r (um)\n" + ROWS, 1, "may be in different units"),
        ("\n1 2 3 4 5\n", 2, "5 columns and no header"),
        ("# id x y z r\n" + ROWS, 1, "the rows have 4 fields"),
        (CLEAN + "1,2,3\n", 4, "3 fields where 4 are expected"),
        (CLEAN + "1,2,3,4,5\n", 4, "5 fields where 4 are expected"),
        (CLEAN + "1,2,3,\n", 4, "'radius' is empty"),
        (CLEAN + "1,2,3,-1\n", 4, "a size must be finite and not negative"),
        (CLEAN + "1,#DIV/0!,3,1\n", 4, "'y' is '#DIV/0!'"),
        (CLEAN + "1,NaN,3,1\n", 4, "a position must be finite"),
        (CLEAN + "1,2,1e999,1\n", 4, "a position must be finite"),
        (CLEAN + "1,2,3,4 mm\n", 4, "'radius' is '4 mm'"),
        ("1,oops,3,4\n" + ROWS, 1, "is 'oops'"),
        ("x;y;z;r\n0.5;1,250;0;1\n", 2, "'y' is '1,250'"),
        ("id,x,y,z,r\n1,0,0,0,1\n1,0,0,0,1\n", 3, "the id 1 is on more than one grain"),
        ("time,x,y,z,r\n1,0,0,0,1\n2,0,0,0,1\n", 3, "another moment"),
        ("just\nwords\n", 2, "holds no grains"),
    ],
)
def test_a_bad_table_is_refused_with_its_line(text, line, cause):
    message = refusal("contacts", save("bad.csv", text))
    assert f"bad.csv, line {line}: " in message
    assert cause in message


def test_files_that_are_no_tables():
    assert "holds no grains" in refusal("contacts", save("empty.csv", ""))
    assert "UTF-16" in refusal("contacts", save("wide.csv", CLEAN.encode("utf-16")))
    assert "gone.csv: cannot be opened" in refusal("contacts", "gone.csv")
    assert "Is a directory" in refusal("contacts", ".")
    assert "cut short" in refusal("contacts", save("cut.gz", gzip.compress(CLEAN.encode())[:-9]))


@pytest.mark.parametrize("filler", [b"\n", b"1", b"0,0,0,0\n"])
def test_an_archive_that_expands_without_end(filler):
    bomb = gzip.compress(CLEAN.encode()) + gzip.compress(filler * (2**24 // len(filler))) * 300
    for file, stdin in ((save("bomb.gz", bomb), None), ("-", bomb)):
        message = refusal("contacts", file, stdin=stdin)
        assert "the limit is 200 times" in message or "line is longer" in message


@pytest.mark.parametrize("error", ["#N/A", "#DIV/0!", "#WERT!", "#NAME?"])
@pytest.mark.parametrize("before", ["", "0,0,0,1\n"])
def test_a_spreadsheet_error_is_no_comment(error, before):
    file = save("in.csv", f"x,y,z,r\n{before}{error},0,0,1\n1,1,1,1\n")
    assert f"'x' is '{error}'" in refusal("contacts", file)
