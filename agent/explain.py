"""What a Smith bot does in every situation, by the same matching that it plays with."""

import itertools

from agent.bots import HybridBot, SmithBot
from agent.rules import best_rule, build_rule_set, situation_of
from agent.vocabulary import Condition


def situations(bot: SmithBot | HybridBot) -> list[tuple[dict[Condition, bool], int]]:
    """Each combination of the conditions, with the index of the rule that fires in it."""
    rule_set = build_rule_set(bot)
    combinations = itertools.product((False, True), repeat=len(Condition))
    every = [dict(zip(Condition, values, strict=True)) for values in combinations]
    return [(conditions, best_rule(rule_set, situation_of(conditions))) for conditions in every]
