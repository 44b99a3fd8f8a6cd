import os
import shutil
import subprocess
import time

import numpy as np
import pytest

KINDS = ["numpy", "pandas", "torch-cpu", "jax-cpu", "torch-gpu", "cupy-gpu", "jax-gpu"]


def converter(kind):
    """A function from a NumPy array to one of this kind, or a skip."""
    name, _, device = kind.partition("-")
    must_run = device == "gpu" and "NEARGLOW_REQUIRE_GPU" in os.environ
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    try:
        library = __import__(name)
        if name == "jax":
            library.config.update("jax_enable_x64", True)
        convert = {
            "numpy": np.array,
            "pandas": lambda array: library.DataFrame(array),
            "torch": lambda array: library.tensor(array, device="cuda" if device == "gpu" else "cpu"),
            "cupy": lambda array: library.array(array),
            "jax": lambda array: library.device_put(array, library.devices(device)[0]),
        }[name]
        convert(np.zeros((1, 2)))
    except Exception as error:
        (pytest.fail if must_run else pytest.skip)(f"no {kind}: {error}")
    return convert


@pytest.fixture(params=KINDS)
def convert(request):
    return converter(request.param)


@pytest.fixture(params=[kind for kind in KINDS if kind.endswith("gpu")])
def to_gpu(request):
    return converter(request.param)


@pytest.fixture
def torch():
    converter("torch-gpu")
    return __import__("torch")


@pytest.fixture
def cupy():
    converter("cupy-gpu")
    return __import__("cupy")


class Desktop:
    def do(self, *words):
        return subprocess.run(
            ["xdotool", *map(str, words)], check=True, capture_output=True, text=True, timeout=60
        ).stdout

    def focus(self):
        self.window = self.do("search", "--sync", "--onlyvisible", "--class", "nearglow").split()[0]
        self.do("windowfocus", self.window)

    def point_at(self, x, y):
        self.do("mousemove", "--window", self.window, x, y)

    @staticmethod
    def update_until(viewer, condition, points=None):
        """Fails only after a time that a hang would take."""
        end = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < end
            viewer.update(points)


@pytest.fixture(scope="session")
def display():
    if not shutil.which("xdotool"):
        pytest.skip("xdotool is not installed")
    if "NEARGLOW_TEST_DISPLAY" in os.environ:
        yield os.environ["NEARGLOW_TEST_DISPLAY"]
        return
    if not shutil.which("Xvfb"):
        pytest.skip("Xvfb is not installed")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1920x1080x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield ":" + server.stdout.readline().strip()
        server.terminate()


@pytest.fixture
def desktop(display, monkeypatch):
    monkeypatch.setenv("DISPLAY", display)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    result = Desktop()
    result.do("mousemove", 1919, 1079)
    return result
