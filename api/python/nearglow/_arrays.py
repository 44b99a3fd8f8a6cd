"""Converts the caller's arrays to the form that the C interface takes."""

import numbers
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _gpu, _library

_TYPES = {"float32": 0, "float64": 1}
_MOST_CATEGORIES = 254


class Borrowed(NamedTuple):
    points: _library.Points
    dimensions: int
    owner: object  # Keeps the memory alive.


def _detached(array: Any) -> Any:
    return array.detach() if getattr(array, "requires_grad", False) is True else array


def to_host(values: Any) -> NDArray[Any]:
    """Returns a NumPy array, copying from the GPU if needed."""
    values = _detached(values)
    if _gpu.is_on_gpu(values):
        for method in ("cpu", "get"):  # PyTorch and CuPy. For JAX, np.asarray does the copy.
            if hasattr(values, method):
                return np.asarray(getattr(values, method)())
    return np.asarray(values)


def _numbers_in_frame(frame: Any) -> NDArray[Any]:
    others = [f"{name!r} ({dtype})" for name, dtype in frame.dtypes.items() if dtype.kind not in "fiu"]
    if others:
        raise TypeError(
            f"points must be numbers, and these columns are not: {', '.join(others)}. "
            "Choose the axes, as in frame[['x', 'y']]"
        )
    is_narrow = all(dtype == np.float32 for dtype in frame.dtypes)
    array: NDArray[Any] = frame.to_numpy(np.float32 if is_narrow else np.float64, na_value=np.nan)
    return array


def _layout_on_host(points: Any) -> _gpu.Layout:
    if hasattr(points, "columns") and hasattr(points, "iloc"):
        array = _numbers_in_frame(points)
    elif isinstance(points, np.ma.MaskedArray) and points.dtype.kind in "fiu":
        array = np.where(np.ma.getmaskarray(points), np.nan, points.data)
    else:
        array = np.asarray(points)
    if array.dtype.kind in "fiu" and array.ndim == 2:
        is_narrow = array.dtype.kind == "f" and array.itemsize <= 4
        array = np.require(array, np.float32 if is_narrow else np.float64, ["ALIGNED"])
        if array.strides[0] <= 0:
            array = array.copy(order="C")
    return _gpu.Layout(array, array.ctypes.data, array.shape, array.strides, array.dtype.name)


def borrow(points: Any, noun: str = "points") -> Borrowed:
    """Describes float32 and float64 arrays in place. On the host, other numeric types are converted."""
    points = _detached(points)
    on_gpu = _gpu.is_on_gpu(points)
    owner, address, shape, strides, dtype, stream = (
        _gpu.layout_on_gpu(points) if on_gpu else _layout_on_host(points)
    )
    if len(shape) != 2 or shape[1] not in (2, 3):
        raise ValueError(f"{noun} must have the shape (n, 2) or (n, 3), not {shape}")
    if dtype not in _TYPES:
        raise TypeError(f"{noun} must be float32 or float64, not {dtype}")
    rows, dimensions = shape
    if rows > 1 and strides[0] <= 0:
        raise ValueError(f"{noun} on a GPU must have a positive row stride: pass a contiguous copy")
    x, y, z = (address + axis * strides[1] if axis < dimensions else None for axis in range(3))
    memory = _library.DEVICE if on_gpu else _library.HOST
    described = _library.Points(x, y, z, rows, strides[0] if rows > 1 else 8, _TYPES[dtype], memory, stream)
    return Borrowed(described, dimensions, owner)


class Column(NamedTuple):
    name: str
    values: NDArray[np.float64]
    labels: list[str]  # If not empty, each value is an index into this list.


def _is_missing(item: Any) -> bool:
    try:
        return item is None or bool(item != item)
    except TypeError:  # Comparing pandas.NA gives NA, which has no truth value.
        return True


def column_of(color: Any, rows: int) -> Column:
    """Numbers stay numbers, and anything else becomes labels, as do a few IDs that float64 would merge.

    None, NaN, NA and masked values are missing.
    """
    # Without dtype=object, NumPy turns NaN into the string "nan" in a list that also has strings.
    array = np.array(color, object) if isinstance(color, list | tuple) else to_host(color)
    if array.shape != (rows,):
        raise ValueError(
            f"color must have one value for each of the {rows} points, not the shape {array.shape}"
        )
    is_missing = np.ma.getmaskarray(color) if isinstance(color, np.ma.MaskedArray) else np.zeros(rows, bool)
    if array.dtype.kind == "O":
        is_missing = is_missing | np.array([_is_missing(item) for item in array], bool)
    present = array[~is_missing]
    if array.dtype.kind == "O" and all(isinstance(item, numbers.Real) for item in present):
        present = np.array(present.tolist())
    given_name = color.name if hasattr(color, "iloc") else None
    name = ("value" if present.dtype.kind == "f" else "label") if given_name is None else str(given_name)
    values = np.full(rows, np.nan)
    has_wide_ids = present.dtype.kind in "iu" and bool(np.any(np.abs(present.astype(float)) >= 2**53))
    if present.dtype.kind in "fiu" and not (has_wide_ids and len(np.unique(present)) <= _MOST_CATEGORIES):
        values[~is_missing] = present
        return Column(name, values, [])
    labels, values[~is_missing] = np.unique(present.astype(str), return_inverse=True)
    return Column(name, values, [str(label) for label in labels])
