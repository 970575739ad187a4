"""Installs the project in each way, and uses it from another folder. It takes some minutes."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from helpers import REFERENCE, ROOT

CONTACTS = "0 touches 1, shift 0, overlap 0.25\n0 touches 2, shift -1, overlap 0.25\n"
FORTRAN = "1 touches 2, shift 0, overlap 0.25\n1 touches 3, shift -1, overlap 0.25\n"
FORTRAN += "pairs within a gap, from separate arrays: 2\nrefused: grain 0"
MPIRUN = ["mpirun", "--allow-run-as-root", "--oversubscribe", "-n", "2"]
SYSTEM_LIBRARIES = {"libc", "libm", "libdl", "libpthread", "libz", "libgcc_s", "libstdc++"}


def call(*command):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def build(source, *options):
    call("cmake", "-G", "Ninja", "-S", source, "-B", "build", *options)
    call("cmake", "--build", "build")


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """An install that has been moved since."""
    folder = tmp_path_factory.mktemp("install")
    call("cmake", "--install", ROOT / "build", "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


@pytest.mark.parametrize("language", ["c", "cpp", "fortran"])
def test_find_package(prefix, language):
    build(shutil.copytree(ROOT / "examples" / language, "source"), f"-DCMAKE_PREFIX_PATH={prefix}")
    assert call("build/example").startswith(FORTRAN if language == "fortran" else CONTACTS)


def test_find_package_with_mpi(prefix):
    build(shutil.copytree(ROOT / "examples/mpi", "source"), f"-DCMAKE_PREFIX_PATH={prefix}")
    lines = call(*MPIRUN, "build/example").splitlines()
    assert sorted(lines) == ["rank 0: 0 touches 1", "rank 0: 1 touches 2", "rank 1: 2 touches 3"]
    assert "1,539" in call(*MPIRUN, prefix / "bin/graintouch", "contacts", REFERENCE)


def test_the_install_has_the_command_and_passes_on_no_dependency(prefix):
    assert json.loads(call(prefix / "bin/graintouch", "demo", "--json"))["contacts"] == 1539
    for file in prefix.glob("lib*/cmake/graintouch/*"):
        text = file.read_text().replace('INTERFACE_LINK_LIBRARIES "graintouch::graintouch"', "")
        assert not any(name in text for name in ("INTERFACE_LINK", str(ROOT)))


def test_add_subdirectory():
    build(ROOT / "examples/subdirectory", "-DCMAKE_BUILD_TYPE=Release")
    assert call("build/example").startswith(CONTACTS)
    assert call("build/fortran_example").startswith(FORTRAN)


def test_a_wheel_in_a_clean_environment():
    call(sys.executable, "-m", "pip", "wheel", "--no-deps", ROOT)
    call(sys.executable, "-m", "venv", "clean")
    call("clean/bin/pip", "install", *Path().glob("*.whl"))
    job = (
        "import sys, graintouch as gt; frame = gt.read(sys.argv[1]); "
        "print(len(gt.find_contacts(frame.centers, frame.radii)), "
        "gt.analyze(frame).statistics.agglomerates, gt.instruction_set())"
    )
    built = json.loads(call(ROOT / "build/graintouch", "demo", "--json"))["instruction_set"]
    assert call("clean/bin/python", "-I", "-c", job, REFERENCE).split() == ["1539", "262", built]
    assert json.loads(call("clean/bin/graintouch", "demo", "--json"))["instruction_set"] == built
    refused = subprocess.run([*MPIRUN, "clean/bin/graintouch", "demo"], capture_output=True)
    assert (refused.returncode, refused.stdout, refused.stderr.count(b"has no MPI")) == (2, b"", 1)

    (module,) = Path("clean").glob("lib/*/site-packages/graintouch/_core.*.so")
    assert module.with_name("py.typed").exists()
    for program in (module, "clean/bin/graintouch"):
        needed = [line.split() for line in call("ldd", program).splitlines() if "=>" in line]
        outside = {name.split(".")[0] for name, _, path, *_ in needed if os.getcwd() not in path}
        assert outside <= SYSTEM_LIBRARIES
