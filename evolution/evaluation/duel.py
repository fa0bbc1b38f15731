"""A series of rounds between two bots."""

from collections.abc import Callable

from agent.bots import Bot
from evolution.plan import Plan
from evolution.rounds.round import RoundResult
from evolution.seeds import Purpose
from evolution.stats.scorecard import Scorecard
from evolution.venues.protocol import Venue
from evolution.venues.retry import play_until_valid


def play_duel(bot: Bot, plan: Plan, venue: Venue, rounds: int, on_round: Callable[[int], None]) -> Scorecard:
    """`bot` against the plan's opponent, changing sides. `on_round` hears how many rounds are done."""
    results: dict[int, RoundResult] = {}

    def keep(index: int, result: RoundResult) -> None:
        results[index] = result
        on_round(len(results))

    play_until_valid(venue, [plan.round(bot, Purpose.DUEL, repeat=repeat) for repeat in range(rounds)], keep)
    return Scorecard.of([results[index] for index in range(rounds)])
