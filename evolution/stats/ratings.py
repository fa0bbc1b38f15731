"""Bradley-Terry ratings on the Elo scale."""

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from evolution.stats.scorecard import CONFIDENCE, Interval

MEAN_RATING = 1500.0
_POINTS_PER_LOG_ODDS = 400 / math.log(10)


class Rating(NamedTuple):
    value: float
    interval: Interval  # of its distance from the mean of all, so about MEAN_RATING too


def rate(points: np.ndarray) -> list[Rating]:
    """`points[i, j]` is i's wins against j, and half of their draws.

    Each player is given one more draw, shared among its opponents. Without it, one that won or lost
    every round would have no finite rating. The interval is from the likelihood's curvature at its peak.
    """
    count = len(points)
    points = points + (1 - np.eye(count)) / (2 * (count - 1))
    strengths = _likeliest_strengths(points)
    # Adding 1 throughout makes the matrix invertible, and adds 1 / count**2 throughout its inverse.
    variances = np.linalg.inv(1 + _information(points, strengths)).diagonal() - 1 / count**2
    values = MEAN_RATING + _POINTS_PER_LOG_ODDS * strengths
    reaches = NormalDist().inv_cdf((1 + CONFIDENCE) / 2) * _POINTS_PER_LOG_ODDS * np.sqrt(variances)
    return [
        Rating(value, Interval(value - reach, value + reach))
        for value, reach in zip(values.tolist(), reaches.tolist(), strict=True)
    ]


def _likeliest_strengths(points: np.ndarray) -> np.ndarray:
    """In log odds. Only their gaps matter to the likelihood, so a penalty holds their sum at zero."""

    def cost(strengths: np.ndarray) -> float:
        return float(strengths.sum() ** 2 / 2 - (points * log_expit(_gaps(strengths))).sum())

    def slope(strengths: np.ndarray) -> np.ndarray:
        return np.asarray(strengths.sum() - _surplus(points, strengths))

    def curvature(strengths: np.ndarray) -> np.ndarray:
        return np.asarray(1 + _information(points, strengths))

    fit = minimize(cost, np.zeros(len(points)), method="trust-exact", jac=slope, hess=curvature, tol=1e-8)
    return np.asarray(fit.x)


def _gaps(strengths: np.ndarray) -> np.ndarray:
    return np.asarray(np.subtract.outer(strengths, strengths))


def _surplus(points: np.ndarray, strengths: np.ndarray) -> np.ndarray:
    """Each player's points, less those that these strengths predict."""
    return np.asarray((points - (points + points.T) * expit(_gaps(strengths))).sum(axis=1))


def _information(points: np.ndarray, strengths: np.ndarray) -> np.ndarray:
    chances = expit(_gaps(strengths))
    weights = (points + points.T) * chances * chances.T
    return np.asarray(np.diag(weights.sum(axis=1)) - weights)
