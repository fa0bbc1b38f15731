"""From one figure for each seed to an effect, its interval and a verdict."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from statistics import fmean, stdev
from typing import TypeAlias

from scipy.special import stdtrit

from evolution.reproduction.design import Setup
from evolution.reproduction.samples import Evidence
from evolution.stats.scorecard import CONFIDENCE, Interval

Replicate: TypeAlias = Mapping[Setup, Evidence]  # the trials of one seed


class Verdict(StrEnum):
    HELD = "held"
    FAILED = "failed"
    UNDECIDED = "undecided"


class Unit(StrEnum):
    SHARE = "share"
    FITNESS = "fitness"
    HEALTH = "health"
    RULES = "rules"
    SPEED = "units a second"
    DEVIATIONS = "standard deviations"


@dataclass(frozen=True)
class Bar:
    """Where the effect lies if a claim is true."""

    value: float
    above: bool

    def clearance(self, effect: float) -> float:
        """Positive on the claim's side."""
        return effect - self.value if self.above else self.value - effect


@dataclass(frozen=True)
class Claim:
    key: str
    statement: str
    measure: str  # `effect`, in words
    unit: Unit
    bar: Bar
    effect: Callable[[Replicate], float]
    least_generations: int = 2


@dataclass(frozen=True)
class Estimate:
    mean: float
    interval: Interval | None  # one seed gives none


@dataclass(frozen=True)
class Judgement:
    claim: Claim
    by_seed: tuple[float, ...]  # empty if the runs were too short to test the claim

    @property
    def estimate(self) -> Estimate | None:
        return estimate_of(self.by_seed) if self.by_seed else None

    @property
    def verdict(self) -> Verdict:
        estimate = self.estimate
        if estimate is None or estimate.interval is None:
            return Verdict.UNDECIDED
        least, most = sorted(map(self.claim.bar.clearance, estimate.interval))
        return Verdict.HELD if least > 0 else Verdict.FAILED if most < 0 else Verdict.UNDECIDED


def judge(claim: Claim, replicates: Sequence[Replicate]) -> Judgement:
    generations = min(evidence.last for replicate in replicates for evidence in replicate.values())
    testable = generations >= claim.least_generations
    return Judgement(claim, tuple(map(claim.effect, replicates)) if testable else ())


def estimate_of(by_seed: Sequence[float]) -> Estimate:
    """Student's interval. The seed is the unit, since rounds of one run share its luck."""
    mean, count = fmean(by_seed), len(by_seed)
    if count < 2:
        return Estimate(mean, None)
    reach = float(stdtrit(count - 1, (1 + CONFIDENCE) / 2)) * stdev(by_seed) / math.sqrt(count)
    return Estimate(mean, Interval(mean - reach, mean + reach))
