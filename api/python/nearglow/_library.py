"""Bindings to the C interface. ctypes releases the GIL for every call."""

import ctypes
import functools
import os
from ctypes import POINTER, c_char_p, c_double, c_int32, c_uint64, c_void_p
from pathlib import Path
from typing import Any

HOST, DEVICE = 0, 1


class NearglowError(RuntimeError):
    """A failure not caused by a bad argument, such as having no display."""


def error_of(status: int, message: str) -> Exception:
    return {1: ValueError, 2: MemoryError}.get(status, NearglowError)(message)


class Points(ctypes.Structure):
    _fields_ = (
        ("x", c_void_p),
        ("y", c_void_p),
        ("z", c_void_p),
        ("count", c_uint64),
        ("stride", c_uint64),
        ("type", c_int32),
        ("memory", c_int32),
        ("stream", c_void_p),
    )


_CHECKED: dict[str, tuple[Any, ...]] = {
    "searcher_create": (POINTER(c_void_p),),
    "nearest": (c_void_p, POINTER(Points), c_void_p, c_uint64, c_void_p, POINTER(c_uint64)),
    "index_create": (POINTER(Points), POINTER(c_int32), POINTER(c_void_p)),
    "index_query": (c_void_p, POINTER(Points), c_uint64, c_double, c_void_p, c_void_p, POINTER(c_int32)),
    "index_count": (c_void_p, POINTER(Points), c_double, c_void_p, POINTER(c_int32)),
    "index_within": (c_void_p, POINTER(Points), c_double, c_void_p, c_void_p, c_void_p, POINTER(c_int32)),
    "python_request": (POINTER(c_void_p), c_char_p, c_void_p, c_uint64, POINTER(c_void_p), POINTER(c_uint64)),
}


@functools.cache
def library() -> ctypes.CDLL:
    """Loads libnearglow from NEARGLOW_LIBRARY if that is set, else from the wheel, else from the system."""
    own = Path(__file__).with_name("libnearglow.so")
    path = os.environ.get("NEARGLOW_LIBRARY") or (str(own) if own.exists() else "libnearglow.so.1")
    try:
        loaded = ctypes.CDLL(path)
    except OSError as error:
        raise NearglowError(f"libnearglow cannot be loaded: {error}") from None

    def check(status: Any, _function: Any, _arguments: Any) -> Any:
        if status != 0:
            raise error_of(status, loaded.nearglow_message().decode(errors="replace"))

    for name, arguments in _CHECKED.items():
        function = getattr(loaded, f"nearglow_{name}", None)
        if function is None:
            raise NearglowError(f"{path} is of an earlier release than this package")
        function.argtypes = arguments
        function.errcheck = check
    for function in (
        loaded.nearglow_searcher_destroy,
        loaded.nearglow_index_destroy,
        loaded.nearglow_viewer_close,
    ):
        function.argtypes = (c_void_p,)
        function.restype = None
    loaded.nearglow_message.restype = loaded.nearglow_version.restype = c_char_p
    return loaded


def version() -> str:
    """The library's version."""
    return str(library().nearglow_version().decode())
