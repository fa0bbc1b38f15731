"""Which item spots a body need not look for from where it stands, worked out once for a map."""

import numpy as np

from arena.state import HeightLevel, Level
from bridge.game.constants import SPOT_TOUCH_RANGE
from bridge.jit import by_layout, compiled, entry_point
from bridge.space.geometry import Vector, length
from bridge.space.walls import NO_WALL, Walls, cell_at, crossing, first_wall

CORNERS = (1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j)
MARGIN = 1.0  # around a cell, against rounding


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
                listed += 1
        level.first_prospect[cell + 1] = listed


def _prospects_of_cell(level: Level, position: Vector) -> range:
    """The part of `level.prospects` that lists, in order, all spots that may be in sight or in touch."""
    cell = cell_at(level.walls, position)
    return range(level.first_prospect[cell], level.first_prospect[cell + 1])


def _all_spots(level: HeightLevel, position: Vector) -> range:
    return range(level.spot_count)


def _listed_spot(level: Level, prospect: int) -> int:
    return int(np.int64(level.prospects[prospect]))


def _same_spot(level: HeightLevel, prospect: int) -> int:
    return prospect


spots_visible_from = by_layout(_prospects_of_cell, HeightLevel, _all_spots)
spot_of = by_layout(_listed_spot, HeightLevel, _same_spot)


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
