import gzip
import resource
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest

from helpers import FILES, PROGRAM, REFERENCE, as_read, geometry, refusal, run, save, summary

FORMATS = ["csv", "dump", "xyz", "vtp", "csv.gz"]


@pytest.mark.parametrize("ending", FORMATS)
def test_doubles_survive_a_round_trip(ending):
    bits = np.random.default_rng(0).integers(0, 0x7FD0 << 48, (20000, 4))
    grains = bits.view(np.float64) * [1, -1, 1, 1]
    np.save("grains.npy", grains)
    run("convert", "grains.npy", "-o", f"copy.{ending}")
    assert np.array_equal(geometry(f"copy.{ending}"), grains)


@pytest.mark.parametrize("ending", FORMATS)
@pytest.mark.parametrize("name", ["lammps_plain.dump", "lammps_general.dump"])
def test_arrays_and_boxes_survive(name, ending):
    before = summary("convert", FILES / name, "-o", f"copy.{ending}")
    assert np.array_equal(as_read(f"copy.{ending}"), as_read(FILES / name))
    if ending in ("dump", "xyz"):
        after = summary("contacts", f"copy.{ending}")
        assert all(after[key] == before[key] for key in ("box", "periodic", "timestep"))


def test_gzip_output_is_gzip():
    run("contacts", REFERENCE, "-o", "pairs.csv.gz")
    assert gzip.decompress(Path("pairs.csv.gz").read_bytes()).count(b"\n") == 1540


def test_type_names_stay_text():
    file = save("a.csv", 'type,x,y,z,r\n=1+1,0,0,0,1\n"fine, Al",0,0,0,1\n')
    assert '"\'=1+1"' in run("convert", file, "-o", "-").stdout
    run("convert", file, "-o", "b.xyz")
    assert " fine,_Al " in Path("b.xyz").read_text()


def test_an_output_never_replaces_its_input():
    text = "x,y,z,r\n0,0,0,1\n"
    Path("link.csv").symlink_to(save("a.csv", text))
    for output in ("a.csv", "./a.csv", "link.csv"):
        assert "would replace it" in refusal("contacts", "a.csv", "-o", output)
    assert "would replace it" in refusal("convert", save("b0.csv", text), "-o", "b*.csv")
    assert "two outputs" in refusal("contacts", "a.csv", "-o", "c.csv", "--grains", "./c.csv")
    assert Path("a.csv").read_text() == Path("b0.csv").read_text() == text


def only_the_earlier_output_is_left():
    return [(file.name, file.read_text()) for file in Path().iterdir()] == [("out.dump", "earlier")]


def test_a_failed_write_leaves_the_earlier_output():
    def fill_the_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    message = refusal(
        "convert", REFERENCE, "-o", save("out.dump", "earlier"), preexec_fn=fill_the_disk
    )
    assert "out.dump: cannot be written" in message
    assert only_the_earlier_output_is_left()


def test_a_bad_later_frame_leaves_the_earlier_output():
    cut = (FILES / "lammps_plain.dump").read_bytes()[:-400]
    run("convert", "-", "--frame", "all", "-o", save("out.dump", "earlier"), stdin=cut, status=2)
    assert only_the_earlier_output_is_left()


def test_a_killed_write_leaves_the_earlier_output():
    command = [PROGRAM, "convert", "-", "--frame", "all", "-o", save("out.dump", "earlier")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as job:
        job.stdin.write((FILES / "lammps_plain.dump").read_bytes() * 1000)
        job.stdin.flush()
        job.kill()
    assert Path("out.dump").read_text() == "earlier"


def test_a_replaced_file_keeps_its_permissions():
    Path(save("pairs.csv", "earlier")).chmod(0o600)
    run("contacts", REFERENCE, "-o", "pairs.csv")
    assert Path("pairs.csv").stat().st_mode & 0o777 == 0o600
