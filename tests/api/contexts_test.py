"""A caller that makes and destroys CUDA contexts of its own, as ManagedCuda does."""

import ctypes
import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest

from nearglow import _library

POINTS = np.array([[0, 0], [3, 4], [6, 0]], np.float32)


class Caller:
    def __init__(self):
        self.driver = ctypes.CDLL("libcuda.so.1")
        self.call("cuInit", 0)
        self.library = _library.library()
        self.searcher = ctypes.c_void_p()
        self.library.nearglow_searcher_create(self.searcher)

    def call(self, name, *arguments):
        if status := getattr(self.driver, name)(*arguments):
            raise OSError(f"{name} gave {status}")

    def new_context(self):
        """Returns it, and points in its memory."""
        context, memory = ctypes.c_void_p(), ctypes.c_uint64()
        size = ctypes.c_size_t(POINTS.nbytes)
        self.call("cuCtxCreate_v2", ctypes.byref(context), 0, 0)
        self.call("cuMemAlloc_v2", ctypes.byref(memory), size)
        self.call("cuMemcpyHtoD_v2", memory, ctypes.c_void_p(POINTS.ctypes.data), size)
        return context, _library.Points(x=memory.value, y=memory.value + 4, count=3, stride=8, memory=1)

    def current(self):
        context = ctypes.c_void_p()
        self.call("cuCtxGetCurrent", ctypes.byref(context))
        return context.value

    def has_primary_context(self):
        flags, is_active = ctypes.c_uint(), ctypes.c_int()
        self.call("cuDevicePrimaryCtxGetState", 0, ctypes.byref(flags), ctypes.byref(is_active))
        return bool(is_active.value)

    def search(self, points):
        before = self.current()
        hits, found = np.zeros((2, 2), np.uint64), ctypes.c_uint64()
        place = (ctypes.c_double * 2)(5, 1)
        self.library.nearglow_nearest(self.searcher, points, place, 2, hits.ctypes.data, found)
        assert hits[:, 0].tolist() == [2, 1]
        assert self.current() == before


def search_in_one_context_after_another():
    caller = Caller()
    for _ in range(3):
        context, points = caller.new_context()
        caller.search(points)
        with ThreadPoolExecutor() as pool:
            pool.submit(caller.search, points).result()
        caller.call("cuCtxDestroy_v2", context)
    caller.library.nearglow_searcher_destroy(caller.searcher)
    return caller.has_primary_context()


def search_in_two_contexts_by_turns():
    caller = Caller()
    both = [caller.new_context()[1] for _ in range(2)]
    for points in both * 2:
        caller.search(points)
    with ThreadPoolExecutor() as pool:
        pool.submit(caller.library.nearglow_searcher_destroy, caller.searcher).result()
    return caller.has_primary_context()


def close_viewers_before_and_after_their_context():
    caller = Caller()
    for closes_first in (False, True, False):
        context, points = caller.new_context()
        viewer, is_open = ctypes.c_void_p(), ctypes.c_int32()
        live, floats, library = 1, 0, caller.library
        assert library.nearglow_viewer_open(ctypes.byref(points), live, None, ctypes.byref(viewer)) == 0
        values, ends = ctypes.c_void_p(points.y), map(ctypes.c_double, (0, 4))
        assert (
            library.nearglow_viewer_live_color(viewer, b"height", values, ctypes.c_uint64(8), floats, *ends)
            == 0
        )
        for count in (3, 2):
            points.count = count
            assert library.nearglow_viewer_update(viewer, ctypes.byref(points), ctypes.byref(is_open)) == 0
        assert is_open.value == 1
        if not closes_first:
            caller.call("cuCtxDestroy_v2", context)
        with ThreadPoolExecutor() as pool:
            pool.submit(caller.library.nearglow_viewer_close, viewer).result()
        if closes_first:
            caller.call("cuCtxDestroy_v2", context)
    return caller.has_primary_context()


def in_new_process(job):
    """Where no other library has made a context."""
    try:
        Caller()
    except OSError as error:
        (pytest.fail if "NEARGLOW_REQUIRE_GPU" in os.environ else pytest.skip)(f"no GPU: {error}")
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(job).result()


@pytest.mark.parametrize("job", [search_in_one_context_after_another, search_in_two_contexts_by_turns])
def test_a_searcher_follows_the_callers_contexts_and_makes_none(job, capfd):
    assert not in_new_process(job)
    assert capfd.readouterr().err == ""


@pytest.mark.usefixtures("desktop")
def test_so_does_a_viewer(capfd):
    assert not in_new_process(close_viewers_before_and_after_their_context)
    assert capfd.readouterr().err == ""
