import math

import numpy as np
import pytest

from evolution.stats.ratings import rate


def test_two_players_get_the_gap_and_the_interval_of_the_textbook():
    first, second = rate(np.array([[0, 74.5], [24.5, 0]]))  # with the added draw, 75 to 25
    error = 400 / math.log(10) / math.sqrt(100 * 0.75 * 0.25)
    assert first.value - second.value == pytest.approx(400 * math.log10(3))
    assert first.value + second.value == pytest.approx(3000)
    assert first.interval.high - first.value == pytest.approx(1.96 * error / 2, rel=1e-3)


@pytest.mark.parametrize(("players", "rounds"), [(2, 1), (3, 100), (30, 100_000)])
def test_ratings_are_finite_and_in_order_when_the_stronger_always_wins(players, rounds):
    ratings = rate(rounds * np.triu(np.ones((players, players)), 1))
    assert (np.diff([rating.value for rating in ratings]) < 0).all()
    assert np.isfinite([rating.interval for rating in ratings]).all()


def test_intervals_cover_the_true_ratings_as_often_as_they_say():
    truth, rounds, dice = np.array([1250, 1450, 1550, 1750]), 40, np.random.default_rng(1)
    chances = 1 / (1 + 10 ** (-np.subtract.outer(truth, truth) / 400))
    covered = []
    for _ in range(150):
        wins = np.triu(dice.binomial(rounds, chances), 1)
        ratings = rate(wins + np.tril(rounds - wins.T, -1))
        covered += [low < true < high for (_, (low, high)), true in zip(ratings, truth, strict=True)]
    assert 0.92 < np.mean(covered) < 0.98
