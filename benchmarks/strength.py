"""How strong a bot is on rounds that no search has seen, and comparing that over seeds."""

import contextlib
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from scipy import stats

from agent.bots import Bot, load_bot
from evolution.evaluation.duel import play_duel
from evolution.planning import load_plan
from evolution.stats.scorecard import CONFIDENCE
from evolution.venues.arena import ArenaVenue

THREE_RULES = str(Path(__file__).parents[1] / "examples" / "three-rules.json")


class Strength(NamedTuple):
    win_share: float
    kill_margin: float  # in an average round


class Estimate(NamedTuple):
    mean: float
    low: float
    high: float

    def __format__(self, spec: str) -> str:
        return f"{self.mean:{spec}} ({self.low:{spec}} to {self.high:{spec}})"


def strength(
    bot: Bot,
    rounds: int,
    workers: int | None,
    seed: int,
    opponent: str | Bot = "hunter",
    map_name: str = "duel",
) -> Strength:
    """In ten-minute rounds. The same `seed` gives every bot the same ones."""
    rival = load_bot(opponent) if isinstance(opponent, str) else opponent
    plan = load_plan("smith", {"seed": seed, "map": map_name}).model_copy(update={"opponent": rival})
    assert plan.map is not None
    with contextlib.closing(ArenaVenue(plan.map, workers)) as venue:
        card = play_duel(bot, plan, venue, rounds, lambda _: None)
    return Strength(card.wins / rounds, (card.kills.bot - card.kills.opponent) / rounds)


def estimate(values: Sequence[float]) -> Estimate:
    """The mean over seeds, with Student's interval."""
    return Estimate(fmean(values), *stats.ttest_1samp(values, 0).confidence_interval(CONFIDENCE))


def difference(first: Sequence[float], second: Sequence[float]) -> Estimate:
    """Seed by seed."""
    return estimate([one - other for one, other in zip(first, second, strict=True)])
