"""Typed records that Python and compiled code share.

A subclass of `Record` only declares a layout. Its instances are numpy records, made by `new`, whose
fields are attributes on both sides::

    class Pack(Record):
        position: Vector
        rounds: Annotated[Array[int], 8]

A record holds no pointers, so lists have a fixed capacity and a count beside them. Capacity that is
never written costs no memory. Assigning a record to a field copies it.
"""

import contextlib
import enum
import functools
import itertools
import math
import mmap
import operator
from collections.abc import Iterable, Iterator, Sequence
from typing import (
    Annotated,
    Any,
    Protocol,
    TypeGuard,
    TypeVar,
    cast,
    get_args,
    get_origin,
    get_type_hints,
    overload,
)

import numpy as np

Element = TypeVar("Element")

_ALIGNMENT = 8
_LARGE = 1 << 20  # bytes
_MOST_WIPED = 1 << 15


class Array(Protocol[Element]):
    """A fixed-size field, declared as `Annotated[Array[element], *shape]`."""

    @overload
    def __getitem__(self, index: int | np.uint64 | tuple[int, int]) -> Element: ...
    @overload
    def __getitem__(self, index: slice) -> "Array[Element]": ...
    def __setitem__(self, index: int | np.uint64 | slice | tuple[int, int], value: Any) -> None: ...
    def __iter__(self) -> Iterator[Element]: ...
    def __len__(self) -> int: ...


class Record:
    """The base of every layout."""


AnyRecord = TypeVar("AnyRecord", bound=Record)


def new(layout: type[AnyRecord], **fields: object) -> AnyRecord:
    """A record whose fields are zero unless given."""
    record = new_array(layout, 1)[0]
    for name, value in fields.items():
        setattr(record, name, value)
    return record


def new_array(layout: type[AnyRecord], *shape: int) -> Array[AnyRecord]:
    dtype = dtype_of(cast(type, layout))
    size = math.prod(shape) * dtype.itemsize
    if size < _LARGE:
        return cast(Array[AnyRecord], np.zeros(shape, dtype))
    # Small, fresh pages cost nothing until written. numpy would ask for huge ones, or clear used ones.
    pages = mmap.mmap(-1, size, access=mmap.ACCESS_COPY)
    with contextlib.suppress(AttributeError, OSError):  # not every system has huge pages
        pages.madvise(mmap.MADV_NOHUGEPAGE)
    return cast(Array[AnyRecord], np.frombuffer(pages, dtype).reshape(shape))


def is_a(value: object, layout: type[AnyRecord]) -> TypeGuard[AnyRecord]:
    return type(value) is dtype_of(cast(type, layout)).type


def wipe(record: Record) -> None:
    """Zero a record for another use, except for arrays of over 32 KiB, whose counts alone are zeroed."""
    instance = cast(Any, record)
    content = instance[...].reshape(1).view(np.uint8)
    for span in _small_spans(instance.dtype):
        content[span] = 0


@functools.cache
def _small_spans(dtype: np.dtype[Any], start: int = 0) -> tuple[slice, ...]:
    if dtype.itemsize <= _MOST_WIPED:
        return (slice(start, start + dtype.itemsize),)
    spans: list[slice] = []
    for field, offset, *_ in (dtype.fields or {}).values():
        for span in _small_spans(field, start + offset):
            adjoins = spans and span.start - spans[-1].stop < _ALIGNMENT
            spans.append(slice(spans.pop().start, span.stop) if adjoins else span)
    return tuple(spans)


def table(rows: Sequence[AnyRecord]) -> Array[AnyRecord]:
    """Records gathered into an array, which compiled code can read as a constant."""
    return cast(Array[AnyRecord], np.array(rows))


@functools.cache
def dtype_of(layout: type) -> np.dtype[Any]:
    hints = get_type_hints(layout, include_extras=True)
    # Its own fields come first, or numba would take a record for one of the layout that it extends.
    hints = {name: hints[name] for name in (*layout.__annotations__, *hints)}
    hidden = [name for name in hints if hasattr(np.void, name)]
    if hidden:
        raise TypeError(f"{layout.__name__}: numpy's own attributes would hide the fields {hidden}")
    formats = [_field_dtype(hint) for hint in hints.values()]
    # Offsets are given, because numpy would not align a nested record.
    sizes = (math.ceil(field.itemsize / _ALIGNMENT) * _ALIGNMENT for field in formats)
    *offsets, size = itertools.accumulate(sizes, initial=0)
    fields = np.dtype({"names": list(hints), "formats": formats, "offsets": offsets, "itemsize": size})
    return np.dtype((_instance_class(layout.__name__, hints), fields))


def _instance_class(name: str, fields: Iterable[str]) -> type[np.void]:
    """Does what np.record does, ten times as fast."""
    getters = {field: property(operator.itemgetter(field)) for field in fields}
    return type(
        name, (np.void,), {**getters, "__setattr__": np.void.__setitem__, "data": property(_bytes_of)}
    )


def _bytes_of(record: np.void) -> memoryview:
    """numba asks for `data` at every call, and numpy's own would describe every field each time."""
    return np.frombuffer(record, np.uint8).data


def _field_dtype(hint: Any) -> np.dtype[Any]:
    if get_origin(hint) is Annotated:
        array, *shape = get_args(hint)
        (element,) = get_args(array)
        # numba cannot nest an array of bools.
        return np.dtype((np.uint8 if element is bool else _field_dtype(element), tuple(shape)))
    if issubclass(hint, Record):
        return dtype_of(hint)
    plain: np.dtype[Any] = np.dtype(np.int64 if issubclass(hint, enum.IntEnum) else hint)
    return plain
