"""Which grid rules a bot really uses."""

from collections.abc import Sequence
from typing import NamedTuple

from agent.bots import BotWithGrid, GridRule
from agent.performance import Usage


class UsedRule(NamedTuple):
    number: int  # its place among the grid rules, from 1
    rule: GridRule
    share: float  # of all the bot's decisions, unless `within_grid` made it


def used_grid_rules(bot: BotWithGrid, usage: Sequence[int]) -> list[UsedRule]:
    """The grid rules that fired, most used first. `usage` is a Performance's or a Scorecard's."""
    counted = Usage.of(bot, usage)
    # A hybrid's Smith rules decide on every tick, and its grid rules on some of those.
    decisions = sum(counted.rules or counted.grid)
    counts = enumerate(zip(bot.grid.rules, counted.grid, strict=True), start=1)
    used = [UsedRule(number, rule, count / decisions) for number, (rule, count) in counts if count]
    return sorted(used, key=lambda one: -one.share)


def within_grid(used: Sequence[UsedRule]) -> list[UsedRule]:
    """With shares of the grid's decisions, which in a hybrid are a small part of all."""
    total = sum(one.share for one in used)
    return [one._replace(share=one.share / total) for one in used]
