"""Pickups: what each gives, when it is left lying, and when it comes back."""

import math

import numpy as np

from arena.physics.space import floor_below, height_between
from arena.players.events import notify
from arena.players.hearing import make_sound
from arena.state import Body, Level, Pickup, ServerEventKind, World
from bridge.game.capacities import MAX_PLAYERS
from bridge.game.constants import (
    BODY_HALF_HEIGHT,
    BODY_RADIUS,
    DROPPED_WEAPON_LIFETIME,
    ITEMS,
    MAX_ARMOR,
    MAX_SMALL_ARMOR,
    PICKUP_HALF_HEIGHT,
    PICKUP_RADIUS,
    WEAPONS,
)
from bridge.game.weapons_and_items import ItemKind, Weapon
from bridge.jit import compiled, entry_point, inlined
from bridge.space.geometry import squared
from bridge.world import NO_ITEM

TOUCH = BODY_RADIUS + PICKUP_RADIUS
BARE_RADIUS = 200.0
TOUCH_HEIGHT = BODY_HALF_HEIGHT + PICKUP_HALF_HEIGHT


@compiled
def is_present(world: World, pickup: Pickup) -> bool:
    return (pickup.appears <= world.time) & (world.time < pickup.vanishes)


@entry_point
def reset_pickups(world: World, level: Level) -> None:
    """As at the start of a match: the best items are still to come, and nothing lies dropped."""
    world.pickup_count = level.spot_count + MAX_PLAYERS
    for index in range(world.pickup_count):
        pickup = world.pickups[index]
        pickup.vanishes = 0.0
        if index < level.spot_count:
            pickup.spot = level.spots[index]
            pickup.appears = world.time + ITEMS[pickup.spot.kind].first_appearance
            pickup.vanishes = math.inf


@compiled
def drop_weapon(world: World, level: Level, player: int) -> None:
    body = world.bodies[player]
    if (
        body.weapon == Weapon.SHIELD_GUN
        or body.weapon == Weapon.SUPER_SHOCK_RIFLE
        or body.ammo[body.weapon] == 0
    ):
        return
    pickup = world.pickups[level.spot_count + player]
    pickup.spot.kind, pickup.spot.weapon, pickup.ammo = ItemKind.WEAPON, body.weapon, body.ammo[body.weapon]
    pickup.spot.position = body.position
    pickup.spot.z = floor_below(level, body.position, body.z) + BODY_HALF_HEIGHT
    pickup.appears, pickup.vanishes = world.time, world.time + DROPPED_WEAPON_LIFETIME
    for other in world.bodies[: world.player_limit]:
        other.bare_radius = 0.0


@inlined
def touch_pickups(world: World, level: Level, body: Body) -> None:
    """All are searched only once it is BARE_RADIUS from where it last searched, or a weapon is dropped."""
    if squared(body.position - body.bare_place) >= body.bare_radius**2:
        _list_near_spots(world, level, body)
    for place in range(body.near_spot_count):
        _touch_if_in_reach(world, level, body, int(np.int64(body.near_spots[place])))


@compiled
def _list_near_spots(world: World, level: Level, body: Body) -> None:
    """Every spot is written and only a near one is kept, which is quicker than a branch."""
    here, count = body.position, 0
    for index in range(level.spot_count + world.player_limit):
        body.near_spots[np.uint64(count)] = index
        count += squared(world.pickups[index].spot.position - here) < (BARE_RADIUS + TOUCH + 1) ** 2
    body.bare_place, body.bare_radius, body.near_spot_count = here, BARE_RADIUS, count


@inlined
def _touch_if_in_reach(world: World, level: Level, body: Body, index: int) -> None:
    pickup = world.pickups[np.uint64(index)]
    if (
        squared(pickup.spot.position - body.position) < TOUCH**2
        and is_present(world, pickup)
        and height_between(level, body.z, pickup.spot.z) < TOUCH_HEIGHT
    ):
        _touch(world, body, index, index >= level.spot_count)


@compiled
def _touch(world: World, body: Body, index: int, dropped: bool) -> None:
    pickup = world.pickups[index]
    kind, weapon = pickup.spot.kind, pickup.spot.weapon
    stays = world.weapon_stay and kind == ItemKind.WEAPON and not dropped
    if (stays and body.owns[weapon]) or _is_of_no_use(body, kind, weapon):
        return
    _receive(world, body, kind, weapon, pickup.ammo if dropped else _amount(kind, weapon), index)
    if dropped:
        pickup.vanishes = world.time
    elif not stays:
        make_sound(world, body.pickup_sound, pickup.spot.position, pickup.spot.z, index)
        pickup.appears = world.time + ITEMS[kind].respawn


@entry_point
def give(world: World, player: int, kind: ItemKind, weapon: Weapon) -> None:
    """Hand a living player an item, as if it had been picked up."""
    body = world.bodies[player]
    if body.alive and not _is_of_no_use(body, kind, weapon):
        _receive(world, body, kind, weapon, _amount(kind, weapon), NO_ITEM)


@compiled
def _is_of_no_use(body: Body, kind: ItemKind, weapon: Weapon) -> bool:
    """Only these two are left lying; in deathmatch the rest are taken regardless."""
    if kind == ItemKind.HEALTH_PACK:
        return body.health >= ITEMS[kind].limit
    return kind == ItemKind.AMMO and body.ammo[weapon] >= WEAPONS[weapon].max_ammo


@compiled
def _amount(kind: ItemKind, weapon: Weapon) -> int:
    if kind == ItemKind.WEAPON:
        return WEAPONS[weapon].start_ammo
    return WEAPONS[weapon].box_ammo if kind == ItemKind.AMMO else ITEMS[kind].amount


@compiled
def _receive(world: World, body: Body, kind: ItemKind, weapon: Weapon, amount: int, pickup: int) -> None:
    notice = notify(body, ServerEventKind.PICKED_UP)
    notice.pickup, notice.kind, notice.weapon, notice.amount = pickup, kind, weapon, amount
    notice.fresh = kind == ItemKind.WEAPON and not body.owns[weapon]
    if weapon != Weapon.NONE:
        body.owns[weapon] |= kind == ItemKind.WEAPON
        body.ammo[weapon] = min(body.ammo[weapon] + amount, WEAPONS[weapon].max_ammo)
    elif kind == ItemKind.SMALL_ARMOR:
        added = min(MAX_SMALL_ARMOR - body.small_armor, MAX_ARMOR - body.armor)
        body.armor += added
        body.small_armor += added
    elif kind == ItemKind.LARGE_ARMOR:
        body.armor = min(body.armor + amount, MAX_ARMOR)
    elif kind == ItemKind.DOUBLE_DAMAGE:
        body.double_damage_until = world.time + amount
    elif kind == ItemKind.ADRENALINE:
        body.adrenaline = min(body.adrenaline + amount, ITEMS[kind].limit)
    elif kind != ItemKind.OTHER:
        body.health = min(body.health + amount, ITEMS[kind].limit)
