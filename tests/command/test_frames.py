import contextlib
import gzip
import os
import pty
import subprocess
from pathlib import Path

import pytest

from helpers import PROGRAM, refusal, run, save, summaries, summary


def frame(grains):
    rows = "".join(f"{x} 0 0 0.6\n" for x in range(grains))
    return f"ITEM: TIMESTEP\n{grains}\nITEM: NUMBER OF ATOMS\n{grains}\nITEM: ATOMS x y z r\n{rows}"


FIVE = "".join(frame(grains) for grains in range(5))


def chosen(*arguments, **options):
    found = summaries("contacts", *arguments, **options)
    assert all(one["frame"] == one["grains"] == one["timestep"] for one in found)
    return [one["frame"] for one in found]


@pytest.mark.parametrize(
    ("choice", "frames"),
    [
        ("last", [4]),
        ("0", [0]),
        ("3", [3]),
        ("-2", [3]),
        ("all", [0, 1, 2, 3, 4]),
        ("1:3", [1, 2]),
        ("::2", [0, 2, 4]),
        ("-3:-1", [2, 3]),
    ],
)
def test_choosing_frames(choice, frames):
    assert chosen(save("a.dump", FIVE), f"--frame={choice}") == frames
    assert chosen(save("a.gz", gzip.compress(FIVE.encode())), f"--frame={choice}") == frames
    save("step_900.dump", frame(0) + frame(1))
    save("step_1000.dump", frame(2))
    save("step_10000.dump", frame(3) + frame(4))
    assert chosen("step_*.dump", f"--frame={choice}") == frames
    assert chosen(*sorted(Path().glob("step_*")), f"--frame={choice}") == frames


def test_pipes():
    assert chosen("-", stdin=FIVE.encode()) == [4]
    assert chosen("-", "--frame", "3:", stdin=FIVE.encode()) == [3, 4]
    assert "read only once" in refusal("contacts", "-", "--frame=-2", stdin=FIVE.encode())


@pytest.mark.parametrize("choice", ["5", "-6", "7:"])
def test_a_frame_that_is_not_there(choice):
    assert "from 0 to 4" in refusal("contacts", save("a.dump", FIVE), f"--frame={choice}")


def test_the_last_of_many_long_frames():
    file = save("a.dump", frame(20000) * 30 + frame(7))
    assert summary("contacts", file)["contacts"] == 6


def test_outputs_of_a_range():
    file = save("a.dump", FIVE)
    run("contacts", file, "--frame", "2:4", "-o", "pairs_*.csv", "--grains", "grains.xyz")
    assert [Path(f"pairs_{n}.csv").read_text().count("\n") for n in (2, 3)] == [2, 3]
    assert [one["grains"] for one in summaries("contacts", "grains.xyz", "--frame", "all")] == [
        2,
        3,
    ]
    assert (
        "Put * in the name"
        in run("contacts", file, "--frame", "all", "-o", "b.csv", status=2).stderr
    )
    assert not Path("b.csv").exists()


def test_progress_shows_only_on_a_terminal():
    arguments = ["contacts", save("a.dump", FIVE), "--frame", "all"]
    assert run(*arguments).stderr == ""
    ours, theirs = pty.openpty()
    subprocess.run([PROGRAM, *arguments], stdout=subprocess.DEVNULL, stderr=theirs, check=True)
    os.close(theirs)
    shown = b""
    with contextlib.suppress(OSError):
        while more := os.read(ours, 4096):
            shown += more
    os.close(ours)
    assert b"frame 4 done, 100% read" in shown


@pytest.mark.limits_memory
def test_memory_does_not_grow_with_the_trajectory():
    def peak(frames):
        command = [PROGRAM, "contacts", "-", "--frame", "all"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as job:
            one = frame(20000).encode()
            for _ in range(frames):
                job.stdin.write(one)
            status = Path(f"/proc/{job.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0])

    assert peak(400) < 1.5 * peak(80)
