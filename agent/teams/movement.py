"""Where a member goes for a flag, a mate or a signal. Each returns whether there is anywhere to go."""

from agent.memory import Memory, TripGoal
from agent.skills.travel import has_arrived
from agent.teams.memory import KnownPlace, is_carrier, is_flag_carried, is_flag_taken
from bridge.game.teams import NO_SIGNAL, FlagState, Mode
from bridge.jit import compiled
from bridge.navigation.atlas import Atlas
from bridge.space.geometry import Vector, squared
from bridge.world import Action, Observation, face, go_to

NEAR_MATE = 250.0
GUARD_RANGE = 500.0
TRAIL_TIME = 4.0  # for so long, where a player was last seen is still worth going to
SIGNAL_LIFETIME = 15.0


@compiled
def run_for_flag(memory: Memory, atlas: Atlas, observation: Observation, action: Action) -> bool:
    """To the enemy's flag, and home with it."""
    if is_carrier(observation):
        return _go_to_base(observation.me.team, memory, atlas, action)
    is_free = observation.mode == Mode.CTF and not is_flag_carried(observation)
    return is_free and _search(memory.team.enemy_flag, memory, observation, action)


@compiled
def run_after_own_flag(memory: Memory, atlas: Atlas, observation: Observation, action: Action) -> bool:
    """To where it was last seen, and failing that to the base that its carrier must reach."""
    if not is_flag_taken(observation):
        return False
    known = memory.team.own_flag
    is_worth_a_look = observation.own_flag.state == FlagState.DROPPED or _is_fresh(known, observation)
    if is_worth_a_look and _search(known, memory, observation, action):
        return True
    return _go_to_base(1 - observation.me.team, memory, atlas, action)


@compiled
def stand_guard(memory: Memory, atlas: Atlas, observation: Observation, action: Action) -> bool:
    """Near its own base, where it watches the flag."""
    if observation.mode != Mode.CTF:
        return False
    base = atlas.bases[observation.me.team]
    if is_carrier(observation) or not is_guarding(atlas, observation):
        return _go_to_base(observation.me.team, memory, atlas, action)
    if not action.faces_place:
        face(action, base.position, base.z)
    return True


@compiled
def is_guarding(atlas: Atlas, observation: Observation) -> bool:
    me, base = observation.me, atlas.bases[observation.me.team]
    is_near = squared(base.position - me.position) + (base.z - me.z) ** 2 < GUARD_RANGE**2
    return (
        observation.mode == Mode.CTF
        and is_near
        and (observation.own_flag.visible or is_flag_taken(observation))
    )


@compiled
def run_with_carrier(memory: Memory, atlas: Atlas, observation: Observation, action: Action) -> bool:
    """To the mate who has the flag. One that is out of view is making for home."""
    if not is_flag_carried(observation):
        return False
    carrier = memory.team.enemy_flag
    if not is_carrier(observation) and _is_fresh(carrier, observation) and not _is_near(carrier, observation):
        return _head_for(carrier.position, carrier.z, memory, action)
    return _go_to_base(observation.me.team, memory, atlas, action)


@compiled
def run_to_mate(memory: Memory, observation: Observation, action: Action) -> bool:
    mate = memory.team.mate
    mate.visited |= _is_near(mate, observation)
    return _is_fresh(mate, observation) and _search(mate, memory, observation, action)


@compiled
def run_to_signal(memory: Memory, observation: Observation, action: Action) -> bool:
    """The one that its rule asks for, or else the latest."""
    team = memory.team
    place = team.heard[team.latest_signal if team.heeded_signal == NO_SIGNAL else team.heeded_signal]
    place.visited |= _is_near(place, observation)
    return observation.time - place.time < SIGNAL_LIFETIME and _search(place, memory, observation, action)


@compiled
def _search(place: KnownPlace, memory: Memory, observation: Observation, action: Action) -> bool:
    """False once it has been there, unless it has just seen what it is after."""
    is_old = place.time < observation.time
    place.visited |= is_old and has_arrived(observation.me, place.position, place.z)
    return not place.visited and _head_for(place.position, place.z, memory, action)


@compiled
def _is_fresh(place: KnownPlace, observation: Observation) -> bool:
    return observation.time - place.time < TRAIL_TIME


@compiled
def _is_near(place: KnownPlace, observation: Observation) -> bool:
    me = observation.me
    return squared(place.position - me.position) + (place.z - me.z) ** 2 < NEAR_MATE**2


@compiled
def _go_to_base(team: int, memory: Memory, atlas: Atlas, action: Action) -> bool:
    return _head_for(atlas.bases[team].position, atlas.bases[team].z, memory, action)


@compiled
def _head_for(position: Vector, z: float, memory: Memory, action: Action) -> bool:
    go_to(action, position, z)
    memory.errand.purpose = TripGoal.NONE
    return True
