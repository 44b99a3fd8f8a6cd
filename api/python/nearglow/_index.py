import ctypes
import math
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

import numpy as np

from . import _gpu, _library
from ._answers import Answers, answers_for
from ._arrays import borrow, to_host
from ._library import library

_QUICK_PAIRS = 10**8  # A CPU measures this many distances within a second, and a GPU 200 times more.


def _call_stoppably(call: Callable[[Any], object], is_quick: bool) -> None:
    """Python handles Ctrl-C only on the main thread and between calls, so a long call gets another thread."""
    if is_quick or threading.current_thread() is not threading.main_thread():
        call(None)
        return
    stop = ctypes.c_int32()
    with ThreadPoolExecutor(1) as worker:
        result = worker.submit(call, stop)
        try:
            while not wait([result], 0.05).done:
                pass
        finally:
            stop.value = 1
        result.result()


class Index:
    """A sorted copy of points, on the device where they lie, for searches from many places at once.

    Points and places are NumPy, PyTorch, CuPy or JAX arrays, or pandas DataFrames. Answers are arrays of the
    places' library and device. They are exact: nearest first, and ties by lowest row. A point with a
    coordinate that is not finite is never found, and such a place has no neighbours.
    """

    _handle = ctypes.c_void_p()

    def __init__(self, points: Any) -> None:
        self._handle = ctypes.c_void_p()
        self._destroy = library().nearglow_index_destroy
        borrowed = borrow(points)
        self.n: int = borrowed.points.count  #: The number of points, and the row of a missing neighbour.
        self.m: int = borrowed.dimensions
        self._is_on_gpu = borrowed.points.memory == _library.DEVICE and self.n > 0
        _call_stoppably(
            lambda stop: library().nearglow_index_create(borrowed.points, stop, self._handle),
            self._is_quick(self.n * 100),
        )

    def __del__(self) -> None:
        if self._handle:
            self._destroy(self._handle)

    def __reduce__(self) -> Any:
        raise TypeError("an Index cannot be copied or pickled: make another from the points")

    def query(
        self,
        x: Any,
        k: int | Sequence[int] = 1,
        eps: float = 0,
        p: float = 2,
        distance_upper_bound: float = math.inf,
        workers: int = 1,
    ) -> tuple[Any, Any]:
        """The distances and rows of each place's `k` nearest points, as from SciPy's `KDTree.query`.

        `x` has the shape (..., m), and the answers (..., k), without that last axis if `k` is 1. A list of
        `k` asks for those neighbours, counting from 1. Only points nearer than `distance_upper_bound` count,
        and a missing neighbour has the distance inf and the row `n`. `eps` and `workers` are ignored.
        """
        if p != 2:
            raise ValueError(f"distances are Euclidean, so p must be 2, not {p}")
        ranks = [int(rank) for rank in np.ravel(k)]
        if min(ranks, default=0) < 1 or ranks != list(np.ravel(k)):
            raise ValueError(f"k must be 1 or more, and whole, not {k!r}")
        most = max(ranks)
        answers, shape = self._prepare(x)
        with answers.working():
            size = math.prod(shape) * most
            found = answers.empty(size, "float64"), answers.empty(size, "int64")
            self._search(library().nearglow_index_query, answers, (most, float(distance_upper_bound)), found)
            if np.ndim(k) > 0:
                chosen = np.array(ranks) - 1
                distances, rows = (array.reshape(*shape, most)[..., chosen] for array in found)
            else:
                distances, rows = (array.reshape((*shape, most) if most > 1 else shape) for array in found)
        distances, rows = answers.finished(distances), answers.finished(rows)
        if isinstance(rows, np.ndarray) and rows.ndim == 0:
            return float(distances), int(rows)
        return distances, rows

    def count(self, places: Any, radius: float) -> Any:
        """How many points are no farther than `radius` from each place. The shape (..., m) gives (...)."""
        answers, shape = self._prepare(places)
        with answers.working():
            counts = self._count(answers, radius).reshape(shape)
        return answers.finished(counts)[()]

    def within(self, places: Any, radius: float) -> tuple[Any, Any, Any]:
        """Those points, as `offsets, rows, distances`. Place i has `rows[offsets[i] : offsets[i + 1]]`."""
        answers, _ = self._prepare(places)
        with answers.working():
            offsets = answers.offsets(self._count(answers, radius))
            size = int(offsets[-1])
            distances, rows = answers.empty(size, "float64"), answers.empty(size, "int64")
            if size > 0:
                self._search(
                    library().nearglow_index_within, answers, (float(radius),), (offsets, distances, rows)
                )
        return answers.finished(offsets), answers.finished(rows), answers.finished(distances)

    def _is_quick(self, pairs: int) -> bool:
        return pairs <= _QUICK_PAIRS * (200 if self._is_on_gpu else 1)

    def _prepare(self, places: Any) -> tuple[Answers, tuple[int, ...]]:
        """Flattens the places, and returns their shape without its last axis."""
        if _gpu.is_on_gpu(places) and not hasattr(places, "shape"):
            places = to_host(places)
        if not hasattr(places, "shape") or len(places.shape) != 2:
            places = places if hasattr(places, "reshape") else np.array(np.asarray(places).tolist())
        shape = tuple(places.shape)
        if not shape or shape[-1] != self.m:
            raise ValueError(
                f"the points are {self.m}D, so places must have the shape (..., {self.m}), not {shape}"
            )
        flat = places if len(shape) == 2 else places.reshape(-1, self.m)
        return answers_for(flat, self._is_on_gpu), shape[:-1]

    def _count(self, answers: Answers, radius: float) -> Any:
        counts = answers.empty(len(answers.places), "int64")
        self._search(library().nearglow_index_count, answers, (float(radius),), [counts])
        return counts

    def _search(
        self, function: Any, answers: Answers, settings: Sequence[float], arrays: Sequence[Any]
    ) -> None:
        # A second Ctrl-C can leave the worker behind, so the call must keep the arrays alive.
        held = [(array, answers.address(array)) for array in arrays]
        # Last, so that the search also waits for the work that made those arrays.
        places = borrow(answers.places, "places")
        # At worst each place is measured against every point, and each hit is sorted.
        pairs = len(answers.places) * self.n + 100 * len(arrays[-1])
        _call_stoppably(
            lambda stop: function(
                self._handle, places.points, *settings, *(address for _, address in held), stop
            ),
            self._is_quick(pairs),
        )
