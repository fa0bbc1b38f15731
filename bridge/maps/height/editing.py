"""Making columns and changing their spans."""

import math

import numpy as np
from numpy.typing import NDArray

from bridge.game.capacities import MAX_COLUMNS, MAX_HEIGHT
from bridge.game.constants import BODY_HEIGHT
from bridge.jit import compiled, entry_point
from bridge.maps.errors import MapError
from bridge.maps.shapes import Indices
from bridge.records import new
from bridge.space.columns import MAX_SPANS, Columns, set_span, span_at, span_below, spans_of

Numbers = NDArray[np.float64]  # a place is x, y and z; several places are one row each

MARGIN = 160.0  # around a map, for what is added to its floors
WIDEST_CELL = 40.0
THINNEST_SLAB = 8.0
LEAST_STOREY = BODY_HEIGHT + THINNEST_SLAB
HEADROOM = 250.0  # over a floor whose ceiling is not known: enough for a double jump


def columns_around(places: Numbers, cell: float) -> Columns:
    """Solid columns over all of `places`. They are wider than `cell` if there would be too many."""
    low, high = places.min(axis=0), places.max(axis=0)
    if max(-low[2], high[2]) > MAX_HEIGHT:
        raise MapError(f"it reaches more than the limit of {MAX_HEIGHT:,.0f} units above or below zero.")
    across, down = high[:2] - low[:2] + 2 * (MARGIN + WIDEST_CELL)
    cell = max(cell, math.ceil(math.sqrt(across * down / MAX_COLUMNS)))
    if cell > WIDEST_CELL:
        side = WIDEST_CELL * math.sqrt(MAX_COLUMNS)
        raise MapError(
            f"it covers {across:,.0f} by {down:,.0f} units, and the limit for a map with height is the "
            f"area of {side:,.0f} by {side:,.0f}. Choose a smaller map."
        )
    origin = complex(*np.floor((low[:2] - MARGIN) / cell) * cell)
    return new(Columns, origin=origin, cell=cell, width=int(across / cell), depth=int(down / cell))


def empty_like(columns: Columns) -> Columns:
    return new(Columns, origin=columns.origin, cell=columns.cell, width=columns.width, depth=columns.depth)


def copy_of(columns: Columns) -> Columns:
    copy = empty_like(columns)
    spans_of(copy)[:] = spans_of(columns)
    return copy


