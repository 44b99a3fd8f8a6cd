"""What a window, a served page and a notebook's widget have in common."""

import os
import threading
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import to_host
from ._channels import Channel, InProcess, InProgram, Reply
from ._content import Choices, Content, first_content, next_content
from ._flags import FILE_KEYWORDS, flags_of, items_of
from ._library import NearglowError

# As Surface in app/hosted/hosted_viewer.h.
PICTURE, WINDOW, NOTEBOOK, SERVER = range(4)
_COMMANDS = {PICTURE: ["render", "--output=-"], WINDOW: [], NOTEBOOK: [], SERVER: ["serve"]}

Rows = NDArray[np.int64]


def _paths_in(data: Any) -> list[str]:
    """Empty unless it is a path or a list of them."""
    items = data if isinstance(data, list | tuple) else [data]
    if not items or not all(isinstance(item, str | os.PathLike) for item in items):
        return []
    paths = [os.path.join(os.curdir, os.path.expanduser(item)) for item in items]
    for path in paths:
        os.stat(path)
    return paths


def _axes_named(x: Any, y: Any, z: Any) -> tuple[str, ...]:
    if (x is None) != (y is None) or (x is None and z is not None):
        raise TypeError("give both x and y, and perhaps z")
    if not all(isinstance(name, str | int | None) for name in (x, y, z)):
        raise TypeError("x, y and z must be the names of columns")
    return tuple(str(name) for name in (x, y, z) if name is not None)


