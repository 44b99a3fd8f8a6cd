import ctypes
import threading
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _library
from ._arrays import column_of, lend
from ._library import library


class Viewer:
    """A window on points that the caller's loop changes. Points on a GPU are never copied to the host.

    There is one at a time, and only the thread that opened it may use it. `color` has a number or a label
    for each point. With `live=False` the points must not change, and are faster to draw.
    """

    def __init__(self, points: Any, *, color: Any = None, title: str = "points", live: bool = True) -> None:
        self._handle = ctypes.c_void_p()
        self._thread = threading.get_ident()
        self._selected: NDArray[np.int64] = np.empty(0, np.int64)
        self._points = points
        self._live = live
        self._lent = lend(points)
        column = None if color is None else column_of(color, self._lent.points.count)
        motion = _library.LIVE if live else _library.STILL
        library().nearglow_viewer_open(
            self._lent.points, motion, title.encode(errors="replace"), self._handle
        )
        if column is None:
            return
        labels = (ctypes.c_char_p * len(column.labels))(
            *(text.encode(errors="replace") for text in column.labels)
        )
        try:
            library().nearglow_viewer_color(
                self._handle,
                column.name.encode(errors="replace"),
                column.values.ctypes.data,
                labels,
                len(labels),
            )
        except BaseException:
            self.close()
            raise

    @property
    def is_open(self) -> bool:
        return bool(self._handle)

    def update(self, points: Any = None) -> None:
        """Takes the user's input and draws a frame, at the display's rate. Once closed, it does nothing.

        `points` takes the place of the last array, for a library whose arrays do not change, such as JAX.
        """
        if not self.is_open:
            return
        points_now = self._points if points is None else points
        # Lending them again also waits for the work that has written them since.
        lent = lend(points_now) if self._live or points is not None else None
        is_open = ctypes.c_int32()
        library().nearglow_viewer_update(self._handle, lent and lent.points, is_open)
        self._points, self._lent = points_now, lent or self._lent
        if not is_open.value:
            self.close()

    @property
    def hovered(self) -> int | None:
        """The row that is lit."""
        row = ctypes.c_uint64(_library.NO_ROW)
        if self.is_open:
            library().nearglow_viewer_hovered(self._handle, row)
        return None if row.value == _library.NO_ROW else row.value

    @property
    def selected(self) -> NDArray[np.int64]:
        """The selected rows in rising order: now, or when the window closed."""
        if self.is_open:
            count = ctypes.c_uint64()
            library().nearglow_viewer_selected(self._handle, None, 0, count)
            self._selected = np.empty(count.value, np.int64)
            library().nearglow_viewer_selected(self._handle, self._selected.ctypes.data, count.value, count)
        return self._selected

    def close(self) -> None:
        self._selected = self.selected
        handle, self._handle = self._handle, ctypes.c_void_p()
        if handle:
            library().nearglow_viewer_close(handle)

    def __enter__(self) -> "Viewer":
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def __del__(self) -> None:
        if self._thread == threading.get_ident():
            self.close()


def show(points: Any, *, color: Any = None, title: str = "points") -> NDArray[np.int64]:
    """Shows still points until the window is closed, and returns the rows that were then selected.

    For a pandas frame, `color` may be the name of a column, and the others are the axes.
    """
    if isinstance(color, str):
        if color not in getattr(points, "columns", ()):
            raise ValueError(f"color must be one value for each point, or a column of a frame, not {color!r}")
        points, color = points.drop(columns=color), points[color]
    with Viewer(points, color=color, title=title, live=False) as viewer:
        while viewer.is_open:
            viewer.update()
    return viewer.selected
