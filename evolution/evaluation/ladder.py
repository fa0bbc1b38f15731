"""A round robin, and the standings that it gives."""

import itertools
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np

from agent.bots import Bot
from evolution.evaluation.duel import play_duel
from evolution.plan import Plan
from evolution.stats.ratings import Rating, rate
from evolution.venues.protocol import Venue


class Entrant(NamedTuple):
    bot: Bot
    plan: Plan  # with this bot as the opponent


class Score(NamedTuple):
    """Rounds, by their result."""

    wins: int = 0
    draws: int = 0
    losses: int = 0

    @property
    def points(self) -> float:
        return self.wins + self.draws / 2


Scores: TypeAlias = Mapping[str, Mapping[str, Score]]  # each bot's against each other


@dataclass(frozen=True)
class Standing:
    name: str
    rating: Rating
    against: Mapping[str, Score]

    @property
    def total(self) -> Score:
        return Score(*map(sum, zip(*self.against.values(), strict=True)))


def play_round_robin(
    entrants: Mapping[str, Entrant], venue: Venue, rounds: int, on_progress: Callable[[str, int, int], None]
) -> Scores:
    """Every pair plays a duel. `on_progress` hears which pair, and the rounds done and in all."""
    pairs = list(itertools.combinations(entrants, 2))
    scores: dict[str, dict[str, Score]] = {name: {} for name in entrants}

    def on_round(done: int) -> None:
        on_progress(f"Pair {number + 1}/{len(pairs)}", number * rounds + done, len(pairs) * rounds)

    for number, (one, other) in enumerate(pairs):  # noqa: B007 (`on_round` reads it)
        on_round(0)
        card = play_duel(entrants[one].bot, entrants[other].plan, venue, rounds, on_round)
        scores[one][other] = Score(card.wins, card.draws, card.losses)
        scores[other][one] = Score(card.losses, card.draws, card.wins)
    return scores


def standings_of(scores: Scores) -> list[Standing]:
    """The strongest first. All have played alike, so points give the ratings' order, and exact ties."""
    points = np.array([[against.get(name, Score()).points for name in scores] for against in scores.values()])
    standings = map(Standing, scores, rate(points), scores.values())
    return sorted(standings, key=lambda standing: -standing.total.points)
