"""Lifts, doors, jump pads and teleporters."""

from arena.physics.sweep import NO_LIFT, lift_at
from arena.state import Body, HeightLevel, LiftRecord, World
from bridge.game.constants import BODY_HALF_HEIGHT, BODY_HEIGHT, DEVICE_TOUCH_RANGE, DOOR_TRIGGER_RANGE, TICK
from bridge.jit import compiled
from bridge.navigation.flight import launch_speed
from bridge.orders import Move
from bridge.space.geometry import nearest_on_segment, squared


@compiled
def move_lifts(world: World, level: HeightLevel) -> None:
    for index in range(level.lift_count):
        lift, state = level.lifts[index], world.lifts[index]
        state.raised = raised_with(lift, state.ride_end - world.time)


@compiled
def raised_with(lift: LiftRecord, left: float) -> float:
    """How high a lift is when `left` seconds of its ride remain."""
    gone = 2 * lift.move_time + lift.open_time - left
    return (lift.top - lift.bottom) * min(1.0, max(0.0, min(gone, left) / lift.move_time))


@compiled
def ride_lift(world: World, level: HeightLevel, body: Body) -> None:
    """A lift carries whoever stands on it, and sets off when it is stood on at rest."""
    index = lift_at(level, body.position, body.z - BODY_HALF_HEIGHT)
    if index == NO_LIFT:
        return
    lift, state = level.lifts[index], world.lifts[index]
    standing = lift.bottom + state.raised + BODY_HALF_HEIGHT
    if not body.airborne or body.z < standing:
        body.z, body.z_velocity, body.airborne = standing, 0.0, False
        if world.time >= state.ride_end:
            state.ride_end = world.time + 2 * lift.move_time + lift.open_time


@compiled
def move_doors(world: World, level: HeightLevel) -> None:
    for index in range(level.door_count):
        door, state = level.doors[index], world.doors[index]
        for body in world.bodies[: world.player_limit]:
            apart = squared(nearest_on_segment(body.position, door.start, door.end) - body.position)
            if body.alive and apart < DOOR_TRIGGER_RANGE**2 and door.bottom - BODY_HEIGHT < body.z < door.top:
                state.closing_time = world.time + door.move_time + door.open_time
        height = door.top - door.bottom
        rise = height * TICK / door.move_time * (1 if world.time < state.closing_time else -1)
        state.raised = min(height, max(0.0, state.raised + rise))


@compiled
def touch_throwers(level: HeightLevel, body: Body) -> None:
    """Either ends the run that the body was on."""
    for thrower in level.throwers[: level.thrower_count]:
        near = squared(thrower.position - body.position) < DEVICE_TOUCH_RANGE**2
        if not near or abs(thrower.z - body.z) > BODY_HALF_HEIGHT or body.z_velocity > 0:
            continue
        body.move, body.second_jump_time = Move.STOP, 0.0
        if thrower.flight_time > 0:
            body.velocity = (thrower.target - body.position) * (1 / thrower.flight_time)
            body.z_velocity = launch_speed(thrower.target_z - body.z, thrower.flight_time)
        else:
            body.position, body.z, body.velocity, body.z_velocity = thrower.target, thrower.target_z, 0j, 0.0
        body.airborne = True
        return
