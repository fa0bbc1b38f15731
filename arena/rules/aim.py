"""The server's aim: where a shot goes, and how far off it is for a given skill.

The error is in yaw only, uniform within a bound: the fire mode's base error times a factor for each
circumstance. The factors are the game's.
"""

import math

from arena.physics.movement import turn_towards
from arena.physics.rays import Ray, ray_towards
from arena.physics.space import floor_below
from arena.state import Body, Level, World
from bridge.game.constants import EYE_HEIGHT, GRAVITY, MAX_SHOT_YAW, MAX_SKILL, RADIANS_PER_UNIT, FireFigures
from bridge.jit import compiled
from bridge.orders import Mark
from bridge.space.geometry import Vector, dot, heading, length, unit
from bridge.support.rng import Rng, between, roll

TARGET_LOOK_AHEAD = 1.2  # seconds
OWN_LOOK_AHEAD = 1.0
STEADY_COURSE_COSINE = 0.95
FLINCH_TIME = 0.2
CAPPED_ABOVE = 700 * RADIANS_PER_UNIT
WORST_INSTANT_MISS = 125.0
WORST_PROJECTILE_MISS = 345.0
FEET_SKILL = 4  # from here on, splash weapons are aimed at the feet
FEET_HEIGHT = 3.0
STRAIGHT_AHEAD = 1000.0


@compiled
def aim_shot(world: World, level: Level, body: Body, mode: FireFigures) -> Ray:
    """The line of the next shot, before spread. The view snaps to it."""
    eye_z = body.z + EYE_HEIGHT - 2 * body.crouch
    aim = body.target if body.target.mark != Mark.NOTHING else body.focus
    bound = mode.aim_error * RADIANS_PER_UNIT * _shooter_factor(world, body)
    if aim.mark == Mark.PLAYER:
        target = world.bodies[aim.player]
        offset, z = _lead(world.dice, body, target, mode), target.z - target.crouch
        bound *= _target_factor(body, target)
        if mode.splash_radius > 0 and not target.airborne and _goes_for_feet(world.dice, body):
            z = floor_below(level, target.position, target.z) + FEET_HEIGHT
    else:
        offset, z = body.facing * STRAIGHT_AHEAD, eye_z
        if aim.mark == Mark.PLACE and aim.position != body.position:
            offset, z = aim.position - body.position, aim.z
        bound *= _bearing_factor(offset, 0j, body.velocity) * _still_target_factor(body)
    distance = length(offset)
    error = _capped(between(world.dice, -bound, bound), distance, mode)
    if distance > 0:
        body.facing = turn_towards(body.facing, unit(offset) * heading(error), MAX_SHOT_YAW)
    rise = _rise_of_arc(distance, z - eye_z, mode.speed) if mode.falls else z - eye_z
    return ray_towards(body.position, eye_z, body.facing * distance, rise)


@compiled
def _rise_of_arc(distance: float, rise: float, speed: float) -> float:
    """How far above the eye to aim what falls, for the lower arc. Out of reach, it goes at 45 degrees."""
    margin = speed**4 - GRAVITY * (GRAVITY * distance**2 + 2 * rise * speed**2)
    return (speed**2 - math.sqrt(margin)) / GRAVITY if margin > 0 else distance


@compiled
def _lead(rng: Rng, body: Body, target: Body, mode: FireFigures) -> Vector:
    """The offset to aim at: the target itself, or where it will be for a bot that asked to lead."""
    offset = target.position - body.position
    if body.leads_targets and mode.speed > 0:
        offset += target.velocity * (min(1.0, between(rng, 0.7, 1.3)) * length(offset) / mode.speed)
    return offset


@compiled
def _goes_for_feet(rng: Rng, body: Body) -> bool:
    return body.skill >= FEET_SKILL and body.skill > between(rng, -0.5, 6.0)


@compiled
def _ability(body: Body) -> float:
    return min(8.0, body.skill + body.accuracy)


@compiled
def _shooter_factor(world: World, body: Body) -> float:
    factor = 3.3 - 0.38 * (_ability(body) + between(world.dice, 0.0, 0.5))
    if body.velocity == 0:
        factor *= between(world.dice, 0.7, 1.0) * (0.75 if _ability(body) > 4 else 1.0)
    if world.time - body.hurt_time < FLINCH_TIME and (body.skill < 6 or roll(world.dice) < 0.5):
        factor *= 1.3
    return factor


@compiled
def _target_factor(body: Body, target: Body) -> float:
    factor = _bearing_factor(target.position - body.position, target.velocity, body.velocity)
    if target.velocity == 0:
        factor *= _still_target_factor(body)
    elif _ability(body) > 5 and dot(unit(target.velocity), unit(target.last_course)) > STEADY_COURSE_COSINE:
        factor *= 0.8
    if body.airborne or target.airborne:
        factor *= 1.6 - 0.04 * _ability(body)
    return factor


@compiled
def _bearing_factor(offset: Vector, target_velocity: Vector, own_velocity: Vector) -> float:
    later = offset + target_velocity * TARGET_LOOK_AHEAD - own_velocity * OWN_LOOK_AHEAD
    return min(5.0, 12 - 11 * dot(unit(offset), unit(later)))


@compiled
def _still_target_factor(body: Body) -> float:
    return 0.2 + 0.1 * (MAX_SKILL - body.skill)


@compiled
def _capped(error: float, distance: float, mode: FireFigures) -> float:
    if abs(error) <= CAPPED_ABOVE:
        return error
    worst = math.atan2(WORST_PROJECTILE_MISS if mode.speed > 0 else WORST_INSTANT_MISS, distance)
    return min(worst, max(-worst, error))
