"""Each language's example, as it is shipped."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def compile_csharp(source, folder, monkeypatch):
    if not (shutil.which("mcs") and shutil.which("mono")):
        pytest.skip("Mono is not installed")
    program = folder / "program.exe"
    subprocess.run(
        ["mcs", "-warn:4", "-warnaserror", f"-out:{program}", ROOT / "api/csharp/Nearglow.cs", source],
        check=True,
    )
    monkeypatch.setenv("LD_LIBRARY_PATH", str(Path(os.environ["NEARGLOW_LIBRARY"]).parent), prepend=":")
    return ["mono", program]


@pytest.fixture(params=["c", "python", "csharp"])
def example(request, tmp_path, monkeypatch):
    if request.param == "csharp":
        return compile_csharp(ROOT / "examples/Ring.cs", tmp_path, monkeypatch)
    return (
        [os.environ["NEARGLOW_C_EXAMPLE"]]
        if request.param == "c"
        else [sys.executable, ROOT / "examples/ring.py"]
    )


def test_it_searches_with_no_display(example, monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    assert subprocess.check_output(example, text=True) == "row 90 at distance 2\n"


def test_it_shows_the_ring_and_gets_the_selection(example, desktop):
    with subprocess.Popen([*example, "show"], stdout=subprocess.PIPE, text=True) as child:
        desktop.focus()
        desktop.do("sleep", 1, "key", "ctrl+a", "key", "q")
        assert child.communicate(timeout=60)[0].endswith("360 selected\n")
    assert child.returncode == 0


def test_csharp_reaches_the_rest_of_the_interface(desktop, tmp_path, monkeypatch):
    program = compile_csharp(Path(__file__).with_name("Rest.cs"), tmp_path, monkeypatch)
    desktop.do("mousemove", 150, 60)
    assert subprocess.check_output(program, text=True, timeout=120, cwd=tmp_path).splitlines() == [
        "1:0 0:3",
        "the place must be finite",
        "2 1 2 3",
        "0 2 2, 0 2",
        "the call was stopped",
        "each value must be the number of a label, or NaN",
        "0 then 1",
        "there is no row 2 among 2 rows",
        "low and high must be finite, and not fall",
        "2 of three, 1 selected, False",
        "40",
    ]
    assert (tmp_path / "before.png").read_bytes() != (tmp_path / "after.png").read_bytes()
