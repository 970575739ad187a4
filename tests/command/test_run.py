"""graintouch run: its case file, its outputs, and its checkpoints."""

import shutil
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from ovito.io import import_file
from pytest import approx

from helpers import FILES, PROGRAM, REFERENCE, ROOT, columns, refusal, run, save, summary, table

CASE = """\
[grains]
file = "bed.data"

[material.soft]
density = 2500
youngs_modulus = 1e7
poisson_ratio = 0.3

[contact]
normal = "jkr"
surface_energy = 0.01
restitution = 0.95
friction = 0.1

[box]
periodic = "xyz"

[time]
steps = 200

[output]
directory = "out"
frame_steps = 50
series_steps = 20
"""


def case(*changes, name="case.toml"):
    text = CASE
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    Path(name).parent.mkdir(exist_ok=True)
    shutil.copy(FILES / "dynamics/bed.data", Path(name).parent)
    return save(name, text)


def contents(folder="out"):
    files = (file for file in Path(folder).rglob("*.*") if file.suffix != ".gt")
    return {str(file.relative_to(folder)): file.read_bytes() for file in files}


def test_outputs():
    found = summary("run", case(name="job/case.toml"), "--verify", 7)
    final, series = table("job/out/final.csv"), table("job/out/series.csv")
    assert final.dtype.names[:11] == ("id", *"xyz", "radius", "vx", "vy", "vz", "wx", "wy", "wz")
    assert final["id"].tolist() == list(range(1, 251))
    assert series["step"].tolist() == list(range(0, 201, 20))
    speeds = np.sum(columns(final, "vx", "vy", "vz") ** 2, axis=1)
    assert found["kinetic_energy"] == series["kinetic_energy"][-1]
    assert found["kinetic_energy"] == approx(np.sum(final["mass"] * speeds) / 2)
    assert found["mean_coordination"] == approx(final["coordination"].mean())
    assert found["contacts"] == summary("contacts", "job/out/frames/*.dump")["contacts"] > 0
    pipeline = import_file("job/out/frames/step_*.dump")
    assert pipeline.num_frames == 5
    assert np.asarray(pipeline.compute(4).particles["Angular Velocity"]) == approx(
        columns(final, "wx", "wy", "wz")
    )
    run("convert", "job/out/frames/step_000000200.vtp", "-o", "vtp.csv")
    assert np.array_equal(table("vtp.csv")["wz"], final["wz"])


def test_a_duration_is_met_exactly():
    assert summary("run", case("steps = 200", "duration = 1e-4\nstep = 3e-6"))["time"] == 1e-4
    assert table("out/series.csv")["step"].tolist() == [0, 20, 34]


def test_a_run_starts_from_another_s_final_grains():
    first = summary("run", case('periodic = "xyz"', ""))
    second = summary(
        "run",
        case(
            "bed.data",
            "out/final.csv",
            '[box]\nperiodic = "xyz"',
            "",
            "= 200",
            "= 0",
            '"out"',
            '"next"',
        ),
    )
    assert second["rotational_energy"] == approx(first["rotational_energy"]) != 0


def test_output_and_threads_change_no_bit():
    run("run", case(), "--threads", 1)
    run(
        "run",
        case('"out"', '"busy"', "= 50", "= 7", "= 20\n", "= 1\ncheckpoint_steps = 3\n"),
        "--verify",
        1,
    )
    assert contents("busy")["final.csv"] == contents()["final.csv"]


def test_an_earlier_run_is_kept_unless_it_is_to_be_replaced():
    run("run", case())
    before = contents()
    assert "--resume" in refusal("run", "case.toml")
    assert "is not a known key" in refusal("run", case("density", "densty"), "--overwrite")
    assert "missing.csv" in refusal("run", case("bed.data", "missing.csv"), "--overwrite")
    assert "would replace it" in refusal("run", case("bed.data", "out/final.csv"), "--overwrite")
    assert "contact.friction has changed" in refusal("run", case("= 0.1", "= 0.2"), "--resume")
    assert "past the end" in refusal("run", case("= 200", "= 100"), "--resume")
    run("run", case("= 2500", "= 2.5e3 # The same."), "--resume")
    assert contents() == before
    save("out/notes.txt", "mine")
    run("run", case("= 200", "= 50"), "--overwrite")
    assert len(contents()) == 8
    assert contents()["notes.txt"] == b"mine"


