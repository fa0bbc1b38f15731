"""Projectiles in flight: hits, bounces, splash, the flak shell's shards and the shock combo."""

import math

from arena.physics.doors import no_door_between
from arena.physics.rays import Impact, Ray, normal_struck, ray_towards, trace, trace_in_the_open
from arena.physics.space import is_visible
from arena.rules.damage import Attack, hurt
from arena.state import MAX_PROJECTILES, HeightLevel, Level, Projectile, World
from bridge.game.constants import (
    BALL_GROWING_TIME,
    BALL_RADIUS,
    BODY_RADIUS,
    COMBO_DAMAGE,
    COMBO_MOMENTUM,
    COMBO_RADIUS,
    FIRE_MODES,
    GRAVITY,
    NEW_BALL_RADIUS,
    SHARD_BOUNCE_SPEED_SHARE,
    SHARD_DECAY,
    SHARD_FULL_STRENGTH_TIME,
    SHARD_LEAST_DAMAGE,
    SHARD_LIFETIME,
    SHELL_SCATTER,
    SHELL_SHARDS,
    TICK,
    FireFigures,
)
from bridge.game.weapons_and_items import Fire, Weapon
from bridge.jit import by_layout, compiled, inlined
from bridge.space.geometry import dot, heading, squared, unit
from bridge.space.walls import NO_WALL, first_wall
from bridge.support.rng import between, pick
from bridge.world import NOBODY

LIFETIME = 10.0
LOOK_AHEAD = 3000.0
UNKNOWN = -math.inf
SHORT_OF_IMPACT = 0.5  # it stops this far before what it strikes, so it stays on this side of a wall


@compiled
def launch(world: World, blow: Attack, ray: Ray) -> None:
    if world.projectile_count == MAX_PROJECTILES:
        return
    mode, shot = FIRE_MODES[blow.weapon, blow.fire], world.projectiles[world.projectile_count]
    world.projectile_count += 1
    world.projectiles_fired += 1
    shot.serial = world.projectiles_fired
    shot.owner, shot.weapon, shot.fire = blow.attacker, blow.weapon, blow.fire
    shot.position, shot.z, shot.direction, shot.climb = ray.position, ray.z, ray.direction, ray.climb
    shot.damage, shot.speed, shot.age = mode.damage, mode.speed, 0.0
    shot.bounces_left = pick(world.dice, mode.bounces + 1)
    shot.clear_way = UNKNOWN


@compiled
def fly_projectiles(world: World, level: Level) -> None:
    index = 0
    while index < world.projectile_count:
        if _fly(world, level, world.projectiles[index]):
            index += 1
        else:
            _remove(world, index)


@compiled
def _remove(world: World, index: int) -> None:
    world.projectile_count -= 1
    world.projectiles[index] = world.projectiles[world.projectile_count]


@compiled
def burst_ball(world: World, level: Level, shooter: int, beam: Ray, reach: float) -> bool:
    """Whether a shock beam meets a shock ball, anyone's. The burst is credited to the beam's shooter."""
    struck = -1
    for index in range(world.projectile_count):
        ball = world.projectiles[index]
        offset, rise = ball.position - beam.position, ball.z - beam.z
        along = dot(offset, beam.direction) + rise * beam.climb
        radius = BALL_RADIUS if ball.age >= BALL_GROWING_TIME else NEW_BALL_RADIUS
        is_met = 0 < along < reach and squared(offset) + rise**2 - along**2 < radius**2
        if is_met and ball.weapon == Weapon.SHOCK_RIFLE:
            struck, reach = index, along
    if struck >= 0:
        ball = world.projectiles[struck]
        ball.owner, ball.damage = shooter, COMBO_DAMAGE
        _burst(world, level, ball, NOBODY, COMBO_RADIUS, COMBO_MOMENTUM)
        _remove(world, struck)
    return struck >= 0


