import copy
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import nearglow

CORNERS = np.array([[-1, 1], [1, 1], [-1, -1], [1, -1]], np.float32)  # From the top left.
TOP_LEFT = (150, 60)


def test_the_pick_follows_arrays_that_take_each_others_place(desktop, convert):
    with nearglow.Viewer(convert(CORNERS), color=["a", "b", None, "é"]) as viewer:
        desktop.focus()
        assert viewer.hovered is None
        desktop.point_at(*TOP_LEFT)
        desktop.update_until(viewer, lambda: viewer.hovered == 0)
        viewer.update(convert(CORNERS[::-1].copy()))
        assert viewer.hovered == 3
        with pytest.raises(ValueError, match="keep their dimensions"):
            viewer.update(convert(np.zeros((4, 3), np.float32)))
        viewer.update()
        assert viewer.hovered == 3


def test_the_pick_follows_an_array_that_changes_in_place(desktop):
    points = CORNERS.copy()
    with nearglow.Viewer(points) as viewer:
        desktop.focus()
        desktop.point_at(*TOP_LEFT)
        desktop.update_until(viewer, lambda: viewer.hovered == 0)
        points[:, 0] *= -1
        viewer.update()
        assert viewer.hovered == 1


@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize("count", [1000, 3_000_001])
def test_a_frame_waits_for_the_stream_and_selects_among_strided_points(desktop, torch, dimensions, count):
    points = torch.rand(count + 1, 5, device="cuda")[1:, 1 : 1 + dimensions]
    with nearglow.Viewer(points, color=points[:, 0]) as viewer, torch.cuda.stream(torch.cuda.Stream()):
        desktop.focus()
        desktop.point_at(*TOP_LEFT)
        desktop.update_until(viewer, lambda: viewer.hovered is not None)
        for hidden in (slice(8, None), slice(0, 7)):
            torch.cuda._sleep(200_000_000)
            points[hidden].fill_(float("nan"))
            viewer.update()
        assert viewer.hovered == 7
        points[7].fill_(0.5)
        desktop.do(
            "key", "b", "mousedown", 1, "mousemove", "--window", desktop.window, 800, 700, "mouseup", 1
        )
        desktop.update_until(viewer, lambda: viewer.selected.tolist() == [7])


def test_show_returns_the_rows_that_were_selected_when_it_closed(desktop):
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame(
        {"x": CORNERS[:, 0], "kind": pandas.Categorical(["a", "b", None, "a"]), "y": CORNERS[:, 1]}
    )

    def select_the_left_side():
        desktop.focus()
        desktop.point_at(80, 5)
        desktop.do(
            "sleep",
            1,
            "key",
            "b",
            "mousedown",
            1,
            "mousemove",
            "--window",
            desktop.window,
            400,
            770,
            "mouseup",
            1,
            "key",
            "q",
        )

    with ThreadPoolExecutor() as pool:
        user = pool.submit(select_the_left_side)
        assert nearglow.show(frame, color="kind").tolist() == [0, 2]
        user.result()


def test_ctrl_c_ends_show(desktop):
    code = "import nearglow, signal; signal.signal(2, signal.default_int_handler); nearglow.show([[0, 0]])"
    with subprocess.Popen([sys.executable, "-c", code], stderr=subprocess.PIPE, text=True) as child:
        desktop.focus()
        child.send_signal(signal.SIGINT)
        assert "KeyboardInterrupt" in child.communicate(timeout=60)[1]


def test_misuse_is_refused_and_the_viewer_goes_on(desktop):
    with pytest.raises(ValueError, match="each of the 4 points"):
        nearglow.Viewer(CORNERS, color=[1, 2])
    with pytest.raises(ValueError, match="at least one point"):
        nearglow.Viewer(np.empty((0, 2)))
    with nearglow.Viewer(np.full((3, 3), np.nan), live=False) as viewer:
        with pytest.raises(ValueError, match="another viewer"):
            nearglow.Viewer(CORNERS)
        with ThreadPoolExecutor() as pool, pytest.raises(ValueError, match="thread"):
            pool.submit(viewer.update).result()
        with pytest.raises(ValueError, match="still points"):
            viewer.update(CORNERS)
        viewer.update()
        assert viewer.is_open
    viewer.update()
    assert not viewer.is_open


def test_another_thread_may_close_a_viewer_and_later_ones_open(desktop, convert):
    viewer = nearglow.Viewer(convert(CORNERS))
    desktop.focus()
    desktop.do("key", "ctrl+a")
    desktop.update_until(viewer, lambda: len(viewer.selected) == 4)
    with ThreadPoolExecutor() as pool:
        closing = pool.submit(viewer.close)
        desktop.update_until(viewer, closing.done)
        closing.result()
    assert not viewer.is_open
    assert viewer.selected.tolist() == [0, 1, 2, 3]
    with nearglow.Viewer(CORNERS) as later:
        later.update()
        assert later.is_open


def test_with_no_display_it_says_so(monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    for _ in range(2):
        with pytest.raises(nearglow.NearglowError, match=r"no display.*widget.*serve.*render"):
            nearglow.show(CORNERS)


def test_a_thread_that_still_holds_a_closed_viewer_reads_nothing(desktop):
    viewer = nearglow.Viewer([[0.0, 0.0]])
    reader = copy.copy(viewer)
    viewer.close()
    with nearglow.Viewer([[0.0, 0.0]]) as later:
        desktop.focus()
        desktop.point_at(50, 50)
        desktop.update_until(later, lambda: later.hovered == 0)
        assert reader.hovered is None
        reader.close()
        later.update()
        assert later.is_open
