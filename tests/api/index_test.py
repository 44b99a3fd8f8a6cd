import copy
import math
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import nearglow
from nearglow._arrays import to_host

RANDOM = np.random.default_rng(1)
POINTS = RANDOM.random((3000, 3), np.float32)
PLACES = RANDOM.random((5000, 3), np.float32)


@pytest.fixture(scope="module")
def tree():
    return pytest.importorskip("scipy.spatial").KDTree(POINTS)


def assert_same(ours, theirs):
    for one, other in zip(ours, theirs, strict=True):
        assert np.shape(one) == np.shape(other)
        np.testing.assert_allclose(to_host(one), other, rtol=1e-14)


@pytest.mark.parametrize("k", [1, 8, 40, [1], [3, 1]])
def test_queries_are_those_of_scipy_in_the_places_library(convert, tree, k):
    places = convert(PLACES)
    found = nearglow.Index(convert(POINTS)).query(places, k, distance_upper_bound=0.1)
    assert_same(found, tree.query(PLACES, k, distance_upper_bound=0.1))
    if not hasattr(places, "iloc"):
        assert {(type(array), str(getattr(array, "device", ""))) for array in found} == {
            (type(places), str(getattr(places, "device", "")))
        }


def test_shapes_and_types_are_those_of_scipy(tree):
    index = nearglow.Index(POINTS)
    assert (index.n, index.m) == (tree.n, tree.m)
    for places in (PLACES[0], [1, 0, 0], PLACES[:0], PLACES[:6].reshape(2, 3, 3), PLACES[::-50]):
        for k in (1, 2, 3002):
            ours, theirs = index.query(places, k), tree.query(places, k)
            assert_same(ours, theirs)
            assert [np.asarray(one).dtype for one in ours] == [np.asarray(one).dtype for one in theirs]
    assert [type(one) for one in index.query(PLACES[0])] == [float, int]


def test_counts_and_lists_are_those_of_scipy(convert, tree):
    index = nearglow.Index(convert(POINTS))
    lists = tree.query_ball_point(PLACES, 0.13)
    assert to_host(index.count(convert(PLACES), 0.13)).tolist() == list(map(len, lists))
    offsets, rows, distances = map(to_host, index.within(convert(PLACES), 0.13))
    assert [sorted(part) for part in np.split(rows, offsets[1:-1])] == list(map(sorted, lists))
    assert_same([distances[: offsets[1]]], [tree.query(PLACES[0], int(offsets[1]))[0]])


def test_places_may_lie_elsewhere_than_the_index(to_gpu, tree):
    places = to_gpu(PLACES)
    for points, given in ((POINTS, places), (to_gpu(POINTS), PLACES)):
        found = nearglow.Index(points).query(given, 3)
        assert_same(found, tree.query(PLACES, 3))
        assert type(found[0]) is type(given)


def test_nothing_is_found_among_no_points_or_from_no_position(convert):
    distances, rows = nearglow.Index(convert(POINTS[:0])).query(convert(PLACES[:1]))
    assert (float(distances[0]), int(rows[0])) == (math.inf, 0)
    index = nearglow.Index(convert(POINTS))
    offsets, rows, _ = index.within(convert(np.full((2, 3), np.nan)), 9)
    assert (to_host(offsets).tolist(), len(rows)) == ([0, 0, 0], 0)


def test_an_index_is_a_copy_that_threads_share(convert, tree):
    points = POINTS.copy()
    index = nearglow.Index(convert(points))
    points[:] = 0
    with ThreadPoolExecutor(4) as pool:
        for found in pool.map(lambda _: index.query(convert(PLACES), 4), range(8)):
            assert_same(found, tree.query(PLACES, 4))


def test_a_query_waits_for_the_stream_that_writes_its_places(torch, tree):
    index = nearglow.Index(torch.tensor(POINTS, device="cuda"))
    source = torch.tensor(PLACES, device="cuda")
    places = torch.zeros_like(source)
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(200_000_000)
        places.copy_(source)
        assert_same(index.query(places), tree.query(PLACES))


def test_bad_arguments_are_refused():
    index = nearglow.Index(POINTS)
    for call, words in (
        (lambda: index.query(PLACES[:, :2]), "3D"),
        (lambda: index.query(PLACES, 0), "k must"),
        (lambda: index.query(PLACES, 1.5), "whole"),
        (lambda: index.query(PLACES, p=1), "Euclidean"),
        (lambda: index.query(PLACES, distance_upper_bound=math.nan), "NaN"),
        (lambda: index.count(PLACES, -1), "radius"),
    ):
        with pytest.raises(ValueError, match=words):
            call()
    with pytest.raises(TypeError):
        index.count(PLACES, np.ones(len(PLACES)))
    with pytest.raises(TypeError, match="copied"):
        copy.copy(index)


@pytest.mark.parametrize("presses", [1, 2])
def test_ctrl_c_stops_a_search_that_would_take_hours(presses):
    # From the centre of a circle, no box can be ruled out.
    code = """
import numpy as np, nearglow, signal
signal.signal(2, signal.default_int_handler)
turns = np.linspace(0, 6, 1_000_000)
index = nearglow.Index(np.c_[np.cos(turns), np.sin(turns)])
print(flush=True)
try:
    index.query(np.random.rand(1_000_000, 2) * 1e-20)
except KeyboardInterrupt:
    signal.signal(2, signal.SIG_IGN)
    print("stopped")
"""
    with subprocess.Popen(
        [sys.executable, "-c", code], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        try:
            process.stdout.readline()
            time.sleep(0.5)
            for _ in range(presses):
                process.send_signal(signal.SIGINT)
                time.sleep(0.002)
            assert process.communicate(timeout=120)[0] == b"stopped\n"
            assert process.returncode == 0
        finally:
            process.kill()
