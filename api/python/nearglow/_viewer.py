"""The desktop window, the served page and pictures.

Every function takes an array, a table or a path, and the picture flags of the nearglow command as keywords.
"""

import sys
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ._library import NearglowError
from ._view import PICTURE, SERVER, WINDOW, View

if TYPE_CHECKING:
    from ._widget import Widget


class Viewer(View):
    """A window on points that the caller's loop changes. Points on a GPU are never copied to the host.

    Only one window can be open, and only the thread that opened it may update it. With `live=False` the
    points must not change, and they draw faster. With `serve=True` it is a page at `url`.
    """

    def __init__(
        self,
        points: Any,
        *,
        color: Any = None,
        title: str | None = None,
        live: bool = True,
        serve: bool = False,
        **keywords: Any,
    ) -> None:
        keywords |= {"color": color, "title": title}
        try:
            greeting = self._open(points, SERVER if serve else WINDOW, live, keywords)
        except NearglowError as error:
            if not str(error).startswith(("there is no display", "the display cannot be opened")):
                raise
            raise NearglowError(
                f"{error}. Use nearglow.widget in a notebook, nearglow.serve for a browser, "
                "or nearglow.render for a picture"
            ) from None
        self.url: str | None = greeting.get("url")
        if serve:
            print(self.url, flush=True)
            print(
                *(f"nearglow: {line}" for line in greeting["advice"]), sep="\n", file=sys.stderr, flush=True
            )

    def update(self, points: Any = None, *, color: Any = None, color_range: Any = None) -> None:
        """Handles input and draws a frame, at the display's refresh rate. Does nothing once closed.

        `points` replaces the previous array, and may have another count. `color` replaces the colours: floats
        on the points' GPU are read in place, at every later update too, and anything else is copied.
        """
        if not self.is_open:
            return
        content = self._content
        is_given = not (points is None and color is None and color_range is None)
        if is_given and not self._is_live:
            raise ValueError("still points cannot be replaced")
        # Describing an array again also synchronises with GPU writes queued since the last update.
        if is_given or (self._is_live and content and not content.table):
            reply = self._push("step", points, color, color_range, seconds=0)
        else:
            reply = self._ask("step", seconds=0 if self._is_live and content else 0.1)
        if not (reply and reply.header["is_open"]):
            self.close()

    def __enter__(self) -> "Viewer":
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def __del__(self) -> None:
        if self._channel:
            self._channel.close()


def _until_closed(viewer: Viewer) -> NDArray[np.int64]:
    with viewer:
        while viewer.is_open:
            viewer.update()
    return viewer.selected


def show(points: Any, *, color: Any = None, title: str | None = None, **keywords: Any) -> NDArray[np.int64]:
    """Shows still points in a window until it is closed, and returns the rows that were then selected.

    `color` has a value for each point, or names a column. `x`, `y` and `z` name a table's axes.
    """
    return _until_closed(Viewer(points, color=color, title=title, live=False, **keywords))


def serve(points: Any, *, color: Any = None, title: str | None = None, **keywords: Any) -> NDArray[np.int64]:
    """The same in a browser, until Q is pressed there. It prints the address. See `port` and `host`."""
    return _until_closed(Viewer(points, color=color, title=title, live=False, serve=True, **keywords))


def widget(points: Any, *, color: Any = None, title: str | None = None, **keywords: Any) -> "Widget":
    """The same in a notebook's output. It returns at once, and stays live until it is closed."""
    try:
        from ._widget import Widget
    except ModuleNotFoundError as error:
        raise NearglowError(f"nearglow.widget needs the package anywidget: {error}") from None
    return Widget(points, color=color, title=title, **keywords)


def render(points: Any, *, color: Any = None, title: str | None = None, **keywords: Any) -> NDArray[np.uint8]:
    """A picture as an array of shape (height, width, 3). It needs no display."""
    view = View()
    view._open(points, PICTURE, False, keywords | {"color": color, "title": title})
    try:
        return view.screenshot()
    finally:
        view.close()
