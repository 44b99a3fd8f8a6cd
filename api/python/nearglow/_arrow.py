"""Reads columns through the Arrow C data interface, which needs no Arrow library."""

import ctypes
import dataclasses
import decimal
import warnings
from collections.abc import Iterator
from ctypes import CFUNCTYPE, POINTER, c_char_p, c_int, c_int64, c_void_p
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._columns import Column, memory_at, of_objects, text_column, time_column
from ._gpu import open_capsule

_NUMBERS = dict(zip("cCsSiIlLefg", "bBhHiIqQefd", strict=True))  # Arrow's formats, and NumPy's codes.
_UNITS = {"s": "s", "m": "ms", "u": "us", "n": "ns"}
_ORDERED = 1
_MOST_LISTED = 16  # A longer fixed-size list is an embedding, whose columns are read on request.

_Release = CFUNCTYPE(None, c_void_p)


class _Released(ctypes.Structure):
    """A struct that we own is released with its Python object. A view of a capsule's or a parent's is not."""

    def __del__(self) -> None:
        if self._b_needsfree_ and self.release:
            self.release(ctypes.addressof(self))


class _Schema(_Released):
    pass


class _Array(_Released):
    pass


def _nested_fields(kind: Any) -> list[tuple[str, Any]]:
    return [("children", POINTER(POINTER(kind))), ("dictionary", POINTER(kind))]


_OWNER_FIELDS: list[tuple[str, Any]] = [("release", _Release), ("private_data", c_void_p)]
_Schema._fields_ = [
    *[(name, c_char_p) for name in ("format", "name", "metadata")],
    *[(name, c_int64) for name in ("flags", "n_children")],
    *_nested_fields(_Schema),
    *_OWNER_FIELDS,
]
_Array._fields_ = [
    *[(name, c_int64) for name in ("length", "null_count", "offset", "n_buffers", "n_children")],
    ("buffers", POINTER(c_void_p)),
    *_nested_fields(_Array),
    *_OWNER_FIELDS,
]


class _Stream(ctypes.Structure):
    _fields_ = (
        ("get_schema", CFUNCTYPE(c_int, c_void_p, POINTER(_Schema))),
        ("get_next", CFUNCTYPE(c_int, c_void_p, POINTER(_Array))),
        ("get_last_error", CFUNCTYPE(c_char_p, c_void_p)),
    )


