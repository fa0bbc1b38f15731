"""What each of a bot's rules is worth: how many kills of its lead it loses without that rule."""

import functools
from collections.abc import Sequence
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


class WorthMeter:
    """It plays the whole bot once, and each changed one on the same seeds. It needs two rounds."""

    def __init__(self, bot: SmithBot, plan: Plan, venue: Venue, rounds: int) -> None:
        self._bot, self._plan, self._venue, self._rounds = bot, plan, venue, rounds

    @functools.cached_property
    def usage(self) -> Sequence[int]:
        return Scorecard.of(self._whole).rule_usage

    def of_rule(self, index: int) -> RuleWorth:
        """The bot must have another."""
        rules = self._bot.rules
        shorter = self._bot.model_copy(update={"rules": rules[:index] + rules[index + 1 :]})
        return _loss(self._whole, self._play(shorter) if self.usage[index] else self._whole)

    def of_signal(self, signal: int) -> RuleWorth:
        """What it loses if its rules do all else, but never send this one."""
        senders = [rule for rule in self._bot.rules if rule.send == signal]
        return _loss(self._whole, self._play(self._bot.muted(senders)))

    @functools.cached_property
    def _whole(self) -> list[RoundResult]:
        return self._play(self._bot)

    def _play(self, bot: SmithBot) -> list[RoundResult]:
        maps = (None, *self._plan.more_maps)
        rounds = [self._plan.round(bot, Purpose.DUEL, repeat=n, maps=maps) for n in range(self._rounds)]
        return play_all(self._venue, rounds)


def _loss(whole: list[RoundResult], changed: list[RoundResult]) -> RuleWorth:
    loss = Difference.of_pairs([_lead(one) - _lead(other) for one, other in zip(whole, changed, strict=True)])
    return RuleWorth(loss.mean, loss.interval)


def _lead(result: RoundResult) -> int:
    is_duel = not result.players and result.bot.captures is None
    return result.bot.kills - result.opponent.kills if is_duel else result.lead
