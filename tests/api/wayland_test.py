"""The window under Weston, at scale 2, judged by the requests that it sends.

NEARGLOW_TEST_GLFW names a GLFW library that has Wayland, for systems whose own has not.
"""

import os
import re
import shutil
import subprocess
import sys
import time

import pytest

OPEN = """
import sys, time, nearglow
viewer = nearglow.Viewer([[0.0, 0.0], [1.0, 1.0]], live={live})
def update_for(seconds):
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        viewer.update()
    assert viewer.is_open
"""


@pytest.fixture
def under_weston(display, tmp_path):
    """Runs Python code, and returns its Wayland requests. GLFW 3.4 needs a seat, which headless lacks."""
    if not shutil.which("weston"):
        pytest.skip("weston is not installed")
    tmp_path.chmod(0o700)
    shared = {**os.environ, "XDG_RUNTIME_DIR": str(tmp_path), "DISPLAY": display}
    client = {**shared, "DISPLAY": "", "WAYLAND_DISPLAY": "test", "WAYLAND_DEBUG": "client"}
    client["LD_PRELOAD"] = os.environ.get("NEARGLOW_TEST_GLFW", "")
    flags = (
        "--backend=x11-backend.so --use-pixman --no-config --socket=test --scale=2 --width=960 --height=540"
    )

    def run(code, idle_seconds=0):
        command = ["weston", *flags.split(), f"--idle-time={idle_seconds}"]
        with subprocess.Popen(command, env=shared, stderr=subprocess.DEVNULL) as weston:
            try:
                while not (tmp_path / "test").exists():
                    assert weston.poll() is None
                    time.sleep(0.05)
                done = subprocess.run(
                    [sys.executable, "-c", code],
                    env=client,
                    capture_output=True,
                    text=True,
                    timeout=90,
                    check=False,
                )
            finally:
                weston.terminate()
        if "the display cannot be opened" in done.stderr and not client["LD_PRELOAD"]:
            pytest.skip("this GLFW has no Wayland")
        assert done.returncode == 0, done.stderr[-2000:]
        return done.stderr

    return run


def test_a_window_has_an_app_id_fits_its_output_and_goes_to_sleep(under_weston):
    code = OPEN.format(live=False) + "update_for(6); print('rested', file=sys.stderr); update_for(1)"
    start, rest = under_weston(code).split("rested")
    assert 'set_app_id("nearglow")' in start
    assert re.search(r"set_min_size\(4\d\d, 2\d\d\)", start)
    assert max(map(int, re.findall(r"create_buffer\(new id \S+, \d+, (\d+)", start))) == 1920 * 0.9
    assert ".commit" not in rest.split("destroy")[0]


def test_a_hidden_window_does_not_block_updates(under_weston):
    # An idle Weston locks its screen, and then sends no more frame callbacks.
    under_weston(OPEN.format(live=True) + "update_for(5)", idle_seconds=1)
