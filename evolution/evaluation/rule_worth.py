"""What each of a bot's rules is worth: how many kills of its lead it loses without that rule."""

from collections.abc import Callable
from typing import NamedTuple

from agent.bots import SmithBot
from evolution.plan import Plan
from evolution.rounds.round import RoundResult
from evolution.seeds import Purpose
from evolution.stats.difference import Difference
from evolution.stats.scorecard import Interval, Scorecard
from evolution.venues.protocol import Venue
from evolution.venues.retry import play_all


class RuleWorth(NamedTuple):
    kills: float  # in a round
    interval: Interval


def worth_of_rules(
    bot: SmithBot, plan: Plan, venue: Venue, rounds: int, on_rule: Callable[[int], None]
) -> tuple[list[RuleWorth], Scorecard]:
    """With the whole bot's record. It needs two rules and two rounds. `on_rule` hears how many are done."""

    def play(player: SmithBot) -> list[RoundResult]:
        maps = (None, *plan.more_maps)
        return play_all(venue, [plan.round(player, Purpose.DUEL, repeat=n, maps=maps) for n in range(rounds)])

    record = Scorecard.of(whole := play(bot))
    worths = []
    for index, fired in enumerate(record.rule_usage):
        on_rule(index)
        shorter = bot.model_copy(update={"rules": bot.rules[:index] + bot.rules[index + 1 :]})
        pairs = zip(whole, play(shorter) if fired else whole, strict=True)
        loss = Difference.of_pairs([_lead(one) - _lead(other) for one, other in pairs])
        worths.append(RuleWorth(loss.mean, loss.interval))
    return worths, record


def _lead(result: RoundResult) -> int:
    return result.bot.kills - result.opponent.kills
