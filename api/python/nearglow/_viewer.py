import ctypes
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _library
from ._arrays import borrow, column_of
from ._library import library


class Viewer:
    """A window on points that the caller's loop changes. Points on a GPU are never copied to the host.

    Only one viewer can be open, and only the thread that opened it may update it. `color` has a number or a
    label for each point. With `live=False` the points must not change, and they draw faster.
    """

    def __init__(self, points: Any, *, color: Any = None, title: str = "points", live: bool = True) -> None:
        self._handle = ctypes.c_void_p()
        self._selected: NDArray[np.int64] = np.empty(0, np.int64)
        self._points = points
        self._live = live
        self._borrowed = borrow(points)
        column = None if color is None else column_of(color, self._borrowed.points.count)
        motion = _library.LIVE if live else _library.STILL
        library().nearglow_viewer_open(
            self._borrowed.points, motion, title.encode(errors="replace"), self._handle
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
        """Handles input and draws a frame, at the display's refresh rate. Does nothing once closed.

        `points` replaces the previous array, for libraries with immutable arrays, such as JAX.
        """
        handle = self._handle  # Another thread may close the viewer meanwhile.
        if not handle:
            return
        points_now = self._points if points is None else points
        # Calling borrow() again also synchronises with GPU writes queued since the last update.
        borrowed = borrow(points_now) if self._live or points is not None else None
        is_open = ctypes.c_int32()
        library().nearglow_viewer_update(handle, borrowed and borrowed.points, is_open)
        self._points, self._borrowed = points_now, borrowed or self._borrowed
        if not is_open.value:
            self.close()

    @property
    def hovered(self) -> int | None:
        """The highlighted row (the point nearest the cursor), or None."""
        row = ctypes.c_uint64(_library.NO_ROW)
        if handle := self._handle:
            library().nearglow_viewer_hovered(handle, row)
        return None if row.value == _library.NO_ROW else row.value

    @property
    def selected(self) -> NDArray[np.int64]:
        """The selected rows in ascending order. After the window closes, the last selection."""
        if handle := self._handle:
            rows, count = np.empty(0, np.int64), ctypes.c_uint64(1)
            while count.value > len(rows):
                rows = np.empty(count.value, np.int64)
                library().nearglow_viewer_selected(handle, rows.ctypes.data, len(rows), count)
            self._selected = rows[: count.value]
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
        self.close()


def show(points: Any, *, color: Any = None, title: str = "points") -> NDArray[np.int64]:
    """Shows still points until the window is closed, and returns the rows that were then selected.

    For a pandas DataFrame, `color` may be the name of a column. The other columns are then the axes.
    """
    if isinstance(color, str):
        if color not in getattr(points, "columns", ()):
            raise ValueError(f"color must be one value per point, or a DataFrame column name, not {color!r}")
        points, color = points.drop(columns=color), points[color]
    with Viewer(points, color=color, title=title, live=False) as viewer:
        while viewer.is_open:
            viewer.update()
    return viewer.selected