@dataclasses.dataclass
class _Slice:
    """Some rows of an array, from `start`, which includes the array's offset."""

    name: str
    schema: _Schema
    array: _Array
    start: int
    count: int

    def buffer(self, index: int, dtype: str, more: int = 0, width: int = 1) -> NDArray[Any]:
        end = (self.start + self.count + more) * width
        return memory_at(self.array.buffers[index], end, np.dtype(dtype))[self.start * width :]

    def bits(self, index: int) -> NDArray[np.bool_]:
        end = self.start + self.count
        packed = memory_at(self.array.buffers[index], (end + 7) // 8, np.dtype("u1"))
        return np.unpackbits(packed, bitorder="little")[self.start : end].view(bool)

    def child(self, index: int, name: str, start: int = 0, count: int | None = None) -> "_Slice":
        return _whole(name, self.schema.children[index][0], self.array.children[index][0], start, count)

    def columns(self) -> list[Column]:
        has_nulls = self.array.null_count != 0 and self.array.n_buffers > 0 and self.array.buffers[0]
        missing = ~self.bits(0) if has_nulls else None
        return [column.also_missing(missing) for column in self._values(self.schema.format.decode())]

    def _values(self, form: str) -> list[Column]:
        if self.schema.dictionary:
            dictionary = _whole(self.name, self.schema.dictionary[0], self.array.dictionary[0]).columns()
            is_ordered = self.schema.flags & _ORDERED
            codes = self.buffer(1, _NUMBERS[form])
            return [(part.declared(True) if is_ordered else part).take(codes) for part in dictionary]
        if form == "+s":
            return [column for field in self._fields() for column in field.columns()]
        if form.startswith("+w:"):
            return self._fixed_lists(int(form[3:]))
        column = self._plain(form)
        if column is None:
            warnings.warn(f"the column {self.name!r} is left out: its Arrow type is {form}", stacklevel=2)
        return [] if column is None else [column]

    def _fields(self) -> Iterator["_Slice"]:
        for i in range(self.schema.n_children):
            name = (self.schema.children[i][0].name or b"").decode(errors="replace")
            yield self.child(i, f"{self.name}.{name}" if self.name else name, self.start, self.count)

    def _fixed_lists(self, width: int) -> list[Column]:
        return [
            dataclasses.replace(
                items,
                name=f"{items.name}[{i}]",
                values=items.values[i::width],
                missing=None if items.missing is None else items.missing[i::width],
                on_request=width > _MOST_LISTED,
            )
            for items in self.child(0, self.name, self.start * width, self.count * width).columns()
            for i in range(width)
        ]

    def _plain(self, form: str) -> Column | None:
        if form in _NUMBERS:
            return Column(self.name, self.buffer(1, _NUMBERS[form]))
        if form == "b":
            return Column(self.name, self.bits(1).view(np.uint8), kind="boolean")
        if form == "n":
            return Column(self.name, np.full(self.count, np.nan))
        if form in ("u", "U", "vu"):
            return self._texts(form)
        if form in ("z", "Z", "vz") or form.startswith("w:"):
            return self._binary(form)
        if form in ("+l", "+L"):
            return self._lists(form)
        if form.startswith("d:"):
            return self._decimals(*map(int, form[2:].split(",")[1:]))
        return self._times(form) if form[:2] in ("td", "tt", "ts", "tD") else None

    def _texts(self, form: str) -> Column:
        if form.startswith("w:"):
            width = int(form[2:])
            addresses = (self.array.buffers[1] or 0) + width * np.arange(self.start, self.start + self.count)
            return text_column(self.name, addresses, np.full(self.count, width), None)
        if form[0] != "v":
            ends = self.buffer(1, "i4" if form.islower() else "i8", more=1).astype(np.int64)
            return text_column(self.name, (self.array.buffers[2] or 0) + ends[:-1], np.diff(ends), None)
        # A view is a length, and then either up to 12 bytes, or a prefix, a buffer's number and an offset.
        views = self.buffer(1, "i4", width=4).reshape(-1, 4)
        starts = np.array(
            [self.array.buffers[i] or 0 for i in range(2, self.array.n_buffers)] + [0], np.int64
        )
        inline = views.ctypes.data + 4 + 16 * np.arange(self.count)
        apart = starts.take(views[:, 2], mode="clip") + views[:, 3]
        return text_column(self.name, np.where(views[:, 0] <= 12, inline, apart), views[:, 0], None)

    def _binary(self, form: str) -> Column:
        column = self._texts(form)
        is_valid = self.bits(0) if self.array.null_count and self.array.buffers[0] else [True] * self.count
        return of_objects(
            self.name, [column.text(i).hex() if is_valid[i] else None for i in range(self.count)]
        )

    def _lists(self, form: str) -> Column | None:
        ends = self.buffer(1, "i4" if form == "+l" else "i8", more=1).tolist() or [0]
        fields = [column.items() for column in self.child(0, self.name).columns()]
        items = fields[0] if len(fields) == 1 else list(zip(*fields, strict=True))
        return of_objects(self.name, [str(items[ends[i] : ends[i + 1]]) for i in range(self.count)])

    def _decimals(self, scale: int, bits: int = 128) -> Column:
        width = bits // 8
        data = self.buffer(1, "u1", width=width).tobytes()
        wholes = (
            int.from_bytes(data[at : at + width], "little", signed=True) for at in range(0, len(data), width)
        )
        return of_objects(self.name, [decimal.Decimal(f"{whole}e{-scale}") for whole in wholes])

    def _times(self, form: str) -> Column:
        ticks = self.buffer(1, "i4" if form in ("tdD", "tts", "ttm") else "i8")
        if form[1] == "d":
            return time_column(self.name, ticks if form == "tdD" else ticks // 86_400_000, "date", "D")
        kind = {"t": "time", "D": "duration", "s": "utc" if form[4:] else "timestamp"}[form[1]]
        return time_column(self.name, ticks, kind, _UNITS[form[2]])


def _whole(name: str, schema: _Schema, array: _Array, start: int = 0, count: int | None = None) -> _Slice:
    return _Slice(name, schema, array, array.offset + start, array.length if count is None else count)


def _joined(chunks: tuple[Column, ...]) -> Column:
    """One column from its parts in each batch, each of which may have a dictionary of its own."""
    if len(chunks) == 1:
        return chunks[0]
    if len({chunk.texts is None for chunk in chunks}) > 1:  # Decimals are text only where they are long.
        items = [item for chunk in chunks for item in chunk.items()]
        return of_objects(
            chunks[0].name, [None if item is None else decimal.Decimal(str(item)) for item in items]
        )
    column = dataclasses.replace(
        chunks[0], missing=np.concatenate([chunk.missing_rows() for chunk in chunks])
    )
    texts = [chunk.texts for chunk in chunks if chunk.texts is not None]
    if texts:
        starts = np.cumsum([0] + [len(some) for some in texts[:-1]])
        parts = [chunk.values.astype(np.int64) + start for chunk, start in zip(chunks, starts, strict=True)]
        column.values, column.texts = np.concatenate(parts), np.concatenate(texts)
    else:
        column.values = np.concatenate([chunk.values for chunk in chunks])
    if column.categories is not None:
        column.categories = list(dict.fromkeys(name for chunk in chunks for name in chunk.categories or ()))
    column.owners = tuple(chunk.owners for chunk in chunks)
    return column


def _batches(data: Any) -> Iterator[tuple[_Schema, _Array, object]]:
    """Each with what keeps its memory alive."""
    if not hasattr(data, "__arrow_c_stream__"):
        capsules = data.__arrow_c_array__()
        schema = _Schema.from_address(open_capsule(capsules[0], b"arrow_schema"))
        yield schema, _Array.from_address(open_capsule(capsules[1], b"arrow_array")), capsules
        return
    capsule = data.__arrow_c_stream__()
    address = open_capsule(capsule, b"arrow_array_stream")
    stream, schema = _Stream.from_address(address), _Schema()
    status = stream.get_schema(address, schema)
    while status == 0:
        array = _Array()
        status = stream.get_next(address, array)
        if status == 0 and not array.release:
            return
        if status == 0 and array.length > 0:
            yield schema, array, array
    raise ValueError(
        f"the Arrow stream failed: {(stream.get_last_error(address) or b'').decode(errors='replace')}"
    )


def offers_arrow(data: Any) -> bool:
    return hasattr(data, "__arrow_c_stream__") or hasattr(data, "__arrow_c_array__")


def columns_of(name: str, data: Any) -> list[Column]:
    """Those of a table if `name` is empty, and otherwise the parts of one column. None if it has no rows."""
    batches = [
        [
            dataclasses.replace(column, owners=(*column.owners, owner))
            for column in _whole(name, schema, array).columns()
        ]
        for schema, array, owner in _batches(data)
    ]
    return [_joined(chunks) for chunks in zip(*batches, strict=True)]
