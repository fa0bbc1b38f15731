"""The papers' plots, and the same on unseen rounds. Most curves are means over seeds."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from operator import attrgetter
from statistics import fmean

from evolution.reproduction import measures
from evolution.reproduction.design import GRID_PRESETS, SMITH, Setup, Weighting
from evolution.reproduction.results import Results
from evolution.reproduction.samples import Evidence
from smith.report.charts.curves import BLUE, GREEN, ORANGE, RUN_COLOURS, Chart, Curve

PER_CENT = 100


def best_fitness(results: Results, weighting: Weighting) -> Chart:
    """The grid paper's figures 3 and 5."""
    return _by_experiment("Best fitness", weighting, lambda setup: _searched(results.trials(setup), "best"))


def unseen_lead(results: Results, weighting: Weighting) -> Chart:
    return _by_experiment("Mean lead", weighting, lambda setup: _unseen(results.trials(setup), measures.lead))


def fitness_range(results: Results, setup: Setup) -> Chart:
    """The grid paper's figure 4, which also shows one run's best as it was."""
    trials = results.trials(setup)
    best = replace(_searched(trials, "best"), label="Best", colour=GREEN)
    mean = replace(_searched(trials, "mean"), label="Mean", bold=True)
    worst = replace(_searched(trials, "worst"), label="Worst", colour=ORANGE)
    raw = replace(_searched(trials[:1], "best"), label="Best, seed 1 alone", colour=GREEN, dashed=True)
    unseen = replace(_unseen(trials, measures.fitness), label="Mean, unseen rounds", dashed=True)
    return Chart("Fitness", [best, mean, worst, raw, unseen], band=(best, worst))


def smith_length(results: Results) -> Chart:
    trials = results.trials(SMITH)
    generations = list(trials[0].lengths)
    by_generation = [[evidence.lengths[generation] for evidence in trials] for generation in generations]

    def across_seeds(label: str, colour: str, summary: Callable[[list[float]], float]) -> Curve:
        return Curve(label, colour, list(map(float, generations)), list(map(summary, by_generation)))

    most, fewest = across_seeds("Highest seed", GREEN, max), across_seeds("Lowest seed", ORANGE, min)
    mean = replace(across_seeds("Mean", BLUE, fmean), bold=True)
    return Chart("Mean rules in a set", [most, mean, fewest], band=(most, fewest))


def habits(results: Results) -> Chart:
    trials = [evidence for setup in measures.grids(Weighting.EQUAL) for evidence in results.trials(setup)]
    figures = {"Standing": measures.standing, "Cornered": measures.cornered, "In cover": measures.in_cover}
    curves = []
    for (label, figure), colour in zip(figures.items(), RUN_COLOURS, strict=False):
        shares = _unseen(trials, figure)
        per_cent = [PER_CENT * share for share in shares.values]
        curves.append(replace(shares, label=label, colour=colour, values=per_cent, bold=True))
    return Chart("Per cent of the time", curves)


def _by_experiment(quantity: str, weighting: Weighting, curve_of: Callable[[Setup], Curve]) -> Chart:
    curves = [
        replace(curve_of(Setup(number, weighting)), label=f"Experiment {number}", colour=colour, bold=True)
        for number, colour in zip(GRID_PRESETS, RUN_COLOURS, strict=False)
    ]
    return Chart(quantity, curves)


def _searched(trials: Sequence[Evidence], field: str) -> Curve:
    by_generation = zip(*(evidence.history for evidence in trials), strict=True)
    values = [fmean(map(attrgetter(field), fitness)) for fitness in by_generation]
    return Curve("", BLUE, list(map(float, range(1, len(values) + 1))), values)


def _unseen(trials: Sequence[Evidence], figure: measures.OfSample) -> Curve:
    generations = list(trials[0].populations)
    values = [fmean(map(measures.population(figure, generation), trials)) for generation in generations]
    return Curve("", BLUE, list(map(float, generations)), values)
