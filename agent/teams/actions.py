"""What a rule can tell a member of a team to do. `agent.rules.actions` registers these beside its own."""

from agent.memory import Memory
from agent.plugins.declaring import action
from agent.skills.combat import fire_at_will, hold_ground
from agent.teams.memory import is_carrier
from agent.teams.movement import (
    is_guarding,
    run_after_own_flag,
    run_for_flag,
    run_to_mate,
    run_to_signal,
    run_with_carrier,
    stand_guard,
)
from bridge.navigation.atlas import Atlas
from bridge.world import Action, Observation


@action
def follow_mate(memory: Memory, atlas: Atlas, observation: Observation, action: Action) -> bool:
    """Catches up with the mate that it last saw. It fires at an enemy in view on the way."""
    fire_at_will(memory, observation, action)
    return run_to_mate(memory, observation, action)


@action
def go_to_signal(memory: Memory, atlas: Atlas, observation: Observation, action: Action) -> bool:
    """Goes to the enemy that a signal tells of, or else to its sender. It fires at an enemy on the way."""
    fire_at_will(memory, observation, action)
    return run_to_signal(memory, observation, action)


@action
def capture_flag(memory: Memory, atlas: Atlas, observation: Observation, action: Action) -> bool:
    """Takes the enemy's flag, and brings it home. It fires at an enemy in view on the way."""
    fire_at_will(memory, observation, action)
    return run_for_flag(memory, atlas, observation, action)


@action
def guard_flag(memory: Memory, atlas: Atlas, observation: Observation, action: Action) -> bool:
    """Goes to its own base and watches the flag. There it strafes and fires at an enemy."""
    if is_guarding(atlas, observation) and not is_carrier(observation):
        return hold_ground(memory, observation, action) or stand_guard(memory, atlas, observation, action)
    fire_at_will(memory, observation, action)
    return stand_guard(memory, atlas, observation, action)


@action
def return_flag(memory: Memory, atlas: Atlas, observation: Observation, action: Action) -> bool:
    """Goes after its own flag if that was taken. It fires at an enemy in view on the way."""
    fire_at_will(memory, observation, action)
    return run_after_own_flag(memory, atlas, observation, action)


@action
def escort_carrier(memory: Memory, atlas: Atlas, observation: Observation, action: Action) -> bool:
    """Runs home with the mate who has the enemy's flag. It fires at an enemy in view on the way."""
    fire_at_will(memory, observation, action)
    return run_with_carrier(memory, atlas, observation, action)
