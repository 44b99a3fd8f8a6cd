"""Turns a column of any library into NumPy arrays, which libnearglow reads in place."""

import dataclasses
import datetime
import decimal
import numbers
import types
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import to_host

Description = dict[str, Any]

# A tick as (seconds, per).
_TICKS = {"D": (86400, 1), "s": (1, 1), "ms": (1, 10**3), "us": (1, 10**6), "ns": (1, 10**9)}


def describe_array(array: NDArray[Any]) -> Description:
    """`array` has one dimension, and must outlive the description."""
    return {
        "address": array.ctypes.data,
        "size": len(array),
        "stride": array.strides[0],
        "kind": array.dtype.kind,
        "itemsize": array.itemsize,
    }


@dataclasses.dataclass
class Column:
    name: str
    values: NDArray[Any]  # Numbers, ticks of time, or indices into `texts`.
    missing: NDArray[np.bool_] | None = None
    texts: NDArray[np.uint64] | None = None  # The address and the length of each.
    kind: str = ""  # Or "boolean", "decimal", "duration", "date", "time", "timestamp" or "utc".
    tick: tuple[int, int] = (1, 1)
    categories: list[str] | None = None  # In their own order.
    is_ordered: bool = False  # Whether that order also counts in filters.
    colors: Sequence[str] = ()  # Those of the categories.
    on_request: bool = False
    owners: tuple[object, ...] = ()  # They keep the memory alive.

    def __post_init__(self) -> None:
        if not self.values.dtype.isnative or self.values.strides[0] < 0:
            self.values = self.values.astype(self.values.dtype.newbyteorder("="), order="C")
        if self.missing is not None:
            self.missing = np.ascontiguousarray(self.missing) if self.missing.any() else None

    @property
    def is_numeric(self) -> bool:
        return self.texts is None and not self.kind and self.categories is None

    def missing_rows(self) -> NDArray[np.bool_]:
        return np.zeros(len(self.values), bool) if self.missing is None else self.missing

    def also_missing(self, missing: NDArray[np.bool_] | None) -> "Column":
        return self if missing is None else dataclasses.replace(self, missing=self.missing_rows() | missing)

    def take(self, codes: NDArray[Any]) -> "Column":
        """The column that has this one as its dictionary. A code that it lacks is missing."""
        is_absent = (codes < 0) | (codes >= len(self.values))
        if len(self.values) == 0:
            return dataclasses.replace(
                self, values=np.zeros(len(codes), self.values.dtype), missing=is_absent
            )
        codes = np.where(is_absent, 0, codes)
        missing = is_absent | self.missing_rows()[codes]
        return dataclasses.replace(self, values=self.values[codes], missing=missing)

    def text(self, index: int) -> bytes:
        assert self.texts is not None
        address, length = self.texts[index].tolist()
        return bytes(memory_at(address, length, np.dtype("u1")))

    def items(self) -> list[Any]:
        """Python's own values, with None for the missing ones."""
        items: list[Any] = self.values.tolist()
        if self.kind == "boolean":
            items = [bool(item) for item in items]
        return [
            None if is_missing else item if self.texts is None else self.text(item).decode(errors="replace")
            for item, is_missing in zip(items, self.missing_rows(), strict=True)
        ]

    def declared(self, is_ordered: bool) -> "Column":
        """A dictionary whose order is that of a legend. Times and booleans have one of their own."""
        if self.kind:
            return self
        names = [str(item) for item in self.items() if item is not None]
        return dataclasses.replace(self, categories=names, is_ordered=is_ordered)

    def describe(self) -> Description:
        parts: Description = {"name": self.name, "values": describe_array(self.values), "kind": self.kind}
        parts |= {"seconds": self.tick[0], "per": self.tick[1], "on_request": self.on_request}
        if self.missing is not None:
            parts["missing"] = self.missing.ctypes.data
        if self.texts is not None:
            parts["texts"] = {"address": self.texts.ctypes.data, "size": len(self.texts)}
        if self.categories is not None:
            parts |= {
                "categories": self.categories,
                "colors": list(self.colors),
                "is_ordered": self.is_ordered,
            }
        return parts


def memory_at(address: int | None, count: int, dtype: np.dtype[Any]) -> NDArray[Any]:
    """A view of memory that something else owns."""
    if not address or count == 0:
        return np.empty(0, dtype)
    interface = {"data": (address, True), "shape": (count,), "typestr": dtype.str, "version": 3}
    return np.asarray(types.SimpleNamespace(__array_interface__=interface))


def text_column(name: str, addresses: NDArray[Any], lengths: NDArray[Any], owner: object) -> Column:
    texts = np.column_stack([addresses.astype(np.uint64), lengths.astype(np.uint64)])
    return Column(
        name, np.arange(len(texts), dtype=np.min_scalar_type(len(texts))), texts=texts, owners=(owner,)
    )


def _of_texts(name: str, items: Iterable[Any]) -> Column:
    encoded = [item if isinstance(item, bytes) else str(item).encode(errors="replace") for item in items]
    joined = np.frombuffer(b"".join(encoded), np.uint8)
    lengths = np.fromiter(map(len, encoded), np.int64, len(encoded))
    return text_column(name, joined.ctypes.data + lengths.cumsum() - lengths, lengths, joined)


def time_column(name: str, ticks: NDArray[Any], kind: str, unit: str) -> Column:
    return Column(name, ticks.astype(np.int64, copy=False), kind=kind, tick=_TICKS[unit])


