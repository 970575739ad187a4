import multiprocessing
import os
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import starmap

import numpy as np
import pytest

import graintouch as gt
from helpers import random_grains

FINDER = gt.ContactFinder(threads=2)


def search(seed):
    grains = random_grains(40_000, seed, edge=40)
    return FINDER.find(grains[:, :3], grains[:, 3])


def digest(found):
    return found.pairs.tobytes(), found.overlaps.tobytes()


def test_threads_share_a_finder():
    expected = [digest(search(seed)) for seed in range(12)]
    with ThreadPoolExecutor(4) as pool:
        assert list(map(digest, pool.map(search, range(12)))) == expected


def test_children_search_after_their_parent_has():
    expected = [digest(search(seed)) for seed in range(4)]
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert list(map(digest, pool.map_async(search, range(4)).get(timeout=120))) == expected
    assert digest(search(0)) == expected[0]


@pytest.mark.parametrize("threads", [1, 2])
def test_another_thread_runs_and_interrupts_a_long_call(threads):
    centers = np.random.default_rng(0).random((500_000, 3))
    begun, interval = threading.Event(), sys.getswitchinterval()
    threading.Thread(target=lambda: begun.wait() and os.kill(os.getpid(), signal.SIGINT)).start()
    sys.setswitchinterval(1000)  # The thread then runs only when the call gives up the GIL.
    counts, arguments = [], [(centers, centers[:, 0], None, 0, threads, gt._core.Device.cpu)]
    try:
        begun.set()
        with pytest.raises(KeyboardInterrupt):
            # No bytecode runs between the call and the append, so a late interrupt leaves a count.
            counts.extend(starmap(gt._core.count, arguments))
    finally:
        sys.setswitchinterval(interval)
    assert counts == []
    assert gt.count_contacts(centers[:10], 1, threads=threads) == 45
