"""The walls of one floor, for exact sight lines, shots and collisions.

Walls are line segments of unlimited height. A square grid lists for each cell the walls that come
within `WALL_REACH` of it, so a ray tests only those along its way and a body only those of its own cell.
A finer grid tells how far the nearest wall is at least, so a short ray in the open tests none.
"""

import math
from typing import Annotated

import numpy as np

from bridge.errors import InputError
from bridge.game.capacities import MAX_WALLS
from bridge.game.constants import BODY_RADIUS
from bridge.jit import compiled, entry_point
from bridge.maps.model import Floor
from bridge.records import Array, Record, new
from bridge.space.geometry import TINY, Vector, cross, dot, scaled, squared, unit

NO_WALL = -1
WALL_REACH = 2 * BODY_RADIUS
LEAST_CELL_SIZE = 192.0
MAX_CELLS_A_SIDE = 128
MAX_LISTINGS = 1 << 19
PATCHES_A_CELL = 4  # along each side
MAX_CLEARANCE = 255  # it is kept in a byte


class Wall(Record):
    start: Vector
    end: Vector


class Walls(Record):
    count: int
    segments: Annotated[Array[Wall], MAX_WALLS]
    origin: Vector
    cells_per_unit: float
    columns: int
    rows: int
    first_listing: Annotated[Array[np.int32], MAX_CELLS_A_SIDE**2 + 1]  # by cell
    listings: Annotated[Array[np.int32], MAX_LISTINGS]  # indices of segments
    clearances: Annotated[Array[np.uint8], (MAX_CELLS_A_SIDE * PATCHES_A_CELL) ** 2]  # by patch


def build_walls(floor: Floor) -> Walls:
    walls = new(Walls)
    lay_walls(walls, floor)
    return walls


def lay_walls(walls: Walls, floor: Floor) -> None:
    rings = [np.array([complex(*corner) for corner in ring]) for ring in (floor.outline, *floor.holes)]
    starts = np.concatenate(rings)
    ends = np.concatenate([np.roll(ring, -1) for ring in rings])
    margin = complex(WALL_REACH, WALL_REACH)
    origin = complex(starts.real.min(), starts.imag.min()) - margin
    extent = complex(starts.real.max(), starts.imag.max()) + margin - origin
    size = max(LEAST_CELL_SIZE, max(extent.real, extent.imag) / (MAX_CELLS_A_SIDE - 1))
    columns, rows = int(extent.real / size) + 1, int(extent.imag / size) + 1

    walls.count, walls.origin, walls.cells_per_unit = len(starts), origin, 1 / size
    walls.columns, walls.rows = columns, rows
    segments = np.asarray(walls.segments[: len(starts)])
    segments["start"], segments["end"] = starts, ends
    listed = 0
    for row in range(rows):
        centres = origin + size * (np.arange(columns)[:, None] + 0.5 + 1j * (row + 0.5))
        is_near = _distances(centres, starts, ends) <= size * math.sqrt(0.5) + WALL_REACH
        _, near = np.nonzero(is_near)
        if listed + len(near) > MAX_LISTINGS:
            raise InputError("The map's floor has too many long walls close together. Simplify it.")
        walls.listings[listed : listed + len(near)] = near
        next_cells = slice(row * columns + 1, (row + 1) * columns + 1)
        walls.first_listing[next_cells] = listed + is_near.sum(axis=1).cumsum()
        listed += len(near)
    clearances = _clearances(starts - origin, ends - origin, size / PATCHES_A_CELL, columns, rows).ravel()
    walls.clearances[: len(clearances)] = clearances


def _clearances(starts: np.ndarray, ends: np.ndarray, patch: float, columns: int, rows: int) -> np.ndarray:
    """For each patch, a distance that no wall is within, from any of its points."""
    across, down = (patch * (np.arange(cells * PATCHES_A_CELL) + 0.5) for cells in (columns, rows))
    centres, reach = across + 1j * down[:, None], MAX_CLEARANCE + patch
    nearest = np.full(centres.shape, reach)

    def around(one: float, other: float) -> slice:
        return slice(
            max(0, int((min(one, other) - reach) / patch)), int((max(one, other) + reach) / patch) + 1
        )

    for start, end in zip(starts, ends, strict=True):
        window = around(start.imag, end.imag), around(start.real, end.real)
        nearest[window] = np.minimum(nearest[window], _distances(centres[window], start, end))
    least: np.ndarray = nearest - patch * math.sqrt(0.5) - 1  # a unit less, against rounding
    return least.clip(0, MAX_CLEARANCE).astype(np.uint8)


