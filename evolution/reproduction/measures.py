"""The figures that claims are made of. Most are means over a sample of unseen rounds."""

from collections.abc import Callable, Iterable
from statistics import fmean, pstdev
from typing import TypeAlias

from evolution.reproduction.design import FIRST, GRID_PRESETS, Setup, Weighting
from evolution.reproduction.samples import Conduct, Evidence, Sample
from evolution.reproduction.verdicts import Replicate

OfSample: TypeAlias = Callable[[Sample], float]
OfTrial: TypeAlias = Callable[[Evidence], float]
OfSeed: TypeAlias = Callable[[Replicate], float]


def fitness(sample: Sample) -> float:
    return fmean(outcome.fitness for outcome in sample)


def won(sample: Sample) -> float:
    return fmean(outcome.margin > 0 for outcome in sample)


def dealt(sample: Sample) -> float:
    return fmean(outcome.opponent_health_lost for outcome in sample)


def taken(sample: Sample) -> float:
    return fmean(outcome.own_health_lost for outcome in sample)


def lead(sample: Sample) -> float:
    return dealt(sample) - taken(sample)


def dealt_share(sample: Sample) -> float:
    """Of all the health lost. Where nobody was hurt, the two were even."""
    both = dealt(sample) + taken(sample)
    return dealt(sample) / both if both else 0.5


def standing(sample: Sample) -> float:
    return fmean(conduct.standing for conduct in _conduct(sample))


def cornered(sample: Sample) -> float:
    return fmean(conduct.cornered for conduct in _conduct(sample))


def in_cover(sample: Sample) -> float:
    return fmean(conduct.in_cover for conduct in _conduct(sample))


def speed_away(sample: Sample) -> float:
    return fmean(conduct.speed_away for conduct in _conduct(sample))


def population(figure: OfSample, generation: int | None = None) -> OfTrial:
    """The figure of a generation's bots, by default the last one's."""
    return lambda evidence: figure(evidence.populations[generation or evidence.last])


def champion(figure: OfSample, generation: int | None = None) -> OfTrial:
    """The figure of a generation's champion, by default the last one's."""
    return lambda evidence: figure(evidence.champions[generation or evidence.last])


def growth(evidence: Evidence) -> float:
    return evidence.lengths[evidence.last] - evidence.lengths[FIRST]


def rules_used(evidence: Evidence) -> float:
    assert evidence.rules_used_in_an_hour is not None
    return evidence.rules_used_in_an_hour


def climb(evidence: Evidence) -> float:
    """How soon and how far fitness rises, on a scale that does not depend on its weights."""
    first = evidence.populations[FIRST]
    later = [fitness(sample) for generation, sample in evidence.populations.items() if generation > FIRST]
    return (fmean(later) - fitness(first)) / pstdev(outcome.fitness for outcome in first)


def of(figure: OfTrial, setups: Iterable[Setup]) -> OfSeed:
    """The figure's mean over some of a seed's trials."""
    chosen = tuple(setups)
    return lambda replicate: fmean(figure(replicate[setup]) for setup in chosen)


def grids(weighting: Weighting, numbers: Iterable[int] = GRID_PRESETS) -> list[Setup]:
    return [Setup(number, weighting) for number in numbers]


def less(one: OfSeed, other: OfSeed, times: float = 1.0) -> OfSeed:
    return lambda replicate: one(replicate) - times * other(replicate)


def _conduct(sample: Sample) -> list[Conduct]:
    return [outcome.conduct for outcome in sample if outcome.conduct]
