"""From triangles and rooms to columns."""

import math

import numpy as np
import shapely

from bridge.game.capacities import MAX_HEIGHT
from bridge.game.constants import BODY_HEIGHT
from bridge.jit import compiled, entry_point
from bridge.maps.errors import MapError
from bridge.maps.height.editing import (
    Numbers,
    add_floor,
    close_span,
    columns_around,
    columns_in_box,
    copy_of,
    keep_spans,
    open_spans,
)
from bridge.maps.model import Room
from bridge.space.columns import MAX_SPANS, Columns, centre_of, span_at, spans_of
from bridge.space.geometry import TINY, Vector, cross

FLOOR_CELL = 20.0
SKY = 1000.0  # over the highest triangle
TOUCHING = 0.4  # of a cell, from its centre: a navmesh's narrow polygons must not fall between columns
MOST_COLUMN_VISITS = 3e8  # about half a minute


def columns_over_floors(triangles: Numbers, more_places: Numbers) -> Columns:
    """Open space over each of a navmesh's triangles. The grid covers `more_places` too."""
    columns = columns_around(np.concatenate([triangles.reshape(-1, 3), more_places]), FLOOR_CELL)
    for reach in (0.0, TOUCHING):
        _draw_all(columns, triangles, reach, solid=False)
    return columns


def columns_between(triangles: Numbers, cell: float) -> Columns:
    """All the space that no triangle of a level's geometry touches."""
    columns = columns_around(triangles.reshape(-1, 3), cell)
    heights = triangles[..., 2]
    spans_of(columns)[1:-1, 1:-1, 0] = heights.min() - 1, heights.max() + SKY
    _draw_all(columns, triangles, 0.5, solid=True)
    spans = spans_of(columns)
    keep_spans(columns, (spans[..., 1] > spans[..., 0]) & (spans[..., 0] >= np.floor(heights.min())))
    return columns


def columns_in_rooms(rooms: tuple[Room, ...]) -> Columns:
    corners = [(x, y, room.z) for room in rooms for x, y in room.outline]
    columns = columns_around(np.array(corners), FLOOR_CELL)
    for index, room in enumerate(rooms):
        outline = np.array(room.outline)
        polygon = shapely.Polygon(outline)
        floors = room.z + (outline - outline[0]) @ room.slope
        if not polygon.is_valid:
            raise MapError(f"height.rooms[{index}].outline: it crosses itself. List the corners in order.")
        if floors.max() >= room.ceiling or floors.min() < -MAX_HEIGHT:
            raise MapError(
                f"height.rooms[{index}]: its floor runs from z {floors.min():g} to {floors.max():g}. "
                f"Keep it under its ceiling, and above {-MAX_HEIGHT:g}."
            )
        found, centres = columns_in_box(columns, outline.min(axis=0), outline.max(axis=0))
        inside = shapely.intersects_xy(polygon, centres.real, centres.imag)
        floors = room.z + ((centres[inside] - complex(*outline[0])) * complex(*room.slope).conjugate()).real
        open_spans(columns, found[inside], floors, np.full(len(floors), room.ceiling))
    return columns


def room_for_a_body(space: Columns) -> Columns:
    """Where a body's axis can be: one column clear of all that is solid, and with room to stand."""
    walking = copy_of(space)
    _close_beside_solids(space, walking)
    spans = spans_of(walking).astype(np.int32)
    keep_spans(walking, spans[..., 1] - spans[..., 0] >= BODY_HEIGHT)
    return walking


@entry_point
def _close_beside_solids(space: Columns, walking: Columns) -> None:
    for column in range(space.width, space.width * (space.depth - 1)):
        for beside in (column - 1, column + 1, column - space.width, column + space.width):
            low = -2 * MAX_HEIGHT
            for slot in range(MAX_SPANS):
                floor, ceiling = span_at(space, beside, slot)
                if ceiling > floor:
                    close_span(walking, column, low, floor)
                    low = ceiling
            close_span(walking, column, low, 2 * MAX_HEIGHT)


def _draw_all(columns: Columns, triangles: Numbers, reach: float, solid: bool) -> None:
    if (np.ptp(triangles[..., :2], axis=1) / columns.cell + 1).prod(axis=1).sum() > MOST_COLUMN_VISITS:
        raise MapError("it has too many large faces over each other. Is it the right file?")
    corners = np.ascontiguousarray(triangles[..., 0] + 1j * triangles[..., 1])
    _draw(columns, corners, np.ascontiguousarray(triangles[..., 2]), reach * columns.cell, solid)


@entry_point
def _draw(columns: Columns, corners: np.ndarray, heights: Numbers, reach: float, solid: bool) -> None:
    """Each triangle becomes a solid, or a floor, in the columns whose centre is within `reach` of it."""
    for index in range(len(corners)):
        a, b, c = corners[index, 0], corners[index, 1], corners[index, 2]
        low = complex(min(a.real, b.real, c.real), min(a.imag, b.imag, c.imag)) - columns.origin
        high = complex(max(a.real, b.real, c.real), max(a.imag, b.imag, c.imag)) - columns.origin
        for y in range(int(low.imag / columns.cell), int(high.imag / columns.cell) + 1):
            for x in range(int(low.real / columns.cell), int(high.real / columns.cell) + 1):
                column = y * columns.width + x
                centre = centre_of(columns, column)
                bottom, top = _heights_in_square((a - centre, b - centre, c - centre), heights[index], reach)
                if bottom <= top and solid:
                    close_span(columns, column, bottom, top)
                elif bottom <= top:
                    add_floor(columns, column, (bottom + top) / 2)


@compiled
def _heights_in_square(
    corners: tuple[Vector, Vector, Vector], heights: Numbers, reach: float
) -> tuple[float, float]:
    """The lowest and highest z of a triangle in a square around zero. They lie on an edge of either."""
    bottom, top = math.inf, -math.inf
    for index in range(3):
        start, along = corners[index], corners[(index + 1) % 3] - corners[index]
        enters, leaves = 0.0, 1.0
        for place, travel in ((start.real, along.real + TINY), (start.imag, along.imag + TINY)):
            one, other = (-reach - place) / travel, (reach - place) / travel
            enters, leaves = max(enters, min(one, other)), min(leaves, max(one, other))
        if enters <= leaves:
            for share in (enters, leaves):
                z = heights[index] + (heights[(index + 1) % 3] - heights[index]) * share
                bottom, top = min(bottom, z), max(top, z)
    a, b, c = corners
    area = cross(b - a, c - a)
    if abs(area) > TINY:
        for corner in (1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j):
            offset = corner * reach - a
            to_b, to_c = cross(offset, c - a) / area, cross(b - a, offset) / area
            if min(to_b, to_c) >= 0 and to_b + to_c <= 1:
                z = heights[0] + (heights[1] - heights[0]) * to_b + (heights[2] - heights[0]) * to_c
                bottom, top = min(bottom, z), max(top, z)
    return bottom, top
