"""Makes the arrays for a search's answers, in the library and on the device of its places."""

import contextlib
import sys
from typing import Any

import numpy as np

from . import _gpu
from ._arrays import to_host


class Answers:
    """For NumPy, and for whatever else is in host memory."""

    def __init__(self, places: Any) -> None:
        self.places = places

    def empty(self, size: int, dtype: str) -> Any:
        return np.empty(size, dtype)

    def address(self, array: Any) -> int:
        return int(array.ctypes.data)

    def offsets(self, counts: Any) -> Any:
        """0 and then the running sums."""
        offsets = self.empty(len(counts) + 1, "int64")
        offsets[0] = 0
        offsets[1:] = counts.cumsum(0)
        return offsets

    def working(self) -> contextlib.AbstractContextManager[Any]:
        """What the calls above need around them."""
        return contextlib.nullcontext()

    def finished(self, array: Any) -> Any:
        """An answer as the caller gets it."""
        return array


class _TorchAnswers(Answers):
    def empty(self, size: int, dtype: str) -> Any:
        return self.places.new_empty(size, dtype=getattr(sys.modules["torch"], dtype))

    def address(self, array: Any) -> int:
        return int(array.data_ptr())


class _CupyAnswers(Answers):
    def empty(self, size: int, dtype: str) -> Any:
        return sys.modules["cupy"].empty(size, dtype)

    def address(self, array: Any) -> int:
        return _gpu.layout_on_gpu(array).address

    def working(self) -> Any:
        return self.places.device


class _JaxAnswers(Answers):
    """JAX's arrays are immutable, but a new one may be written before anything has read it."""

    def empty(self, size: int, dtype: str) -> Any:
        return sys.modules["jax"].numpy.empty(size, dtype, device=self.places.device).copy()

    def address(self, array: Any) -> int:
        return int(array.block_until_ready().unsafe_buffer_pointer())

    def offsets(self, counts: Any) -> Any:
        return sys.modules["jax"].numpy.pad(counts.cumsum(), (1, 0))

    def working(self) -> Any:
        jax = sys.modules["jax"]
        return (jax.enable_x64 if hasattr(jax, "enable_x64") else jax.experimental.enable_x64)(True)

    def finished(self, array: Any) -> Any:
        return array.astype(sys.modules["jax"].dtypes.canonicalize_dtype(array.dtype))


class _CopiedAnswers(Answers):
    """Searches from a copy of the places in host memory, and copies the answers back."""

    def __init__(self, places: Any) -> None:
        super().__init__(to_host(places))
        self._given = places

    def finished(self, array: Any) -> Any:
        if _gpu.is_tensor(self._given):
            return sys.modules["torch"].as_tensor(array, device=self._given.device)
        if _is_of(self._given, "jax", "Array"):
            return sys.modules["jax"].device_put(array, self._given.device)
        if _is_of(self._given, "cupy", "ndarray"):
            with self._given.device:
                return sys.modules["cupy"].asarray(array)
        return array


def _is_of(array: Any, module: str, name: str) -> bool:
    return isinstance(array, getattr(sys.modules.get(module), name, ()))


def answers_for(places: Any, index_is_on_gpu: bool) -> Answers:
    if not _gpu.is_on_gpu(places) or not index_is_on_gpu:
        is_foreign = _gpu.is_on_gpu(places) or _gpu.is_tensor(places) or _is_of(places, "jax", "Array")
        return _CopiedAnswers(places) if is_foreign else Answers(places)
    if _gpu.is_tensor(places):
        return _TorchAnswers(places)
    if _is_of(places, "cupy", "ndarray"):
        return _CupyAnswers(places)
    if _is_of(places, "jax", "Array"):
        return _JaxAnswers(places)
    return _CopiedAnswers(places)
