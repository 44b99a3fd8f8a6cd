"""Programs written for release 0.1, run on today's library. Never edit this file: see conftest.py.

Each program checks its own answers. When it needs a user, it prints its window's title and what to do.
Its points take turns at having a position, so which one is lit does not depend on the framing.
"""

import os
import sys

import controls
import pytest

from conftest import HERE, focus, need, run


@pytest.fixture(params=["c99", "python", "csharp"])
def program(request, monkeypatch):
    folder = os.environ["NEARGLOW_LIBRARY_FOLDER"]
    monkeypatch.setenv("LD_LIBRARY_PATH", folder, prepend=":")
    compiler, sanitizers = os.environ["NEARGLOW_CC"], os.environ["NEARGLOW_SANITIZERS"].split()
    if request.param == "c99":
        need(compiler)
        library = [f"-L{folder}", "-l:libnearglow.so.1"]
        run(compiler, "-std=c99", *sanitizers, HERE / "program.c", "-o", "program", *library)
        return ["./program"]
    if sanitizers:
        pytest.skip("Python and Mono cannot load a library that is built with sanitizers")
    if request.param == "csharp":
        need("mcs", "mono")
        run("mcs", "-out:program.exe", os.environ["NEARGLOW_CSHARP"], HERE / "Program.cs")
        return ["mono", "program.exe"]
    monkeypatch.setenv("NEARGLOW_LIBRARY", f"{folder}/libnearglow.so.1")
    return [sys.executable, "-u", HERE / "program.py"]


def test_searching_with_no_display(program):
    run(*program, "search")


def test_viewing(program, start):
    child = start(*program, "view")
    for line in child.stdout:
        title, *actions = line.split()
        run("xdotool", "mousemove", "--window", focus(title), *controls.FREE_PX)
        for action in actions:
            run("xdotool", *controls.press(action))
    assert child.wait() == 0
