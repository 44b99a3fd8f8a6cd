"""The widget, in a kernel and in a real JupyterLab."""

import json
import os
import secrets
import subprocess
import sys
from pathlib import Path

import nbclient
import nbformat
import pytest

from chromium import wait_for

EXAMPLE = Path(__file__).parents[2] / "examples" / "notebook.ipynb"

CELLS = [
    """import time, numpy as np, nearglow
points = np.array([(i % 10, i // 10) for i in range(100)], float)
view = nearglow.widget({"x": points[:, 0], "y": points[:, 1]}, size=(800, 330))
other = nearglow.widget(PATH, color="name", size=(800, 200))
display(view, other)""",
    'print("state", view.hovered, view.selected.tolist(), {n: len(r) for n, r in view.annotations.items()})',
    """import os
while not os.path.exists("stop"):
    view.update(points, color="#FF0000" if os.path.exists("red") else "#00FF00")
    time.sleep(0.02)
view.selected = [0, 1]
print("ended", other.selected.tolist())""",
]


def test_the_example_runs(tmp_path):
    notebook = nbformat.read(EXAMPLE, 4)
    nbclient.NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = json.dumps([cell.get("outputs") for cell in notebook.cells])
    assert "application/vnd.jupyter.widget-view+json" in outputs
    assert "{'far out': " in outputs
    assert "(500, 800, 3)" in outputs


@pytest.fixture(params=["perCommTarget", "disabled"])
def lab(request, tmp_path, grid):
    """Without subshells, a kernel hears nothing from its widgets while a cell runs."""
    settings = tmp_path / "CONFIG/lab/user-settings/@jupyterlab/apputils-extension"
    settings.mkdir(parents=True)
    (settings / "kernels-settings.jupyterlab-settings").write_text(
        json.dumps({"commsOverSubshells": request.param})
    )
    (settings / "notification.jupyterlab-settings").write_text(json.dumps({"fetchNews": "false"}))
    cells = [nbformat.v4.new_code_cell(source.replace("PATH", repr(grid))) for source in CELLS]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), tmp_path / "test.ipynb")
    token = secrets.token_hex()
    flags = ["--no-browser", "--allow-root", "--expose-app-in-browser", "--ip=127.0.0.1", "--port=0"]
    flags += [
        f"--IdentityProvider.token={token}",
        "--LabApp.news_url=None",
        "--LabApp.extension_manager=readonly",
    ]
    flags += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    folders = {f"JUPYTER_{kind}_DIR": str(tmp_path / kind) for kind in ("CONFIG", "DATA", "RUNTIME")}
    command = [sys.executable, "-m", "jupyterlab", *flags]
    with subprocess.Popen(
        command, cwd=tmp_path, env=os.environ | folders, stderr=subprocess.DEVNULL
    ) as server:
        try:
            found = wait_for(lambda: [file.read_text() for file in tmp_path.glob("RUNTIME/jpserver-*.json")])
            yield f"http://127.0.0.1:{json.loads(found[0])['port']}/lab/tree/test.ipynb?token={token}"
        finally:
            server.terminate()


def test_widgets_work_in_jupyterlab(chromium, lab, tmp_path):
    tab = chromium.open(lab, (1300, 1300))
    panel = "window.jupyterapp.shell.currentWidget"
    wait_for(lambda: tab.value(f"{panel}.sessionContext.session.kernel.status") == "idle")

    def run(cell):
        tab.value(
            f"{panel}.content.activeCellIndex = {cell}; void jupyterapp.commands.execute('notebook:run-cell')"
        )

    def box_of(widget):
        found = f"[...document.querySelectorAll('.jp-OutputArea canvas')][{widget}]"
        return wait_for(
            lambda: tab.value(f"{found}.width == 800 && {found}.getBoundingClientRect().toJSON()")
        )

    def has_color(channel):
        box = box_of(0)
        pixels = tab.screenshot()[
            int(box["top"]) : int(box["bottom"]), int(box["left"]) : int(box["left"]) + 480
        ]
        return (
            pixels[..., channel]
            > 2 * pixels.astype(int).sum(axis=2) - 2 * pixels[..., channel].astype(int) + 60
        ).sum() > 200

    def state_has(text):
        run(1)
        return wait_for(lambda: tab.shows("state ")) and tab.shows(text)

    run(0)
    box_of(1)
    left, top = box_of(0)["left"], box_of(0)["top"]
    tab.drag((left + 70, top + 3))
    tab.type("b")
    tab.drag((left + 60, top + 2), (left + 200, top + 20), (left + 480, top + 32))
    tab.press("Enter")
    tab.type("top dd")  # Outside a text box, JupyterLab would delete the cell.
    tab.press("Enter")
    tab.mouse("Moved", left + 470, top + 5)
    wait_for(lambda: state_has("state 99 [] {'top dd': 10}"))
    tab.screenshot("jupyterlab")

    run(2)
    wait_for(lambda: has_color(1))
    (tmp_path / "red").touch()
    wait_for(lambda: has_color(0) and not has_color(1))
    (tmp_path / "stop").touch()
    wait_for(lambda: tab.shows("ended []"))
    wait_for(lambda: state_has("[0, 1] {'top dd': 10}"))
