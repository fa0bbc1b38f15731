"""What the stock bots do about the flags. It changes where they run, and never how they shoot."""

from agent.memory import Memory
from agent.teams.memory import is_carrier, is_flag_carried, is_flag_taken
from agent.teams.movement import run_after_own_flag, run_for_flag, run_with_carrier, stand_guard
from bridge.game.weapons_and_items import Weapon
from bridge.jit import compiled
from bridge.navigation.atlas import Atlas
from bridge.space.geometry import squared
from bridge.world import Action, Observation

DEFENDER = 2  # the role. All others attack
WITHIN_REACH = 800.0  # a flag this near comes before a fight


@compiled
def play_for_flags(memory: Memory, atlas: Atlas, observation: Observation, action: Action) -> bool:
    """As a veteran does. False leaves it to fight or stock up, as in a deathmatch."""
    me, team, own = observation.me, memory.team, observation.own_flag
    if is_flag_taken(observation) and own.visible and not is_carrier(observation):
        return run_after_own_flag(memory, atlas, observation, action)
    is_within_reach = squared(team.enemy_flag.position - me.position) < WITHIN_REACH**2
    if (is_carrier(observation) or is_within_reach) and run_for_flag(memory, atlas, observation, action):
        return True
    if memory.enemy.visible or me.weapon <= Weapon.ASSAULT_RIFLE:
        return False
    if team.role == DEFENDER and not is_flag_taken(observation):
        return stand_guard(memory, atlas, observation, action)
    if is_flag_taken(observation) and (team.role == DEFENDER or is_flag_carried(observation)):
        return run_after_own_flag(memory, atlas, observation, action)
    return run_with_carrier(memory, atlas, observation, action) or run_for_flag(
        memory, atlas, observation, action
    )


@compiled
def attack_flag(memory: Memory, atlas: Atlas, observation: Observation, action: Action) -> bool:
    """As a hunter does, once it has a better weapon. It never defends."""
    is_ready = not memory.enemy.visible and observation.me.weapon > Weapon.ASSAULT_RIFLE
    return (is_carrier(observation) or is_ready) and run_for_flag(memory, atlas, observation, action)
