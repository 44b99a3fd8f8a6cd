"""Finds a GPU array's address and layout, and the CUDA stream that writes it."""

import ctypes
import math
import sys
from ctypes import POINTER, c_int32, c_int64, c_uint8, c_uint16, c_uint64, c_void_p
from typing import Any, NamedTuple

_LEGACY_STREAM = 1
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


_open_capsule = ctypes.PYFUNCTYPE(c_void_p, ctypes.py_object, ctypes.c_char_p)(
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
    return hasattr(array, "__dlpack_device__") and array.__dlpack_device__()[0] in _CUDA_DEVICES


def layout_on_gpu(array: Any) -> Layout:
    if not is_tensor(array):
        return _by_dlpack(array)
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
    tensor = _Tensor.from_address(_open_capsule(capsule, b"dltensor"))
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
