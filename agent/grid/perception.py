"""The grid: what a bot sees around it, as square cells that turn with it.

Row 0 is ahead and the last column is to the right. A cell is OPEN if a ray from the bot reaches its
centre. In place of a ray for each cell, each wall casts its shadow row by row, with the same result.
A row of shadow is the bits of one integer, so a wide grid is shaded in several strips of columns.
On a map with height each cell has its own ray, to where a body would be that stood there.
"""

import math
from typing import Annotated, Any, NamedTuple

import numpy as np

from agent.vocabulary import HIDDEN, MAX_GRID_SIZE, OPEN, OPPONENT
from bridge.game.constants import BODY_HALF_HEIGHT, EYE_HEIGHT
from bridge.jit import by_layout, compiled, entry_point
from bridge.navigation.atlas import Atlas, HeightAtlas
from bridge.records import Array, Record
from bridge.space.columns import Columns, column_at, is_open_between, span_below
from bridge.space.floors import Floors, floor_underfoot
from bridge.space.geometry import TINY, Vector, cross, length
from bridge.world import Observation

STRIP = 62  # columns
USUAL_RAMP = 0.5  # its rise for each unit of run


class Grid(Record):
    side: int  # in cells; odd
    width: float
    shows_opponent: bool
    cells: Annotated[Array[np.uint8], MAX_GRID_SIZE**2]  # row by row
    shade: Annotated[Array[int], MAX_GRID_SIZE]  # of one strip: bit n of a row is set if its cell n is hidden


class Edge(NamedTuple):
    """A shadow's border. In the row `ahead` it stands at `left` or `right`, plus `slope * ahead`."""

    slope: float
    left: float  # one of the two is infinite
    right: float


def picture_of(grid: Grid) -> np.ndarray:
    """The cells as a square array, which shares their memory."""
    return np.asarray(grid.cells[: grid.side**2]).reshape(grid.side, grid.side)


@entry_point
def perceive(grid: Grid, floors: Floors | Columns, observation: Observation) -> None:
    me = observation.me
    lay_grid(grid, floors, me.position, me.z, me.facing)
    for player in observation.players[: observation.player_count]:
        mark_opponent(grid, me.position, me.facing, player.position)


def _perceive_floors(grid: Grid, atlas: Atlas, observation: Observation) -> None:
    perceive(grid, atlas.floors, observation)


def _perceive_with_height(grid: Grid, atlas: HeightAtlas, observation: Observation) -> None:
    if atlas.sight.width > 0:
        perceive(grid, atlas.sight, observation)
    else:
        perceive(grid, atlas.floors, observation)  # a survey's


perceive_map = by_layout(_perceive_floors, HeightAtlas, _perceive_with_height)


