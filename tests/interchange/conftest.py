import json
import os
import subprocess

import pytest


@pytest.fixture
def export(tmp_path):
    """Exports a file, or a CSV text, and returns the path of the result."""

    def run(source, name, *flags):
        if isinstance(source, str):
            (tmp_path / "source").write_text(source, encoding="utf-8")
            source = tmp_path / "source"
        command = [os.environ["NEARGLOW_PROGRAM"], "export", source, "-o", tmp_path / name, *flags]
        subprocess.run([*command, "--backend", "cpu"], check=True, timeout=120)
        return tmp_path / name

    return run


@pytest.fixture
def crs_in_info():
    """The coordinate system that `info` names for a file."""

    def run(path):
        command = [os.environ["NEARGLOW_PROGRAM"], "info", path, "--json"]
        return json.loads(subprocess.check_output(command, timeout=120))["crs"]

    return run
