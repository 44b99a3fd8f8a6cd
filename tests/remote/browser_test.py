"""The page, in a real Chromium."""

import json

import numpy as np
import pytest

from chromium import CONTROL, wait_for
from conftest import MARKUP
from remote_client import Relay

CANVAS_SIZE = "(({width, height}) => [width, height])(document.querySelector('canvas'))"


def open_page(chromium, url, size=(1000, 700), scale=1):
    tab = chromium.open(url, size, scale)
    wait_for(lambda: tab.value(CANVAS_SIZE) == [side * scale for side in size])
    return tab


def place_finder(tab, served, scale=1):
    """A function from the grid's coordinates to the page's, from where two hovered rows lie."""
    hovers = []
    for px in ((200, 450), (450, 200)):
        tab.mouse("Moved", *px)
        hovers.append(served.event("hover", cursor_px=[side * scale + 0.5 for side in px]))
    data, px = (np.array([hover[key] for hover in hovers]) for key in ("position", "position_px"))
    return lambda *place: (
        (px[0] + (place - data[0]) * (px[1] - px[0]) / (data[1] - data[0])) / scale
    ).tolist()


def glows_at(tab, place, scale=1):
    x, y = (int(side * scale) for side in place)
    red, _, blue = tab.screenshot()[y, x + 7 * scale].astype(int)
    return red > blue + 25


@pytest.mark.parametrize("scale", [1, 2])
def test_hover_lights_the_right_row_at_any_size(chromium, serve, grid, scale):
    served = serve(grid, "--no-tooltip")
    tab = open_page(chromium, served.url, scale=scale)
    for size in ((1000, 700), (900, 560)):
        tab.resize(*size, scale)
        wait_for(lambda size=size: tab.value(CANVAS_SIZE) == [side * scale for side in size])
        place = place_finder(tab, served, scale)
        assert not glows_at(tab, place(8, 1), scale)
        tab.mouse("Moved", *place(8.2, 1.3))
        served.event("hover", row=18)
        wait_for(lambda place=place: glows_at(tab, place(8, 1), scale))
        tab.screenshot(f"hover-{scale}")
        tab.mouse("Moved", *place(0, 9))
        wait_for(lambda place=place: not glows_at(tab, place(8, 1), scale))


def test_a_whole_job_with_typing_a_lasso_the_clipboard_and_a_download(chromium, serve, grid):
    served = serve(grid)
    tab = open_page(chromium, served.url)
    place = place_finder(tab, served)
    tab.type('wname == "Zürich ')
    tab.call("Input.insertText", text="€")  # As an input method gives it.
    tab.value("""navigator.clipboard.writeText('" and y > 0')""")
    tab.press("v", modifiers=CONTROL, commands=["paste"])
    tab.press("Enter")
    assert served.event("filter")["count"] == 27

    tab.type("l")
    tab.drag(place(0.5, 0.5), place(5, 0.5), place(5, 2.5), place(0.5, 2.5))
    assert served.event("select")["rows"] == [11, 12, 21, 22]
    tab.mouse("Moved", *place(2, 7))
    served.event("hover", row=72)
    tab.type("c")
    copied = wait_for(lambda: (text := tab.value("navigator.clipboard.readText()")).startswith("{") and text)
    assert json.loads(copied) == {"row": 72, "fields": {"x": "2", "y": "7", "name": "Zürich €"}}

    tab.type("e")
    tab.type("<i>ü.csv")
    tab.press("Enter")
    tab.click_button("Download <i>ü.csv")
    saved = wait_for(lambda: list(chromium.downloads.glob("*.csv")))
    assert saved[0].read_text(encoding="utf-8-sig").count("Zürich €") == 4
    tab.screenshot("job")

    assert tab.value("[document.title, window.hacked, document.querySelectorAll('img, b, i').length]") == [
        f"{MARKUP}.csv - nearglow",
        None,
        0,
    ]
    methods = [event.get("method") for event in chromium.events]
    assert "Runtime.exceptionThrown" not in methods
    requests = [
        e["params"]["request"]["url"]
        for e in chromium.events
        if e.get("method") == "Network.requestWillBeSent"
    ]
    assert [url for url in requests if not url.startswith(("data:", "blob:"))] == [served.url]


def test_the_wheel_and_fingers_zoom_and_a_tap_pins(chromium, serve, grid):
    served = serve(grid)
    tab = open_page(chromium, served.url)

    def spacing():
        place = place_finder(tab, served)
        return place(1, 0)[0] - place(0, 0)[0]

    before = spacing()
    tab.mouse("Wheel", 300, 300, deltaX=0, deltaY=-100)
    assert spacing() == pytest.approx(1.25 * before)
    tab.touch("Start", (250, 300), (350, 300))
    tab.touch("Move", (220, 300), (380, 300))
    tab.touch("End")
    assert spacing() == pytest.approx(1.6 * 1.25 * before, rel=0.01)
    tab.touch("Start", place_finder(tab, served)(4, 5))
    tab.touch("End")
    assert served.event("pin")["pins"] == [54]


def test_a_reload_a_dropped_link_and_a_second_tab_lose_nothing(chromium, serve, grid):
    served = serve(grid, "--select", "x < 2")
    relay = Relay(served.url)
    first = open_page(chromium, relay.url)

    def invert_selection(tab, count):
        wait_for(lambda: tab.value(CANVAS_SIZE) == [1000, 700] and not tab.value("document.body.innerText"))
        tab.type("i")
        served.event("select", count=count)

    first.value("document.querySelector('canvas').remove()")
    first.call("Page.reload")
    invert_selection(first, 80)

    def sockets():
        return sum(
            event.get("method") == "Network.webSocketHandshakeResponseReceived" for event in chromium.events
        )

    before = sockets()
    relay.drop_links()
    wait_for(lambda: first.value("1") and sockets() > before)
    invert_selection(first, 20)

    second = open_page(chromium, served.url)
    wait_for(lambda: first.shows("Another tab has taken over"))
    first.screenshot("taken-over")
    invert_selection(second, 80)
    first.click_button("take it back")
    wait_for(lambda: second.shows("Another tab has taken over"))
    invert_selection(first, 20)
    first.type("q")
    wait_for(lambda: first.shows("nearglow has ended"))
    relay.close()
