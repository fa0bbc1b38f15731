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
    kills: float  # in a round. In capture the flag they are captures
    interval: Interval


def worth_of_rules(
    bot: SmithBot, plan: Plan, venue: Venue, rounds: int, on_rule: Callable[[int], None]
) -> tuple[list[RuleWorth], Scorecard]:
    """With the whole bot's record. It needs two rules and two rounds. `on_rule` hears how many are done."""
    record = Scorecard.of(whole := _play(bot, plan, venue, rounds))
    worths = []
    for index, fired in enumerate(record.rule_usage):
        on_rule(index)
        shorter = bot.model_copy(update={"rules": bot.rules[:index] + bot.rules[index + 1 :]})
        worths.append(_loss(whole, _play(shorter, plan, venue, rounds) if fired else whole))
    return worths, record


def worth_of_signals(bot: SmithBot, plan: Plan, venue: Venue, rounds: int) -> dict[int, RuleWorth]:
    """For each that it sends: what it loses if its rules do all else, but never send that one."""
    sent, worths = sorted({rule.send for rule in bot.rules if rule.send}), {}
    whole = _play(bot, plan, venue, rounds) if sent else []
    for signal in sent:
        rules = tuple(
            rule.model_copy(update={"send": None}) if rule.send == signal else rule for rule in bot.rules
        )
        worths[signal] = _loss(whole, _play(bot.model_copy(update={"rules": rules}), plan, venue, rounds))
    return worths


def _play(bot: SmithBot, plan: Plan, venue: Venue, rounds: int) -> list[RoundResult]:
    maps = (None, *plan.more_maps)
    return play_all(venue, [plan.round(bot, Purpose.DUEL, repeat=n, maps=maps) for n in range(rounds)])


def _loss(whole: list[RoundResult], changed: list[RoundResult]) -> RuleWorth:
    loss = Difference.of_pairs([_lead(one) - _lead(other) for one, other in zip(whole, changed, strict=True)])
    return RuleWorth(loss.mean, loss.interval)


def _lead(result: RoundResult) -> int:
    is_duel = not result.players and result.bot.captures is None
    return result.bot.kills - result.opponent.kills if is_duel else result.lead
