"""What release 0.1 promised. NEVER EDIT THIS FOLDER: a failure here means that users' programs break too.

Later releases may add keys, events, flags and functions, and may change a picture's default look and framing,
so none of that is tested. nearglow.h is the release's own header, and export.ply is a file that it wrote.
Two files do follow the project: ../check sets the NEARGLOW_* variables that say where today's files are, and
../controls.py says how today's window is worked.
"""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent
HANG_SECONDS = 120
TOWNS = """x,y,name,kind,size
0,0,Áth,port,1.50
3,4,Bré,farm,20
6,0,Cóbh,port,77
,,Dún,farm,
6,8,=Eó,mill,177
"""


def need(*programs):
    for program in programs:
        if not shutil.which(program):
            pytest.skip(f"{program} is not installed" if program else "this build has no CUDA")


def run(*words, status=0, stdin=""):
    """Runs any program, checks its exit status, and returns its standard output."""
    words = list(map(str, words))
    done = subprocess.run(words, input=stdin, capture_output=True, encoding="utf-8", timeout=HANG_SECONDS)
    assert done.returncode == status, (words, done.stderr)
    assert done.stderr or status == 0, "a failure must say why"
    return done.stdout


def parse(line):
    assert line.isascii()
    return json.loads(line)


def expect(actual, wanted):
    """Compares JSON values and their types. An object may have more keys, and 1 may stand for 1.0."""
    if isinstance(wanted, dict):
        for key, value in wanted.items():
            expect(actual[key], value)
    elif isinstance(wanted, list):
        assert isinstance(actual, list)
        for pair in zip(actual, wanted, strict=True):
            expect(*pair)
    elif isinstance(wanted, float):
        assert actual == pytest.approx(wanted)
    else:
        assert (type(actual), actual) == (type(wanted), wanted)


@pytest.fixture(autouse=True)
def _scratch(tmp_path, tmp_path_factory, monkeypatch):
    """A working folder that holds towns.csv, with no display and none of the user's own settings."""
    monkeypatch.chdir(tmp_path)
    Path("towns.csv").write_text(TOWNS, encoding="utf-8")
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE", "NEARGLOW_LIBRARY"):
        monkeypatch.delenv(name, raising=False)
    for kind in ("CACHE", "CONFIG", "DATA", "STATE"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(tmp_path_factory.getbasetemp() / kind))


@pytest.fixture
def start(monkeypatch):
    """A function that starts a program on a virtual display of the test's own, with the mouse in a corner."""
    need("Xvfb", "xdotool")
    children = []

    def start(*words):
        # Ending a program that hangs also ends any wait for its output.
        command = ["timeout", "--kill-after=5", str(HANG_SECONDS), *words]
        children.append(subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8"))
        return children[-1]

    server = start("Xvfb", "-displayfd", "1", "-screen", "0", "1920x1080x24", "-nolisten", "tcp", "-noreset")
    monkeypatch.setenv("DISPLAY", f":{int(server.stdout.readline())}")
    run("xdotool", "mousemove", 1919, 1079)
    yield start
    for child in reversed(children):
        child.terminate()
        child.wait()


def focus(title):
    """Waits for a window with this in its title, gives it the keyboard, and returns its id."""
    window = run("xdotool", "search", "--sync", "--onlyvisible", "--name", title).split()[0]
    run("xdotool", "windowfocus", window)
    return window


def pytest_sessionfinish(session):
    """Exits with 77 if every test was skipped."""
    outcomes = session.config.pluginmanager.get_plugin("terminalreporter").stats
    if session.exitstatus == os.EX_OK and "passed" not in outcomes:
        session.exitstatus = 77
