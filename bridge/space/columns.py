"""Space with height: a square grid of columns, each solid but for a few open spans.

A span is a floor and a ceiling, in whole units. A column's spans are in order from the lowest, and
the first that has no height ends them. Whatever lies off the grid is solid.
"""

import base64
import math
import zlib
from enum import IntEnum
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from bridge.game.capacities import MAX_COLUMNS
from bridge.game.constants import BODY_HEIGHT, STEP_HEIGHT
from bridge.jit import compiled, entry_point, inlined
from bridge.maps.errors import MapError
from bridge.maps.model import PackedColumns
from bridge.records import Array, Record
from bridge.space.geometry import TINY, Vector, length, scaled, squared

MAX_SPANS = 8
BLOCK = 4  # columns a side
MAX_BLOCKS = MAX_COLUMNS // 8
LAYER = MAX_COLUMNS + MAX_BLOCKS
NUDGE = 1e-7
STEPS_A_CELL = 3
INTO_THE_SOLID = 8  # units
NO_COLUMN = -1
NO_FLOOR = -math.inf


class Face(IntEnum):
    """What a ray strikes."""

    NOTHING = 0
    LEVEL = 1  # a floor or a ceiling
    ACROSS_X = 2
    ACROSS_Y = 3


class Columns(Record):
    origin: Vector
    cell: float  # the side of a column
    width: int  # columns along x
    depth: int
    # By span, then column. Most columns have one span or two, so what is read lies close together.
    heights: Annotated[Array[np.int16], MAX_SPANS * LAYER * 2]


def spans_of(columns: Columns) -> NDArray[np.int16]:
    """A view of the heights, by y, x and span; then the floor and the ceiling."""
    used = np.asarray(columns.heights).reshape(MAX_SPANS, LAYER, 2)[:, : columns.width * columns.depth]
    return used.reshape(MAX_SPANS, columns.depth, columns.width, 2).transpose(1, 2, 0, 3)


def pack(columns: Columns) -> PackedColumns:
    layers = spans_of(columns).transpose(2, 3, 0, 1).astype("<i2")
    return PackedColumns(
        origin=(columns.origin.real, columns.origin.imag),
        cell=columns.cell,
        width=columns.width,
        depth=columns.depth,
        spans=base64.b64encode(zlib.compress(layers.tobytes())).decode(),
    )


def unpack(packed: PackedColumns | None, columns: Columns) -> Columns:
    """Fill `columns`, which are new, and return them."""
    if packed is None:
        raise MapError("height: it has no columns. `load_map` makes them from rooms; a handshake tells none.")
    columns.origin, columns.cell = complex(*packed.origin), packed.cell
    columns.width, columns.depth = packed.width, packed.depth
    spans = spans_of(columns)
    try:
        content = zlib.decompressobj().decompress(base64.b64decode(packed.spans), spans.nbytes + 2)
        layers = np.frombuffer(content, "<i2").reshape(MAX_SPANS, 2, packed.depth, packed.width)
    except (ValueError, zlib.error) as error:
        raise MapError("height: its 'spans' are damaged. Import the map again.") from error
    spans[:] = layers.transpose(2, 3, 0, 1)
    _find_open_blocks(columns)
    return columns


@inlined
def column_at(columns: Columns, position: Vector) -> int:
    place = scaled(position - columns.origin, 1 / columns.cell)
    if not (0 <= place.real < columns.width and 0 <= place.imag < columns.depth):
        return NO_COLUMN
    return int(place.imag) * columns.width + int(place.real)


@compiled
def centre_of(columns: Columns, column: int) -> Vector:
    across, down = column % columns.width + 0.5, column // columns.width + 0.5
    return columns.origin + complex(across * columns.cell, down * columns.cell)


@inlined
def span_at(columns: Columns, column: int, slot: int) -> tuple[float, float]:
    index = np.uint64(2 * (slot * LAYER + column))
    return float(columns.heights[index]), float(columns.heights[index + np.uint64(1)])


@compiled
def set_span(columns: Columns, column: int, slot: int, floor: float, ceiling: float) -> None:
    index = 2 * (slot * LAYER + column)
    columns.heights[index], columns.heights[index + 1] = int(floor), int(ceiling)


@inlined
def span_below(columns: Columns, column: int, z: float) -> tuple[float, float]:
    """The floor and ceiling of the highest span whose floor is not above `z`. NO_FLOOR if there is none."""
    found = NO_FLOOR, NO_FLOOR
    if column != NO_COLUMN:
        for slot in range(MAX_SPANS):
            floor, ceiling = span_at(columns, column, slot)
            if floor > z or ceiling <= floor:
                break
            found = floor, ceiling
    return found


@entry_point
def ground_for_body(columns: Columns, position: Vector, feet: float, step: float) -> float:
    """The floor under a body that may rise by `step` to be there. NO_FLOOR if it does not fit."""
    floor, ceiling = span_below(columns, column_at(columns, position), feet + step)
    return floor if ceiling >= max(feet, floor) + BODY_HEIGHT else NO_FLOOR


@entry_point
def walk_straight(columns: Columns, start: Vector, z: float, end: Vector) -> tuple[Vector, float]:
    """How far a body gets on foot, with its feet at `z`, before a wall or a ledge."""
    count = math.ceil(length(end - start) * STEPS_A_CELL / columns.cell)
    here = start
    for index in range(1, count + 1):
        there, feet = (start + (end - start) * (index / count) if index < count else end), z
        for corner in (complex(there.real, here.imag), there):
            floor = ground_for_body(columns, corner, feet, STEP_HEIGHT)
            if floor < feet - STEP_HEIGHT:
                return here, z
            feet = floor
        here, z = there, feet
    return here, z


