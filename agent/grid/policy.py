"""Playing by grid rules."""

from agent.grid.matching import GridRuleSet, nearest_rule
from agent.grid.perception import Grid
from agent.memory import Memory, TripGoal
from agent.skills.basic_combat import hunter_preference, shoot_enemy
from bridge.game.weapons_and_items import Fire
from bridge.jit import compiled
from bridge.records import Record
from bridge.space.geometry import length
from bridge.world import NOBODY, Action, Observation


class GridPlayer(Record):
    server_aim: bool
    grid: Grid
    rule_set: GridRuleSet


@compiled
def follow_grid_rules(player: GridPlayer, memory: Memory, observation: Observation, action: Action) -> int:
    """Carry out the nearest rule and return its index. Rules name no weapon: it picks as the hunter does."""
    fired = nearest_rule(player.rule_set, player.grid)
    command = player.rule_set.commands[fired]
    command.usage += 1
    action.forward, action.right, action.turn = command.forward, command.right, command.turn
    action.fire = Fire.PRIMARY
    if memory.enemy.visible:
        distance = length(memory.enemy.position - observation.me.position)
        shoot_enemy(memory, observation, hunter_preference(observation.me, distance), action)
    if not command.attack:
        action.fire = Fire.HOLD
    if not (command.attack and player.server_aim):
        action.target = NOBODY
    memory.errand.purpose = TripGoal.NONE
    return fired
