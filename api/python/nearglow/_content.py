"""Describes to libnearglow what a viewer shows: an array or a table, and its colours."""

import ctypes
import dataclasses
from typing import Any

import numpy as np

from . import _gpu
from ._arrays import Borrowed, borrow, to_host
from ._colors import color_of, hex_colors, parse_hex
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
    color: Any = (
        None  # What the colours were made of: a table column's name, a Column, colours or a GPU's layout.
    )


def _describe_color(content: Content) -> None:
    color = content.color
    if isinstance(color, Column):
        content.description |= {"color": color.name, "column": color.describe()}
    elif isinstance(color, np.ndarray):
        content.description |= {"color": "", "rgb": describe_array(color)}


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
            content.color = layout
            itemsize = np.dtype(layout.dtype).itemsize
            values = {"address": layout.address, "stride": layout.strides[0], "itemsize": itemsize}
            content.description |= {"color": "value", "values": values}
            return
    content.color = color_of(color, points.count)
    while isinstance(content.color, Column) and content.color.name in (
        content.description["axis_names"] or list("xyz")
    ):
        content.color.name += "_2"
    _describe_color(content)


def _of_table(data: Any, table: Table, color: Any, choices: Choices) -> Content:
    content = Content({"axis_names": choices.axes}, data, table=table, color=color)
    if isinstance(color, str) and (table.find(color) or parse_hex(color.encode()) is None):
        column = table.find(color)
        rgb = hex_colors(column) if column else None
        content.description["color"] = color
        content.color = color if rgb is None else rgb
    elif color is not None and not isinstance(color, Column):
        content.color = color_of(color, table.rows)
    if isinstance(content.color, Column):
        while table.find(content.color.name):
            content.color = dataclasses.replace(content.color, name=content.color.name + "_2")
        table = dataclasses.replace(table, index=[*table.index, content.color])
    _describe_color(content)
    content.description["table"] = table.describe()
    return content


def _read_table(data: Any, color: Any, choices: Choices) -> Table:
    name = color if isinstance(color, str) else None
    table = table_of(data, choices.dataset, [*choices.axes, *choices.named, *([name] if name else [])])
    table.axes = table.axes or table.numeric_axes(name)
    return table


def first_content(data: Any, color: Any, choices: Choices, *, is_live: bool, copies: bool) -> Content:
    """With `copies`, an array in host memory may change afterwards without effect."""
    names: list[str] = []
    if is_table(data):
        table = _read_table(data, color, choices)
        is_only_axes = len(table.axes) == len(table.columns) and (is_live or not table.index)
        # Such a frame is an array with names, which needs no copy and may change in place.
        is_array = (
            is_only_axes and not choices.axes and not isinstance(color, str) and hasattr(data, "columns")
        )
        if not (is_array and hasattr(data, "__array__")):
            return _of_table(data, table, color, choices)
        is_named = any(column.name != str(place) for place, column in enumerate(table.columns))
        names = [column.name for column in table.columns] if is_named else []
    elif choices.axes or choices.dataset:
        raise TypeError(
            "x, y, z and dataset are for tables and files. An array's axes are its two or three columns"
        )
    content = _of_array(data, copies, names)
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


def next_content(
    last: Content, data: Any, color: Any, choices: Choices, axes: list[int], copies: bool
) -> Content:
    """Whatever is None stays as it was. `axes` are the columns of a table that are on show."""
    if last.table is None:
        content = _of_array(last.data if data is None else data, copies, last.description["axis_names"])
        assert content.points is not None
        if color is not None:
            _color_array(content, color, may_borrow=True)
        elif isinstance(last.color, _gpu.Layout) and last.color.shape[0] < content.points.points.count:
            raise ValueError("there are more points than colours on the GPU, so pass color too")
        else:
            content.color = last.color
        return content

    is_new_table = data is not None and is_table(data)
    if is_new_table:
        table = _read_table(data, last.color if color is None else color, choices)
    else:
        table, choices = last.table if data is None else _with_axes(last.table, axes, data), Choices()
        table.axes = axes
    if color is not None:
        return _of_table(data, table, color, choices)
    if isinstance(last.color, np.ndarray):
        content = _of_table(data, table, None, choices)
        content.color = last.color if len(last.color) == table.rows else None
        _describe_color(content)
        return content
    return _of_table(data, table, last.color, choices)