def _of_times(name: str, array: NDArray[Any]) -> Column:
    unit = np.datetime_data(array.dtype)[0]
    is_duration = array.dtype.kind == "m"
    if unit not in _TICKS:
        unit = "s" if unit in ("h", "m") or is_duration else "D" if unit in ("Y", "M", "W") else "ns"
    array = array.astype(f"{array.dtype.kind}8[{unit}]", copy=False)
    kind = "duration" if is_duration else "date" if unit == "D" else "timestamp"
    return time_column(name, array.view(np.int64), kind, unit).also_missing(np.isnat(array))


def _is_missing(item: Any) -> bool:
    try:
        return item is None or bool(item != item)
    except TypeError:  # Comparing pandas.NA gives NA, which has no truth value.
        return True


def _of_distinct(name: str, items: list[Any]) -> Column:
    """The narrowest kind of column that holds all these Python objects."""

    def are(kinds: Any) -> bool:
        return bool(items) and all(isinstance(item, kinds) for item in items)

    if are(numbers.Real | np.bool_):
        array = np.array(items)
        # NumPy makes floats or objects of integers that no 64-bit type holds.
        if array.dtype.kind in "biu" or not are(numbers.Integral):
            return _of_array(name, array.astype(float) if array.dtype.kind == "O" else array)
    if are(decimal.Decimal):
        if all(decimal.Decimal(repr(float(item))) == item for item in items):
            return Column(name, np.array(items, float))
        return dataclasses.replace(_of_texts(name, items), kind="decimal")
    if are(datetime.datetime) and all(item.tzinfo for item in items):
        naive = [item.astimezone(datetime.timezone.utc).replace(tzinfo=None) for item in items]
        return dataclasses.replace(_of_times(name, np.array(naive, "M8[us]")), kind="utc")
    if are(datetime.date | np.datetime64) and not any(getattr(item, "tzinfo", None) for item in items):
        times = [getattr(item, "asm8", item) for item in items]  # A pandas Timestamp has nanoseconds.
        return _of_times(name, np.array([np.datetime64(time) for time in times]))
    if are(datetime.timedelta):
        return _of_times(name, np.array(items, "m8[us]"))
    return _of_texts(name, items)


def of_objects(name: str, items: Sequence[Any]) -> Column:
    """None, NaN, NaT and NA are missing."""
    if {bool, int} <= set(map(type, items)):
        items = [str(item) if isinstance(item, bool) else item for item in items]  # True == 1.
    code_of: dict[Any, int] = {}
    try:
        codes = np.fromiter((code_of.setdefault(item, len(code_of)) for item in items), np.int64, len(items))
    except TypeError:  # Lists and arrays have no hash.
        return of_objects(name, [item if getattr(item, "__hash__", None) else str(item) for item in items])
    is_present = np.array([not _is_missing(item) for item in code_of], bool)
    present = [item for item, is_there in zip(code_of, is_present, strict=True) if is_there]
    return _of_distinct(name, present).take(np.where(is_present, is_present.cumsum() - 1, -1)[codes])


def _of_array(name: str, array: NDArray[Any]) -> Column:
    kind = array.dtype.kind
    if kind in "iuf":
        return Column(name, array.astype(float) if array.itemsize > 8 else array)
    if kind == "b":
        return Column(name, array.view(np.uint8), kind="boolean")
    return _of_times(name, array) if kind in "mM" else of_objects(name, array.tolist())


def _of_pandas(name: str, values: Any) -> list[Column]:
    """`values` is a Series, an Index or an extension array."""
    array, dtype = getattr(values, "array", values), values.dtype
    if isinstance(dtype, np.dtype):
        return [_of_array(name, np.asarray(array))]
    if hasattr(dtype, "categories"):
        dictionary = _of_pandas(name, dtype.categories)[0]
        return [dictionary.declared(bool(dtype.ordered)).take(np.asarray(array.codes))]
    if getattr(dtype, "tz", None) is not None:
        return [dataclasses.replace(_of_times(name, np.asarray(array.tz_convert(None))), kind="utc")]
    if str(getattr(dtype, "storage", "")).startswith("pyarrow"):
        chunks = array.__arrow_array__()
        if hasattr(chunks, "__arrow_c_stream__"):
            return columns_of(name, chunks)
    if dtype.kind in "biuf" and hasattr(dtype, "numpy_dtype"):
        filled = array.to_numpy(dtype.numpy_dtype, na_value=dtype.numpy_dtype.type(0))
        return [_of_array(name, filled).also_missing(np.asarray(array.isna()))]
    return [of_objects(name, list(array))]


def columns_of(name: str, values: Any) -> list[Column]:
    """One column, or several for an array of two dimensions, a fixed-size list or a struct."""
    from . import _arrow  # It builds on this module.

    is_of_pandas = type(values).__module__.partition(".")[0] == "pandas"
    if is_of_pandas and values.ndim == 1:
        return _of_pandas(name, values)
    if _arrow.offers_arrow(values) and not is_of_pandas:
        return _arrow.columns_of(name, values)
    # np.array would turn NaN into the string "nan" in a list that also has strings.
    if isinstance(values, list | tuple) and not (values and isinstance(values[0], list | tuple | np.ndarray)):
        return [of_objects(name, values)]
    array = to_host(values)
    if array.ndim not in (1, 2):
        raise ValueError(f"{name} must have one value for each point, not the shape {array.shape}")
    masks = np.ma.getmaskarray(values) if isinstance(values, np.ma.MaskedArray) else None
    if array.ndim == 1:
        return [_of_array(name, array).also_missing(masks)]
    return [
        _of_array(f"{name}[{i}]", array[:, i]).also_missing(None if masks is None else masks[:, i])
        for i in range(array.shape[1])
    ]
