"""Choosing a start, and a new life."""

import math

from arena.physics.collision import push_out_of_wall
from arena.physics.space import floor_below, height_between, is_visible
from arena.players.events import notify
from arena.rules.pickups import give
from arena.state import HeightLevel, Level, ServerEventKind, World
from bridge.game.constants import (
    BODY_HALF_HEIGHT,
    BODY_HEIGHT,
    BODY_RADIUS,
    EYE_HEIGHT,
    FULL_HEALTH,
    SPAWN_PROTECTION,
    WEAPONS,
)
from bridge.game.teams import Mode
from bridge.game.weapons_and_items import WEAPON_COUNT, Fire, ItemKind, Weapon
from bridge.jit import by_layout, compiled, entry_point
from bridge.orders import Mark, Move
from bridge.space.columns import NO_FLOOR, ground_for_body
from bridge.space.geometry import Vector, length, squared
from bridge.space.walls import encloses
from bridge.support.rng import roll

STARTING_WEAPONS = (Weapon.SHIELD_GUN, Weapon.ASSAULT_RIFLE)  # the last is in hand

# How the game rates a start
CHANCE_WORTH = 3000.0
JUST_USED_COST = 10000.0
WATCHED_COST = 10000.0
WATCHED_RANGE = 3000.0
DUEL_DISTANCE_WORTH = 2.0


@compiled
def spawn_at_best_start(world: World, level: Level, player: int) -> None:
    """Where every start is taken, the player stays dead for now."""
    best, best_rating, is_duel = -1, -math.inf, _count_players(world) == 2
    for index in range(level.start_count):
        start = level.starts[index]
        if world.mode == Mode.CTF and start.team != world.bodies[player].team:
            continue
        rating = -JUST_USED_COST if index == world.last_start else CHANCE_WORTH * roll(world.dice)
        if rating > best_rating or is_duel:  # only in a duel can safety add to a rating
            rating += _safety(world, level, start.position, start.z, is_duel)
        if rating > best_rating and not _is_occupied(world, level, start.position, start.z):
            best, best_rating = index, rating
    if best >= 0:
        world.last_start = best
        start = level.starts[best]
        begin_life(world, level, player, start.position, start.z, start.facing)


@entry_point
def spawn_at(
    world: World, level: Level, player: int, position: Vector, facing: Vector, z: float = 0.0
) -> bool:
    """Give a dead player a body on the floor at `position`. False if a wall or another body is in the way."""
    standing = floor_below(level, position, z) + BODY_HALF_HEIGHT
    if _is_occupied(world, level, position, standing) or not _has_room(level, position, z):
        return False
    begin_life(world, level, player, position, z, facing)
    return True


def _has_room_between_walls(level: Level, position: Vector, z: float) -> bool:
    walls = level.walls
    return push_out_of_wall(walls, position) == 0 and encloses(walls.segments[: walls.count], position)


def _has_room_in_columns(level: HeightLevel, position: Vector, z: float) -> bool:
    return ground_for_body(level.walking, position, z - BODY_HALF_HEIGHT, BODY_HALF_HEIGHT) != NO_FLOOR


_has_room = by_layout(_has_room_between_walls, HeightLevel, _has_room_in_columns)


@compiled
def _is_occupied(world: World, level: Level, position: Vector, z: float) -> bool:
    for body in world.bodies[: world.player_limit]:
        near = body.alive and squared(body.position - position) < (2 * BODY_RADIUS) ** 2
        if near and height_between(level, body.z, z) < BODY_HEIGHT:
            return True
    return False


@compiled
def _count_players(world: World) -> int:
    players = 0
    for body in world.bodies[: world.player_limit]:
        players += body.present
    return players


@compiled
def _safety(world: World, level: Level, position: Vector, z: float, is_duel: bool) -> float:
    """Higher out of the others' sight and, in a duel, far from the opponent."""
    rating = 0.0
    for body in world.bodies[: world.player_limit]:
        if body.alive:
            distance = length(body.position - position)
            matters = is_duel or distance < WATCHED_RANGE
            watched = matters and is_visible(level, position, z + EYE_HEIGHT, body.position, body.z)
            if watched and distance < WATCHED_RANGE:
                rating -= WATCHED_COST - distance
            elif is_duel:
                rating += DUEL_DISTANCE_WORTH * distance - (WATCHED_COST if watched else 0.0)
    return rating


@compiled
def begin_life(world: World, level: Level, player: int, position: Vector, z: float, facing: Vector) -> None:
    body = world.bodies[player]
    body.alive, body.spawn_tick = True, world.tick
    body.protected_until = world.time + SPAWN_PROTECTION if body.native else 0.0
    body.health, body.armor, body.small_armor = FULL_HEALTH, 0.0, 0.0
    body.hurt_time = body.bump_time = body.last_shot_time = -math.inf

    body.position, body.z, body.facing = position, floor_below(level, position, z) + BODY_HALF_HEIGHT, facing
    body.second_jump_time = body.landing_speed = body.crouch = 0.0
    body.velocity, body.z_velocity, body.airborne = 0j, 0.0, False
    body.move, body.has_set_off = Move.STOP, False
    body.focus.mark = body.target.mark = Mark.NOTHING

    for index in range(WEAPON_COUNT):
        body.owns[index], body.ammo[index] = False, 0
    instagib = world.only_weapon == Weapon.SUPER_SHOCK_RIFLE
    for usual in STARTING_WEAPONS:
        body.weapon = weapon = Weapon.SUPER_SHOCK_RIFLE if instagib else usual
        body.owns[weapon], body.ammo[weapon] = True, WEAPONS[weapon].start_ammo
    body.next_weapon, body.firing = Weapon.NONE, Fire.HOLD
    body.ready_time = world.time + WEAPONS[body.weapon].bring_up_time
    notify(body, ServerEventKind.SPAWNED)
    if world.only_weapon != Weapon.NONE and not instagib:
        give(world, player, ItemKind.WEAPON, world.only_weapon)