def columns_in_box(columns: Columns, low: Numbers, high: Numbers) -> tuple[Indices, np.ndarray]:
    """The columns from one corner to another, and their centres."""
    origin, counts = np.array([columns.origin.real, columns.origin.imag]), (columns.width, columns.depth)
    first, last = (((corner[:2] - origin) // columns.cell).astype(int) for corner in (low, high))
    xs, ys = (np.arange(max(first[axis], 1), min(last[axis] + 1, counts[axis] - 1)) for axis in (0, 1))
    centres = columns.origin + columns.cell * (xs + 0.5 + 1j * (ys[:, None] + 0.5))
    return (ys[:, None] * columns.width + xs).ravel(), centres.ravel()


def columns_along(
    columns: Columns, start: Numbers, end: Numbers, radius: float
) -> tuple[Indices, Numbers, Numbers]:
    """The columns within `radius` of a line, the line's height at each, and their distances from it."""
    found, centres = columns_in_box(columns, np.minimum(start, end) - radius, np.maximum(start, end) + radius)
    offsets, along = centres - complex(*start[:2]), complex(*(end - start)[:2])
    shares = ((offsets * along.conjugate()).real / (abs(along) ** 2 or 1)).clip(0, 1)
    apart = np.abs(offsets - along * shares)
    near = apart <= radius
    return found[near], start[2] + (end[2] - start[2]) * shares[near], apart[near]


def lay_floor(columns: Columns, start: Numbers, end: Numbers, radius: float) -> None:
    found, heights, _ = columns_along(columns, start, end, radius)
    add_floors(columns, found, heights)


def clear_air(columns: Columns, start: Numbers, end: Numbers, radius: float, lowest: float) -> None:
    """Make room for a body whose feet follow a line. Where nothing is under it, lay a floor at `lowest`."""
    found, heights, _ = columns_along(columns, start, end, radius)
    _raise_ceilings(columns, found, heights, float(lowest))


def keep_spans(columns: Columns, kept: NDArray[np.bool_]) -> None:
    """`kept` is by y, x and span."""
    spans = spans_of(columns)
    changed = ((spans[..., 1] > spans[..., 0]) != kept).any(axis=2)
    order = np.argsort(~kept[changed], axis=1, kind="stable")[..., None]
    spans[changed] = np.take_along_axis(spans[changed] * kept[changed][..., None], order, axis=1)


@entry_point
def add_floors(columns: Columns, found: Indices, heights: Numbers) -> None:
    for index in range(len(found)):
        add_floor(columns, found[index], heights[index])


@entry_point
def open_spans(columns: Columns, found: Indices, floors: Numbers, ceilings: Numbers) -> None:
    for index in range(len(found)):
        open_span(columns, found[index], floors[index], ceilings[index])


@entry_point
def force_floors(columns: Columns, found: Indices, heights: Numbers) -> None:
    """Whatever floor is too near gives way."""
    for index in range(len(found)):
        column, z = found[index], heights[index]
        floor, _ = span_below(columns, column, z + LEAST_STOREY)
        if floor > z - LEAST_STOREY:
            open_span(columns, column, z, max(floor, z) + 1)
            close_span(columns, column, min(floor, z) - 1, z)
            open_span(columns, column, z, z + LEAST_STOREY)
        add_floor(columns, column, z)


@entry_point
def _raise_ceilings(columns: Columns, found: Indices, heights: Numbers, lowest: float) -> None:
    for index in range(len(found)):
        column, feet = found[index], heights[index]
        if _count_below(columns, column, feet + LEAST_STOREY) == 0:
            add_floor(columns, column, lowest)
        slot = _count_below(columns, column, feet + LEAST_STOREY) - 1
        if slot >= 0:
            floor, ceiling = span_at(columns, column, slot)
            wanted = min(feet + HEADROOM, _floor_of(columns, column, slot + 1) - THINNEST_SLAB)
            set_span(columns, column, slot, floor, max(ceiling, wanted))


@compiled
def add_floor(columns: Columns, column: int, z: float) -> None:
    """Unless the column has one too near for a body to fit between them."""
    z = np.rint(z)
    slot = _count_below(columns, column, z)
    above, top = _floor_of(columns, column, slot), z + HEADROOM
    if above - z < LEAST_STOREY:
        return
    if slot > 0:
        floor, ceiling = span_at(columns, column, slot - 1)
        if z - floor < LEAST_STOREY:
            return
        set_span(columns, column, slot - 1, floor, min(ceiling, z - THINNEST_SLAB))
        top = max(top, ceiling)
    _insert(columns, column, z, min(top, above - THINNEST_SLAB))


@compiled
def open_span(columns: Columns, column: int, low: float, high: float) -> None:
    low, high = np.rint(low), np.rint(high)
    if high <= low:
        return
    for slot in range(_count_below(columns, column, high) - 1, -1, -1):
        floor, ceiling = span_at(columns, column, slot)
        if ceiling >= low:
            low, high = min(low, floor), max(high, ceiling)
            _remove(columns, column, slot)
    _insert(columns, column, low, high)


@compiled
def close_span(columns: Columns, column: int, low: float, high: float) -> None:
    high = np.rint(high)
    low = min(np.rint(low), high - 1)
    lowest, highest = math.inf, -math.inf
    for slot in range(_count_below(columns, column, high - 1) - 1, -1, -1):
        floor, ceiling = span_at(columns, column, slot)
        if ceiling > low:
            lowest, highest = min(lowest, floor), max(highest, ceiling)
            _remove(columns, column, slot)
    if lowest < low:
        _insert(columns, column, lowest, low)
    if highest > high:
        _insert(columns, column, high, highest)


@compiled
def _floor_of(columns: Columns, column: int, slot: int) -> float:
    """Infinite past the last span."""
    if slot == MAX_SPANS:
        return math.inf
    floor, ceiling = span_at(columns, column, slot)
    return floor if ceiling > floor else math.inf


@compiled
def _count_below(columns: Columns, column: int, z: float) -> int:
    """How many spans have their floor at `z` or lower."""
    count = np.int64(0)
    while _floor_of(columns, column, int(count)) <= z:
        count += 1
    return int(count)


@compiled
def _remove(columns: Columns, column: int, slot: int) -> None:
    for later in range(slot + 1, MAX_SPANS):
        floor, ceiling = span_at(columns, column, later)
        set_span(columns, column, later - 1, floor, ceiling)
    set_span(columns, column, MAX_SPANS - 1, 0.0, 0.0)


@compiled
def _insert(columns: Columns, column: int, floor: float, ceiling: float) -> None:
    """A full column loses its thinnest span."""
    if _count_below(columns, column, 2 * MAX_HEIGHT) == MAX_SPANS:
        thinnest, least = -1, ceiling - floor
        for slot in range(MAX_SPANS):
            low, high = span_at(columns, column, slot)
            if high - low < least:
                thinnest, least = slot, high - low
        if thinnest < 0:
            return
        _remove(columns, column, thinnest)
    slot = _count_below(columns, column, floor)
    for later in range(MAX_SPANS - 1, slot, -1):
        low, high = span_at(columns, column, later - 1)
        set_span(columns, column, later, low, high)
    set_span(columns, column, slot, floor, ceiling)
