"""A viewer that keeps up with its caller's loop."""

import contextlib
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import nearglow
from remote_client import Client

CORNERS = np.array([[-1, 1], [1, 1], [-1, -1], [1, -1]], np.float32)  # From the top left.


def test_the_count_may_change_and_rows_keep_their_marks(desktop, convert):
    with nearglow.Viewer(convert(CORNERS), color=list("abab"), where="x < 5") as viewer:
        desktop.focus()
        desktop.point_at(150, 60)
        desktop.update_until(viewer, lambda: viewer.hovered == 0)
        viewer.selected = [1, 3]
        viewer.annotations = {"left": [0, 2]}
        more = np.vstack([CORNERS * 0.1, np.full((200, 2), 9), [[-1, 1]]]).astype(np.float32)
        viewer.update(convert(more))
        assert (viewer.hovered, viewer.selected.tolist()) == (204, [1, 3])
        viewer.selected = np.ones(205, bool)
        assert viewer.selected.tolist() == [0, 1, 2, 3, 204]
        viewer.update(convert(CORNERS[1:3]))
        assert (viewer.selected.tolist(), viewer.annotations["left"].tolist()) == ([0, 1], [0])
        viewer.update(convert(CORNERS[:0]))
        assert (viewer.hovered, viewer.annotations) == (None, {})
        viewer.update(convert(CORNERS))
        assert viewer.hovered == 0


@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize("count", [1000, 700_001])
def test_new_colours_give_the_picture_that_they_would_at_the_start(convert, dimensions, count):
    random = np.random.default_rng(0)
    points = convert(random.random((count, dimensions), np.float32))
    # Away from the edges between two colours, which float32 and float64 could round apart.
    values = ((random.integers(0, 255, count) + 0.5) / 255 * 10).astype(np.float32)
    values[::7] = np.nan

    def given(array):
        return array if "Frame" in type(points).__name__ else convert(array)

    keywords = {"serve": True, "legend": False, "color_range": (0, 10), "color_map": "magma"}
    with nearglow.Viewer(points, color=values, **keywords) as viewer:
        viewer.update()
        wanted = viewer.screenshot()
    with nearglow.Viewer(points, **keywords) as viewer:
        viewer.update(color=given(values[::-1].copy()))
        assert (viewer.screenshot() != wanted).any()
        viewer.update(color=given(values))
        np.testing.assert_array_equal(viewer.screenshot(), wanted)


def test_colours_on_the_gpu_are_read_in_place(desktop, torch):
    state = torch.rand(2_000_000, 3, device="cuda")
    with nearglow.Viewer(state[:, :2]) as viewer:
        state[:, 2] = 0
        viewer.update(color=state[:, 2], color_range=(0, 1))
        dark = viewer.screenshot()[100:300, 300:500].mean()
        state[:, 2] = 1
        viewer.update()
        assert viewer.screenshot()[100:300, 300:500].mean() > dark + 20
        state[1000:, 2] = 0
        desktop.focus()
        desktop.do("key", "w", "type", "value > 0.5")
        desktop.do("key", "Return")

        def keeps_a_thousand():
            viewer.selected = np.arange(5000)
            return len(viewer.selected) == 1000

        desktop.update_until(viewer, keeps_a_thousand)
        with pytest.raises(ValueError, match="pass color too"):
            viewer.update(torch.rand(2_000_001, 2, device="cuda"))


def test_the_view_follows_growing_points_until_it_is_moved(desktop, convert):
    points = np.random.default_rng(0).normal(size=(5000, 2)).astype(np.float32) * 1e-4
    with nearglow.Viewer(convert(points)) as viewer:
        for _ in range(12):
            points *= 3
            viewer.update(convert(points))
            low, high = np.reshape(viewer.camera, (2, 2))
            assert ((points > low) & (points < high)).all(axis=1).mean() > 0.99
        resting = viewer.camera
        viewer.update()
        assert viewer.camera == resting

        desktop.focus()
        desktop.point_at(300, 300)
        desktop.do("click", 4)
        desktop.update_until(viewer, lambda: viewer.camera != resting)
        moved = viewer.camera
        viewer.update(convert(points * 10))
        assert viewer.camera == moved
        viewer.camera = None
        assert viewer.camera[3] > 5 * resting[3]


def test_space_asks_for_a_pause(desktop):
    with nearglow.Viewer(CORNERS) as viewer:
        desktop.focus()
        for wanted in (True, False):
            assert viewer.paused != wanted
            desktop.do("key", "space")
            desktop.update_until(viewer, lambda wanted=wanted: viewer.paused == wanted)


