import contextlib
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from chromium import Chromium
from remote_client import serving
from served import Served

MARKUP = '<img src=x onerror="window.hacked=1">'


@pytest.fixture
def program():
    return os.environ.get("NEARGLOW_PROGRAM") or str(
        Path(os.environ["NEARGLOW_LIBRARY"]).with_name("nearglow")
    )


@pytest.fixture
def grid(tmp_path):
    """Row 10 y + x lies at (x, y). The file's name and its text would do harm as markup."""
    path = tmp_path / f"{MARKUP}.csv"
    rows = [f"{i % 10},{i // 10},{'Zürich €' if i % 10 < 3 else '<b>other'}\n" for i in range(100)]
    path.write_text("x,y,name\n" + "".join(rows))
    return str(path)


@pytest.fixture
def serve(program, tmp_path, monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    with contextlib.ExitStack() as stack:
        yield lambda *arguments: Served(
            *stack.enter_context(
                serving(program, *arguments, "--events", cwd=tmp_path, stderr=subprocess.PIPE)
            )
        )


@pytest.fixture
def chromium(tmp_path_factory):
    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not path:
        pytest.skip("Chromium is not installed")
    with contextlib.closing(Chromium(path, tmp_path_factory.mktemp("chromium"))) as browser:
        yield browser