def _distances(point: complex | np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    along = ends - starts
    share = np.clip(((point - starts) * along.conj()).real / (np.abs(along) ** 2 + TINY), 0, 1)
    distances: np.ndarray = np.abs(starts + along * share - point)
    return distances


@compiled
def cell_at(walls: Walls, point: Vector) -> int:
    place = scaled(point - walls.origin, walls.cells_per_unit)
    column = min(max(int(place.real), 0), walls.columns - 1)
    row = min(max(int(place.imag), 0), walls.rows - 1)
    return row * walls.columns + column


@compiled
def clearance(walls: Walls, point: Vector) -> float:
    """No wall is this near. Off the grid it is that of the nearest patch, which holds all the more."""
    offset, scale = point - walls.origin, walls.cells_per_unit * PATCHES_A_CELL
    columns, rows = walls.columns * PATCHES_A_CELL, walls.rows * PATCHES_A_CELL
    column = min(max(int(offset.real * scale), 0), columns - 1)
    row = min(max(int(offset.imag * scale), 0), rows - 1)
    return float(walls.clearances[np.uint64(row * columns + column)])


@compiled
def crossing(wall: Wall, start: Vector, ray: Vector) -> float:
    """The share of `ray` that lies before `wall`, or infinity if it misses."""
    to_start, to_end = wall.start - start, wall.end - start
    if (cross(ray, to_start) > 0) == (cross(ray, to_end) > 0):
        return math.inf
    share = cross(to_start, to_end) / cross(ray, to_end - to_start)
    return share if share >= 0 else math.inf


@compiled
def _first_border(place: float, travel: float) -> float:
    """The share of `travel` after which a point at `place` first enters another cell along one axis."""
    if abs(travel) < TINY:
        return math.inf
    return (math.floor(place) + (travel > 0) - place) / travel


@entry_point
def first_wall(walls: Walls, start: Vector, end: Vector) -> tuple[int, float]:
    """The first wall on the way from `start` to `end` and the share of the way before it, or (NO_WALL, 1)."""
    ray = end - start
    if squared(ray) < clearance(walls, start) ** 2:
        return NO_WALL, 1.0
    place, travel = scaled(start - walls.origin, walls.cells_per_unit), scaled(ray, walls.cells_per_unit)
    column, row = math.floor(place.real), math.floor(place.imag)
    next_column, next_row = _first_border(place.real, travel.real), _first_border(place.imag, travel.imag)
    column_share, row_share = 1 / (abs(travel.real) + TINY), 1 / (abs(travel.imag) + TINY)
    found, nearest = NO_WALL, 1.0
    while True:
        if 0 <= column < walls.columns and 0 <= row < walls.rows:
            cell = np.uint64(row * walls.columns + column)  # an unsigned index is not checked for its sign
            for listing in range(walls.first_listing[cell], walls.first_listing[cell + np.uint64(1)]):
                index = int(walls.listings[np.uint64(listing)])
                share = crossing(walls.segments[np.uint64(index)], start, ray)
                if share < nearest:
                    found, nearest = index, share
        if not min(next_column, next_row) < nearest:
            return found, nearest
        if next_column < next_row:
            column += 1 if travel.real > 0 else -1
            next_column += column_share
        else:
            row += 1 if travel.imag > 0 else -1
            next_row += row_share


@compiled
def in_sight(walls: Walls, start: Vector, end: Vector) -> bool:
    wall, _ = first_wall(walls, start, end)
    return wall == NO_WALL


@compiled
def is_behind(walls: Walls, wall: int, start: Vector, end: Vector) -> bool:
    """Whether this wall hides `end` from `start`."""
    return crossing(walls.segments[np.uint64(wall)], start, end - start) < 1


@compiled
def wall_between(walls: Walls, start: Vector, end: Vector, suspect: int) -> int:
    """Any wall on the way, or NO_WALL. The answer of a moment ago, as `suspect`, mostly spares the search."""
    if suspect != NO_WALL and is_behind(walls, suspect, start, end):
        return suspect
    wall, _ = first_wall(walls, start, end)
    return wall


@compiled
def normal_against(wall: Wall, direction: Vector) -> Vector:
    """The unit normal of `wall` on the side that something moving in `direction` strikes."""
    normal = unit(wall.end - wall.start) * 1j
    return -normal if dot(normal, direction) > 0 else normal


@compiled
def encloses(walls: Array[Wall], point: Vector) -> bool:
    """From inside an outline and outside its holes, a ray to infinity crosses an odd number of walls."""
    inside = False
    for wall in walls:
        start, end = wall.start - point, wall.end - point
        if (start.imag > 0) != (end.imag > 0):
            inside ^= start.real - start.imag * (end.real - start.real) / (end.imag - start.imag) > 0
    return inside
