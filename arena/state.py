"""The records of a match: a `Level`, whose map never changes, and a `World`, which each tick does.

A player is the index of a `Body` in the World. A pickup is an index too: first the map's items in the
map's order, then one place per player for the weapon dropped at that player's last death.
"""

from enum import IntEnum
from typing import Annotated, TypeGuard

import numpy as np

from bridge.game.capacities import MAX_COLUMNS, MAX_DEVICES, MAX_EVENTS, MAX_ITEMS, MAX_PLAYERS, MAX_STARTS
from bridge.game.teams import MAX_HEARD_SIGNALS, FlagState, Mode
from bridge.game.weapons_and_items import WEAPON_COUNT, Fire, ItemKind, Weapon
from bridge.orders import Aim, Move, Signal
from bridge.records import Array, Record, is_a
from bridge.space.columns import Columns
from bridge.space.geometry import Vector
from bridge.space.walls import MAX_CELLS_A_SIDE, Walls
from bridge.support.rng import Rng
from bridge.world import Base

MAX_PROJECTILES = 256
MAX_SIGHTINGS = 1 << 25
MAX_PROSPECTS = MAX_CELLS_A_SIDE**2 * MAX_ITEMS
MAX_BLOCKERS = 1 << 22
MAX_PICKUPS = MAX_ITEMS + MAX_PLAYERS


class StartRecord(Record):
    position: Vector
    z: float
    facing: Vector
    team: int  # whose it is in capture the flag


class Spot(Record):
    kind: ItemKind
    weapon: Weapon
    position: Vector
    z: float


class Level(Record):
    floor_z: float
    walls: Walls
    start_count: int
    starts: Annotated[Array[StartRecord], MAX_STARTS]
    bases: Annotated[Array[Base], 2]  # by team, if the map has any
    spot_count: int
    spots: Annotated[Array[Spot], MAX_ITEMS]
    # For each cell of the walls' grid, the spots that a body in it may be able to see
    first_prospect: Annotated[Array[int], MAX_CELLS_A_SIDE**2 + 1]
    prospects: Annotated[Array[np.int16], MAX_PROSPECTS]
    # For each prospect, the walls that can hide its spot from some place in its cell
    first_blocker: Annotated[Array[np.int32], MAX_PROSPECTS + 1]
    blockers: Annotated[Array[np.int16], MAX_BLOCKERS]
    has_blockers_listed: Annotated[Array[bool], MAX_PROSPECTS]  # not if they are too many


class LiftRecord(Record):
    position: Vector
    radius: float
    bottom: float  # of its platform
    top: float
    move_time: float
    open_time: float


class DoorRecord(Record):
    start: Vector
    end: Vector
    bottom: float
    top: float
    move_time: float
    open_time: float


class Thrower(Record):
    """A jump pad, or with no `flight_time` a teleporter."""

    position: Vector
    z: float
    target: Vector
    target_z: float
    flight_time: float


class LavaRecord(Record):
    low: Vector
    low_z: float
    high: Vector
    high_z: float
    damage: int


class HeightLevel(Level):
    """Of a map with height. It has no `floor_z`, `walls` or `prospects`."""

    walking: Columns
    sight: Columns
    # Which item spots can be seen from each place to stand: see `arena.players.item_visibility`
    first_foothold: Annotated[Array[np.int32], MAX_COLUMNS]  # by walking column
    sightings: Annotated[Array[np.uint8], MAX_SIGHTINGS]
    kill_z: float
    lift_count: int
    lifts: Annotated[Array[LiftRecord], MAX_DEVICES]
    door_count: int
    doors: Annotated[Array[DoorRecord], MAX_DEVICES]
    thrower_count: int
    throwers: Annotated[Array[Thrower], 2 * MAX_DEVICES]
    lava_count: int
    lava: Annotated[Array[LavaRecord], MAX_DEVICES]


def has_height(level: Level) -> TypeGuard[HeightLevel]:
    """For Python. Compiled code has `bridge.jit.by_layout`."""
    return is_a(level, HeightLevel)


class ServerEventKind(IntEnum):
    """What the server tells a player, by the GameBots message that carries it."""

    SPAWNED = 0  # SPW
    HURT = 1  # DAM: `attacker`, `amount`, `weapon`, `fire`; `seen` if the attacker is in the cone
    HIT = 2  # HIT: `victim`, `amount`, `weapon`, `fire`
    DIED = 3  # DIE: `attacker`, `weapon`, `fire`
    PLAYER_DIED = 4  # KIL: `victim`, `attacker`, `weapon`, `fire`; `seen` if the victim is in view
    PICKED_UP = 5  # IPK: `pickup`, `kind`, `weapon`, `amount`; `fresh` if the weapon is new to the player
    CHANGED_WEAPON = 6  # CWP: `weapon`, and its ammunition as `amount`
    HIT_WALL = 7  # WAL: `normal`
    BUMPED = 8  # BMP: `victim`
    LANDED = 9  # LAND
    LEFT_LEDGE = 10  # FAL


class Hazard(IntEnum):
    NONE = 0
    FALL = 1
    LAVA = 2


class ServerEvent(Record):
    """One piece of news. Only the fields that its kind names are meaningful."""

    news: ServerEventKind
    attacker: int  # or NOBODY
    victim: int
    amount: int
    weapon: Weapon
    fire: Fire
    seen: bool
    pickup: int  # NO_ITEM if it was given
    kind: ItemKind
    fresh: bool
    normal: Vector
    hazard: Hazard  # of a HURT with no attacker


