"""Describes to libnearglow what a viewer shows: an array or a table, and its colours."""

import ctypes
import dataclasses
from typing import Any

import numpy as np

from . import _gpu
from ._arrays import Borrowed, borrow, to_host
from ._colors import Rgb, color_of, hex_colors, parse_hex, resized
from ._columns import Column, Description, columns_of, describe_array
from ._tables import Table, is_table, table_of


@dataclasses.dataclass(frozen=True)
class Choices:
    """The keywords that say how to read a table."""

    axes: tuple[str, ...] = ()
    dataset: str | None = None
    named: tuple[str, ...] = ()  # Other columns that keywords name.


@dataclasses.dataclass
class Content:
    """It owns all the memory that its description points to."""

    description: Description
    data: Any  # As it was given.
    points: Borrowed | None = None
    table: Table | None = None
    made_color: Column | Rgb | _gpu.Layout | None = None
    color: str | Column | Rgb | _gpu.Layout | None = None  # A text is kept as it is, to be read again.


def _describe_color(color: Column | Rgb | _gpu.Layout | None) -> Description:
    if isinstance(color, Column):
        return {"color": color.name, "column": color.describe()}
    if isinstance(color, _gpu.Layout):
        itemsize = np.dtype(color.dtype).itemsize
        return {
            "color": "value",
            "values": {"address": color.address, "stride": color.strides[0], "itemsize": itemsize},
        }
    return {} if color is None else {"color": "", "rgb": describe_array(color)}


def _of_array(points: Any, copies: bool, axis_names: list[str]) -> Content:
    borrowed = borrow(points, copies=copies)
    return Content({"points": ctypes.addressof(borrowed.points), "axis_names": axis_names}, points, borrowed)


def _color_array(content: Content, color: Any, may_borrow: bool) -> None:
    assert content.points is not None
    points = content.points.points
    if may_borrow and points.memory and _gpu.is_on_gpu(color):
        layout = _gpu.layout_on_gpu(color)
        is_flat = layout.shape == (points.count,) and layout.strides[0] > 0
        if is_flat and layout.dtype in ("float32", "float64"):
            if layout.stream != (points.stream or 0):
                _gpu.wait_for(layout)
            content.color = content.made_color = layout
            content.description |= _describe_color(layout)
            return
    content.made_color = made = color_of(color, points.count)
    while isinstance(made, Column) and made.name in (content.description["axis_names"] or list("xyz")):
        made.name += "_2"
    content.color = color if isinstance(color, str) else made
    content.description |= _describe_color(made)


def _of_table(data: Any, table: Table, color: Any, choices: Choices, is_made: bool = False) -> Content:
    """`is_made` says that `color` is that of an earlier content."""
    description: Description = {"axis_names": choices.axes}
    made: Column | Rgb | None = None
    if isinstance(color, str) and (table.find(color) or parse_hex(color.encode()) is None):
        column = table.find(color)
        made = hex_colors(column) if column else None
        description["color"] = color
    elif isinstance(color, str) or (color is not None and not is_made):
        made = color_of(color, table.rows)
    else:
        made = resized(color, table.rows) if isinstance(color, np.ndarray) else color
    whole = table
    if isinstance(made, Column):
        while table.find(made.name):
            made = dataclasses.replace(made, name=made.name + "_2")
        whole = dataclasses.replace(table, index=[*table.index, made])
    description |= _describe_color(made) | {"table": whole.describe()}
    return Content(description, data, None, table, made, color if isinstance(color, str) else made)


def _axis_names(data: Any) -> list[str]:
    """Those of a frame that is read as an array, unless they only count."""
    names = [str(name) for name in getattr(data, "column_names", getattr(data, "columns", ()))]
    return [] if names == [str(place) for place in range(len(names))] else names


def _read_table(data: Any, color: Any, choices: Choices) -> Table:
    name = color if isinstance(color, str) else None
    table = table_of(data, choices.dataset, [*choices.axes, *choices.named, *([name] if name else [])])
    table.axes = table.axes or table.numeric_axes(name)
    return table


def first_content(data: Any, color: Any, choices: Choices, *, is_live: bool, copies: bool) -> Content:
    """With `copies`, an array in host memory may change afterwards without effect."""
    if is_table(data):
        table = _read_table(data, color, choices)
        # A frame of nothing but axes is an array with names, which needs no copy and may change in place.
        is_only_axes = (
            len(table.axes) == len(table.columns) and not choices.axes and not isinstance(color, str)
        )
        types = {column.values.dtype.name for column in table.columns}
        loses_nothing = not table.index and types in ({"float32"}, {"float64"})
        is_frame = hasattr(data, "__array__") and len(getattr(data, "columns", ())) == len(table.columns)
        if copies or not (is_frame and is_only_axes and (is_live or loses_nothing)):
            return _of_table(data, table, color, choices)
    elif choices.axes or choices.dataset:
        raise TypeError(
            "x, y, z and dataset are for tables and files. An array's axes are its two or three columns"
        )
    content = _of_array(data, copies, _axis_names(data))
    if color is not None:
        _color_array(content, color, may_borrow=False)
    return content


def _with_axes(table: Table, axes: list[int], points: Any) -> Table:
    """The same rows in new places."""
    array = np.array(to_host(points))
    if array.shape != (table.rows, len(axes)):
        raise ValueError(
            f"new positions for a table must have the shape {(table.rows, len(axes))}, not {array.shape}. "
            "To change the rows, pass a table"
        )
    columns = table.columns + table.index
    if max(axes) >= len(columns):
        raise ValueError("an axis is a gene or a colour, so it cannot take new positions")
    for axis, moved in zip(axes, columns_of("points", array), strict=True):
        columns[axis] = dataclasses.replace(moved, name=columns[axis].name)
    return dataclasses.replace(table, columns=columns, index=[], axes=axes)


def _next_array(last: Content, data: Any, color: Any, copies: bool, is_unsure: bool) -> Content:
    names = _axis_names(data) or last.description["axis_names"]
    content = _of_array(last.data if data is None else data, copies, names)
    assert content.points is not None
    assert last.points is not None
    count = content.points.points.count
    if color is None and isinstance(last.color, str) and count != last.points.points.count:
        color = last.color
    if color is not None:
        _color_array(content, color, may_borrow=True)
    elif isinstance(last.color, _gpu.Layout) and last.color.shape[0] < count:
        raise ValueError("there are more points than colours on the GPU, so pass color too")
    else:
        content.color, content.made_color = last.color, last.made_color
        if isinstance(last.made_color, np.ndarray) and len(last.made_color) != count:
            content.color = content.made_color = resized(last.made_color, count)
        if is_unsure or content.made_color is not last.made_color:
            content.description |= {"color": ""} | _describe_color(content.made_color)
    return content


def next_content(
    last: Content, data: Any, color: Any, choices: Choices, axes: list[int], *, copies: bool, is_unsure: bool
) -> Content:
    """Whatever is None stays as it was. `axes` are the columns of a table that are on show.

    The viewer keeps an array's colours unless it is given others.
    With `is_unsure`, as after an interrupt, it is given the last ones again.
    """
    is_new_table = data is not None and is_table(data)
    is_on_host = last.points is None or not last.points.points.memory
    if is_new_table and (last.table or (copies and is_on_host)):
        table = _read_table(data, last.color if color is None else color, choices)
    elif last.table:
        table, choices = last.table if data is None else _with_axes(last.table, axes, data), Choices()
        table.axes = axes
    else:
        return _next_array(last, data, color, copies, is_unsure)
    return _of_table(data, table, last.color if color is None else color, choices, is_made=color is None)
