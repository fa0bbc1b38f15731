"""What a rule can ask about its team. `agent.rules.conditions` registers these beside its own."""

from agent.memory import Memory
from agent.plugins.declaring import condition
from agent.rules.limits import LimitsRecord
from agent.teams.memory import is_carrier, is_flag_carried, is_flag_taken
from agent.teams.signals import has_heard
from bridge.navigation.atlas import Atlas
from bridge.world import Observation


@condition
def role_1(limits: LimitsRecord, memory: Memory, atlas: Atlas, observation: Observation) -> bool:
    """It has role 1."""
    return memory.team.role == 1


@condition
def role_2(limits: LimitsRecord, memory: Memory, atlas: Atlas, observation: Observation) -> bool:
    """It has role 2."""
    return memory.team.role == 2


@condition
def role_3(limits: LimitsRecord, memory: Memory, atlas: Atlas, observation: Observation) -> bool:
    """It has role 3."""
    return memory.team.role == 3


@condition
def role_4(limits: LimitsRecord, memory: Memory, atlas: Atlas, observation: Observation) -> bool:
    """It has role 4."""
    return memory.team.role == 4


@condition
def signal_1(limits: LimitsRecord, memory: Memory, atlas: Atlas, observation: Observation) -> bool:
    """A mate has sent signal 1 within the last five seconds."""
    return has_heard(1, memory, observation)


@condition
def signal_2(limits: LimitsRecord, memory: Memory, atlas: Atlas, observation: Observation) -> bool:
    """A mate has sent signal 2 within the last five seconds."""
    return has_heard(2, memory, observation)


@condition
def signal_3(limits: LimitsRecord, memory: Memory, atlas: Atlas, observation: Observation) -> bool:
    """A mate has sent signal 3 within the last five seconds."""
    return has_heard(3, memory, observation)


@condition
def mate_visible(limits: LimitsRecord, memory: Memory, atlas: Atlas, observation: Observation) -> bool:
    """A mate is in view."""
    return observation.mate_count > 0


@condition
def outnumbered(limits: LimitsRecord, memory: Memory, atlas: Atlas, observation: Observation) -> bool:
    """The enemies in view outnumber it and the mates in view."""
    return observation.player_count > 1 + observation.mate_count


@condition
def has_flag(limits: LimitsRecord, memory: Memory, atlas: Atlas, observation: Observation) -> bool:
    """It carries the enemy's flag."""
    return is_carrier(observation)


@condition
def mate_has_flag(limits: LimitsRecord, memory: Memory, atlas: Atlas, observation: Observation) -> bool:
    """A mate carries the enemy's flag."""
    return is_flag_carried(observation) and not is_carrier(observation)


@condition
def flag_taken(limits: LimitsRecord, memory: Memory, atlas: Atlas, observation: Observation) -> bool:
    """Its own team's flag is not at home."""
    return is_flag_taken(observation)
