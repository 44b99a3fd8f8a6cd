"""Uses every public Python name of release 0.1. Never edit this file: see conftest.py."""

import importlib.util
import sys

import numpy as np

from nearglow import Hit, NearglowError, Viewer, nearest, neighbours, show, version

FIRST, SECOND, BOTH = np.float32([[[0, 0], [np.nan] * 2], [[np.nan] * 2, [1, 1]], [[0, 0], [1, 1]]])


def raises(kind, function, *arguments):
    try:
        function(*arguments)
    except kind:
        return
    raise AssertionError(f"no {kind.__name__}")


def search():
    assert "." in version()
    solid = np.array([[0, 0, 0], [1, 2, 2], [np.nan, 0, 0]])
    assert neighbours(points=solid, place=(1, 2, 2), k=3) == [Hit(1, 0), Hit(row=0, distance=3)]
    hit = nearest(points=np.array([[4, 6], [-2, -2]]), place=[1, 2])
    assert isinstance(hit, Hit)
    assert (hit.row, hit.distance) == tuple(hit) == (0, 5)
    assert nearest(solid[2:], (0, 0, 0)) is None
    raises(ValueError, neighbours, solid, (0, 0), 1)
    raises(TypeError, neighbours, solid, (0, 0, 0), 1.5)
    raises(NearglowError, show, BOTH)  # No display.
    assert issubclass(NearglowError, RuntimeError)


def view():
    with Viewer(points=FIRST, color=["één", "twee"], title="moving", live=True) as viewer:
        viewer.update()
        assert viewer.hovered is None
        print("moving")
        while viewer.hovered != 0:
            viewer.update()
        while viewer.hovered != 1:
            viewer.update(points=SECOND)
        viewer.update(BOTH)
        print("moving select_all quit")
        while viewer.is_open:
            viewer.update()
    assert viewer.selected.tolist() == [0, 1]
    viewer.close()

    points, color = BOTH, [0.5, 2]
    if importlib.util.find_spec("pandas"):
        import pandas

        points, color = pandas.DataFrame({"a": [0, 1], "kind": ["één", "twee"], "b": [0, 1]}), "kind"
    print("resting select_all quit")
    rows = show(points=points, color=color, title="resting")
    assert (rows.dtype, rows.tolist()) == (np.int64, [0, 1])


{"search": search, "view": view}[sys.argv[1]]()