def test_a_finished_run_can_be_extended():
    run("run", case('"out"', '"whole"'))
    run("run", case("= 200", "= 100"))
    run("run", case(), "--resume")
    assert contents() == contents("whole")


def test_the_first_format_of_checkpoint_opens():
    run("run", case('"out"', '"whole"'))
    Path("out").mkdir()
    shutil.copy(FILES / "dynamics/format_1.gt", "out/checkpoint.gt")
    run("run", case(), "--resume")
    resumed, whole = (table(f"{folder}/final.csv") for folder in ("out", "whole"))
    assert resumed["wx"] == approx(whole["wx"], abs=1e-6)
    assert table("out/series.csv")["total_energy"] == approx(
        table("whole/series.csv")["total_energy"], 1e-9
    )


OFTEN = ("= 50", "= 300", "= 20\n", "= 100\ncheckpoint_steps = 700\n")


def stopped_after(frame, sent):
    process = subprocess.Popen(
        [PROGRAM, "run", "case.toml", "--resume"], stderr=subprocess.PIPE, text=True
    )
    while process.poll() is None and not Path(f"out/frames/step_{frame:09}.dump").exists():
        time.sleep(0.001)
    process.send_signal(sent)
    return process.communicate()[1], process.returncode


def test_a_killed_run_resumes_to_the_same_bits():
    case("= 200", "= 1000000000", *OFTEN)
    for frame in (0, 600, 2100, 3900):
        assert stopped_after(frame, signal.SIGKILL)[1] == -signal.SIGKILL
    last = max(int(file.stem[5:]) for file in Path("out/frames").glob("*.dump"))
    ending = ("= 200", f"= {last + 1000}", *OFTEN)
    run("run", case(*ending), "--resume", "--threads", 3)
    run("run", case(*ending, '"out"', '"whole"'))
    assert contents() == contents("whole")


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_a_checkpoint(sent):
    case("= 200", "= 1000000000", "= 50", "= 300", "= 20\n", "= 300\n")
    message, status = stopped_after(300, sent)
    assert status == 128 + sent
    step = int(message.split("stopped at step ")[1].split(",")[0])
    assert step >= 300
    ending = ("= 200", f"= {step + 10}", "= 50", "= 300", "= 20\n", "= 300\n")
    run("run", case(*ending), "--resume")
    run("run", case(*ending, '"out"', '"whole"'))
    assert contents() == contents("whole")


def test_two_runs_cannot_share_a_folder():
    endless = case("= 200", "= 1000000000", "= 50", "= 1000000")
    with subprocess.Popen([PROGRAM, "run", endless], stderr=subprocess.DEVNULL) as first:
        while first.poll() is None and not Path("out/checkpoint.gt").exists():
            time.sleep(0.01)
        try:
            assert "another run" in refusal("run", endless, "--resume")
        finally:
            first.kill()


def test_a_damaged_checkpoint_is_refused():
    run("run", case())
    whole = Path("out/checkpoint.gt").read_bytes()
    for damaged, cause in [
        (whole[:-1], "damaged"),
        (whole[:30], "damaged"),
        (whole[:9000] + bytes([whole[9000] ^ 1]) + whole[9001:], "checksum"),
        (whole[:22] + b"\x09" + whole[23:], "has format 9"),
        (b"", "not a graintouch checkpoint"),
    ]:
        save("out/checkpoint.gt", damaged)
        assert cause in refusal("run", "case.toml", "--resume")


