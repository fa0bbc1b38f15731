"""What a member of a team remembers: its role, a mate, where the flags were, and the signals."""

import functools
import math
from typing import Annotated

from bridge.game.teams import NO_SIGNAL, SIGNALS, FlagState, Mode
from bridge.jit import compiled
from bridge.navigation.atlas import Atlas
from bridge.records import Array, Record, new
from bridge.space.geometry import Vector, squared
from bridge.world import Base, Observation, SeenFlag


class KnownPlace(Record):
    position: Vector
    z: float
    time: float  # when it was seen or told of
    visited: bool  # since then


class TeamMemory(Record):
    role: int  # from 1
    mate: KnownPlace  # the nearest that was last in view
    own_flag: KnownPlace
    enemy_flag: KnownPlace
    # By a signal's number
    heard: Annotated[Array[KnownPlace], SIGNALS + 1]  # its enemy's place, or else its sender's
    sent_time: Annotated[Array[float], SIGNALS + 1]
    latest_signal: int  # heard, or NO_SIGNAL
    heeded_signal: int  # that the rule which has fired asks for, or NO_SIGNAL


@functools.cache
def new_member(role: int) -> TeamMemory:
    """To be copied."""
    team = new(TeamMemory, role=role, sent_time=-math.inf)
    for place in (team.mate, *team.heard):
        place.time = -math.inf
    return team


@compiled
def remember_team(team: TeamMemory, atlas: Atlas, observation: Observation) -> None:
    me, now, least = observation.me, observation.time, math.inf
    for mate in observation.mates[: observation.mate_count]:
        if squared(mate.position - me.position) < least:
            least = squared(mate.position - me.position)
            _note(team.mate, mate.position, mate.z, now)
    for signal in observation.signals[: observation.signal_count]:
        if NO_SIGNAL < signal.number <= SIGNALS:
            team.latest_signal = signal.number
            if signal.has_enemy:
                _note(team.heard[signal.number], signal.enemy_position, signal.enemy_z, now)
            else:
                _note(team.heard[signal.number], signal.position, signal.z, now)
    if observation.mode == Mode.CTF:
        _remember_flag(team.own_flag, observation.own_flag, atlas.bases[me.team], now)
        _remember_flag(team.enemy_flag, observation.enemy_flag, atlas.bases[1 - me.team], now)


@compiled
def _remember_flag(place: KnownPlace, flag: SeenFlag, base: Base, now: float) -> None:
    if flag.state == FlagState.HOME:
        _note(place, base.position, base.z, now)
    elif flag.visible:
        _note(place, flag.position, flag.z, now)


@compiled
def _note(place: KnownPlace, position: Vector, z: float, now: float) -> None:
    place.position, place.z, place.time, place.visited = position, z, now, False


@compiled
def is_carrier(observation: Observation) -> bool:
    return is_flag_carried(observation) and observation.enemy_flag.holder == observation.me.player


@compiled
def is_flag_carried(observation: Observation) -> bool:
    """The enemy's, by this bot or a mate."""
    return observation.mode == Mode.CTF and observation.enemy_flag.state == FlagState.HELD


@compiled
def is_flag_taken(observation: Observation) -> bool:
    """Its own team's."""
    return observation.mode == Mode.CTF and observation.own_flag.state != FlagState.HOME
