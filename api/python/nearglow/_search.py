import ctypes
import operator
import threading
from typing import Any, NamedTuple

import numpy as np

from ._arrays import borrow, to_host
from ._library import library

_HIT = np.dtype([("row", np.uint64), ("distance", np.float64)])


class Hit(NamedTuple):
    row: int
    distance: float


class _Searcher:
    def __init__(self) -> None:
        self.handle = ctypes.c_void_p()
        self._destroy = library().nearglow_searcher_destroy
        library().nearglow_searcher_create(self.handle)

    def __del__(self) -> None:
        if self.handle:
            self._destroy(self.handle)


_this_thread = threading.local()


def neighbours(points: Any, place: Any, k: int) -> list[Hit]:
    """The `k` points nearest `place`, or all if there are fewer: nearest first, ties by lowest row.

    `points` has the shape (n, 2) or (n, 3). It is a NumPy, PyTorch, CuPy or JAX array, or a pandas DataFrame,
    and is searched in place, on the CPU or its GPU. Rows with a non-finite coordinate are skipped.
    """
    if operator.index(k) < 1:
        raise ValueError(f"k must be 1 or more, not {k}")
    borrowed = borrow(points)
    target = to_host(place)
    if target.dtype.kind == "O":  # For example, a row of a DataFrame that also has text columns.
        target = np.array(target.tolist())
    if target.shape != (borrowed.dimensions,) or target.dtype.kind not in "fiu":
        dimensions = borrowed.dimensions
        raise ValueError(
            f"the points are {dimensions}D, so place must be {dimensions} numbers, not {place!r}"
        )
    target = np.array(target, np.float64)
    if not hasattr(_this_thread, "searcher"):
        _this_thread.searcher = _Searcher()
    hits = np.empty(max(min(k, borrowed.points.count), 1), _HIT)
    found = ctypes.c_uint64()
    library().nearglow_nearest(
        _this_thread.searcher.handle, borrowed.points, target.ctypes.data, len(hits), hits.ctypes.data, found
    )
    return [Hit(*hit) for hit in hits[: found.value].tolist()]


def nearest(points: Any, place: Any) -> Hit | None:
    """The point nearest `place`, or None if no point has finite coordinates. See `neighbours`."""
    hits = neighbours(points, place, 1)
    return hits[0] if hits else None
