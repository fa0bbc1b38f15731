"""What a Smith bot does in every situation, by the same matching that it plays with."""

import itertools

from agent.bots import BotWithStrategy
from agent.rules.matching import best_rule, build_rule_set, situation_of
from agent.vocabulary import PAPER_CONDITIONS, Condition


def conditions_of(bot: BotWithStrategy) -> tuple[Condition, ...]:
    """Small's four, if it asks nothing else; otherwise those that it asks."""
    tested = {condition for rule in bot.rules for condition in rule.when}
    return PAPER_CONDITIONS if tested <= set(PAPER_CONDITIONS) else tuple(sorted(tested))


def situations(bot: BotWithStrategy) -> list[tuple[dict[Condition, bool], int]]:
    """Each combination of its conditions, with the index of the rule that fires in it."""
    rule_set, conditions = build_rule_set(bot), conditions_of(bot)
    combinations = itertools.product((False, True), repeat=len(conditions))
    every = [dict(zip(conditions, values, strict=True)) for values in combinations]
    return [(situation, best_rule(rule_set, situation_of(situation))) for situation in every]