@entry_point
def first_solid(columns: Columns, start: Vector, z: float, end: Vector, end_z: float) -> tuple[float, Face]:
    """The share of the way from `start` to `end` that is open, and what ends it.

    It goes from block to block, and looks at the columns only of one that is not open all through.
    """
    scale, rise = 1 / columns.cell, end_z - z
    place, travel = scaled(start - columns.origin, scale), scaled(end - start, scale)
    x, x_step, next_x, x_share = _first_crossing(place.real / BLOCK, travel.real / BLOCK, 0.0)
    y, y_step, next_y, y_share = _first_crossing(place.imag / BLOCK, travel.imag / BLOCK, 0.0)
    share, face = 0.0, Face.LEVEL
    while 0 <= x * BLOCK < columns.width and 0 <= y * BLOCK < columns.depth:
        leaves = min(next_x if next_x < next_y else next_y, 1.0)
        one, other = z + rise * share, z + rise * leaves
        if max(one, other) > span_below(columns, _block_at(columns, x, y), min(one, other))[1]:
            stop, struck = _first_solid_in_block(columns, place, travel, z, rise, share, leaves, face)
            if struck != Face.NOTHING:
                return stop, struck
        if leaves == 1:
            return 1.0, Face.NOTHING
        share = leaves
        if next_x < next_y:
            x, next_x, face = x + x_step, next_x + x_share, Face.ACROSS_X
        else:
            y, next_y, face = y + y_step, next_y + y_share, Face.ACROSS_Y
    return share, face


@inlined
def _first_solid_in_block(
    columns: Columns,
    place: Vector,
    travel: Vector,
    z: float,
    rise: float,
    share: float,
    leaves: float,
    face: Face,
) -> tuple[float, Face]:
    """`place` and `travel` are in columns. The ray enters at `share` of its way, through `face`."""
    x, x_step, next_x, x_share = _first_crossing(place.real, travel.real, share)
    y, y_step, next_y, y_share = _first_crossing(place.imag, travel.imag, share)
    while 0 <= x < columns.width and 0 <= y < columns.depth:
        floor, ceiling = span_below(columns, y * columns.width + x, z + rise * share)
        if z + rise * share > ceiling:
            break
        share = min(next_x if next_x < next_y else next_y, leaves)
        if not floor <= z + rise * share <= ceiling:
            return ((floor if rise < 0 else ceiling) - z) / rise, Face.LEVEL
        if share > leaves - TINY:
            return leaves, Face.NOTHING
        if next_x < next_y:
            x, next_x, face = x + x_step, next_x + x_share, Face.ACROSS_X
        else:
            y, next_y, face = y + y_step, next_y + y_share, Face.ACROSS_Y
    return share, face


@inlined
def _first_crossing(place: float, travel: float, share: float) -> tuple[int, int, float, float]:
    """On one axis, just after `share`: the cell, the step to the next, the share there, and per cell."""
    cell = math.floor(place + travel * share + math.copysign(NUDGE, travel))
    if abs(travel) < NUDGE:
        return math.floor(place), 0, math.inf, math.inf
    per_cell = 1 / abs(travel)
    return cell, 1 if travel > 0 else -1, abs(cell + (travel > 0) - place) * per_cell, per_cell


@inlined
def _block_at(columns: Columns, x: int, y: int) -> int:
    """The blocks follow the columns in `heights`, and are read as they are."""
    return columns.width * columns.depth + y * (columns.width // BLOCK + 1) + x


@entry_point
def _find_open_blocks(columns: Columns) -> None:
    """A block's spans are those that all its columns share. One on the rim of the grid has none."""
    for y in range(columns.depth // BLOCK):
        for x in range(columns.width // BLOCK):
            first, shared = (y * columns.width + x) * BLOCK, np.int64(0)
            for slot in range(MAX_SPANS):
                floor, ceiling = span_at(columns, first, slot)
                for inside in range(BLOCK**2 if ceiling > floor else 0):
                    column = first + inside // BLOCK * columns.width + inside % BLOCK
                    low, high = span_below(columns, column, (floor + ceiling) / 2)
                    floor, ceiling = max(floor, low), min(ceiling, high)
                if ceiling > floor:
                    set_span(columns, _block_at(columns, x, y), int(shared), floor, ceiling)
                    shared += 1


@compiled
def is_open_between(columns: Columns, start: Vector, z: float, end: Vector, end_z: float) -> bool:
    _, face = first_solid(columns, start, z, end, end_z)
    return face == Face.NOTHING


@inlined
def solid_between(columns: Columns, start: Vector, z: float, end: Vector, end_z: float, suspect: int) -> int:
    """How far from `start` the line is in a solid, or zero if it is open all the way.

    The answer of a moment ago, as `suspect`, mostly spares the search.
    """
    whole = math.sqrt(squared(end - start) + (end_z - z) ** 2)
    if 0 < suspect < whole:
        share = suspect / whole
        height = z + (end_z - z) * share
        _, ceiling = span_below(columns, column_at(columns, start + scaled(end - start, share)), height)
        if height > ceiling:
            return suspect
    share, face = first_solid(columns, start, z, end, end_z)
    return 0 if face == Face.NOTHING else int(share * whole) + INTO_THE_SOLID
