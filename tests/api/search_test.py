import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import nearglow


def exact(points, place, k=1):
    distances = np.linalg.norm(np.asarray(points, np.float64) - place, axis=1)
    rows = np.argsort(distances, kind="stable")[:k]
    return [(row, pytest.approx(distances[row], rel=1e-12)) for row in rows]


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("dimensions", [2, 3])
def test_every_kind_of_array_gives_the_float64_answer(convert, dtype, dimensions):
    points = np.random.default_rng(1).random((100_003, dimensions)).astype(dtype)
    points[5] = np.nan
    place = (0.3, 0.7, 0.4)[:dimensions]
    assert [nearglow.nearest(convert(points), place)] == exact(points, place)
    assert nearglow.neighbours(convert(points), place, 7) == exact(points, place, 7)


def test_no_position_gives_none(convert):
    assert nearglow.nearest(convert(np.empty((0, 3))), (0, 0, 0)) is None
    assert nearglow.nearest(convert(np.full((1, 2), np.inf)), (0, 0)) is None
    assert nearglow.neighbours(convert(np.zeros((2, 2))), (3, 4), 10**30) == [(0, 5), (1, 5)]


def test_views_and_other_numbers_work_on_the_host():
    wide = np.random.default_rng(2).random((999, 6)) * 100
    packed = np.zeros(999, [("flag", "u1"), ("at", "f8", 2)])
    packed["at"] = wide[:, :2]
    views = [
        wide[::3, 1:3],
        wide[::-1, 4:2:-1],
        np.asfortranarray(wide[:, :2]),
        np.broadcast_to(wide[0, :2], (4, 2)),
        packed["at"],
    ]
    others = [wide[:, :2].astype(dtype) for dtype in ("i2", "u8", "f2", ">f4")]
    for points in [*views, *others, wide[:, :2].tolist()]:
        assert [nearglow.nearest(points, (30, 70))] == exact(points, (30, 70))
    assert nearglow.nearest(np.ma.masked_equal([[0, 0], [3, 4]], 0), (0, 0)) == (1, 5)


def test_views_work_on_the_gpu(to_gpu):
    wide = np.random.default_rng(2).random((99_999, 6), np.float32)
    on_gpu = to_gpu(wide)
    for rows, columns in [(slice(None, None, 3), slice(1, 3)), (slice(1, None), slice(0, 6, 2))]:
        place = (0.3, 0.7, 0.4)[: wide[rows, columns].shape[1]]
        assert nearglow.neighbours(on_gpu[rows, columns], place, 3) == exact(wide[rows, columns], place, 3)
    assert [nearglow.nearest(to_gpu(wide[:, :2].T.copy()).T, to_gpu(np.ones(2)))] == exact(
        wide[:, :2], (1, 1)
    )
    with pytest.raises(TypeError, match="float32 or float64, not float16"):
        nearglow.nearest(to_gpu(np.zeros((4, 2), np.float16)), (0, 0))


def test_it_waits_for_the_work_on_pytorchs_current_stream(torch):
    points = torch.ones(1000, 2, device="cuda", requires_grad=True)
    nearglow.nearest(points, (0, 0))
    with torch.cuda.stream(torch.cuda.Stream()):
        for row in (700, 600):
            torch.cuda._sleep(500_000_000)
            points.detach()[row].zero_()
            assert nearglow.nearest(points, (0, 0)) == (row, 0)


def test_it_waits_for_the_work_on_cupys_current_stream(cupy):
    write_late = cupy.RawKernel(
        'extern "C" __global__ void late(float* x, int row) {'
        "  for (long long start = clock64(); clock64() - start < 500000000;) {}"
        "  x[2 * row] = x[2 * row + 1] = 0; }",
        "late",
    )
    points = cupy.ones((1000, 2), "float32")
    nearglow.nearest(points, (0, 0))
    with cupy.cuda.Stream(non_blocking=True):
        for row in (700, 600):
            write_late((1,), (1,), (points, np.int32(row)))
            assert nearglow.nearest(points, (0, 0)) == (row, 0)


@pytest.mark.parametrize(
    ("points", "place", "error", "words"),
    [
        (np.zeros((2, 5)), (0, 0), ValueError, r"\(n, 2\) or \(n, 3\), not \(2, 5\)"),
        (np.zeros(4), (0, 0), ValueError, r"not \(4,\)"),
        ("points.csv", (0, 0), ValueError, "shape"),
        (np.zeros((4, 2), complex), (0, 0), TypeError, "float32 or float64, not complex128"),
        (np.zeros((4, 3)), (0, 0), ValueError, "3 numbers"),
        (np.zeros((4, 2)), ("a", "b"), ValueError, "2 numbers"),
        (np.zeros((4, 2)), (0, np.nan), ValueError, "finite"),
    ],
)
def test_a_wrong_shape_or_type_says_what_is_wanted(points, place, error, words):
    with pytest.raises(error, match=words):
        nearglow.nearest(points, place)


def test_a_frame_may_have_missing_values_but_no_text():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"x": pandas.array([None, 3], "Int64"), "y": [0.0, 4.0], "name": ["a", "b"]})
    assert nearglow.nearest(frame[["x", "y"]], (0, 0)) == (1, 5)
    assert nearglow.nearest(frame[["x", "y"]], frame.iloc[1][["x", "y"]]) == (1, 0)
    with pytest.raises(TypeError, match="'name'"):
        nearglow.nearest(frame, (0, 0))


def test_threads_search_at_once():
    points = np.random.default_rng(3).random((200_000, 2))
    with ThreadPoolExecutor(4) as pool:
        rows = list(pool.map(lambda row: nearglow.nearest(points, points[row]).row, range(200)))
    assert rows == list(range(200))


def test_a_search_releases_the_gil():
    points = np.zeros((1_000_000, 2), np.float32)
    nearglow.nearest(points, (0, 0))
    go, ran = threading.Event(), []
    other = threading.Thread(target=lambda: ran.append(go.wait()))
    other.start()
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # The other thread now runs only if this one lets go.
    try:
        go.set()
        assert any(nearglow.nearest(points, (0, 0)) and ran for _ in range(5000))
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_the_library_exports_its_own_functions_and_nothing_else():
    listing = subprocess.run(
        ["nm", "-D", "--defined-only", os.environ["NEARGLOW_LIBRARY"]],
        check=True,
        capture_output=True,
        text=True,
    )
    assert sorted(line.split()[-1].removeprefix("nearglow_") for line in listing.stdout.splitlines()) == [
        "index_count", "index_create", "index_destroy", "index_query", "index_within",
        "message", "nearest", "python_request", "searcher_create", "searcher_destroy", "version",
        "viewer_camera", "viewer_close", "viewer_color", "viewer_hovered", "viewer_live_color", "viewer_open",
        "viewer_paused", "viewer_screenshot", "viewer_select", "viewer_selected", "viewer_set_camera",
        "viewer_update",
    ]  # fmt: skip
