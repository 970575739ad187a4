"""Needs a GPU and a build with CUDA. Each of PyTorch, CuPy and JAX is tested if it is there."""

import os
import sys

import numpy as np
import pytest

import graintouch as gt
from helpers import REFERENCE, ROOT, run, summary

sys.path.append(str(ROOT / "bench"))
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
import clouds
from hostile_clouds import HOSTILE


@pytest.fixture(params=["torch", "cupy", "jax"])
def to_gpu(request):
    library = pytest.importorskip(request.param)
    if request.param == "jax":
        library.config.update("jax_enable_x64", True)
        return library.numpy.asarray
    return library.asarray if request.param == "cupy" else lambda a: library.asarray(a).cuda()


def expect_same(grains, box=None, gap=0.0):
    arguments = grains[:, :3], grains[:, 3], box, gap
    ours = gt.find_contacts(*arguments, sorted=True, overlaps=True, device="cuda")
    expected = gt.find_contacts(*arguments, sorted=True, overlaps=True)
    for name in "pairs", "shifts", "overlaps":
        assert np.array_equal(getattr(ours, name), getattr(expected, name))


@pytest.mark.parametrize("recipe", [*clouds.STANDARD, *HOSTILE], ids=lambda one: one.__name__)
def test_large_clouds_give_the_pairs_of_the_cpu(recipe):
    expect_same(clouds.make(recipe, 300_000, 3))


@pytest.mark.parametrize("recipe", [clouds.bed, clouds.powerlaw])
@pytest.mark.parametrize("away", [0, 1e6])
def test_large_sheared_boxes(recipe, away):
    grains = clouds.make(recipe, 300_000, 3)
    edge = np.ptp(grains[:, 0]) + 0.5
    box = gt.Box(edge * np.array([[1, 0, 0], [0.5, 1, 0], [0.2, -0.3, 1]]))
    grains[::7, 0] += away * edge
    expect_same(grains, box, 0.01)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_arrays_stay_on_the_gpu(to_gpu, dtype):
    grains = clouds.make(clouds.lognormal, 5000, 1).astype(dtype)
    there = to_gpu(grains)
    expected = gt.find_contacts(grains[:, :3], grains[:, 3], 20, sorted=True)
    found = gt.find_contacts(there[:, :3], there[:, 3], 20, sorted=True, overlaps=True)
    for name in "pairs", "shifts", "overlaps":
        array = getattr(found, name)
        assert type(array) is type(there)
        assert array.__dlpack_device__() == there.__dlpack_device__()
        assert array.tolist() == getattr(expected, name).tolist()
    assert gt.count_contacts(there[:, :3], 0.7) == gt.count_contacts(grains[:, :3], 0.7)


def test_results_outlive_the_next_search(to_gpu):
    centers = to_gpu(np.arange(12.0).reshape(4, 3))
    finder = gt.ContactFinder()
    results = [finder.find(centers, radius, sorted=True) for radius in (3.0, 6.0, 0.0, 9.0)]
    assert [len(found) for found in results] == [3, 5, 0, 6]
    assert results[0].pairs.tolist() == [[0, 1], [1, 2], [2, 3]]
    assert finder.find(centers[:0], 1.0).pairs.shape == (0, 2)


def test_bad_arrays(to_gpu):
    centers = to_gpu(np.array([[0, 0, 0], [0, np.nan, 0]]))
    for radii, options, cause in [
        (1.0, {}, "grain 1 has a centre"),
        (np.ones(2), {}, "the radii must be too"),
        (to_gpu(np.ones(3)), {}, "there are 2 centres"),
        (1.0, {"device": "cpu"}, "copy them to the host"),
    ]:
        with pytest.raises(gt.Error, match=cause):
            gt.find_contacts(centers, radii, **options)
    with pytest.raises(TypeError, match="float32 or float64"):
        gt.find_contacts(to_gpu(np.zeros((2, 3), np.int32)), 1.0)


def test_work_that_is_pending_on_another_stream_comes_first():
    torch = pytest.importorskip("torch")
    finder = gt.ContactFinder()
    centers = torch.arange(30.0, device="cuda").reshape(10, 3)
    assert len(finder.find(centers, 1.0)) == 0
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(10**8)
        assert len(finder.find(centers.zero_().requires_grad_(), 1.0)) == 45
        torch.cuda._sleep(10**8)
        assert gt.count_contacts(torch.arange(30.0, device="cuda").reshape(10, 3), 3.0) == 9


def test_too_little_device_memory_is_an_error_and_not_the_end():
    cupy = pytest.importorskip("cupy")
    centers = cupy.random.random((10_000_000, 3))
    finder = gt.ContactFinder()
    assert len(finder.find(centers[:9], 1.0)) == 36
    hoard = cupy.cuda.Memory(cupy.cuda.runtime.memGetInfo()[0] - 200_000_000)
    with pytest.raises(gt.ResultTooLarge, match="of the GPU's memory"):
        finder.find(centers, 1e-3)
    del hoard
    assert len(finder.find(centers, 1e-3)) > 10**6


def test_the_commands_agree_with_the_cpu():
    pairs = [run("contacts", REFERENCE, "-o", "-", "--device", one) for one in ("cpu", "cuda")]
    assert pairs[0].stdout == pairs[1].stdout
    found = summary("analyze", REFERENCE, "--device", "cuda")
    assert (found["agglomerates"], round(found["exposed_area"], 6)) == (262, 2.253463)
    audit = summary("audit", REFERENCE, "--cell-size", 0.015, "--device", "cuda", status=1)
    assert audit["missed"] == 104
