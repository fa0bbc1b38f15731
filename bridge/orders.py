"""Orders: GameBots' own weapon, dodge, move, jump, focus, shoot and message commands as one record.

A body in the arena obeys nothing else, the mock server parses lines into Orders, and the clients
write them out as lines. The parts take effect in the order of the fields, and a zeroed record
changes nothing. `bridge.navigation.pilot` makes Orders from an Action.
"""

from enum import IntEnum

from bridge.game.weapons_and_items import Weapon
from bridge.records import Record
from bridge.space.geometry import Vector


class Move(IntEnum):
    CARRY_ON = 0
    STOP = 1  # STOP
    RUN = 2  # MOVE: straight to `first`, then to `second`
    RUN_AHEAD = 3  # CMOVE


class Trigger(IntEnum):
    CARRY_ON = 0
    RELEASE = 1  # STOPSHOOT
    PRIMARY = 2  # SHOOT
    ALTERNATE = 3  # SHOOT {Alt True}


class JumpOrder(IntEnum):
    NONE = 0
    SINGLE = 1  # JUMP
    DOUBLE = 2  # JUMP {DoubleJump True} {Delay 0.4}


class Mark(IntEnum):
    NOTHING = 0
    PLACE = 1
    PLAYER = 2


class Aim(Record):
    """Something to face or shoot at. With a player, the place is used if that one is out of sight."""

    mark: Mark
    player: int
    position: Vector
    z: float


class Signal(Record):
    """A team message. Its number means whatever the team's rules make of it."""

    number: int  # or NO_SIGNAL
    position: Vector  # the sender's
    z: float
    has_enemy: bool  # the sender has just seen one, at this place
    enemy_position: Vector
    enemy_z: float


class Orders(Record):
    weapon: Weapon  # CHANGEWEAPON, unless NONE
    dodge: Vector  # DODGE, unless zero: a direction in which 1 is ahead and 1j to the right
    move: Move
    first: Vector
    first_z: float
    second: Vector
    second_z: float
    jump: JumpOrder  # ignored in the air
    focus: Aim  # MOVE's focus while running, otherwise TURNTO
    trigger: Trigger
    target: Aim  # SHOOT's
    signal: Signal  # MESSAGE to its team, unless its number is NO_SIGNAL
