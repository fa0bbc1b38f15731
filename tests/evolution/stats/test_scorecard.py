import pytest
from scipy.stats import binomtest

from agent.performance import Performance
from evolution.rounds.round import RoundResult
from evolution.stats.scorecard import Scorecard, wilson_interval


def side(kills, suicides=0, damage=0):
    return Performance(
        kills=kills, deaths=1, suicides=suicides, damage_dealt=damage, damage_taken=0, rule_usage=(1, 10)
    )


@pytest.mark.parametrize(("wins", "rounds"), [(0, 1), (0, 100), (3, 4), (61, 100), (100, 100)])
def test_the_interval_agrees_with_scipy(wins, rounds):
    expected = binomtest(wins, rounds).proportion_ci(0.95, method="wilson")
    assert wilson_interval(wins, rounds) == pytest.approx(tuple(expected))


def test_rounds_are_won_by_score_and_separately_by_damage():
    card = Scorecard.of(
        [
            RoundResult(side(3, damage=10), side(1, damage=20), 60),
            RoundResult(side(3, suicides=1, damage=50), side(2, damage=20), 60),
            RoundResult(side(2, suicides=2, damage=90), side(1, damage=5), 61),
            RoundResult(side(1), side(0), 60),
        ]
    )
    assert (card.rounds, card.wins, card.draws, card.losses, card.damage_wins) == (4, 2, 1, 1, 2)
    assert (card.kills, card.damage, card.rule_usage) == ((9, 4), (150, 45), (4, 40))
    assert card.game_seconds == 241
