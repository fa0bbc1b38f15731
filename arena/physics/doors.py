"""What a door stops while it is down: bodies, sight and shots."""

from arena.state import HeightLevel, Level, World
from bridge.game.constants import BODY_HEIGHT, BODY_RADIUS, STEP_HEIGHT
from bridge.jit import by_layout, compiled
from bridge.space.geometry import Vector, nearest_on_segment, share_to_crossing, squared


@compiled
def share_before_door(
    world: World, level: HeightLevel, start: Vector, z: float, end: Vector, end_z: float
) -> float:
    """The share of the way from `start` to `end` that no door is in."""
    nearest = 1.0
    for index in range(level.door_count):
        door = level.doors[index]
        share = share_to_crossing(start, end, door.start, door.end)
        if share < nearest:
            lower_edge = door.bottom + world.doors[index].raised
            if lower_edge - STEP_HEIGHT * (lower_edge == door.bottom) < z + (end_z - z) * share < door.top:
                nearest = share
    return nearest


def _no_doors(world: World, level: Level, start: Vector, z: float, end: Vector, end_z: float) -> bool:
    return True


def _no_door_down(
    world: World, level: HeightLevel, start: Vector, z: float, end: Vector, end_z: float
) -> bool:
    return share_before_door(world, level, start, z, end, end_z) == 1


no_door_between = by_layout(_no_doors, HeightLevel, _no_door_down)


@compiled
def meets_door(world: World, level: HeightLevel, start: Vector, end: Vector, feet: float) -> bool:
    """Whether a body that takes a short step would touch one. It can always step away."""
    for index in range(level.door_count):
        door = level.doors[index]
        if door.bottom + world.doors[index].raised - BODY_HEIGHT < feet < door.top:
            before = squared(nearest_on_segment(start, door.start, door.end) - start)
            after = squared(nearest_on_segment(end, door.start, door.end) - end)
            if after < min(before, BODY_RADIUS**2):
                return True
    return False
