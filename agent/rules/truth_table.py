"""What a Smith bot does in every situation, by the same matching that it plays with."""

import itertools

from agent.bots import BotWithStrategy, ConditionName
from agent.rules.matching import best_rule, build_rule_set, numbers_of, situation_of
from agent.vocabulary import PAPER_CONDITIONS

MOST_CONDITIONS = 12


def conditions_of(bot: BotWithStrategy) -> tuple[ConditionName, ...]:
    """Small's four, if it asks nothing else; otherwise those that it asks."""
    tested = bot.conditions
    return PAPER_CONDITIONS if tested <= set(PAPER_CONDITIONS) else tuple(sorted(tested))


def situations(bot: BotWithStrategy) -> list[tuple[dict[ConditionName, bool], int]]:
    """Each combination of its conditions, with the index of the rule that fires in it.

    There are none for a bot that asks more than MOST_CONDITIONS.
    """
    rule_set, conditions = build_rule_set(bot), conditions_of(bot)
    if len(conditions) > MOST_CONDITIONS:
        return []
    numbers = numbers_of(bot)
    combinations = itertools.product((False, True), repeat=len(conditions))
    every = [dict(zip(conditions, values, strict=True)) for values in combinations]
    return [(situation, best_rule(rule_set, situation_of(situation, numbers))) for situation in every]
