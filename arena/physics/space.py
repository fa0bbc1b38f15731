"""What the rules ask of a map. A flat one has walls of unlimited height, and takes no notice of z."""

from arena.state import HeightLevel, Level
from bridge.jit import by_layout, compiled
from bridge.records import Array
from bridge.space.columns import NO_FLOOR, column_at, first_solid, is_open_between, solid_between, span_below
from bridge.space.geometry import Vector
from bridge.space.walls import NO_WALL, first_wall, in_sight, wall_between

NO_LAVA = -1


@compiled
def lava_at(level: HeightLevel, position: Vector, z: float) -> int:
    """The index of the lava that holds this point, or NO_LAVA."""
    x, y = position.real, position.imag
    for index in range(level.lava_count):
        lava = level.lava[index]
        over = lava.low.real <= x <= lava.high.real and lava.low.imag <= y <= lava.high.imag
        if over and lava.low_z <= z <= lava.high_z:
            return index
    return NO_LAVA


def _no_wall_between(level: Level, start: Vector, z: float, end: Vector, end_z: float) -> bool:
    return in_sight(level.walls, start, end)


def _nothing_solid_between(level: HeightLevel, start: Vector, z: float, end: Vector, end_z: float) -> bool:
    return is_open_between(level.sight, start, z, end, end_z)


def _no_wall_as_before(
    level: Level, start: Vector, z: float, end: Vector, end_z: float, suspects: Array[int], index: int
) -> bool:
    """As `is_visible`, and quicker: `suspects[index]` keeps what hid this thing the last time."""
    wall = suspects[index] = wall_between(level.walls, start, end, suspects[index])
    return wall == NO_WALL


def _nothing_solid_as_before(
    level: HeightLevel, start: Vector, z: float, end: Vector, end_z: float, suspects: Array[int], index: int
) -> bool:
    solid = suspects[index] = solid_between(level.sight, start, z, end, end_z, suspects[index])
    return not solid


def _share_before_wall(level: Level, start: Vector, z: float, end: Vector, end_z: float) -> float:
    return first_wall(level.walls, start, end)[1]


def _share_before_solid(level: HeightLevel, start: Vector, z: float, end: Vector, end_z: float) -> float:
    return first_solid(level.sight, start, z, end, end_z)[0]


def _the_one_floor(level: Level, position: Vector, z: float) -> float:
    return level.floor_z


def _floor_in_column(level: HeightLevel, position: Vector, z: float) -> float:
    floor, _ = span_below(level.walking, column_at(level.walking, position), z)
    return z if floor == NO_FLOOR else floor


def _no_height(level: Level, z: float, other_z: float) -> float:
    return 0.0


def _true_height(level: HeightLevel, z: float, other_z: float) -> float:
    return abs(z - other_z)


is_visible = by_layout(_no_wall_between, HeightLevel, _nothing_solid_between)
is_visible_now = by_layout(_no_wall_as_before, HeightLevel, _nothing_solid_as_before, inline=True)
share_in_the_open = by_layout(_share_before_wall, HeightLevel, _share_before_solid)
floor_below = by_layout(_the_one_floor, HeightLevel, _floor_in_column)
height_between = by_layout(_no_height, HeightLevel, _true_height)