class Tally(Record):
    """Damage is health lost: after armour and without overkill."""

    kills: int
    deaths: int
    suicides: int  # deaths with no killer count too
    map_deaths: int  # those of the suicides that a fall, a pit or lava caused
    damage_dealt: int  # to others
    damage_taken: int  # from anyone, oneself included
    shots: int
    stuck_ticks: int  # see `arena.physics.stuck`
    captures: int
    flag_grabs: int
    flag_returns: int
    bonus: int  # its points in capture the flag, beyond those for kills


class SoundMade(Record):
    """The latest sound of one kind that a player made."""

    tick: int  # zero if there was none
    position: Vector
    z: float
    index: int  # of the item, for a pickup


class SightLine(Record):
    start: Vector
    z: float
    end: Vector
    end_z: float


class Body(Record):
    # The player
    player: int  # its own index
    present: bool
    team: int  # RED or BLUE, in a mode with teams
    native: bool  # one of the game's own bots: protected at spawn, and its fatal hit goes unreported
    skill: float
    accuracy: float
    leads_targets: bool
    manual_spawn: bool
    invulnerable: bool
    ignores_items: bool  # its bot never reads the items in view, so they are not looked for
    ignores_mates: bool  # likewise
    watches_projectiles: bool  # they are looked for only if its bot can use them
    turn_rate: float  # radians a second
    run_speed: float
    tally: Tally

    # This life
    alive: bool
    spawn_tick: int
    protected_until: float
    hurt_time: float
    health: int
    armor: float  # reported rounded down
    small_armor: float  # the share of `armor` that came from the small pack
    adrenaline: int
    double_damage_until: float

    # Motion
    position: Vector
    z: float
    velocity: Vector
    z_velocity: float
    airborne: bool
    crouch: float  # CROUCH or zero. `z` stays that of a standing body
    dodge_time: float  # when it can next dodge
    second_jump_time: float  # zero unless one is to come
    landing_speed: float  # downwards, if it landed on this tick
    burn_time: float  # when lava can next hurt it
    facing: Vector
    move: Move
    destination: Vector
    next_destination: Vector
    focus: Aim  # NOTHING faces the destination
    bump_time: float
    has_set_off: bool
    progress_position: Vector  # where it was when it last got somewhere
    idle_ticks: int  # since then
    last_course: Vector  # its velocity one tick ago

    # Weapons
    owns: Annotated[Array[bool], WEAPON_COUNT]
    ammo: Annotated[Array[int], WEAPON_COUNT]
    weapon: Weapon
    next_weapon: Weapon  # NONE unless it is changing
    change_time: float  # when the weapon in hand is down
    ready_time: float  # when the next shot can leave
    firing: Fire
    target: Aim
    burst_shots: int
    last_shot_time: float

    # Sounds
    shot_sound: SoundMade
    pickup_sound: SoundMade
    listened_tick: int

    # What it found when it last looked, which spares most searches and changes no result
    # By player: a wall, never NO_WALL. With height, it is a distance: see `solid_between`
    wall_before_player: Annotated[Array[int], MAX_PLAYERS]
    latest_wall: int  # of those
    clear_lines: Annotated[Array[SightLine], MAX_PLAYERS]  # the last that reached each player
    wall_before_pickup: Annotated[Array[int], MAX_PICKUPS]
    wall_before_shots: Annotated[Array[int], MAX_PLAYERS]  # by who fired them
    wall_before_flag: Annotated[Array[int], 2]
    wall_before_lift: Annotated[Array[int], MAX_DEVICES]
    spots_to_look_at: Annotated[Array[int], MAX_ITEMS]  # room to work in
    bare_place: Vector  # within `bare_radius` of here it can touch no pickup but the near ones
    bare_radius: float
    near_spot_count: int
    near_spots: Annotated[Array[np.int16], MAX_PICKUPS]

    # News not yet delivered. Whoever delivers it sets the count to zero.
    notice_count: int
    notices: Annotated[Array[ServerEvent], MAX_EVENTS]
    signal_count: int
    signals: Annotated[Array[Signal], MAX_HEARD_SIGNALS]
    sent: Signal  # its last, for spectators
    sent_time: float
    looks: int  # how many Observations it has had in a mode with teams


class Projectile(Record):
    serial: int
    owner: int
    weapon: Weapon
    fire: Fire
    damage: float
    position: Vector
    z: float
    direction: Vector  # with `climb`, a unit vector in space
    climb: float
    speed: float
    age: float
    bounces_left: int
    clear_way: float  # for this far ahead there is no wall


class Pickup(Record):
    spot: Spot
    ammo: int  # in a dropped weapon
    appears: float  # it is there from this time until it `vanishes`
    vanishes: float


class LiftState(Record):
    raised: float  # over its bottom
    ride_end: float  # when it is down again


class DoorState(Record):
    raised: float
    closing_time: float  # when it begins to come down


class Flag(Record):
    team: int
    state: FlagState
    holder: int  # or NOBODY
    position: Vector
    z: float
    return_time: float  # if it lies dropped
    # Since it left its base
    first_taker: int
    carriers: int  # a bit for each player


class World(Record):
    tick: int
    time: float
    dice: Rng
    weapon_stay: bool
    only_weapon: Weapon  # unless NONE: given at every spawn, with endless ammunition
    mode: Mode
    team_scores: Annotated[Array[int], 2]
    team_flags: Annotated[Array[Flag], 2]
    last_start: int
    player_limit: int  # no body at or beyond this index is present
    bodies: Annotated[Array[Body], MAX_PLAYERS]
    projectiles_fired: int
    projectile_count: int
    projectiles: Annotated[Array[Projectile], MAX_PROJECTILES]
    lifts: Annotated[Array[LiftState], MAX_DEVICES]
    doors: Annotated[Array[DoorState], MAX_DEVICES]
    pickup_count: int
    pickups: Annotated[Array[Pickup], MAX_PICKUPS]
