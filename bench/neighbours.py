"""Times nearglow.Index beside CuPy's KDTree on the GPU, or beside SciPy's on the CPU, and checks its answers.

Usage: python bench/neighbours.py gpu|cpu [--points N] [--ours] [CASE ...], with nearglow importable.
"""

import argparse
import functools
import importlib
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

import nearglow

# The shape of the points, their dimensions and type, and the number of places if there are few.
CASES: dict[str, tuple[str, int, str, int | None]] = {
    "uniform": ("uniform", 3, "float32", None),
    "clustered": ("clustered", 3, "float32", None),
    "2D": ("uniform", 2, "float32", None),
    "float64": ("uniform", 3, "float64", None),
    "scan": ("scan", 3, "float64", None),
    "1000-places": ("uniform", 3, "float32", 1000),
}
CHECKED_PLACES = 1000
MOST_CUPY_PLACES = 1_000_000  # Its time for all is taken to be in proportion.


def points_of(xp: Any, shape: str, count: int, dimensions: int, seed: int) -> Any:
    """In no order. A scan is hilly ground with trees on a fifth of it, in centimetres and far from zero."""
    random = xp.random.RandomState(seed)
    uniform = random.rand(count, dimensions)
    if shape == "clustered":
        layout = xp.asarray(np.random.default_rng(0).random((64, dimensions + 1)))[
            random.randint(0, 64, count)
        ]
        return layout[:, 1:] + random.randn(count, dimensions) * (0.005 + 0.03 * layout[:, :1])
    if shape == "scan":
        x, y = 1000 * uniform[:, 0], 1000 * uniform[:, 1]
        trees = (xp.sin(x / 3) * xp.sin(y / 3) > 0.45) * 15 * uniform[:, 2]
        z = 400 + 20 * xp.sin(x / 90) * xp.cos(y / 130) + trees + 0.03 * random.randn(count)
        return xp.stack([x + 637_000, y + 849_000, z], 1).round(2)
    return uniform


def timed(call: Callable[[], Any], xp: Any) -> tuple[float, Any]:
    """The median wall time in milliseconds, of as many calls as fit half a second, and the last result."""
    seconds: list[float] = []
    result = None
    while sum(seconds) < 0.5 or (xp is not np and len(seconds) < 3):
        result = None
        start = time.perf_counter()
        result = call()
        if xp is not np:
            xp.cuda.runtime.deviceSynchronize()
        seconds.append(time.perf_counter() - start)
    return 1e3 * statistics.median(seconds), result


def check(xp: Any, points: Any, places: Any, distances: Any, rows: Any) -> None:
    """Compares a few places' distances with a plain scan."""
    for i in range(0, len(places), len(places) // 3):
        plain = xp.sqrt(((points.astype("float64") - places[i]) ** 2).sum(1))
        found = distances[i].ravel()
        nearest = xp.sort(plain[plain <= found[-1] * 1.001])[: len(found)]
        if not xp.allclose(found, nearest, 1e-12, 0) or not xp.allclose(found, plain[rows[i]], 1e-12, 0):
            sys.exit(f"place {i} got a wrong answer")


def run_case(xp: Any, name: str, count: int, with_peer: bool) -> None:
    shape, dimensions, dtype, few = CASES[name]
    points = points_of(xp, shape, count, dimensions, 1).astype(dtype)
    places = points_of(xp, shape, few or count, dimensions, 2).astype(dtype)
    milliseconds, index = timed(lambda: nearglow.Index(points), xp)
    ours = [milliseconds]
    samples = {}
    for k in (1, 8, 32):
        milliseconds, (distances, rows) = timed(functools.partial(index.query, places, k), xp)
        check(xp, points, places, distances, rows)
        ours.append(milliseconds)
        samples[k] = distances[:CHECKED_PLACES].copy()
        del distances, rows
    print(f"{name:12} {'nearglow':9}", *(f"{one:10.2f}" for one in ours), flush=True)
    if not with_peer:
        return

    if xp is np:
        # Its sliding midpoint rule builds twice as fast as its default, and searches as fast.
        kind = functools.partial(importlib.import_module("scipy.spatial").KDTree, balanced_tree=False)
        asked, settings = places, {"workers": -1}
    else:
        kind = importlib.import_module("cupyx.scipy.spatial").KDTree
        asked, settings = places[:MOST_CUPY_PLACES], {}
    milliseconds, tree = timed(lambda: kind(points), xp)
    theirs = [milliseconds]
    for k, expected in samples.items():
        milliseconds, (distances, _) = timed(functools.partial(tree.query, asked, k, **settings), xp)
        if not xp.allclose(distances[:CHECKED_PLACES], expected, 1e-4, 1e-7):
            sys.exit("the peer's answers differ")
        theirs.append(milliseconds * len(places) / len(asked))
        del distances, _
    print(f"{'':12} {'SciPy' if xp is np else 'CuPy':9}", *(f"{one:10.2f}" for one in theirs), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("device", choices=["gpu", "cpu"])
    parser.add_argument("cases", nargs="*", default=list(CASES), help=", ".join(CASES))
    parser.add_argument("--points", type=float, default=1e7)
    parser.add_argument("--ours", action="store_true", help="leave out the peer")
    arguments = parser.parse_intermixed_args()
    xp = importlib.import_module("cupy") if arguments.device == "gpu" else np
    print(f"{'ms':22}", *(f"{title:>10}" for title in ("build", "k = 1", "k = 8", "k = 32")))
    for name in arguments.cases:
        run_case(xp, name, int(arguments.points), not arguments.ours)


if __name__ == "__main__":
    main()
