"""Tells colours from values to colour by."""

import dataclasses
import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._columns import Column, columns_of

_HEX = re.compile(rb"#([0-9a-f]{2})([0-9a-f]{2})([0-9a-f]{2})(?:[0-9a-f]{2})?", re.IGNORECASE)
_GREY = 0x808080

Rgb = NDArray[np.uint32]  # 0xBBGGRR.


def parse_hex(text: bytes) -> int | None:
    match = _HEX.fullmatch(text)
    return int(b"".join(match.groups()[::-1]), 16) if match else None


def hex_colors(column: Column) -> Rgb | None:
    """None unless every value is "#RRGGBB". A missing one is grey."""
    is_present = ~column.missing_rows()
    if column.texts is None or not is_present.any():
        return None
    if parse_hex(column.text(column.values[is_present.argmax()])) is None:
        return None
    used, codes = np.unique(column.values[is_present], return_inverse=True)
    parsed = [parse_hex(column.text(index)) for index in used]
    if None in parsed:
        return None
    colors = np.full(len(column.values), _GREY, np.uint32)
    colors[is_present] = np.array(parsed, np.uint32)[codes]
    return colors


def _of_channels(channels: list[Column]) -> Rgb:
    levels = np.column_stack([channel.values for channel in channels[:3]])
    is_missing = np.any(
        [channel.missing_rows() | np.isnan(channel.values) for channel in channels[:3]], axis=0
    )
    levels[is_missing] = 0
    most = 1 if levels.dtype.kind == "f" or levels.max(initial=0) <= 1 else 255
    if not (levels.min(initial=0) >= 0 and levels.max(initial=0) <= most):
        raise ValueError("red, green and blue must be floats from 0 to 1, or integers from 0 to 255")
    colors: Rgb = np.rint(levels * (255 / most)).astype(np.uint32) @ np.array([1, 1 << 8, 1 << 16], np.uint32)
    colors[is_missing] = _GREY
    return colors


def resized(colors: Rgb, rows: int) -> Rgb:
    """New rows are grey."""
    return np.pad(colors[:rows], (0, max(rows - len(colors), 0)), constant_values=_GREY)


def color_of(color: Any, rows: int) -> Column | Rgb:
    """A value for each point, as a column of its own; or the colours themselves, if that is what it holds."""
    if isinstance(color, str):
        if (rgb := parse_hex(color.encode())) is None:
            raise ValueError(f"color must be one value per point, a table's column or #RRGGBB, not {color!r}")
        return np.full(rows, rgb, np.uint32)
    parts = columns_of("color", color) or [Column("color", np.empty(0))]
    are_channels = len(parts) in (3, 4) and parts[0].is_numeric
    if len(parts[0].values) != rows or not (len(parts) == 1 or are_channels):
        shape = (len(parts[0].values), len(parts)) if len(parts) > 1 else parts[0].values.shape
        raise ValueError(f"color must have one value for each of the {rows} points, not the shape {shape}")
    if are_channels:
        return _of_channels(parts)
    column = parts[0]
    if (colors := hex_colors(column)) is not None:
        return colors
    name = getattr(color, "name", None)
    if name is None or name == "":
        is_time = column.kind not in ("", "boolean", "decimal")
        name = "time" if is_time else "value" if column.values.dtype.kind == "f" else "label"
    return dataclasses.replace(column, name=str(name), values=column.values.copy())
