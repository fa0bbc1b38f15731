"""The difference between the means of two samples."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, variance
from typing import Self

from evolution.stats.scorecard import CONFIDENCE, Interval


@dataclass(frozen=True)
class Difference:
    """By Welch's method, which lets the two samples differ in spread."""

    mean: float
    standard_error: float
    degrees_of_freedom: float

    @classmethod
    def of(cls, first: Sequence[float], second: Sequence[float]) -> Self:
        """The first less the second. Each needs two values or more."""
        shares = [(variance(sample) / len(sample), len(sample) - 1) for sample in (first, second)]
        total = sum(share for share, _ in shares)
        freedom = total**2 / sum(share**2 / count for share, count in shares) if total else 1.0
        return cls(fmean(first) - fmean(second), math.sqrt(total), freedom)

    @classmethod
    def of_pairs(cls, differences: Sequence[float]) -> Self:
        """Of two samples whose values belong together, from the difference within each pair."""
        count = len(differences)
        return cls(fmean(differences), math.sqrt(variance(differences) / count), count - 1)

    @property
    def interval(self) -> Interval:
        reach = self._reach((1 + CONFIDENCE) / 2)
        return Interval(self.mean - reach, self.mean + reach)

    def is_positive(self, confidence: float) -> bool:
        """By a one-sided test."""
        return self.mean > self._reach(confidence)

    def _reach(self, quantile: float) -> float:
        from scipy.special import stdtrit  # few commands need it, and it is slow to import

        return self.standard_error * float(stdtrit(self.degrees_of_freedom, quantile))
