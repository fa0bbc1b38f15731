"""What the papers claim, and the measure that decides each. docs/results.md explains the terms."""

from collections.abc import Sequence

from evolution.reproduction import measures as m
from evolution.reproduction.design import EARLY, FIRST, MANY_RULES, MATURE, MIDDLE, SMITH, Weighting
from evolution.reproduction.measures import champion, grids, less, of, population
from evolution.reproduction.verdicts import Bar, Claim, Unit

EQUAL, AGGRESSIVE = Weighting.EQUAL, Weighting.AGGRESSIVE

POSITIVE, NEGATIVE = Bar(0, above=True), Bar(0, above=False)
DOMINATING = 0.9  # of rounds won
COMPETITIVE = 0.45  # of the health lost on both sides
REMNANT = 0.25  # of a habit that has died out
ONE_KILL = 200  # in aggressive fitness: a gain below this is no help worth the name
MOST_OF_THE_RULES = 300


def _smith_gain(start: int, end: int | None) -> m.OfSeed:
    return less(of(population(m.fitness, end), [SMITH]), of(population(m.fitness, start), [SMITH]))


def _beats(
    key: str,
    statement: str,
    weighting: Weighting,
    better: Sequence[int],
    worse: Sequence[int],
    bar: Bar = POSITIVE,
) -> Claim:
    these, those = (", ".join(map(str, numbers)) for numbers in (better, worse))
    fitness = champion(m.fitness)
    return Claim(
        f"{key}-{weighting}",
        f"{statement}, under {weighting} weights",
        f"The champions' fitness in experiments {these}, less that in {those}",
        Unit.FITNESS,
        bar,
        less(of(fitness, grids(weighting, better)), of(fitness, grids(weighting, worse))),
    )


def _dies_out(key: str, statement: str, habit: m.OfSample, doing: str) -> Claim:
    late, first = (of(population(habit, generation), grids(EQUAL)) for generation in (MATURE, FIRST))
    return Claim(
        key,
        statement,
        f"Generation {MATURE}'s share of time {doing}, less {REMNANT:.0%} of the first generation's",
        Unit.SHARE,
        NEGATIVE,
        less(late, first, times=REMNANT),
        least_generations=MATURE,
    )


def _aggressive_less_equal(figure: m.OfTrial) -> m.OfSeed:
    return less(of(figure, grids(AGGRESSIVE)), of(figure, grids(EQUAL)))


SMITH_CLAIMS = (
    Claim(
        "smith-improves",
        "The bots improve",
        "The last generation's fitness, less the first's",
        Unit.FITNESS,
        POSITIVE,
        _smith_gain(FIRST, None),
    ),
    Claim(
        "smith-steady",
        "They improve steadily, not only at first",
        f"The last generation's fitness, less generation {MIDDLE}'s",
        Unit.FITNESS,
        POSITIVE,
        _smith_gain(MIDDLE, None),
        least_generations=MIDDLE + 1,
    ),
    Claim(
        "smith-longer",
        "Rule sets grow longer",
        "The last generation's mean length, less the first's",
        Unit.RULES,
        POSITIVE,
        of(m.growth, [SMITH]),
    ),
    Claim(
        "smith-no-domination",
        "The result does not dominate the challenger",
        "The champion's share of rounds won",
        Unit.SHARE,
        Bar(DOMINATING, above=False),
        of(champion(m.won), [SMITH]),
    ),
)

GRID_CLAIMS = (
    Claim(
        "early-win",
        f"The best beat the stock bot after {EARLY} generations",
        f"The lead of generation {EARLY}'s champions",
        Unit.HEALTH,
        POSITIVE,
        of(champion(m.lead, EARLY), grids(EQUAL)),
        least_generations=EARLY,
    ),
    Claim(
        "competitive",
        f"Play is competitive after {MIDDLE} to {MATURE} generations",
        f"The opponent's share of all health lost, against generation {MATURE}'s champions",
        Unit.SHARE,
        Bar(COMPETITIVE, above=True),
        of(champion(m.dealt_share, MATURE), grids(EQUAL)),
        least_generations=MATURE,
    ),
    Claim(
        "mean-above-zero",
        "In experiment 1 even the mean passes zero",
        "Its last generation's fitness",
        Unit.FITNESS,
        POSITIVE,
        of(population(m.fitness), grids(EQUAL, [1])),
    ),
    *(_beats("finer-grid", "25 x 25 beats 15 x 15", each, [1, 2], [3, 4]) for each in Weighting),
    *(_beats("fewer-rules", "50 rules beat 400", each, [1, 3, 5], MANY_RULES) for each in Weighting),
    _beats("grid-mutation", "Grid mutation helps", EQUAL, [1, 2], [5, 6]),
    _beats("grid-mutation", "It does not help", AGGRESSIVE, [1, 2], [5, 6], Bar(ONE_KILL, above=False)),
    _dies_out("standing", "Standing still dies out", m.standing, "standing"),
    _dies_out("corners", "Sticking in corners dies out", m.cornered, "cornered"),
    Claim(
        "cover",
        "The best take cover behind columns",
        "The champions' share of time in cover, less the first generation's",
        Unit.SHARE,
        POSITIVE,
        less(of(champion(m.in_cover), grids(EQUAL)), of(population(m.in_cover, FIRST), grids(EQUAL))),
    ),
    Claim(
        "flees",
        "Experiment 5 learns to flee",
        "Its champion's speed away from the opponent",
        Unit.SPEED,
        POSITIVE,
        of(champion(m.speed_away), grids(EQUAL, [5])),
    ),
    Claim(
        "flees-harmlessly",
        "Experiment 5 does little damage",
        "The health that its champion's opponent loses, less that in the other five",
        Unit.HEALTH,
        NEGATIVE,
        less(of(champion(m.dealt), grids(EQUAL, [5])), of(champion(m.dealt), grids(EQUAL, [1, 2, 3, 4, 6]))),
    ),
    Claim(
        "rules-used",
        f"A bot of 400 rules uses over {MOST_OF_THE_RULES} in an hour",
        "The rules that fire in a one-hour round, for the champions of experiments 2, 4, 6",
        Unit.RULES,
        Bar(MOST_OF_THE_RULES, above=True),
        of(m.rules_used, grids(EQUAL, MANY_RULES)),
    ),
    Claim(
        "aggressive-climb",
        "Aggressive weights converge better: their fitness climbs more",
        "The climb under aggressive weights, less that under equal ones",
        Unit.DEVIATIONS,
        POSITIVE,
        _aggressive_less_equal(m.climb),
    ),
    Claim(
        "aggressive-stronger",
        "Aggressive weights converge better: to a stronger bot",
        "The champions' lead under aggressive weights, less that under equal ones",
        Unit.HEALTH,
        POSITIVE,
        _aggressive_less_equal(champion(m.lead)),
    ),
    Claim(
        "aggressive-reckless",
        "Aggressive weights give bots that disregard their own health",
        "The health that the champions lose under aggressive weights, less that under equal ones",
        Unit.HEALTH,
        POSITIVE,
        _aggressive_less_equal(champion(m.taken)),
    ),
)

CLAIMS_BY_PAPER = (
    ("Small (2008)", SMITH_CLAIMS),
    ("Priesterjahn, Kramer, Weimer and Goebels (2005)", GRID_CLAIMS),
)
