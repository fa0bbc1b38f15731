"""From what a server showed of a player to frames of play. No sockets here.

A server tells where a player is and how it moves, never which way it meant to run. That is found by
trying every way in the arena's movement model, and taking the one that explains the next velocity best.
"""

import bisect
import cmath
import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from agent.bots import GRID_PERIOD
from agent.recordings.frames import MAX_OPPONENTS, Frame, close_frame
from arena.physics.movement import ground_velocity
from bridge.game.constants import (
    ACCELERATION,
    AIR_CONTROL,
    PLAYER_SIGHT_COSINE,
    PLAYER_SIGHT_RANGE,
    RUN_SPEED,
    TICK,
)
from bridge.records import new_array
from bridge.space.geometry import Vector

WAYS = (0j, *(cmath.rect(1, math.tau * n / 72) for n in range(72)))  # zero is to brake
LONGEST_GAP = 0.35  # game seconds. The control stream's slowest usual period is 0.3
FASTEST = 2000.0  # a longer leap than this speed explains is a respawn or a teleporter
AIRBORNE_SPEED = 1.0  # upwards or downwards
AIMING_COSINE = math.cos(math.radians(20))


class Pose(NamedTuple):
    time: float
    position: Vector
    z: float
    velocity: Vector
    z_velocity: float
    facing: Vector
    shooting: bool | None = None  # at any moment since the last pose. None where the server does not tell


@dataclass
class Sighting:
    """The others at one moment, as far as a trace from the player's eye has reached them."""

    time: float
    in_sight: list[Pose] = field(default_factory=list)


@dataclass
class PoseHistory:
    lives: list[list[Pose]] = field(default_factory=lambda: [[]])
    glances: list[Sighting] = field(default_factory=list)

    def add(self, pose: Pose) -> None:
        if self.lives[-1]:
            last = self.lives[-1][-1]
            passed = pose.time - last.time
            if passed <= 0:  # the game is paused
                return
            if passed > LONGEST_GAP or abs(pose.position - last.position) > FASTEST * passed:
                self.cut()
        self.lives[-1].append(pose)

    def cut(self) -> None:
        """No frame will reach across this moment."""
        if self.lives[-1]:
            self.lives.append([])


def frames_of(footage: PoseHistory) -> tuple[np.ndarray, list[float]]:
    """An array of Frames, and the server's time at each."""
    spans = [span for life in footage.lives for span in _spans(life)] if footage.glances else []
    frames = new_array(Frame, len(spans))
    for index, span in enumerate(spans):
        first, second, *_ = span
        frame, seen = frames[index], _opponents_seen(first, footage.glances)
        frame.position, frame.z, frame.facing = first.position, first.z, first.facing
        frame.opponent_count = len(seen)
        for place, opponent in enumerate(seen):
            frame.opponents[place] = opponent
        close_frame(frame, intended_course(first, second), _attacks(span, seen), _facing_a_frame_later(span))
    return np.asarray(frames), [span[0].time for span in spans]


def intended_course(before: Pose, after: Pose) -> Vector:
    """The way that the player meant to run in between, or zero."""
    seconds, change = after.time - before.time, after.velocity - before.velocity
    if after.velocity == 0:  # GameBots stops a body dead
        return 0j
    if abs(before.z_velocity) > AIRBORNE_SPEED and abs(after.z_velocity) > AIRBORNE_SPEED:
        steered = abs(change) > AIR_CONTROL * ACCELERATION * seconds / 2
        if steered:
            return change
    ticks = max(1, round(seconds / TICK))

    def error(way: Vector) -> float:
        velocity = before.velocity
        for _ in range(ticks):
            velocity = ground_velocity(velocity, way, RUN_SPEED, seconds / ticks)
        return abs(velocity - after.velocity)

    return min(WAYS, key=error)


def _spans(life: Sequence[Pose]) -> Iterator[Sequence[Pose]]:
    """The poses of each frame. Its last is the first of the next."""
    starts = [0]
    for index, pose in enumerate(life):
        if pose.time - life[starts[-1]].time > GRID_PERIOD - TICK / 2:
            starts.append(index)
    return (life[start : end + 1] for start, end in itertools.pairwise(starts))


def _facing_a_frame_later(span: Sequence[Pose]) -> Vector:
    """A rule's turn is for one frame, however long the server took between two poses."""
    first, last = span[0], span[-1]
    turn = cmath.phase(last.facing / first.facing)
    return first.facing * cmath.rect(1, turn * min(1.0, GRID_PERIOD / (last.time - first.time)))


def _opponents_seen(pose: Pose, sightings: Sequence[Sighting]) -> list[Vector]:
    """As a bot would see them: in its wide field, and not in the observer port's narrow one."""
    later = bisect.bisect(sightings, pose.time, key=lambda sighting: sighting.time)
    sighting = min(sightings[max(later - 1, 0) : later + 1], key=lambda near: abs(near.time - pose.time))
    if abs(sighting.time - pose.time) > LONGEST_GAP:
        return []
    places = (other.position + other.velocity * (pose.time - sighting.time) for other in sighting.in_sight)
    return [place for place in places if _is_within(PLAYER_SIGHT_COSINE, pose, place)][:MAX_OPPONENTS]


def _is_within(cosine: float, pose: Pose, place: Vector) -> bool:
    offset = (place - pose.position) / pose.facing
    return abs(offset) < PLAYER_SIGHT_RANGE and offset.real >= cosine * abs(offset)


def _attacks(span: Sequence[Pose], seen: Sequence[Vector]) -> bool:
    """Where the server does not tell, a player is taken to fire when it faces an opponent."""
    if span[-1].shooting is None:
        return any(_is_within(AIMING_COSINE, span[-1], place) for place in seen)
    return any(pose.shooting for pose in span[1:])
