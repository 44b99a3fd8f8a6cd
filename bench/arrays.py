"""Times the Python interface on PyTorch and CuPy arrays on the GPU, against each library's own argmin.

Usage: python bench/arrays.py [POINTS], with nearglow importable. The viewer benchmark needs a display.
"""

import itertools
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import cupy
import torch

import nearglow

PLACE = (0.3, 0.7)


def median_seconds(find: Callable[[], int], expected: int) -> float:
    """Wall time until the host has the row, which is checked each time."""
    seconds = []
    for _ in range(40):
        torch.cuda.synchronize()
        start = time.perf_counter()
        row = find()
        seconds.append(time.perf_counter() - start)
        if row != expected:
            sys.exit(f"row {row} was found, but {expected} was expected")
    return statistics.median(seconds)


def time_nearest(name: str, points: Any, place: Any, expected: int) -> None:
    ours = median_seconds(lambda: nearglow.neighbours(points, PLACE, 1)[0].row, expected)
    plain = median_seconds(lambda: int(((points - place) ** 2).sum(1).argmin()), expected)
    print(f"nearest, {name}: {ours * 1e3:.3f} ms; plainly {plain * 1e3:.3f} ms, {plain / ours:.1f} times")


def time_viewer(name: str, points: Any, changes: bool = False) -> None:
    """Every point moves in every frame, and the cursor should be over the window.

    If it `changes`, every frame also has new colours and another count.
    """
    ends = []
    with nearglow.Viewer(points) as viewer:
        for frame in range(200):
            points *= 0.9995
            if changes:
                viewer.update(points[frame:], color=points[frame:, 0], color_range=(0, 1))
            else:
                viewer.update()
            ends.append(time.perf_counter())
        picks = "picks" if viewer.hovered is not None else "has no cursor"
    frames = sorted(b - a for a, b in itertools.pairwise(ends[20:]))
    rate = len(frames) / sum(frames)
    print(f"viewer, {name}: {rate:.1f} fps, 99% within {frames[-2] * 1e3:.1f} ms, and {picks}")


def main() -> None:
    count = int(float(sys.argv[1])) if len(sys.argv) > 1 else 100_000_000
    tensor = torch.rand(count, 2, device="cuda", generator=torch.Generator("cuda").manual_seed(1))
    array = cupy.from_dlpack(tensor)
    exact = torch.tensor(PLACE, device="cuda", dtype=torch.float64)
    expected = int(((tensor.double() - exact) ** 2).sum(1).argmin())
    print(f"{count:,} 2D float32 points on {torch.cuda.get_device_name()}")
    time_nearest("PyTorch", tensor, exact.float(), expected)
    time_nearest("CuPy", array, cupy.array(PLACE, "float32"), expected)
    time_viewer("PyTorch", tensor)
    time_viewer("CuPy", array)
    time_viewer("PyTorch, changing count and colours", tensor, changes=True)
    time_viewer("CuPy, changing count and colours", array, changes=True)


if __name__ == "__main__":
    main()
