"""The four conditions, and finding the rule that fits them best.

A situation is a set of bits, one for each condition that holds.
"""

from typing import Annotated

import numpy as np

from agent.bots import HybridBot, SmithBot
from agent.vocabulary import MAX_RULES, Behaviour, Condition
from bridge.jit import compiled, entry_point
from bridge.kinds import WEAPON_COUNT
from bridge.records import Array, Record, new
from bridge.world import Observation


class RuleRecord(Record):
    tested: int  # the conditions that it cares about
    wanted: int  # those of them that must hold
    behaviour: Behaviour
    usage: int


class RuleSet(Record):
    low_health: int
    low_armor: int
    good_weapons: Annotated[Array[bool], WEAPON_COUNT]
    count: int
    rules: Annotated[Array[RuleRecord], MAX_RULES]


def situation_of(conditions: dict[Condition, bool]) -> int:
    return sum(1 << condition for condition, holds in conditions.items() if holds)


def build_rule_set(bot: SmithBot | HybridBot) -> RuleSet:
    rule_set = new(
        RuleSet, low_health=bot.limits.low_health, low_armor=bot.limits.low_armor, count=len(bot.rules)
    )
    good_weapons = rule_set.good_weapons
    for weapon in bot.limits.good_weapons:
        good_weapons[weapon] = True
    # By columns: record by record, this would hold the GIL for a tenth of the time that a round takes.
    records = np.asarray(rule_set.rules)[: len(bot.rules)]
    records["tested"] = [situation_of(dict.fromkeys(rule.when, True)) for rule in bot.rules]
    records["wanted"] = [situation_of(rule.when) for rule in bot.rules]
    records["behaviour"] = [int(rule.do) for rule in bot.rules]
    return rule_set


@compiled
def judge_situation(rule_set: RuleSet, observation: Observation) -> int:
    me = observation.me
    return (
        _bit(Condition.LOW_HEALTH, me.health < rule_set.low_health)
        | _bit(Condition.LOW_ARMOR, me.armor < rule_set.low_armor)
        | _bit(Condition.GOOD_WEAPON, rule_set.good_weapons[me.weapon])
        | _bit(Condition.ENEMY_VISIBLE, observation.player_count > 0)
    )


@compiled
def _bit(condition: Condition, holds: bool) -> int:
    return int(holds) << condition.value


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
