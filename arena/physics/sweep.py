"""A body's way through a map with height: up steps, along walls and off ledges.

The walking columns hold where its axis can be, so here it has no width.
"""

import math

from arena.physics.doors import meets_door
from arena.players.events import notify
from arena.state import Body, HeightLevel, ServerEventKind, World
from bridge.game.constants import BODY_HALF_HEIGHT, BODY_HEIGHT, STEP_HEIGHT
from bridge.jit import compiled, inlined
from bridge.space.columns import NO_FLOOR, centre_of, column_at, span_below
from bridge.space.geometry import Vector, length, scaled, squared, unit

NO_LIFT = -1
LONGEST_STRIDE = 0.6  # of a column's side, so that none is skipped
STEP_IN_THE_AIR = 20.0  # a ramp is a flight of small steps, which must not stop a low jump
HEAD_ON = 0.3  # a body that keeps less than this share of its way has struck the wall
LEAVING_SPEED = -1.0  # a falling body never has a vertical speed of zero


@inlined
def lift_at(level: HeightLevel, position: Vector, feet: float) -> int:
    """The lift in whose shaft a body is."""
    for index in range(level.lift_count):
        lift = level.lifts[index]
        if (
            squared(position - lift.position) < (lift.radius + level.walking.cell) ** 2
            and lift.bottom - BODY_HEIGHT < feet < lift.top + 2 * BODY_HEIGHT
        ):
            centre = centre_of(level.walking, column_at(level.walking, position))
            if squared(centre - lift.position) <= lift.radius**2:
                return index
    return NO_LIFT


@inlined
def room_at(
    world: World, level: HeightLevel, position: Vector, feet: float, step: float
) -> tuple[float, float]:
    """The floor and the ceiling there. A lift is solid from its bottom to its platform."""
    floor, ceiling = span_below(level.walking, column_at(level.walking, position), feet + step)
    lift = lift_at(level, position, feet)
    if lift != NO_LIFT and floor != NO_FLOOR:
        floor = max(floor, level.lifts[lift].bottom + world.lifts[lift].raised)
    return floor, ceiling


@compiled
def sweep(world: World, level: HeightLevel, body: Body, shift: Vector) -> Vector:
    """Move a body as far as it goes. Returns the normal of a wall that stopped it, or zero."""
    start = body.position
    strides = int(length(shift) / (LONGEST_STRIDE * level.walking.cell)) + 1
    stride = scaled(shift, 1 / strides)
    along_x, along_y = complex(stride.real, 0.0), complex(0.0, stride.imag)
    major, minor = (along_x, along_y) if abs(stride.real) >= abs(stride.imag) else (along_y, along_x)
    for _ in range(strides):
        if _step(world, level, body, major) or not _round_corner(world, level, body, major):
            _step(world, level, body, minor)
    lost = body.position - start - shift
    return unit(lost) if squared(body.position - start) < HEAD_ON**2 * squared(shift) else 0j


@compiled
def _round_corner(world: World, level: HeightLevel, body: Body, blocked: Vector) -> bool:
    """A round body slips past what juts out by one column."""
    aside = unit(blocked) * 1j
    for side in (aside, -aside):
        beside = body.position + side * level.walking.cell
        if _is_footing(world, level, body, beside) and _is_footing(world, level, body, beside + blocked):
            return _step(world, level, body, side * length(blocked))
    return False


@compiled
def _is_footing(world: World, level: HeightLevel, body: Body, position: Vector) -> bool:
    feet = body.z - BODY_HALF_HEIGHT
    floor, ceiling = room_at(world, level, position, feet, STEP_HEIGHT)
    return (
        not body.airborne and abs(floor - feet) <= STEP_HEIGHT and ceiling >= max(feet, floor) + BODY_HEIGHT
    )


@inlined
def _step(world: World, level: HeightLevel, body: Body, shift: Vector) -> bool:
    feet, step = body.z - BODY_HALF_HEIGHT, STEP_IN_THE_AIR if body.airborne else STEP_HEIGHT
    floor, ceiling = room_at(world, level, body.position + shift, feet, step)
    if not -math.inf < floor <= feet + step or ceiling < max(feet, floor) + BODY_HEIGHT:
        return False
    if meets_door(world, level, body.position, body.position + shift, feet):
        return False
    body.position += shift
    if not body.airborne and floor < feet - STEP_HEIGHT:
        body.z_velocity, body.airborne = LEAVING_SPEED, True
        notify(body, ServerEventKind.LEFT_LEDGE)
    elif not body.airborne or floor > feet:
        body.z = floor + BODY_HALF_HEIGHT
    return True
