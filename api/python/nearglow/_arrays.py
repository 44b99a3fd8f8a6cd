"""Converts the caller's arrays to the form that the C interface takes."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _gpu, _library

_TYPES = {"float32": 0, "float64": 1}


class Borrowed(NamedTuple):
    points: _library.Points
    dimensions: int
    owner: object  # Keeps the memory alive.


def _plain(array: Any) -> Any:
    """Without a gradient, and with bfloat16 as float32, which holds it exactly."""
    array = array.detach() if getattr(array, "requires_grad", False) is True else array
    if not str(getattr(array, "dtype", "")).endswith("bfloat16"):
        return array
    return array.float() if _gpu.is_tensor(array) else array.astype("float32")


def to_host(values: Any) -> NDArray[Any]:
    """Returns a NumPy array, copying from the GPU if needed."""
    values = _plain(values)
    if _gpu.is_on_gpu(values):
        for method in ("cpu", "get"):  # PyTorch and CuPy. For JAX, np.asarray does the copy.
            if hasattr(values, method):
                return np.asarray(getattr(values, method)())
        if not hasattr(values, "__array__"):
            return _gpu.download(_gpu.layout_on_gpu(values))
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


def _layout_on_host(points: Any, copies: bool) -> _gpu.Layout:
    if hasattr(points, "columns") and hasattr(points, "iloc"):
        array = _numbers_in_frame(points)
    elif isinstance(points, np.ma.MaskedArray) and points.dtype.kind in "fiu":
        array = np.where(np.ma.getmaskarray(points), np.nan, points.data)
    else:
        array = np.asarray(points)
    if array.dtype.kind in "fiu" and array.ndim == 2:
        is_narrow = array.dtype.kind == "f" and array.itemsize <= 4
        array = np.require(array, np.float32 if is_narrow else np.float64, ["ALIGNED"])
        if copies or array.strides[0] <= 0:
            array = array.copy(order="C")
    return _gpu.Layout(array, array.ctypes.data, array.shape, array.strides, array.dtype.name)


def borrow(points: Any, noun: str = "points", copies: bool = False) -> Borrowed:
    """Describes float32 and float64 arrays in place. On the host, other numeric types are converted.

    With `copies`, an array in host memory is copied.
    """
    points = _plain(points)
    on_gpu = _gpu.is_on_gpu(points)
    owner, address, shape, strides, dtype, stream = (
        _gpu.layout_on_gpu(points) if on_gpu else _layout_on_host(points, copies)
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
