"""A bot at play. `think` is the one way that any bot decides, in the arena and on a server alike."""

from enum import IntEnum

import numpy as np

from agent.behaviours import behave
from agent.bots import Bot, SmithBot
from agent.errands import review_errand
from agent.hunter import hunt
from agent.memory import Memory, clear, remember
from agent.rules import RuleSet, best_rule, build_rule_set, judge_situation
from agent.veteran import Footwork, play_veteran
from bridge.atlas import Atlas
from bridge.dice import new_dice
from bridge.jit import compiled, entry_point
from bridge.orders import Orders
from bridge.pilot import Pilot, give_orders
from bridge.records import Record, new
from bridge.world import Action, Observation, stand_still

MEMORY_STREAM, PILOT_STREAM = range(2)


class Character(IntEnum):
    IDLE = 0
    HUNTER = 1
    VETERAN = 2
    SMITH = 3


class Mind(Record):
    character: Character
    memory: Memory
    footwork: Footwork
    rule_set: RuleSet
    pilot: Pilot

    # The latest decision
    situation: int
    fired_rule: int
    action: Action
    orders: Orders


def new_mind(bot: Bot, seed: int) -> Mind:
    """A bot at the start of a round."""
    mind = new(Mind)
    if isinstance(bot, SmithBot):
        mind.character, mind.rule_set = Character.SMITH, build_rule_set(bot)
    else:
        mind.character = Character[bot.name.name]
    clear(mind.memory)
    mind.memory.dice, mind.pilot.dice = new_dice(seed, MEMORY_STREAM), new_dice(seed, PILOT_STREAM)
    return mind


def rule_usage(mind: Mind) -> tuple[int, ...]:
    """How many decisions each rule has made. A stock bot has no rules."""
    return tuple(np.asarray(mind.rule_set.rules)["usage"][: mind.rule_set.count].tolist())


@entry_point
def think(mind: Mind, atlas: Atlas, observation: Observation) -> None:
    """Decide: the results are `mind.action` and `mind.orders`."""
    remember(mind.memory, atlas, observation)
    review_errand(mind.memory, observation)
    stand_still(mind.action)
    if mind.character == Character.SMITH:
        _follow_rules(mind, atlas, observation)
    elif mind.character == Character.HUNTER:
        hunt(mind.memory, atlas, observation, mind.action)
    elif mind.character == Character.VETERAN:
        play_veteran(mind.footwork, mind.memory, atlas, observation, mind.action)
    give_orders(mind.pilot, atlas, observation, mind.action, mind.orders)


@compiled
def _follow_rules(mind: Mind, atlas: Atlas, observation: Observation) -> None:
    mind.situation = judge_situation(mind.rule_set, observation)
    mind.fired_rule = best_rule(mind.rule_set, mind.situation)
    rule = mind.rule_set.rules[mind.fired_rule]
    rule.usage += 1
    behave(rule.behaviour, mind.memory, atlas, observation, mind.action)
