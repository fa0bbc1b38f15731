"""What a shot meets on its way: a body, a wall, the floor or nothing."""

import math
from typing import NamedTuple

from arena.state import Body, Level, World
from bridge.game.constants import BODY_HALF_HEIGHT, BODY_RADIUS
from bridge.jit import compiled
from bridge.space.geometry import TINY, Vector, dot, squared
from bridge.space.walls import NO_WALL, first_wall
from bridge.world import NOBODY


class Ray(NamedTuple):
    position: Vector
    z: float
    direction: Vector  # with `climb`, a unit vector in space
    climb: float


class Impact(NamedTuple):
    """With no victim and no wall, a `distance` short of the ray's reach means the floor."""

    distance: float
    victim: int
    wall: int


@compiled
def ray_towards(position: Vector, z: float, offset: Vector, rise: float) -> Ray:
    scale = 1.0 / math.sqrt(squared(offset) + rise**2 + TINY)
    return Ray(position, z, offset * scale, rise * scale)


@compiled
def trace(world: World, level: Level, ray: Ray, reach: float, shooter: int) -> Impact:
    reach, victim, _ = trace_in_the_open(world, level, ray, reach, shooter)
    wall, share = first_wall(level.walls, ray.position, ray.position + ray.direction * reach)
    return Impact(reach * share, victim if wall == NO_WALL else NOBODY, wall)


@compiled
def trace_in_the_open(world: World, level: Level, ray: Ray, reach: float, shooter: int) -> Impact:
    """As if there were no walls."""
    victim = NOBODY
    if ray.climb < 0:
        reach = min(reach, (level.floor_z - ray.z) / ray.climb)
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
    feet, head = (body.z - BODY_HALF_HEIGHT - ray.z) / climb, (body.z + BODY_HALF_HEIGHT - ray.z) / climb
    enters = max(closest - math.sqrt(inside), min(feet, head), 0.0)
    leaves = min(closest + math.sqrt(inside), max(feet, head))
    return enters if enters <= leaves else math.inf
