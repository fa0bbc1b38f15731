"""Which grid rules a bot really uses."""

from collections.abc import Sequence
from typing import NamedTuple

from agent.bots import GridBot, GridRule, HybridBot


class UsedRule(NamedTuple):
    number: int  # its place among the grid rules, from 1
    rule: GridRule
    share: float  # of all the bot's decisions


def used_grid_rules(bot: GridBot | HybridBot, usage: Sequence[int]) -> list[UsedRule]:
    """The grid rules that fired, most used first. `usage` is a Performance's or a Scorecard's."""
    strategy_rules = len(bot.rules) if isinstance(bot, HybridBot) else 0
    # A hybrid's Smith rules decide on every tick, and its grid rules on some of those.
    decisions = sum(usage[:strategy_rules] or usage)
    counts = enumerate(zip(bot.grid.rules, usage[strategy_rules:], strict=True), start=1)
    used = [UsedRule(number, rule, count / decisions) for number, (rule, count) in counts if count]
    return sorted(used, key=lambda one: -one.share)