@inlined
def _fly(world: World, level: Level, shot: Projectile) -> bool:
    """One tick of flight. False when the projectile is spent."""
    mode = FIRE_MODES[shot.weapon, shot.fire]
    _age(shot, mode)
    reach = shot.speed * TICK
    impact = _next_impact(world, level, shot, reach)
    struck = impact.distance < reach
    flown = max(0.0, impact.distance - SHORT_OF_IMPACT) if struck else reach
    shot.position += shot.direction * flown
    shot.z += shot.climb * flown
    shot.clear_way -= flown
    if not struck:
        return shot.age < (SHARD_LIFETIME if mode.pellets > 1 else LIFETIME)
    if impact.victim == NOBODY and shot.bounces_left > 0:
        _bounce(level, shot, impact)
        return True
    _burst(world, level, shot, impact.victim, mode.splash_radius, mode.momentum)
    if mode.falls:
        _scatter_shards(world, shot)
    return False


def _next_impact_on_one_floor(world: World, level: Level, shot: Projectile, reach: float) -> Impact:
    """One long look for a wall spares a short one on every tick."""
    if shot.clear_way == UNKNOWN:
        _, share = first_wall(level.walls, shot.position, shot.position + shot.direction * LOOK_AHEAD)
        shot.clear_way = share * LOOK_AHEAD - SHORT_OF_IMPACT
    ray = Ray(shot.position, shot.z, shot.direction, shot.climb)
    if reach < shot.clear_way:
        return trace_in_the_open(world, level, ray, reach, shot.owner)
    return trace(world, level, ray, reach, shot.owner)


def _next_impact_with_height(world: World, level: HeightLevel, shot: Projectile, reach: float) -> Impact:
    return trace(world, level, Ray(shot.position, shot.z, shot.direction, shot.climb), reach, shot.owner)


_next_impact = by_layout(_next_impact_on_one_floor, HeightLevel, _next_impact_with_height, inline=True)


@inlined
def _age(shot: Projectile, mode: FireFigures) -> None:
    shot.age += TICK
    if mode.acceleration > 0:
        shot.speed = min(shot.speed + mode.acceleration * TICK, mode.top_speed)
    if mode.pellets > 1 and shot.age > SHARD_FULL_STRENGTH_TIME:
        shot.damage = max(shot.damage - SHARD_DECAY * TICK, SHARD_LEAST_DAMAGE)
    if mode.falls:
        velocity, rise = shot.direction * shot.speed, shot.climb * shot.speed - GRAVITY * TICK
        _, _, shot.direction, shot.climb = ray_towards(shot.position, shot.z, velocity, rise)
        shot.speed, shot.clear_way = math.sqrt(squared(velocity) + rise**2), UNKNOWN


@compiled
def _scatter_shards(world: World, shell: Projectile) -> None:
    attack = Attack(shell.owner, shell.weapon, Fire.PRIMARY.value)  # type: ignore[arg-type]
    for _ in range(SHELL_SHARDS):
        course = unit(shell.direction) * heading(between(world.dice, -SHELL_SCATTER, SHELL_SCATTER))
        pitch = heading(math.asin(shell.climb) + between(world.dice, -SHELL_SCATTER, SHELL_SCATTER))
        launch(world, attack, Ray(shell.position, shell.z, course * pitch.real, pitch.imag))


@compiled
def _bounce(level: Level, shot: Projectile, impact: Impact) -> None:
    shot.bounces_left -= 1
    shot.speed *= SHARD_BOUNCE_SPEED_SHARE
    if impact.wall == NO_WALL:
        shot.climb = -shot.climb
    else:
        normal = normal_struck(level, impact.wall, shot.direction)
        shot.direction -= normal * (2 * dot(shot.direction, normal))
        shot.clear_way = UNKNOWN


@compiled
def _burst(world: World, level: Level, shot: Projectile, victim: int, radius: float, momentum: float) -> None:
    """Without splash only the body struck is hurt. With it, all in sight are, the shooter too."""
    attack = Attack(shot.owner, shot.weapon, shot.fire)
    for player in range(world.player_limit):
        body = world.bodies[player]
        share = 1.0 if player == victim else 0.0
        if radius > 0 and body.alive:
            distance = math.sqrt(squared(body.position - shot.position) + (body.z - shot.z) ** 2)
            splash = 1 - max(0.0, distance - BODY_RADIUS) / radius
            if (
                (splash > 0 or player == victim)
                and is_visible(level, shot.position, shot.z, body.position, body.z)
                and no_door_between(world, level, shot.position, shot.z, body.position, body.z)
            ):
                share = splash
        if share > 0:
            push = unit(body.position - shot.position) * (momentum * share)
            hurt(world, level, player, attack, shot.damage * share, push)
