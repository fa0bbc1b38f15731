"""What a member of a team knows of its mates, the flags and the signals, as numbers from -1 to 1.

Their order is part of the team environment's version, so a change here needs a new one.
"""

import math

from agent.policies.places import LONG_AGO, PLACE, PLACE_SIZE, Numbers, clipped, write_place
from agent.teams.memory import KnownPlace, TeamMemory
from agent.vocabulary import Condition
from bridge.game.teams import MAX_TEAM_SIZE, SIGNALS, FlagState, Mode
from bridge.jit import compiled
from bridge.navigation.atlas import Atlas
from bridge.space.geometry import squared
from bridge.support.enum_names import name_of
from bridge.world import Observation

MOST_MATES = MAX_TEAM_SIZE - 1
LARGE_LEAD = 10.0
TEAM_BEHAVIOURS = 22  # the team environment's actions are the first so many

_FIRST_CONDITION, _CONDITION_COUNT = Condition.MATE_VISIBLE.value, 12
TEAM_CONDITION_BITS = ((1 << _CONDITION_COUNT) - 1) << _FIRST_CONDITION

_MATES = [f"mate_{rank + 1}" for rank in range(MOST_MATES)]
_REMEMBERED = ("last_mate", "own_flag", "enemy_flag", *(f"signal_{each + 1}" for each in range(SIGNALS)))
TEAM_NAMES = (
    *(name_of(Condition(_FIRST_CONDITION + each)) for each in range(_CONDITION_COUNT)),
    *("team_lead", "enemies_in_view", "own_flag_dropped", "enemy_flag_dropped"),
    *(f"{thing}_{part}" for thing in (*_MATES, "own_base", "enemy_base") for part in PLACE),
    *(f"{thing}_{part}" for thing in _REMEMBERED for part in (*PLACE, "age")),
)
_MATES_AT, _BASES_AT = TEAM_NAMES.index("mate_1_known"), TEAM_NAMES.index("own_base_known")
_REMEMBERED_AT = TEAM_NAMES.index("last_mate_known")


@compiled
def write_team(
    situation: int, team: TeamMemory, atlas: Atlas, observation: Observation, out: Numbers
) -> None:
    me, has_flags, at = observation.me, observation.mode == Mode.CTF, _CONDITION_COUNT
    for index in range(_CONDITION_COUNT):
        out[index] = situation >> (_FIRST_CONDITION + index) & 1
    out[at] = clipped(observation.team_lead / LARGE_LEAD)
    out[at + 1] = clipped(observation.player_count / MAX_TEAM_SIZE)
    out[at + 2] = has_flags and observation.own_flag.state == FlagState.DROPPED
    out[at + 3] = has_flags and observation.enemy_flag.state == FlagState.DROPPED
    _write_mates(observation, out)
    for index in range(2):
        base = atlas.bases[me.team ^ index]
        write_place(me, has_flags, base.position, base.z, out, _BASES_AT + index * PLACE_SIZE)
    _write_remembered(team.mate, True, observation, out, 0)
    _write_remembered(team.own_flag, has_flags, observation, out, 1)
    _write_remembered(team.enemy_flag, has_flags, observation, out, 2)
    for number in range(1, SIGNALS + 1):
        _write_remembered(team.heard[number], True, observation, out, 2 + number)


@compiled
def _write_mates(observation: Observation, out: Numbers) -> None:
    """Those in view, nearest first."""
    me, taken = observation.me, 0
    for rank in range(MOST_MATES):
        nearest, least = 0, math.inf
        for index in range(observation.mate_count):
            apart = squared(observation.mates[index].position - me.position)
            if apart < least and not taken >> index & 1:
                nearest, least = index, apart
        taken |= 1 << nearest
        mate = observation.mates[nearest]
        write_place(me, least < math.inf, mate.position, mate.z, out, _MATES_AT + rank * PLACE_SIZE)


@compiled
def _write_remembered(
    place: KnownPlace, exists: bool, observation: Observation, out: Numbers, index: int
) -> None:
    known, at = exists and place.time > -math.inf, _REMEMBERED_AT + index * (PLACE_SIZE + 1)
    write_place(observation.me, known, place.position, place.z, out, at)
    out[at + PLACE_SIZE] = clipped((observation.time - place.time) / LONG_AGO) if known else 1.0
