"""Choosing a start, and a new life."""

import math

from arena.physics.collision import push_out_of_wall
from arena.players.events import notify
from arena.rules.pickups import give
from arena.state import Level, ServerEventKind, World
from bridge.game.constants import BODY_HALF_HEIGHT, BODY_RADIUS, FULL_HEALTH, SPAWN_PROTECTION, WEAPONS
from bridge.game.weapons_and_items import WEAPON_COUNT, Fire, ItemKind, Weapon
from bridge.jit import compiled, entry_point
from bridge.orders import Mark, Move
from bridge.space.geometry import Vector, length, squared
from bridge.space.walls import encloses, in_sight
from bridge.support.rng import roll

STARTING_WEAPONS = (Weapon.SHIELD_GUN, Weapon.ASSAULT_RIFLE)

# How the game rates a start
CHANCE_WORTH = 3000.0
JUST_USED_COST = 10000.0
WATCHED_COST = 10000.0
WATCHED_RANGE = 3000.0
DUEL_DISTANCE_WORTH = 2.0


@compiled
def spawn_at_best_start(world: World, level: Level, player: int) -> None:
    """Where every start is taken, the player stays dead for now."""
    best, best_rating = -1, -math.inf
    for index in range(level.start_count):
        rating = -JUST_USED_COST if index == world.last_start else CHANCE_WORTH * roll(world.dice)
        rating += _safety(world, level, level.starts[index].position)
        if rating > best_rating and not _is_occupied(world, level.starts[index].position):
            best, best_rating = index, rating
    if best >= 0:
        world.last_start = best
        _begin_life(world, level, player, level.starts[best].position, level.starts[best].facing)


@entry_point
def spawn_at(world: World, level: Level, player: int, position: Vector, facing: Vector) -> bool:
    """Give a dead player a body at `position`. False if a wall or another body is in the way."""
    if _is_occupied(world, position) or push_out_of_wall(level.walls, position) != 0:
        return False
    if not encloses(level.walls.segments[: level.walls.count], position):
        return False
    _begin_life(world, level, player, position, facing)
    return True


@compiled
def _is_occupied(world: World, position: Vector) -> bool:
    for body in world.bodies[: world.player_limit]:
        if body.alive and squared(body.position - position) < (2 * BODY_RADIUS) ** 2:
            return True
    return False


@compiled
def _safety(world: World, level: Level, position: Vector) -> float:
    """Higher out of the others' sight and, in a duel, far from the opponent."""
    players = 0
    for body in world.bodies[: world.player_limit]:
        players += body.present
    rating = 0.0
    for body in world.bodies[: world.player_limit]:
        if body.alive:
            distance = length(body.position - position)
            watched = in_sight(level.walls, position, body.position)
            if watched and distance < WATCHED_RANGE:
                rating -= WATCHED_COST - distance
            elif players == 2:
                rating += DUEL_DISTANCE_WORTH * distance - (WATCHED_COST if watched else 0.0)
    return rating


@compiled
def _begin_life(world: World, level: Level, player: int, position: Vector, facing: Vector) -> None:
    body = world.bodies[player]
    body.alive, body.spawn_tick = True, world.tick
    body.protected_until = world.time + SPAWN_PROTECTION if body.native else 0.0
    body.health, body.armor, body.small_armor = FULL_HEALTH, 0.0, 0.0
    body.hurt_time = body.bump_time = body.last_shot_time = -math.inf

    body.position, body.z, body.facing = position, level.floor_z + BODY_HALF_HEIGHT, facing
    body.velocity, body.z_velocity, body.airborne = 0j, 0.0, False
    body.move, body.has_set_off = Move.STOP, False
    body.focus.mark = body.target.mark = Mark.NOTHING

    for index in range(WEAPON_COUNT):
        body.owns[index], body.ammo[index] = False, 0
    for weapon in STARTING_WEAPONS:
        body.owns[weapon], body.ammo[weapon] = True, WEAPONS[weapon].start_ammo
    body.weapon, body.next_weapon, body.firing = Weapon.ASSAULT_RIFLE, Weapon.NONE, Fire.HOLD
    body.ready_time = world.time + WEAPONS[body.weapon].bring_up_time
    notify(body, ServerEventKind.SPAWNED)
    if world.only_weapon != Weapon.NONE:
        give(world, player, ItemKind.WEAPON, world.only_weapon)