class View:
    """Its state may be read from any thread, also once it is closed."""

    _channel: Channel | None = None
    _is_open = False

    def _open(self, data: Any, surface: int, is_live: bool, keywords: dict[str, Any]) -> dict[str, Any]:
        """Returns the greeting."""
        color, title, dataset = (keywords.pop(name, None) for name in ("color", "title", "dataset"))
        color = str(color) if isinstance(color, int) else color  # A column's name may be a number.
        axes = _axes_named(*(keywords.pop(name, None) for name in "xyz"))
        arguments = _COMMANDS[surface] + flags_of(keywords) + ([f"--title={title}"] if title else [])
        self._surface, self._is_live = surface, is_live
        self._content: Content | None = None
        self._color_range = keywords.get("color_range")
        self._maybe_in_use: list[Content] = []
        self._last_selected: Rows = np.empty(0, np.int64)
        self._last_annotations: dict[str, Rows] = {}
        self._updating = threading.RLock()

        fields: dict[str, Any] = {"surface": surface}
        if paths := _paths_in(data):
            if not isinstance(color, str | None):
                raise TypeError("for a file, color must be the name of a column")
            named = {"color": color, "dataset": dataset, **dict(zip("xyz", axes, strict=False))}
            arguments += [f"--{flag}={name}" for flag, name in named.items() if name] + paths
            self._channel = InProgram()
        else:
            if unsuited := FILE_KEYWORDS & keywords.keys():
                raise TypeError(f"{min(unsuited)} is only for files")
            self._choices = Choices(axes, dataset, tuple(map(str, items_of(keywords.get("label", ())))))
            content = first_content(data, color, self._choices, is_live=is_live, copies=surface == NOTEBOOK)
            self._content = content
            # The flags for colours need this one. A viewer that is updated may get its colours later.
            if color is not None or is_live or surface == NOTEBOOK:
                arguments.append("--color=value")
            is_live = is_live and content.table is None
            fields |= {"content": content.description, "name": title or "points", "is_live": is_live}
            self._channel = InProcess()
        try:
            reply = self._channel.ask("open", arguments=arguments, **fields)
        except BaseException:
            self._channel.close()
            raise
        assert reply is not None
        self._is_open = True
        return reply.header

    def _ask(self, what: str, **fields: Any) -> Reply | None:
        return self._channel.ask(what, **fields) if self._channel and self._is_open else None

    def _require(self, what: str, **fields: Any) -> Reply:
        reply = self._ask(what, **fields)
        if reply is None:
            raise NearglowError("the viewer is closed")
        return reply

    def _state(self, name: str) -> Any:
        reply = self._ask("state")
        return reply.header[name] if reply else None

    def _push(self, what: str, points: Any, color: Any, color_range: Any, **fields: Any) -> Reply | None:
        """Sends the next points and colours with a request."""
        with self._updating:
            last = self._content
            if last is None:
                raise ValueError("the points and colours of a file cannot be replaced")
            axes = self._state("axes") if last.table else []
            if axes is None:
                return None
            content = next_content(
                last,
                points,
                color,
                self._choices,
                axes,
                copies=self._surface == NOTEBOOK,
                is_unsure=bool(self._maybe_in_use),
            )
            if color_range is not None and "color" not in content.description:
                raise TypeError("color_range needs color")
            is_other_column = isinstance(color, str) and last.description.get("color", color) != color
            given_range = self._color_range if color_range is None and not is_other_column else color_range
            if ends := items_of(() if given_range is None else given_range):
                content.description["range"] = ",".join(map(str, ends))
            # If the request fails or is interrupted, the viewer may have either content.
            self._maybe_in_use.append(content)
            reply = self._ask(what, content=content.description, **fields)
            self._content, self._color_range, self._maybe_in_use = content, given_range, []
            return reply

    def _rows_in(self, rows: Any) -> Rows:
        array = to_host(sorted(rows) if isinstance(rows, set | frozenset) else [] if rows is None else rows)
        if array.dtype.kind == "b":
            if array.shape != (count := self._state("rows"),):
                raise ValueError(
                    f"a mask must have one value for each of the {count} rows, not {array.shape}"
                )
            return np.flatnonzero(array)
        if array.ndim > 1 or (array.size > 0 and (array.dtype.kind not in "iu" or array.min() < 0)):
            raise ValueError("rows must be their numbers, from 0, or a mask of booleans")
        return np.ascontiguousarray(array, np.int64)

    @property
    def is_open(self) -> bool:
        return self._is_open

    @property
    def hovered(self) -> int | None:
        """The highlighted row (the point nearest the cursor), or None."""
        row: int | None = self._state("hovered")
        return row

    @property
    def paused(self) -> bool:
        """Whether the user has asked for a pause, with Space."""
        return bool(self._state("paused"))

    @paused.setter
    def paused(self, paused: bool) -> None:
        self._require("pause", paused=bool(paused))

    @property
    def selected(self) -> Rows:
        """The selected rows, ascending; once closed, the last ones. It can be set to rows or a mask."""
        if reply := self._ask("selected"):
            self._last_selected = np.frombuffer(reply.payload, np.int64).copy()
        return self._last_selected

    @selected.setter
    def selected(self, rows: Any) -> None:
        self._require("select", rows=self._rows_in(rows))

    @property
    def annotations(self) -> dict[str, Rows]:
        """A copy of each name's rows. Setting it replaces them all."""
        if reply := self._ask("annotations"):
            rows, pairs = np.frombuffer(reply.payload, np.int64), reply.header["names"]
            ends = np.cumsum([count for _, count in pairs], dtype=int)
            self._last_annotations = {
                name: rows[end - count : end].copy() for (name, count), end in zip(pairs, ends, strict=True)
            }
        return dict(self._last_annotations)

    @annotations.setter
    def annotations(self, annotations: Mapping[str, Any]) -> None:
        self._annotate(annotations, adds=False)

    def annotate(self, name: str, rows: Any = None) -> None:
        """Gives the rows, or else the selected ones, this name in place of any other. "" gives none."""
        self._annotate({name: self.selected if rows is None else rows}, adds=True)

    def _annotate(self, annotations: Mapping[str, Any], adds: bool) -> None:
        parts = [self._rows_in(rows) for rows in annotations.values()]
        names = [(str(name), len(rows)) for name, rows in zip(annotations, parts, strict=True)]
        self._require(
            "annotate", rows=np.concatenate([np.empty(0, np.int64), *parts]), names=names, adds=adds
        )

    @property
    def camera(self) -> tuple[float, ...] | None:
        """The numbers of `bounds` in 2D and of `camera` in 3D. None fits the points, and follows them."""
        numbers = self._state("camera")
        return None if numbers is None else tuple(numbers)

    @camera.setter
    def camera(self, numbers: Sequence[float] | None) -> None:
        values = [] if numbers is None else [float(number) for number in numbers]
        if not np.isfinite(values).all():
            raise ValueError("a camera's numbers must be finite")
        self._require("look", camera=values)

    def screenshot(self, path: str | os.PathLike[str] | None = None) -> NDArray[np.uint8]:
        """The picture without the panel, as rows of RGB pixels. With a path, it is also saved as PNG."""
        reply = self._require("picture", **({} if path is None else {"path": os.path.abspath(path)}))
        shape = (reply.header["height"], reply.header["width"], 4)
        return np.frombuffer(reply.payload, np.uint8).reshape(shape)[..., :3].copy()

    def close(self) -> None:
        if not (self._channel and self._is_open):
            return
        try:
            self._last_selected, self._last_annotations = self.selected, self.annotations
        finally:
            self._is_open = False
            self._channel.close()
            self._content = None
