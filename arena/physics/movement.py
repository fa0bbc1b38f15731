"""How a body runs, turns, jumps and is pushed."""

import math

from arena.physics.collision import slide
from arena.physics.sweep import room_at
from arena.players.events import notify
from arena.state import Body, HeightLevel, Level, ServerEventKind, World
from bridge.game.constants import (
    ACCELERATION,
    AIR_CONTROL,
    BODY_HALF_HEIGHT,
    BODY_HEIGHT,
    BODY_MASS,
    BODY_RADIUS,
    BOT_DOUBLE_JUMP_SPEED,
    DODGE_LIFT,
    DODGE_SPEED,
    GRAVITY,
    GROUND_FRICTION,
    KNOCK_BACK_LIFT,
    TERMINAL_SPEED,
    TICK,
    TURN_RATE,
)
from bridge.jit import by_layout, compiled, entry_point, inlined
from bridge.orders import Mark, Move
from bridge.space.geometry import Vector, cross, dot, heading, length, scaled, squared, unit

ARRIVED = BODY_RADIUS
BRAKING_FRICTION = 2 * GROUND_FRICTION
STANDSTILL = 10.0
USUAL_TURN = TURN_RATE * TICK
USUAL_HEADING = heading(USUAL_TURN)


@entry_point
def ground_velocity(velocity: Vector, wish: Vector, top_speed: float, seconds: float) -> Vector:
    """The velocity after running for a short while towards `wish`, a unit vector or zero to brake.

    While running, friction does not slow a body: it bends the velocity towards the wish.
    """
    speed = length(velocity)
    if wish == 0:
        return velocity * math.exp(-BRAKING_FRICTION * seconds) if speed > STANDSTILL else 0j
    velocity += scaled(scaled(wish, speed) - velocity, min(1.0, GROUND_FRICTION * seconds))
    return _at_most(velocity + scaled(wish, ACCELERATION * seconds), top_speed)


@compiled
def _at_most(velocity: Vector, speed: float) -> Vector:
    return scaled(unit(velocity), speed) if squared(velocity) > speed**2 else velocity


@inlined
def move(world: World, level: Level, body: Body) -> None:
    """One tick of running or flying."""
    body.last_course = body.velocity
    wish = _wish(body)
    if body.airborne:
        _fly(world, level, body, wish)
    elif body.move == Move.STOP:
        body.velocity = 0j  # GameBots stops a body dead
    else:
        body.velocity = ground_velocity(body.velocity, wish, body.run_speed, TICK)
    if body.velocity != 0:
        slide(world, level, body, scaled(body.velocity, TICK))


@inlined
def _wish(body: Body) -> Vector:
    """The direction in which its orders take it now."""
    if body.move == Move.RUN_AHEAD:
        return body.facing
    if body.move == Move.RUN and squared(body.destination - body.position) < ARRIVED**2:
        body.destination = body.next_destination
        if squared(body.destination - body.position) < ARRIVED**2:
            body.move = Move.STOP
    return unit(body.destination - body.position) if body.move == Move.RUN else 0j


@compiled
def _fly(world: World, level: Level, body: Body, wish: Vector) -> None:
    top_speed = max(length(body.velocity), body.run_speed)
    body.velocity = _at_most(body.velocity + wish * (AIR_CONTROL * ACCELERATION * TICK), top_speed)
    _fall(world, level, body)


def _fall_to_the_floor(world: World, level: Level, body: Body) -> None:
    _fall_to(body, level.floor_z)


def _fall_through_columns(world: World, level: HeightLevel, body: Body) -> None:
    floor, ceiling = room_at(world, level, body.position, body.z - BODY_HALF_HEIGHT, 1.0)
    if 0 < body.second_jump_time < world.time - TICK / 2:
        body.z_velocity, body.second_jump_time = BOT_DOUBLE_JUMP_SPEED, 0.0
    speed = -body.z_velocity
    _fall_to(body, floor)
    body.z_velocity = max(body.z_velocity, -TERMINAL_SPEED)
    if not body.airborne:
        body.landing_speed, body.second_jump_time = speed, 0.0
    elif body.z + BODY_HALF_HEIGHT > ceiling >= floor + BODY_HEIGHT:
        body.z, body.z_velocity = ceiling - BODY_HALF_HEIGHT, min(body.z_velocity, -1.0)


_fall = by_layout(_fall_to_the_floor, HeightLevel, _fall_through_columns)


@compiled
def _fall_to(body: Body, floor: float) -> None:
    body.z += (body.z_velocity - GRAVITY * TICK / 2) * TICK
    body.z_velocity -= GRAVITY * TICK
    if body.z <= floor + BODY_HALF_HEIGHT:
        body.z, body.z_velocity, body.airborne = floor + BODY_HALF_HEIGHT, 0.0, False
        notify(body, ServerEventKind.LANDED)


@inlined
def turn(world: World, body: Body) -> None:
    """One tick of turning towards the focus, or without one towards the destination."""
    if body.focus.mark == Mark.PLAYER:
        wanted = unit(world.bodies[body.focus.player].position - body.position)
    elif body.focus.mark == Mark.PLACE:
        wanted = unit(body.focus.position - body.position)
    else:
        wanted = unit(body.destination - body.position) if body.move == Move.RUN else 0j
    if wanted != 0:
        body.facing = turn_towards(body.facing, wanted, body.turn_rate * TICK)


@inlined
def turn_towards(facing: Vector, wanted: Vector, most: float) -> Vector:
    """`wanted`, or the nearest direction to it within `most` radians of `facing`."""
    cosine = dot(facing, wanted)
    # Three terms of the series for cos(most) are near enough, and spare most calls the trigonometry.
    if cosine >= 1 - most**2 / 2 + most**4 / 24 or most >= math.pi:
        return wanted
    right = USUAL_HEADING if most == USUAL_TURN else heading(most)
    return unit(facing * (right if cross(facing, wanted) >= 0 else right.conjugate()))


@compiled
def knock_back(body: Body, momentum: Vector) -> None:
    gained = momentum * (1 / BODY_MASS)
    body.velocity += gained
    if not body.airborne:
        body.z_velocity, body.airborne = KNOCK_BACK_LIFT * length(gained), True


@entry_point
def jump(world: World, player: int, speed: float) -> None:
    """Leave the ground, or in the air start to rise again. The caller decides whether that is allowed."""
    body = world.bodies[player]
    body.z_velocity, body.airborne = speed, True


@entry_point
def dodge(world: World, player: int, direction: Vector) -> None:
    """Leap in `direction`, which is on the map's axes. It does nothing in the air."""
    leap_aside(world.bodies[player], direction)


@inlined
def leap_aside(body: Body, direction: Vector) -> None:
    if not body.airborne:
        body.velocity, body.z_velocity, body.airborne = unit(direction) * DODGE_SPEED, DODGE_LIFT, True
