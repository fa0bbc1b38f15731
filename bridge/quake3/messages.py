"""What passes between Python and the module in the engine. messages.h declares the same.

Places and angles are the engine's: +y is to the left of +x, and degrees grow to the left and downward.
"""

from enum import IntEnum
from typing import Annotated, Any, cast

import numpy as np

from bridge.records import AnyRecord, Array, Record

FRAME = 0.05  # game seconds
SEATS = 2  # the first slots, which hold bots
SLOTS = 8
MAX_BLOWS = 32
MAX_RAYS = 1024
TEXT_LENGTH = 128
FULL_STEP = 127


class Greeting(Record):
    engine: Annotated[Array[np.uint8], TEXT_LENGTH]  # its name and version
    layout_fits: int
    port: int


class Task(IntEnum):
    PLAY_ROUND = 0  # in a fork, after which the engine takes another request
    PLAY_ON = 1  # in the engine itself, for good
    TRACE_RAYS = 2  # the Rays follow, and the answer is the share of each that is clear


class Request(Record):
    task: Task
    seed: int
    weapon: int
    driven: Annotated[Array[int], SEATS]  # by Python, and not by the game's own bot
    ray_count: int


class Point3(Record):
    x: float
    y: float
    z: float


class PlayerState(Record):
    alive: int  # if not, the rest is stale
    spawns: int
    health: int
    position: Point3
    velocity: Point3
    yaw: float
    forward: int  # a bot's input in the last frame
    right: int
    attack: int


class Damage(Record):
    victim: int
    attacker: int  # beyond the slots if it was no player
    health: int  # before it
    damage: int


class Report(Record):
    frame: int  # from 0
    players: Annotated[Array[PlayerState], SLOTS]
    blow_count: int
    blows: Annotated[Array[Damage], MAX_BLOWS]  # since the last report


class UserCommand(Record):
    yaw: float
    pitch: float
    forward: int  # up to FULL_STEP either way
    right: int
    attack: int


class Reply(Record):
    frames: int  # at most, until the next report; 0 ends the round
    commands: Annotated[Array[UserCommand], SEATS]


def array_of(record: AnyRecord) -> Array[AnyRecord]:
    """The array of one in which `new` made a record."""
    return cast(Array[AnyRecord], cast(Any, record).base)


def bytes_of(record: Record) -> memoryview:
    return np.asarray(array_of(record)).view(np.uint8).data