WALL = "[[wall]]\npoint = [0, 0, 0]\nnormal = [0, 0, -1]\n[time]"


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (
            ("youngs_modulus", "young_modulus"),
            "line 6: 'material.soft.young_modulus' is not a known key. Did you mean 'youngs_mod",
        ),
        (
            ("[contact]", "[contacts]"),
            "line 9: 'contacts' is not a known key. Did you mean 'contact'",
        ),
        (
            ("[material.soft]", "[material]"),
            "line 5: material.density must be in a table with a name",
        ),
        (('"jkr"', '"herz"'), "line 10: contact.normal cannot be 'herz'. Did you mean 'hertz'"),
        (('"jkr"', '"hertz"'), "line 11: contact.surface_energy has no effect"),
        (("surface_energy = 0.01", ""), "needs a surface_energy"),
        (("0.95", "1.5"), "line 12: contact.restitution must be a number that is from 0 to 1"),
        (("2500", '"2500"'), "line 5: material.soft.density must be a number"),
        (("2500", "nan"), "line 5: material.soft.density must be a number"),
        (("0.3", "0,3"), "line 7"),
        (("density = 2500", ""), "line 4: material.soft.density is missing"),
        (("steps = 200", "steps = 2.5"), "line 19: time.steps must be a whole number"),
        (("steps = 200", ""), "time.steps or time.duration is needed"),
        (('"xyz"', '"xyz"\nlower = [0, 0]\nupper = [1, 1, 1]'), "line 17: box.lower must be three"),
        (("[time]", WALL), "wall 1 must run along z"),
        (("[time]", WALL, '"xyz"', '"xy"'), "starts behind wall 1"),
        (("[time]", WALL.replace("[[wall]]", "[wall]")), "line 18: wall must be a list of tables"),
        (
            (
                "[contact]",
                "[material.b]\ndensity = 1\nyoungs_modulus = 1\npoisson_ratio = 0\n[contact]",
            ),
            "of type 1, which no material",
        ),
        (("steps = 200", "steps = 200\nstep = 1e-3"), "time step of 0.001 s is unstable"),
    ],
)
def test_a_bad_case_names_its_fault(changes, message):
    error = refusal("run", case(*changes))
    assert error.splitlines()[-1].startswith("graintouch: case.toml")
    assert message in error
    assert not Path("out").exists()


def test_a_case_saved_on_windows():
    expected = summary("run", case())["kinetic_energy"]
    save("case.toml", CASE.replace("\n", "\r\n").encode("utf-8-sig"))
    assert summary("run", "case.toml", "--overwrite")["kinetic_energy"] == expected


def test_lengths_in_other_units_need_a_scale():
    save("bed.csv", "x_mm,y_mm,z_mm,d_mm\n0,0,0,1\n")
    changes = ('"bed.data"', '"bed.csv"', '[box]\nperiodic = "xyz"', "")
    assert "scale = 1e-3" in refusal("run", case(*changes))
    run("run", case(*changes, "[grains]", "[grains]\nscale = 1e-3"))
    assert table("out/final.csv")["radius"] == approx(5e-4)


def test_the_reference_cloud_starts_only_once_it_is_relaxed():
    changes = ("bed.data", str(REFERENCE), '[box]\nperiodic = "xyz"', "", "= 200", "= 2")
    assert "relax = true" in refusal("run", case(*changes))
    found = summary("run", case(*changes, "[grains]", "[grains]\nrelax = true"))
    assert (found["grains"], found["contacts"], found["kinetic_energy"]) == (2400, 0, 0)


def test_the_settling_example_starts():
    shutil.copytree(ROOT / "examples/settling", "job", ignore=shutil.ignore_patterns("out"))
    text = Path("job/case.toml").read_text()
    save("job/case.toml", text.replace("duration = 0.035", "duration = 2e-4"))
    found = summary("run", "job/case.toml")
    assert found["momentum_z"] == approx(
        -table("job/out/final.csv")["mass"].sum() * 9.81 * 2e-4, 0.02
    )