def _lay_by_shadows(grid: Grid, floors: Any, position: Vector, z: float, facing: Vector) -> None:
    """The grid of a pose, as yet without opponents."""
    half, to_cells = grid.side // 2, _to_cells(grid, facing)
    floor = floor_underfoot(floors, position, z)
    for first_column in range(0, grid.side, STRIP):
        columns = min(STRIP, grid.side - first_column)
        for wall in floors.walls[floor.first_wall : floor.end_wall]:
            start, end = (wall.start - position) * to_cells, (wall.end - position) * to_cells
            # Whatever a wall hides from behind, one that faces the bot hides too.
            if cross(start, end) > 0 and _may_touch(start, end, half):
                _cast_shadow(grid, start, end, first_column - half, columns)
        _fill_strip(grid, first_column, columns)
    grid.cells[grid.side**2 // 2] = OPEN
    grid.shows_opponent = False


def _lay_by_rays(grid: Grid, columns: Columns, position: Vector, z: float, facing: Vector) -> None:
    """A cell's floor is the highest that a ramp could lead to, and failing that the bot's own."""
    half, step, feet = grid.side // 2, facing * (grid.width / grid.side), z - BODY_HALF_HEIGHT
    for cell in range(grid.side**2):
        offset = step * complex(half - cell // grid.side, cell % grid.side - half)
        column = column_at(columns, position + offset)
        floor, ceiling = span_below(columns, column, z + USUAL_RAMP * length(offset))
        seen = floor > -math.inf and is_open_between(
            columns, position, z + EYE_HEIGHT, position + offset, floor + BODY_HALF_HEIGHT
        )
        if not seen and floor > -math.inf and (floor > z or floor < feet < ceiling):
            seen = is_open_between(columns, position, z + EYE_HEIGHT, position + offset, z)
        grid.cells[cell] = OPEN if seen else HIDDEN
    grid.cells[grid.side**2 // 2] = OPEN
    grid.shows_opponent = False


lay_grid = by_layout(_lay_by_shadows, Columns, _lay_by_rays)


@compiled
def mark_opponent(grid: Grid, position: Vector, facing: Vector, opponent: Vector) -> None:
    """One inside the centre cell goes to the nearest other."""
    place, half = (opponent - position) * _to_cells(grid, facing), grid.side // 2
    ahead, right = math.floor(place.real + 0.5), math.floor(place.imag + 0.5)
    if ahead == 0 and right == 0:
        if abs(place.real) >= abs(place.imag):
            ahead = 1 if place.real >= 0 else -1
        else:
            right = 1 if place.imag > 0 else -1
    if abs(ahead) <= half and abs(right) <= half:
        grid.cells[(half - ahead) * grid.side + half + right] = OPPONENT
        grid.shows_opponent = True


@compiled
def _to_cells(grid: Grid, facing: Vector) -> Vector:
    """Multiplying an offset by this gives it in cells: ahead as the real part, right as the imaginary."""
    return facing.conjugate() * (grid.side / grid.width)


@compiled
def _may_touch(start: Vector, end: Vector, half: int) -> bool:
    return (
        min(start.real, end.real) <= half
        and max(start.real, end.real) >= -half
        and min(start.imag, end.imag) <= half
        and max(start.imag, end.imag) >= -half
    )


@compiled
def _cast_shadow(grid: Grid, start: Vector, end: Vector, leftmost: int, columns: int) -> None:
    """The shadow lies between the rays through the wall's two ends, and beyond the wall."""
    edges = (_edge(0j, start), _edge(0j, -end), _edge(start, start - end))
    half = grid.side // 2
    nearest, farthest = min(start.real, end.real), max(start.real, end.real)
    first = math.ceil(nearest) if nearest > 0 else -half
    last = math.floor(farthest) if farthest < 0 else half
    rows = grid.shade[half - last : half - first + 1]
    before, beyond = float(leftmost - 1), float(leftmost + columns)
    for row in range(len(rows)):
        left, right, ahead = before + 1, beyond - 1, np.int32(last - row)
        for edge in edges:
            least, most = edge.left + edge.slope * ahead, edge.right + edge.slope * ahead
            left, right = max(left, least), min(right, most)
        # The processor converts several floats at once only to 32 bits.
        low, high = np.int32(np.ceil(min(left, beyond))), np.int32(np.floor(max(right, before)))
        rows[row] |= (-1 << int(low - leftmost)) & ~(-1 << int(high + 1 - leftmost))


@compiled
def _fill_strip(grid: Grid, first_column: int, columns: int) -> None:
    """Turn the shade into cells, and clear it."""
    for row in range(grid.side):
        cells, shade = grid.cells[row * grid.side + first_column :], grid.shade[row]
        for column in range(columns):
            cells[column] = HIDDEN if shade >> column & 1 else OPEN
        grid.shade[row] = 0


@compiled
def _edge(point: Vector, direction: Vector) -> Edge:
    """The line through `point` that has the shadow on its right, looking along `direction`."""
    run = direction.real if abs(direction.real) > TINY else TINY
    slope = direction.imag / run
    offset = point.imag - slope * point.real
    return Edge(slope, offset if run > 0 else -math.inf, math.inf if run > 0 else offset)
