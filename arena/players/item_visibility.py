"""Which item spots a body may see from where it stands, and past which walls, worked out once for a map.

With height, a body that stands looks from the middle of its column. Each such line is traced when it is
first asked for and then kept. Threads may share a Level, since they can only write the same answer.
"""

import numpy as np

from arena.state import MAX_BLOCKERS, MAX_SIGHTINGS, Body, HeightLevel, Level
from bridge.game.constants import BODY_HALF_HEIGHT, EYE_HEIGHT, SPOT_TOUCH_RANGE
from bridge.jit import compiled, entry_point, inlined
from bridge.space.columns import (
    MAX_SPANS,
    NO_COLUMN,
    centre_of,
    column_at,
    solid_between,
    span_at,
    spans_of,
)
from bridge.space.geometry import Vector, dot, length
from bridge.space.walls import NO_WALL, Wall, Walls, cell_at, crossing, first_wall

CORNERS = (1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j)
MARGIN = 1.0  # around a cell, against rounding
MOST_BLOCKERS = 12  # with more, a search along the line is quicker
UNTRACED, HIDDEN, VISIBLE = range(3)
NO_FOOTHOLD = -1


@entry_point
def list_visible_spots(level: Level) -> None:
    walls, listed = level.walls, 0
    size = 1 / walls.cells_per_unit
    for cell in range(walls.rows * walls.columns):
        centre = walls.origin + size * complex(cell % walls.columns + 0.5, cell // walls.columns + 0.5)
        for index in range(level.spot_count):
            spot = level.spots[index].position
            if length(spot - centre) < size + SPOT_TOUCH_RANGE or not _is_hidden(walls, spot, centre, size):
                level.prospects[listed] = index
                level.has_blockers_listed[listed] = _list_blockers(level, listed, spot, centre, size)
                listed += 1
        level.first_prospect[cell + 1] = listed


@compiled
def spots_visible_from(level: Level, position: Vector) -> range:
    """The part of `level.prospects` that lists, in order, all spots that may be in sight or in touch."""
    cell = cell_at(level.walls, position)
    return range(level.first_prospect[cell], level.first_prospect[cell + 1])


@compiled
def _is_hidden(walls: Walls, spot: Vector, centre: Vector, size: float) -> bool:
    """A wall's shadow is convex, so one that hides a cell's corners hides the cell. Two walls are tried."""
    for wall, _ in (first_wall(walls, spot, centre), first_wall(walls, centre, spot)):
        hidden = wall != NO_WALL
        for corner in CORNERS:
            ray = centre + corner * (size / 2 + MARGIN) - spot
            hidden = hidden and crossing(walls.segments[wall], spot, ray) < 1
        if hidden:
            return True
    return False


@compiled
def _list_blockers(level: Level, prospect: int, spot: Vector, centre: Vector, size: float) -> bool:
    first = end = level.first_blocker[prospect + 1] = int(level.first_blocker[prospect])
    for index in range(level.walls.count):
        if _may_block(level.walls.segments[index], spot, centre, size / 2 + MARGIN):
            if end in (first + MOST_BLOCKERS, MAX_BLOCKERS):
                return False
            level.blockers[end] = index
            end += 1
    level.first_blocker[prospect + 1] = end
    return True


@compiled
def _may_block(wall: Wall, spot: Vector, centre: Vector, half_side: float) -> bool:
    """The lines from a cell to a spot fill a convex shape. A wall is clear of it if some axis parts them."""
    start, end, tip = wall.start - centre, wall.end - centre, spot - centre
    for edge in (1 + 0j, 1j, end - start):
        if _are_parted(edge * 1j, start, end, tip, half_side):
            return False
    for corner in CORNERS:
        if _are_parted((corner * half_side - tip) * 1j, start, end, tip, half_side):
            return False
    return True


@compiled
def _are_parted(axis: Vector, start: Vector, end: Vector, tip: Vector, half_side: float) -> bool:
    """Along `axis`: a wall from a square around zero, and from the point `tip`."""
    span = abs(axis.real) + abs(axis.imag)
    low, high = min(-half_side * span, dot(axis, tip)), max(half_side * span, dot(axis, tip))
    one, other = dot(axis, start), dot(axis, end)
    return min(one, other) > high + MARGIN * span or max(one, other) < low - MARGIN * span


@inlined
def is_blocked(level: Level, prospect: int, position: Vector, spot: Vector) -> bool:
    """Whether one of the prospect's listed blockers hides the spot from this position in its cell."""
    for listing in range(level.first_blocker[prospect], level.first_blocker[prospect + 1]):
        wall = level.walls.segments[np.uint64(level.blockers[np.uint64(listing)])]
        if crossing(wall, position, spot - position) < 1:
            return True
    return False


def number_footholds(level: HeightLevel) -> None:
    spans = spans_of(level.walking)
    counts = (spans[..., 1] > spans[..., 0]).sum(axis=2, dtype=np.int32).ravel()
    level.first_foothold[: len(counts)] = np.cumsum(counts) - counts


@inlined
def foothold_of(level: HeightLevel, body: Body) -> int:
    """NO_FOOTHOLD in the air and on a raised lift."""
    column = column_at(level.walking, body.position)
    for slot in range(MAX_SPANS if column != NO_COLUMN else 0):
        floor, ceiling = span_at(level.walking, column, slot)
        if floor == body.z - BODY_HALF_HEIGHT and ceiling > floor:
            return int(level.first_foothold[column]) + slot
    return NO_FOOTHOLD


@inlined
def may_have_line_to_spot(level: HeightLevel, foothold: int, index: int) -> bool:
    entry = foothold * level.spot_count + index
    is_kept = (entry >= 0) & (entry < MAX_SIGHTINGS)
    return bool((level.sightings[np.uint64(entry * is_kept)] != HIDDEN) | (not is_kept))


@compiled
def has_line_to_spot(level: HeightLevel, body: Body, foothold: int, index: int) -> bool:
    entry, spot = foothold * level.spot_count + index, level.spots[index]
    is_kept = foothold != NO_FOOTHOLD and entry < MAX_SIGHTINGS
    if is_kept and level.sightings[entry] != UNTRACED:
        return bool(level.sightings[entry] == VISIBLE)
    eye = body.position
    if foothold != NO_FOOTHOLD:
        eye = centre_of(level.walking, column_at(level.walking, eye))
    solid = solid_between(
        level.sight, eye, body.z + EYE_HEIGHT, spot.position, spot.z, body.wall_before_pickup[index]
    )
    body.wall_before_pickup[index] = solid
    if is_kept:
        level.sightings[entry] = HIDDEN if solid else VISIBLE
    return not solid
