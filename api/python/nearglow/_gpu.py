"""Finds a GPU array's address and layout, and the CUDA stream that writes it."""

import contextlib
import ctypes
import math
import sys
from collections.abc import Iterator
from ctypes import POINTER, c_int32, c_int64, c_uint8, c_uint16, c_uint64, c_void_p
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._library import NearglowError

_LEGACY_STREAM = 1
_CONTEXT_ATTRIBUTE = 1
_CUDA_DEVICES = (2, 13)  # DLPack's kDLCUDA and kDLCUDAManaged.
_KINDS = {0: "int", 1: "uint", 2: "float", 4: "bfloat", 5: "complex", 6: "bool"}


class _Tensor(ctypes.Structure):
    _fields_ = (
        ("data", c_void_p),
        ("device", c_int32 * 2),
        ("ndim", c_int32),
        ("code", c_uint8),
        ("bits", c_uint8),
        ("lanes", c_uint16),
        ("shape", POINTER(c_int64)),
        ("strides", POINTER(c_int64)),
        ("byte_offset", c_uint64),
    )


open_capsule = ctypes.PYFUNCTYPE(c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


class Layout(NamedTuple):
    owner: object  # Keeps the memory alive.
    address: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]  # In bytes.
    dtype: str
    stream: int = 0


def is_tensor(array: Any) -> bool:
    return isinstance(array, getattr(sys.modules.get("torch"), "Tensor", ()))


def is_on_gpu(array: Any) -> bool:
    if is_tensor(array):
        return bool(array.is_cuda)
    if hasattr(array, "__dlpack_device__"):
        return array.__dlpack_device__()[0] in _CUDA_DEVICES
    return hasattr(array, "__cuda_array_interface__")


def layout_on_gpu(array: Any) -> Layout:
    if not is_tensor(array):
        return _by_dlpack(array) if hasattr(array, "__dlpack__") else _by_array_interface(array)
    # PyTorch supports DLPack too, but the export alone costs half as much as searching 100 million points.
    return Layout(
        array,
        array.data_ptr(),
        tuple(array.shape),
        tuple(step * array.element_size() for step in array.stride()),
        str(array.dtype).removeprefix("torch."),
        sys.modules["torch"].cuda.current_stream(array.device).cuda_stream,
    )


def _by_dlpack(array: Any) -> Layout:
    """Under DLPack, the producer makes the stream we pass (the legacy default) wait for pending writes."""
    capsule = array.__dlpack__(stream=_LEGACY_STREAM)
    tensor = _Tensor.from_address(open_capsule(capsule, b"dltensor"))
    shape = tuple(tensor.shape[axis] for axis in range(tensor.ndim))
    steps = [
        tensor.strides[axis] if tensor.strides else math.prod(shape[axis + 1 :])
        for axis in range(tensor.ndim)
    ]
    return Layout(
        capsule,
        (tensor.data or 0) + tensor.byte_offset,
        shape,
        tuple(step * tensor.bits // 8 for step in steps),
        f"{_KINDS.get(tensor.code, 'unknown')}{tensor.bits}",
        _LEGACY_STREAM,
    )


def _by_array_interface(array: Any) -> Layout:
    interface = array.__cuda_array_interface__
    if interface.get("mask") is not None:
        raise TypeError("an array on a GPU must have no mask: use NaN for what is missing")
    shape, dtype = tuple(interface["shape"]), np.dtype(interface["typestr"])
    strides = interface.get("strides") or [
        dtype.itemsize * math.prod(shape[axis + 1 :]) for axis in range(len(shape))
    ]
    name = dtype.name if dtype.isnative else dtype.str
    return Layout(array, interface["data"][0] or 0, shape, tuple(strides), name, interface.get("stream") or 0)


def _call_driver(name: str, *arguments: Any) -> None:
    if status := getattr(ctypes.CDLL("libcuda.so.1"), name)(*arguments):
        raise NearglowError(f"{name} failed with CUDA error {status}")


@contextlib.contextmanager
def _in_context_of(layout: Layout) -> Iterator[None]:
    context = c_void_p()
    _call_driver("cuPointerGetAttribute", ctypes.byref(context), _CONTEXT_ATTRIBUTE, c_uint64(layout.address))
    if not context:  # Memory from a pool belongs to no context.
        yield
        return
    _call_driver("cuCtxPushCurrent_v2", context)
    try:
        yield
    finally:
        _call_driver("cuCtxPopCurrent_v2", ctypes.byref(context))


def wait_for(layout: Layout) -> None:
    """Waits for the stream that writes an array."""
    with _in_context_of(layout):
        _call_driver("cuStreamSynchronize", c_void_p(layout.stream))


def download(layout: Layout) -> NDArray[Any]:
    """Copies an array that has no method for it."""
    dtype = np.dtype(layout.dtype)
    if 0 in layout.shape:
        return np.empty(layout.shape, dtype)
    reaches = [stride * (size - 1) for size, stride in zip(layout.shape, layout.strides, strict=True)]
    before = -sum(reach for reach in reaches if reach < 0)
    memory = np.empty(sum(map(abs, reaches)) + dtype.itemsize, np.uint8)
    wait_for(layout)
    with _in_context_of(layout):
        source = c_uint64(layout.address - before)
        _call_driver("cuMemcpyDtoH_v2", c_void_p(memory.ctypes.data), source, ctypes.c_size_t(len(memory)))
    return np.ndarray(layout.shape, dtype, memory.data, before, layout.strides)
