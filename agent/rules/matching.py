"""Finding the rule that fits a situation best.

A situation is a set of bits, one for each condition that holds.
"""

import functools
import itertools
from collections.abc import Mapping
from typing import Annotated, Any

import numpy as np

from agent.bots import BotWithStrategy, Limits, Rule
from agent.memory import Memory
from agent.plugins.words import PluginWord
from agent.rules.conditions import holds
from agent.rules.limits import LimitsRecord
from agent.vocabulary import MAX_RULES, SIGNAL_CONDITIONS, Behaviour, Condition
from bridge.game.teams import NO_SIGNAL
from bridge.game.weapons_and_items import Weapon
from bridge.jit import compiled, entry_point
from bridge.navigation.atlas import Atlas
from bridge.records import Array, Record, new
from bridge.world import Observation

CONDITION_COUNT = len(Condition)


class RuleRecord(Record):
    tested: int  # the conditions that it cares about
    wanted: int  # those of them that must hold
    behaviour: Behaviour
    usage: int
    sends: int  # a signal, or NO_SIGNAL
    heeds: int  # the first signal that it asks to have heard, or NO_SIGNAL


class RuleSet(Record):
    limits: LimitsRecord
    tested: int  # by any rule
    count: int
    rules: Annotated[Array[RuleRecord], MAX_RULES]


def situation_of(conditions: Mapping[Any, bool], numbers: Mapping[PluginWord, int] = {}) -> int:
    """`numbers` are from `numbers_of`, if there are plug-in words."""
    return sum(1 << numbers.get(condition, condition) for condition, value in conditions.items() if value)


def numbers_of(bot: BotWithStrategy) -> dict[Any, int]:
    """Its plug-in words are numbered on from the built-in ones of their kind."""
    counters = {"condition": itertools.count(CONDITION_COUNT), "action": itertools.count(len(Behaviour))}
    return {word: next(counters[word.declaration.kind]) for word in bot.plugin_words}


def build_rule_set(bot: BotWithStrategy) -> RuleSet:
    numbers = numbers_of(bot)
    bits = {condition: situation_of({condition: True}, numbers) for condition in bot.conditions}
    tested = [sum(map(bits.__getitem__, rule.when)) for rule in bot.rules]
    rule_set = new(RuleSet, limits=limits_record(bot.limits), tested=sum(bits.values()), count=len(tested))
    # By columns: record by record, this would hold the GIL for a tenth of the time that a round takes.
    records = np.asarray(rule_set.rules)[: len(bot.rules)]
    records["tested"] = tested
    records["wanted"] = [
        sum(itertools.compress(map(bits.__getitem__, rule.when), rule.when.values())) for rule in bot.rules
    ]
    records["behaviour"] = [
        numbers[rule.do] if isinstance(rule.do, PluginWord) else int(rule.do) for rule in bot.rules
    ]
    if any(rule.send for rule in bot.rules):
        records["sends"] = [rule.send or NO_SIGNAL for rule in bot.rules]
    if not bits.keys().isdisjoint(SIGNAL_CONDITIONS):
        records["heeds"] = [_heeded_signal(rule) for rule in bot.rules]
    return rule_set


def _heeded_signal(rule: Rule) -> int:
    return next(
        (number for number, each in enumerate(SIGNAL_CONDITIONS, 1) if rule.when.get(each)), NO_SIGNAL
    )


@functools.lru_cache(maxsize=64)
def limits_record(limits: Limits) -> LimitsRecord:
    good_weapons = [weapon in (*limits.good_weapons, Weapon.SUPER_SHOCK_RIFLE) for weapon in Weapon]
    return new(LimitsRecord, **limits.model_dump(exclude={"plugin"}) | {"good_weapons": good_weapons})


@compiled
def judge_situation(rule_set: RuleSet, memory: Memory, atlas: Atlas, observation: Observation) -> int:
    """A condition that no rule tests is not looked at."""
    situation = 0
    for condition in range(CONDITION_COUNT):
        bit = 1 << condition
        if bit > rule_set.tested:
            break
        if rule_set.tested & bit and holds(condition, rule_set.limits, memory, atlas, observation):
            situation |= bit
    return situation


@entry_point
def best_rule(rule_set: RuleSet, situation: int) -> int:
    """The rule with the fewest contradicted conditions; of those the most specific; of those the earliest."""
    best, best_misfit = 0, (MAX_RULES, 0)
    for index in range(rule_set.count):
        rule = rule_set.rules[index]
        misfit = (_count_bits((situation ^ rule.wanted) & rule.tested), -_count_bits(rule.tested))
        if misfit < best_misfit:
            best, best_misfit = index, misfit
    return best


@compiled
def _count_bits(bits: int) -> int:
    count = 0
    while bits:
        bits &= bits - 1
        count += 1
    return count