def test_the_camera_and_a_screenshot(tmp_path):
    with nearglow.Viewer(np.eye(3), serve=True) as viewer:
        viewer.camera = (1, 2, 3, 10, 30, 20)
        viewer.update(np.eye(3) * 100)
        assert viewer.camera == pytest.approx((1, 2, 3, 10, 30, 20))
        assert viewer.screenshot(tmp_path / "a.png").shape[2] == 3
        assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
        for wrong in ((0, 0, 1, 1), (0, 0, 0, -1, 0, 0)):
            with pytest.raises(ValueError, match="3D camera"):
                viewer.camera = wrong
        with pytest.raises(ValueError, match="no row 3"):
            viewer.selected = [3]
    with pytest.raises(nearglow.NearglowError, match="closed"):
        viewer.screenshot()


def test_a_table_takes_new_positions_or_new_rows_and_keeps_its_columns():
    table = {"a": [0.0, 1, 2], "b": [0.0, 1, 2], "kind": list("pqp")}
    with nearglow.Viewer(table, x="a", y="b", color="kind", hide="q", serve=True) as viewer:
        viewer.update(np.array([[0.0, 0], [50, 50], [100, 100]]))
        viewer.selected = range(3)
        assert viewer.selected.tolist() == [0, 2]
        assert viewer.camera[3] > 100
        viewer.update({"kind": list("qrqp"), "a": np.arange(4), "b": np.arange(4)})
        viewer.selected = range(4)
        assert viewer.selected.tolist() == [1, 3]


def test_colours_that_are_named_follow_each_table():
    def table(count, color):
        return {"x": np.arange(count), "y": np.arange(count), "paint": [color] * count}

    def strongest_channel():
        pixels = viewer.screenshot().reshape(-1, 3)
        return pixels[pixels.max(axis=1) > 100].sum(axis=0, dtype=int).argmax()

    with nearglow.Viewer(table(50, "#FF0000"), color="paint", point_size=24, serve=True) as viewer:
        viewer.update(table(40, "#00FF00"))
        assert strongest_channel() == 1
    with nearglow.Viewer(np.arange(100).reshape(-1, 2), color="#00FF00", point_size=24, serve=True) as viewer:
        viewer.update(np.arange(80).reshape(-1, 2))
        assert strongest_channel() == 1


def test_a_search_and_hidden_categories_outlast_a_step_with_no_points():
    with nearglow.Viewer(CORNERS, color=list("qrqr"), find="q", hide="r", serve=True) as viewer:
        viewer.update(CORNERS[:0])
        viewer.update(CORNERS)
        viewer.selected = range(4)
        assert viewer.selected.tolist() == [0, 2]


def test_counts_that_start_as_a_few_labels_get_a_colour_map():
    counts = np.arange(500).repeat(2) * 37
    points = np.column_stack([counts, counts])
    with nearglow.Viewer(points, color=counts % 3, serve=True) as viewer:
        viewer.update(color=counts)
        np.testing.assert_array_equal(viewer.screenshot(), screenshot_of(points, color=counts))


def screenshot_of(points, **keywords):
    with nearglow.Viewer(points, serve=True, **keywords) as viewer:
        viewer.update()
        return viewer.screenshot()


def test_an_interrupted_update_leaves_the_colours_from_before_it(monkeypatch):
    def interrupted(*arguments, **fields):
        ask(*arguments, **fields)
        raise KeyboardInterrupt

    with nearglow.Viewer(CORNERS, color=[0.5, 1, 2, 3], serve=True) as viewer:
        viewer.update()
        before, ask = viewer.screenshot(), viewer._ask
        monkeypatch.setattr(viewer, "_ask", interrupted)
        with pytest.raises(KeyboardInterrupt):
            viewer.update(color=[9.5, 8, 7, 6])
        monkeypatch.undo()
        viewer.update()
        np.testing.assert_array_equal(viewer.screenshot(), before)


def test_a_window_and_served_viewers_on_other_threads_keep_their_own_pictures(desktop, convert):
    def run(viewer):
        with contextlib.closing(Client(viewer.url)) as client:
            client.send("drawn", number=client.receive().header["number"], seconds=0)
            client.send("size", width=1360, height=820, scale=1)
            client.send("move", x=150, y=60)
            desktop.update_until(viewer, lambda: viewer.hovered == 0)
            client.send("leave")
            for _ in range(30):
                viewer.update()
            while client.receive().header["type"] != "frame":
                pass
            return viewer.screenshot()[0, 0].tolist()

    with contextlib.ExitStack() as stack, ThreadPoolExecutor() as pool:
        window = stack.enter_context(nearglow.Viewer(convert(CORNERS[::-1].copy())))
        desktop.focus()
        desktop.point_at(150, 60)
        served = [nearglow.Viewer(convert(CORNERS), serve=True, theme=theme) for theme in ("light", "dark")]
        light, dark = (pool.submit(run, stack.enter_context(viewer)) for viewer in served)
        desktop.update_until(window, lambda: light.done() and dark.done() and window.hovered == 3)
        assert light.result() == [255, 255, 255]
        assert max(dark.result()) < 30
