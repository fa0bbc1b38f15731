"""What a bot remembers of things out of view: an enemy, a noise, the score, and when items are due."""

import math
from enum import IntEnum
from typing import Annotated

from agent.teams.memory import TeamMemory, remember_team
from agent.technique.parameters import USUAL_TECHNIQUE, Technique
from agent.technique.record import TechniqueRecord, technique_record
from bridge.game.capacities import MAX_ITEMS
from bridge.game.constants import ITEMS
from bridge.game.teams import Mode
from bridge.game.weapons_and_items import ItemKind, Weapon
from bridge.jit import compiled
from bridge.navigation.atlas import Atlas
from bridge.records import Array, Record
from bridge.space.geometry import Vector, squared
from bridge.support.rng import Rng
from bridge.world import (
    NO_ITEM,
    NOBODY,
    Event,
    EventKind,
    Observation,
    find_player,
    is_harmless,
    nearest_player,
)

RESPAWN_SLACK = 0.5  # an item this little overdue is not yet taken to have gone to someone else
OWN_PICKUP_RANGE = 250.0


class Enemy(Record):
    player: int  # or NOBODY
    visible: bool
    position: Vector  # where it was last seen
    z: float
    velocity: Vector
    seen_time: float
    weapon: Weapon
    damage_taken: int  # from this bot, since it was first noticed


class Noise(Record):
    """Where another player was last heard."""

    position: Vector
    z: float
    time: float
    visited: bool


class TripGoal(IntEnum):
    NONE = 0
    ROAM = 1
    NEAREST_HEALTH = 2
    COLLECT = 3
    HIDE = 4
    BEST_HEALTH = 5
    ARMOR = 6
    WEAPON = 7
    AMMO = 8
    CAMP = 9
    HIGH_GROUND = 10
    BEST_ITEM = 11
    HEAL, MEND, ARM, RELOAD = NEAREST_HEALTH, BEST_HEALTH, WEAPON, AMMO  # their released names


class Errand(Record):
    """The trip that it is on."""

    purpose: TripGoal
    index: int  # of the item that it is after, or NO_ITEM
    position: Vector
    z: float
    deadline: float


class Footwork(Record):
    side: float  # 1 strafes to the right, -1 to the left
    strafing: bool
    turned_time: float
    switch_time: float


class Memory(Record):
    dice: Rng
    technique: TechniqueRecord
    enemy: Enemy
    noise: Noise
    errand: Errand
    footwork: Footwork
    rethink_time: float  # when it next looks for a better item to fetch
    lead: int  # its kills less its deaths; in a duel, its lead in score; in a team, the team's
    hurt_time: float
    weapon_change_time: float
    item_due: Annotated[Array[float], MAX_ITEMS]  # believed present from this time on
    item_shunned_until: Annotated[Array[float], MAX_ITEMS]
    team: TeamMemory


def clear(memory: Memory, technique: Technique = USUAL_TECHNIQUE) -> None:
    memory.technique = technique_record(technique)
    memory.enemy.player = NOBODY
    memory.hurt_time = memory.weapon_change_time = memory.noise.time = -math.inf


@compiled
def remember(memory: Memory, atlas: Atlas, observation: Observation) -> None:
    for event in observation.events[: observation.event_count]:
        if not is_harmless(event, observation):
            _remember_event(memory, atlas, event, observation.time)
        memory.lead += _points(event, observation.me.player)
    _remember_sounds(memory, atlas, observation)
    _remember_items(memory, observation)
    _remember_enemy(memory.enemy, observation)
    if observation.mode != Mode.DM:
        memory.lead = observation.team_lead
        remember_team(memory.team, atlas, observation)


@compiled
def _remember_event(memory: Memory, atlas: Atlas, event: Event, now: float) -> None:
    if event.what == EventKind.SPAWNED:
        memory.enemy.player, memory.errand.purpose, memory.hurt_time = NOBODY, TripGoal.NONE, -math.inf
        memory.noise.time = -math.inf
    elif event.what == EventKind.HURT:
        memory.hurt_time = now
    elif event.what == EventKind.HIT and event.player == memory.enemy.player:
        memory.enemy.damage_taken += event.amount
    elif event.what == EventKind.PLAYER_DIED and event.player == memory.enemy.player:
        memory.enemy.player, memory.noise.time = NOBODY, -math.inf
    elif event.what == EventKind.PICKED_UP and 0 <= event.index < atlas.item_count:
        memory.item_due[event.index] = now + ITEMS[atlas.items[event.index].kind].respawn


@compiled
def _remember_sounds(memory: Memory, atlas: Atlas, observation: Observation) -> None:
    """Nothing tells who took an item, so one that was taken close by counts as its own."""
    me, now, noise = observation.me, observation.time, memory.noise
    for sound in observation.sounds[: observation.sound_count]:
        is_own = sound.player == me.player
        if 0 <= sound.index < atlas.item_count:
            is_own = squared(sound.position - me.position) < OWN_PICKUP_RANGE**2
            if not is_own and squared(sound.position - me.position) < memory.technique.pickup_hearing**2:
                memory.item_due[sound.index] = now + ITEMS[atlas.items[sound.index].kind].respawn
        if not is_own:
            noise.position, noise.z, noise.time, noise.visited = sound.position, sound.z, now, False


@compiled
def _points(event: Event, me: int) -> int:
    if event.what == EventKind.DIED:
        return -1
    own_doing = event.killer == event.player or event.killer == NOBODY
    return int(event.what == EventKind.PLAYER_DIED and (event.killer == me or own_doing))


@compiled
def _remember_items(memory: Memory, observation: Observation) -> None:
    """An item found missing is assumed to have just been taken, unless it is still to make its entrance."""
    now = observation.time
    for seen in observation.items[: observation.item_count]:
        if seen.index == NO_ITEM:
            continue
        if seen.present:
            memory.item_due[seen.index] = min(memory.item_due[seen.index], now)
        elif now < ITEMS[seen.kind].first_appearance:
            memory.item_due[seen.index] = ITEMS[seen.kind].first_appearance
        elif memory.item_due[seen.index] + RESPAWN_SLACK <= now:
            memory.item_due[seen.index] = now + ITEMS[seen.kind].respawn


@compiled
def _remember_enemy(enemy: Enemy, observation: Observation) -> None:
    """Whoever has its flag comes first. Else it keeps its enemy while in view, or takes the nearest."""
    index = find_player(observation, observation.own_flag.holder) if observation.mode == Mode.CTF else NOBODY
    if index == NOBODY:
        index = find_player(observation, enemy.player)
    if index == NOBODY:
        index = nearest_player(observation)
    enemy.visible = index != NOBODY
    if enemy.visible:
        seen = observation.players[index]
        if seen.player != enemy.player:
            enemy.player, enemy.damage_taken = seen.player, 0
        enemy.position, enemy.z, enemy.seen_time = seen.position, seen.z, observation.time
        enemy.velocity, enemy.weapon = seen.velocity, seen.weapon


@compiled
def is_available(memory: Memory, item: int, time: float) -> bool:
    return memory.item_due[item] <= time and memory.item_shunned_until[item] <= time


@compiled
def is_health(kind: ItemKind) -> bool:
    return ItemKind.HEALTH_VIAL <= kind <= ItemKind.HEALTH_KEG


@compiled
def is_armor(kind: ItemKind) -> bool:
    return ItemKind.SMALL_ARMOR <= kind <= ItemKind.LARGE_ARMOR
