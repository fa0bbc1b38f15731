"""What a shot meets on its way: a body, a wall, the floor or nothing."""

import math
from typing import NamedTuple

from arena.physics.doors import share_before_door
from arena.state import Body, HeightLevel, Level, World
from bridge.game.constants import BODY_HALF_HEIGHT, BODY_RADIUS
from bridge.jit import by_layout, compiled, inlined
from bridge.space.columns import Face, first_solid
from bridge.space.geometry import TINY, Vector, dot, scaled, squared
from bridge.space.walls import NO_WALL, first_wall, normal_against
from bridge.world import NOBODY


class Ray(NamedTuple):
    position: Vector
    z: float
    direction: Vector  # with `climb`, a unit vector in space
    climb: float


class Impact(NamedTuple):
    """With no victim and no wall, a `distance` short of the ray's reach means a floor or a ceiling.

    On a map with height, a wall is the Face of a column.
    """

    distance: float
    victim: int
    wall: int


@compiled
def ray_towards(position: Vector, z: float, offset: Vector, rise: float) -> Ray:
    scale = 1.0 / math.sqrt(squared(offset) + rise**2 + TINY)
    return Ray(position, z, scaled(offset, scale), rise * scale)


def _trace_to_walls(world: World, level: Level, ray: Ray, reach: float, shooter: int) -> Impact:
    reach, victim, _ = trace_in_the_open(world, level, ray, reach, shooter)
    wall, share = first_wall(level.walls, ray.position, ray.position + scaled(ray.direction, reach))
    return Impact(reach * share, victim if wall == NO_WALL else NOBODY, wall)


def _trace_through_columns(world: World, level: HeightLevel, ray: Ray, reach: float, shooter: int) -> Impact:
    reach, victim, _ = _trace_to_bodies(world, ray, reach, shooter)
    end, end_z = ray.position + scaled(ray.direction, reach), ray.z + ray.climb * reach
    share, face = first_solid(level.sight, ray.position, ray.z, end, end_z)
    before_door = share_before_door(world, level, ray.position, ray.z, end, end_z)
    if before_door < share:
        along_x = abs(ray.direction.real) > abs(ray.direction.imag)
        share, face = before_door, Face.ACROSS_X if along_x else Face.ACROSS_Y
    if face == Face.NOTHING:
        return Impact(reach, victim, NO_WALL)
    return Impact(reach * share, NOBODY, NO_WALL if face == Face.LEVEL else face.value)


trace = by_layout(_trace_to_walls, HeightLevel, _trace_through_columns)


def _normal_of_wall(level: Level, wall: int, direction: Vector) -> Vector:
    return normal_against(level.walls.segments[wall], direction)


def _normal_of_face(level: HeightLevel, wall: int, direction: Vector) -> Vector:
    if wall == Face.ACROSS_X:
        return complex(-math.copysign(1.0, direction.real), 0.0)
    return complex(0.0, -math.copysign(1.0, direction.imag))


normal_struck = by_layout(_normal_of_wall, HeightLevel, _normal_of_face)


@inlined
def trace_in_the_open(world: World, level: Level, ray: Ray, reach: float, shooter: int) -> Impact:
    """On a flat map, as if there were no walls."""
    if ray.climb < 0:
        reach = min(reach, (level.floor_z - ray.z) / ray.climb)
    return _trace_to_bodies(world, ray, reach, shooter)


@inlined
def _trace_to_bodies(world: World, ray: Ray, reach: float, shooter: int) -> Impact:
    victim = NOBODY
    for player in range(world.player_limit):
        body = world.bodies[player]
        within_reach = squared(body.position - ray.position) < (abs(reach) + 2 * BODY_RADIUS) ** 2
        if within_reach and player != shooter and body.alive:
            distance = _distance_to_body(ray, body)
            if distance < reach:
                victim, reach = player, distance
    return Impact(reach, victim, NO_WALL)


@compiled
def _distance_to_body(ray: Ray, body: Body) -> float:
    """How far along the ray it enters the body's cylinder; infinite if it never does."""
    offset, flat = body.position - ray.position, squared(ray.direction) + TINY
    closest = dot(offset, ray.direction) / flat
    inside = closest**2 - (squared(offset) - BODY_RADIUS**2) / flat
    if inside < 0:
        return math.inf
    climb = ray.climb if ray.climb != 0 else TINY
    feet = (body.z - BODY_HALF_HEIGHT - ray.z) / climb
    head = (body.z + BODY_HALF_HEIGHT - 2 * body.crouch - ray.z) / climb
    enters = max(closest - math.sqrt(inside), min(feet, head), 0.0)
    leaves = min(closest + math.sqrt(inside), max(feet, head))
    return enters if enters <= leaves else math.inf
