"""What passes between a game and a bot on each tick: an `Observation` in, an `Action` out.

An Observation holds only what GameBots tells a bot, and an Action only what GameBots can do.
Players go by small numbers that stay the same while they are in the match; items by their index
in the `Map`.
"""

import cmath
import math
from enum import IntEnum
from typing import Annotated

from bridge.game.capacities import (
    MAX_DEVICES,
    MAX_EVENTS,
    MAX_SEEN_ITEMS,
    MAX_SEEN_PLAYERS,
    MAX_SEEN_PROJECTILES,
    MAX_SOUNDS,
)
from bridge.game.constants import LEDGE_RAYS
from bridge.game.teams import MAX_HEARD_SIGNALS, NO_SIGNAL, SIGNALS, FlagState, Mode
from bridge.game.weapons_and_items import WEAPON_COUNT, Fire, ItemKind, Weapon
from bridge.jit import compiled
from bridge.orders import Signal
from bridge.records import Array, Record
from bridge.space.geometry import Vector, squared

NOBODY = -1
NO_ITEM = -1


class Self(Record):
    player: int
    position: Vector
    z: float
    velocity: Vector
    z_velocity: float  # zero on the ground
    facing: Vector  # a unit vector
    health: int
    armor: int
    weapon: Weapon  # in hand
    shooting: bool
    owns: Annotated[Array[bool], WEAPON_COUNT]
    ammo: Annotated[Array[int], WEAPON_COUNT]
    team: int  # RED or BLUE, in a mode with teams


class SeenPlayer(Record):
    player: int
    position: Vector
    z: float
    velocity: Vector
    facing: Vector
    weapon: Weapon
    firing: Fire


class SeenItem(Record):
    """An item spot in view, full or empty, or a dropped weapon, whose `index` is NO_ITEM."""

    index: int
    present: bool
    kind: ItemKind
    weapon: Weapon
    position: Vector
    z: float


class Base(Record):
    """Where a team's flag stands while it is at home."""

    position: Vector
    z: float  # of a body that stands there


class SeenFlag(Record):
    """Its state is always told. Its place and its holder are told only while it is `visible`."""

    state: FlagState
    visible: bool
    position: Vector
    z: float
    holder: int  # or NOBODY


class SeenLift(Record):
    position: Vector
    z: float  # of a body that stands on it


class SeenProjectile(Record):
    """Nothing tells who fired it."""

    weapon: Weapon
    fire: Fire
    position: Vector
    z: float
    velocity: Vector
    z_velocity: float


class Sound(Record):
    """A player's shot, or the item at `index` being taken by someone. One's own are heard too."""

    player: int  # or NOBODY
    index: int  # or NO_ITEM
    position: Vector
    z: float


class EventKind(IntEnum):
    SPAWNED = 0
    HURT = 1  # by `player`, who is NOBODY unless inside the narrow cone
    HIT = 2  # `player`, who may be oneself
    DIED = 3  # `killer` may be NOBODY or oneself
    PLAYER_DIED = 4  # `player`, by `killer`
    PICKED_UP = 5  # the item at `index`, or NO_ITEM for one that was dropped or given


class Event(Record):
    what: EventKind
    player: int
    killer: int
    amount: int  # damage after armour, overkill included
    index: int


class Observation(Record):
    time: float  # game seconds since the round began
    me: Self
    player_count: int
    players: Annotated[Array[SeenPlayer], MAX_SEEN_PLAYERS]  # enemies
    item_count: int
    items: Annotated[Array[SeenItem], MAX_SEEN_ITEMS]
    lift_count: int
    lifts: Annotated[Array[SeenLift], MAX_DEVICES]
    # By ray, from ahead and round to the right: it met nothing, so the floor falls away on that side
    ledges: Annotated[Array[bool], LEDGE_RAYS]
    projectile_count: int  # zero for a bot that has no use for them
    projectiles: Annotated[Array[SeenProjectile], MAX_SEEN_PROJECTILES]
    sound_count: int
    sounds: Annotated[Array[Sound], MAX_SOUNDS]  # since the last observation
    event_count: int
    events: Annotated[Array[Event], MAX_EVENTS]  # since the last observation, oldest first

    # Outside a deathmatch
    mode: Mode
    team_lead: int  # its team's score less the other's, as last told
    own_flag: SeenFlag
    enemy_flag: SeenFlag
    mate_count: int
    mates: Annotated[Array[SeenPlayer], MAX_SEEN_PLAYERS]
    signal_count: int
    signals: Annotated[Array[Signal], MAX_HEARD_SIGNALS]  # from mates, since the last observation


class Action(Record):
    """Steer, or go to a place; fire or not; perhaps select a weapon, jump, dodge or signal."""

    travel: bool  # go to `goal` by the navigation graph, in place of steering
    goal: Vector
    goal_z: float
    forward: float  # -1 to 1. With `right` it gives a direction; the speed is always a run
    right: float
    turn: float  # degrees, positive to the right. On the way to a goal it counts only while firing
    fire: Fire
    target: int  # a player in view to face and shoot at; NOBODY shoots along the view
    weapon: Weapon  # NONE keeps the one in hand
    faces_place: bool  # with no target, it faces `place` in place of turning, and shoots there
    place: Vector
    place_z: float
    jump: bool  # while steering
    dodge: Vector  # a direction on the map's axes, or zero. The game allows one a second
    signal: Signal  # for its mates


@compiled
def stand_still(action: Action) -> None:
    """Reset `action` to doing nothing."""
    action.travel = action.faces_place = action.jump = False
    action.dodge = 0j
    action.forward = action.right = action.turn = 0.0
    action.fire = Fire.HOLD
    action.target = NOBODY
    action.weapon = Weapon.NONE
    action.signal.number = NO_SIGNAL


@compiled
def is_sound(action: Action) -> bool:
    """For one that a user's code has written."""
    places = action.goal + action.goal_z + action.place + action.place_z
    signal = action.signal
    places += signal.position + signal.z + signal.enemy_position + signal.enemy_z
    is_finite = cmath.isfinite(places + action.forward + action.right + action.turn + action.dodge)
    is_known = 0 <= action.weapon < WEAPON_COUNT and 0 <= action.fire <= Fire.ALTERNATE
    return is_finite and is_known and NO_SIGNAL <= signal.number <= SIGNALS


@compiled
def go_to(action: Action, goal: Vector, z: float) -> None:
    action.travel = True
    action.goal = goal
    action.goal_z = z


@compiled
def face(action: Action, place: Vector, z: float) -> None:
    action.faces_place = True
    action.place = place
    action.place_z = z


@compiled
def is_harmless(event: Event, observation: Observation) -> bool:
    """A mate's shot is told as a hit of no damage, and not always as the mate's."""
    is_a_hit = event.what == EventKind.HURT or event.what == EventKind.HIT
    return is_a_hit and event.amount == 0 and observation.mode != Mode.DM


@compiled
def find_player(observation: Observation, player: int) -> int:
    """Where `player` stands in `observation.players`, or NOBODY if out of view."""
    for index in range(observation.player_count):
        if observation.players[index].player == player:
            return index
    return NOBODY


@compiled
def nearest_player(observation: Observation) -> int:
    """Where the nearest player in view stands in `observation.players`, or NOBODY."""
    nearest, least = NOBODY, math.inf
    for index in range(observation.player_count):
        apart = squared(observation.players[index].position - observation.me.position)
        if apart < least:
            nearest, least = index, apart
    return nearest
