"""How a bot did over several rounds against one opponent."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple, Self

from evolution.rounds.round import RoundResult

CONFIDENCE = 0.95


class Totals(NamedTuple):
    bot: float
    opponent: float


class Interval(NamedTuple):
    low: float
    high: float


@dataclass(frozen=True)
class Scorecard:
    """The fields are also the keys that `--json` prints."""

    rounds: int
    wins: int  # by score
    draws: int
    losses: int
    win_interval: Interval  # of the share of all rounds that is won
    damage_wins: int
    kills: Totals
    deaths: Totals
    damage: Totals  # dealt
    rule_usage: tuple[int, ...]
    game_seconds: float
    map_deaths: Totals = Totals(0, 0)  # noqa: RUF009 (a tuple)
    captures: Totals | None = None  # in capture the flag
    rivals: int = 1  # in a free-for-all, the others whose figures are summed as the opponent's

    @classmethod
    def of(cls, results: Sequence[RoundResult]) -> Self:
        def totals(field: str) -> Totals:
            return Totals(
                sum(getattr(result.bot, field) for result in results),
                sum(getattr(result.opponent, field) for result in results),
            )

        margins = [result.lead for result in results]
        wins = sum(margin > 0 for margin in margins)
        return cls(
            rounds=len(results),
            wins=wins,
            draws=margins.count(0),
            losses=sum(margin < 0 for margin in margins),
            win_interval=wilson_interval(wins, len(results)),
            damage_wins=sum(result.bot.damage_dealt > result.opponent.damage_dealt for result in results),
            kills=totals("kills"),
            deaths=totals("deaths"),
            map_deaths=totals("map_deaths"),
            captures=totals("captures") if any(each.bot.captures is not None for each in results) else None,
            rivals=max((len(each.players) - 1 for each in results if each.best_rival is not None), default=1),
            damage=totals("damage_dealt"),
            rule_usage=tuple(map(sum, zip(*(result.bot.rule_usage for result in results), strict=True))),
            game_seconds=math.fsum(result.game_seconds for result in results),
        )


def wilson_interval(successes: int, trials: int) -> Interval:
    """Wilson's score interval, which stays honest for few trials. scipy.stats takes a second to import."""
    z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
    centre = (successes + z**2 / 2) / (trials + z**2)
    reach = z * math.sqrt(successes * (trials - successes) / trials + z**2 / 4) / (trials + z**2)
    return Interval(centre - reach if successes else 0.0, centre + reach if successes < trials else 1.0)
