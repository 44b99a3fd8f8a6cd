"""The events of release 0.1, from a real window. Never edit this file: see conftest.py."""

import os
import queue
import shlex
import threading
from pathlib import Path

import controls
import pytest

from conftest import HANG_SECONDS, expect, focus, parse, run


class Window:
    def __init__(self, start, flags):
        words = shlex.split(f"{flags} --events --size 900x600")
        self.program = start(os.environ["NEARGLOW_PROGRAM"], *words)
        self.lines, self.unread = queue.Queue(), []
        threading.Thread(target=self.read, daemon=True).start()
        self.ready = self.event("ready")
        self.id = focus(".")

    def read(self):
        for line in self.program.stdout:
            self.lines.put(line)
        self.lines.put(None)

    def event(self, kind, seconds=HANG_SECONDS):
        """The oldest unread event of this kind. The order of different kinds does not matter."""
        while not (found := [event for event in self.unread if event["event"] == kind]):
            line = self.lines.get(timeout=seconds)
            assert line is not None, f"the program ended with no {kind} event"
            self.unread.append(parse(line))
        self.unread.remove(found[0])
        return found[0]

    def press(self, action, kind):
        run("xdotool", *controls.press(action))
        return self.event(kind)

    def point_at(self, x_px, y_px):
        run("xdotool", "mousemove", "--window", self.id, x_px, y_px)
        return self.event("hover")

    def enter_7(self, action, kind):
        """Types 7, which is no shortcut, into the text box that `action` opens.

        No event says when a box has the keyboard, so a try that comes too early is followed by a slower one.
        """
        for pause in (0.25, 1, 4, 12):
            run("xdotool", *controls.enter(action, "7", pause))
            try:
                return self.event(kind, seconds=2 + pause)
            except queue.Empty:
                run("xdotool", *controls.press("cancel"), "sleep", pause)
        pytest.fail(f"no {kind} event")


def test_hovering_pinning_saving_and_quitting(start):
    window = Window(start, "towns.csv --backend cpu --bounds 2,3,4,5 --aspect equal --pin 0 --k 2")
    expect(window.ready, {"rows": 5, "backend": "cpu", "size_px": [900, 600]})
    expect(window.event("pin"), {"row": 0, "distance": None, "pins": [0]})

    hover = window.point_at(*controls.FREE_PX)
    expect(hover, {"row": 1, "position": [3.0, 4.0]})
    assert hover["cursor_px"] == pytest.approx(controls.FREE_PX, abs=1)
    assert hover["cursor"] == pytest.approx([3, 4], abs=2)
    # The step from the point to the cursor has the same direction in pixels, where y runs down.
    step = complex(*hover["cursor"]) - complex(3, 4)
    step_px = (complex(*hover["cursor_px"]) - complex(*hover["position_px"])).conjugate()
    assert step_px / abs(step_px) == pytest.approx(step / abs(step), abs=0.05)

    pin = window.press("pin", "pin")
    expect(pin, {"row": 1, "position": [3.0, 4.0], "fields": {"name": "Bré", "size": "20"}, "distance": 5.0})
    expect(pin, {"pins": [0, 1], "neighbours": [{"row": 0, "distance": 5.0}, {"row": 2, "distance": 5.0}]})
    expect(window.press("unpin", "unpin"), {"row": 1, "pins": [0]})
    expect(window.point_at(1500, 900), {"row": None, "cursor": None})

    saved = window.press("screenshot", "saved")
    expect(saved, {"rows": None})
    assert Path(saved["path"]).read_bytes().startswith(b"\x89PNG")
    run("xdotool", *controls.press("quit"))
    assert window.program.wait() == 0


def test_colouring_filtering_selecting_and_searching(start):
    window = Window(start, "towns.csv --color kind --hide farm --where 'size > 2'")
    expect(window.event("color"), {"column": "kind"})
    expect(window.event("filter"), {"where": "size > 2", "count": 2})
    expect(window.press("select_all", "select"), {"count": 2, "rows": [2, 4]})
    expect(window.press("select_none", "select"), {"count": 0, "rows": []})
    expect(window.enter_7("search", "match"), {"row": 2, "count": 2})


def test_opening_another_file_from_a_paused_scene(start):
    Path("7").write_text("x,y,z\n1,2,3\n")
    window = Window(start, "--scene particles --count 100 --seed 3 --time 2 --paused")
    hover = window.point_at(*controls.FREE_PX)
    place = "--at={},{}".format(*hover["position"])
    query = ["query", "--scene", "particles", "--count", 100, "--seed", 3, "--time", 2, place, "--json"]
    expect(parse(run(os.environ["NEARGLOW_PROGRAM"], *query)), {"row": hover["row"], "distance": 0.0})

    opened = window.enter_7("open", "open")
    expect(opened, {"rows": 1})
    assert Path(opened["source"]).samefile("7")
