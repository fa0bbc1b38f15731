"""Predicting a bot's fitness on the server from its play in the arena: a Bayesian linear regression.

Fitness on the server is taken to be a constant, plus a weight for the bot's fitness against each sparring
partner, plus a worth for each action by its share of the bot's decisions, plus something of the bot's own.
Before any round on the server, the partners weigh alike and the rest is zero.
"""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from agent.bots import Bot
from agent.vocabulary import SOLO_BEHAVIOURS, Behaviour

# Standard deviations of the prior. The last three are in units of one round's noise.
WEIGHT_SPREAD = 0.3
CONSTANT_SPREAD = 10.0
ACTION_SPREAD = 0.5
OWN_SPREAD = 0.25

LEAST_NOISE = 1e-3  # rounds that all end alike must not divide by zero


class Candidate(NamedTuple):
    """A bot, and how it played in the arena."""

    bot: Bot
    fitness: tuple[float, ...]  # against each sparring partner
    actions: tuple[float, ...]  # each one's share of its decisions

    @property
    def key(self) -> str:
        return key_of(self.bot)

    def distance_to(self, other: "Candidate") -> float:
        """The share of decisions that would have to go to another action, from 0 to 1."""
        return sum(abs(one - another) for one, another in zip(self.actions, other.actions, strict=True)) / 2


def key_of(bot: Bot) -> str:
    return bot.model_dump_json()


def action_shares(bot: Bot, rule_usage: Sequence[int]) -> tuple[float, ...]:
    """All zero for a bot without Smith rules. The actions of plug-ins and of teams have no share here."""
    counts = dict.fromkeys(SOLO_BEHAVIOURS, 0)
    for rule, count in zip(bot.strategy.rules if bot.strategy else (), rule_usage, strict=False):
        if isinstance(rule.do, Behaviour) and rule.do in counts:
            counts[rule.do] += count
    decisions = max(1, sum(counts.values()))
    return tuple(count / decisions for count in counts.values())


class Predictor:
    def __init__(
        self, partners: int, tried: Sequence[Candidate], scores: Mapping[str, Sequence[float]]
    ) -> None:
        """`scores` are the fitness of each round on the server, by the key of each of `tried`."""
        self._partners = partners
        self._coefficients = np.array([0.0, *[1 / partners] * partners, *[0.0] * len(SOLO_BEHAVIOURS)])
        self._own: dict[str, float] = {}
        if not tried:
            return
        samples = [scores[candidate.key] for candidate in tried]
        noise, features = _noise(samples), np.array([_features(candidate) for candidate in tried])
        spreads = [
            CONSTANT_SPREAD * noise,
            *[WEIGHT_SPREAD] * partners,
            *[ACTION_SPREAD * noise] * len(SOLO_BEHAVIOURS),
        ]
        prior, own = np.square(spreads), (OWN_SPREAD * noise) ** 2
        unexplained = np.diag([own + noise**2 / len(sample) for sample in samples])
        surprise = np.array([fmean(sample) for sample in samples]) - features @ self._coefficients
        pull = np.linalg.solve((features * prior) @ features.T + unexplained, surprise)
        self._coefficients = self._coefficients + prior * (features.T @ pull)
        self._own = {candidate.key: own * float(each) for candidate, each in zip(tried, pull, strict=True)}

    @property
    def partner_weights(self) -> list[float]:
        """How much each sparring partner tells of the server. None is negative."""
        return [max(0.0, float(weight)) for weight in self._coefficients[1 : 1 + self._partners]]

    def worth_of(self, actions: Sequence[float]) -> float:
        """What the server gives for these shares of the actions, beyond what the arena does."""
        return float(self._coefficients[1 + self._partners :] @ np.array(actions))

    def fitness(self, candidate: Candidate) -> float:
        return float(_features(candidate) @ self._coefficients) + self._own.get(candidate.key, 0.0)


def _features(candidate: Candidate) -> NDArray[np.float64]:
    return np.array([1.0, *candidate.fitness, *candidate.actions])


def _noise(samples: Sequence[Sequence[float]]) -> float:
    """The standard deviation of one bot's rounds, or of all rounds while no bot has played twice."""
    if all(len(sample) == 1 for sample in samples):
        samples = [[score for (score,) in samples]]
    squares = sum(float(np.var(sample)) * len(sample) for sample in samples)
    return max(LEAST_NOISE, float(np.sqrt(squares / max(1, sum(len(sample) - 1 for sample in samples)))))
