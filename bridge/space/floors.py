"""Every floor of a map as a list of walls, for the grid that a bot lays around itself."""

import math
from typing import Annotated

import numpy as np

from bridge.game.capacities import MAX_WALLS
from bridge.game.constants import BODY_HALF_HEIGHT
from bridge.jit import compiled
from bridge.maps.model import Floor
from bridge.records import Array, Record, new
from bridge.space.geometry import Vector
from bridge.space.walls import Wall, encloses

MAX_FLOORS = MAX_WALLS // 3
OFF_FLOOR = 1e6  # any floor underfoot is nearer than one that is not


class FloorSpan(Record):
    z: float
    first_wall: int
    end_wall: int


class Floors(Record):
    """Each wall runs so that the open side is on its right."""

    count: int
    spans: Annotated[Array[FloorSpan], MAX_FLOORS]
    walls: Annotated[Array[Wall], MAX_WALLS]


def lay_floors(floors: Floors, source: tuple[Floor, ...]) -> None:
    floors.count, end = len(source), 0
    for index, floor in enumerate(source):
        first = end
        for place, ring in enumerate((floor.outline, *floor.holes)):
            corners = np.array([complex(*corner) for corner in ring])
            turns_right = (corners.conj() * np.roll(corners, -1)).imag.sum() > 0
            if turns_right != (place == 0):
                corners = corners[::-1]
            walls = np.asarray(floors.walls[end : end + len(corners)])
            walls["start"], walls["end"] = corners, np.roll(corners, -1)
            end += len(corners)
        floors.spans[index] = new(FloorSpan, z=floor.z, first_wall=first, end_wall=end)


@compiled
def floor_underfoot(floors: Floors, position: Vector, z: float) -> FloorSpan:
    """Of the floors that lie under or over a body, the one nearest its feet."""
    span, least = floors.spans[0], math.inf
    if floors.count > 1:
        for other in floors.spans[: floors.count]:
            gap = abs(z - BODY_HALF_HEIGHT - other.z)
            if gap < least and not encloses(floors.walls[other.first_wall : other.end_wall], position):
                gap += OFF_FLOOR
            if gap < least:
                span, least = other, gap
    return span
