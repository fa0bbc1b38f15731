import numpy as np
import pytest
import scipy.stats

from evolution.reproduction.claims import GRID_CLAIMS, SMITH_CLAIMS
from evolution.reproduction.design import SETUPS, SMITH, Trial, Weighting
from evolution.reproduction.samples import Conduct, Evidence, Outcome
from evolution.reproduction.verdicts import Bar, Claim, Judgement, Unit, estimate_of, judge
from evolution.store.run_store import GenerationFitness

CLAIMS = {claim.key: claim for claim in (*SMITH_CLAIMS, *GRID_CLAIMS)}


def sample(setup, generation, bonus):
    """Made up, so that each experiment, weighting and generation leaves its own mark on every figure."""
    number, boost = setup.number or 0, 2 if setup.weighting is Weighting.AGGRESSIVE else 1
    conduct = Conduct(
        standing=0.6 / generation,
        cornered=0.002 * generation,
        in_cover=0.01 * generation + bonus / 100,
        speed_away=10.0 * number,
    )
    return tuple(
        Outcome(
            fitness=boost * (generation + bonus + number**2) + luck,
            margin=max(luck, 0),
            own_health_lost=100 * boost,
            opponent_health_lost=boost * (10 * generation + 6 * number + bonus),
            conduct=conduct,
        )
        for luck in (-4, 4)
    )


def replicate(generations):
    trials = [Trial(setup, 1, generations) for setup in SETUPS]
    return {
        trial.setup: Evidence(
            history=(GenerationFitness(0, 0, 0),) * generations,
            lengths={each: 4 + each / 10 for each in trial.sampled_generations},
            populations={each: sample(trial.setup, each, bonus=0) for each in trial.sampled_generations},
            champions={each: sample(trial.setup, each, bonus=7) for each in trial.crowned_generations},
            rules_used_in_an_hour=None if trial.setup == SMITH else 50 * trial.setup.number,
        )
        for trial in trials
    }


def test_each_claim_measures_what_it_says():
    made_up = replicate(50)
    assert {key: claim.effect(made_up) for key, claim in CLAIMS.items()} == pytest.approx(
        {
            "smith-improves": 50 - 1,
            "smith-steady": 50 - 20,
            "smith-longer": 4.9,
            "smith-no-domination": 0.5,
            "early-win": 50 + 21 + 7 - 100,
            "competitive": np.mean([(307 + 6 * number) / (407 + 6 * number) for number in range(1, 7)]),
            "mean-above-zero": 50 + 1,
            "finer-grid-equal": (1 + 4 - 9 - 16) / 2,
            "finer-grid-aggressive": 1 + 4 - 9 - 16,
            "fewer-rules-equal": -7,
            "fewer-rules-aggressive": -14,
            "grid-mutation-equal": (1 + 4 - 25 - 36) / 2,
            "grid-mutation-aggressive": 1 + 4 - 25 - 36,
            "standing": 0.02 - 0.6 / 4,
            "corners": 0.06 - 0.002 / 4,
            "cover": 0.57 - 0.01,
            "flees": 50,
            "flees-harmlessly": 6 * (5 - 16 / 5),
            "rules-used": 200,
            "aggressive-climb": ((5 + 10 + 20 + 30 + 50) / 5 - 1) / 4,
            "aggressive-stronger": 500 + 21 + 7 - 100,
            "aggressive-reckless": 100,
        }
    )


@pytest.mark.parametrize(
    ("generations", "untested"),
    [
        (4, {"early-win", "smith-steady", "competitive", "standing", "corners"}),
        (20, {"smith-steady", "competitive", "standing", "corners"}),
        (30, set()),
    ],
)
def test_a_claim_about_a_generation_that_was_not_reached_is_not_tested(generations, untested):
    replicates = [replicate(generations)] * 2
    assert {key for key, claim in CLAIMS.items() if not judge(claim, replicates).estimate} == untested


def test_the_interval_is_students():
    figures = [3.0, 5.0, 4.5, 9.0]
    expected = scipy.stats.ttest_1samp(figures, 0).confidence_interval(0.95)
    assert estimate_of(figures).interval == pytest.approx(tuple(expected))


@pytest.mark.parametrize(
    ("by_seed", "if_above", "if_below"),
    [
        ((14, 15, 16), "held", "failed"),
        ((4, 5, 6), "failed", "held"),
        ((11, 15, 19), "undecided", "undecided"),
        ((10, 10), "undecided", "undecided"),
        ((99,), "undecided", "undecided"),
        ((), "undecided", "undecided"),
    ],
)
def test_a_verdict_needs_the_whole_interval_on_one_side_of_the_bar(by_seed, if_above, if_below):
    claims = (Claim("", "", "", Unit.RULES, Bar(10, above), len) for above in (True, False))
    assert [Judgement(claim, by_seed).verdict for claim in claims] == [if_above, if_below]
