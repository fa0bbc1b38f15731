"""What the charts show, however they are drawn."""

import itertools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from bridge.game.teams import Mode
from evolution.settings.experiment import Fitness
from smith.report.data import ReportData

GREEN, BLUE, ORANGE = "#2b9a48", "#1769c4", "#e8590c"
RUN_COLOURS = (BLUE, ORANGE, GREEN, "#7a3fd1", "#d6246e", "#0c8599", "#a07800", "#495057")
MOST_POINTS = 400  # more would not show, and would only make the file large


@dataclass(frozen=True)
class Curve:
    label: str
    colour: str
    generations: list[float]  # counted from 1
    values: list[float]
    bold: bool = False
    dashed: bool = False


@dataclass(frozen=True)
class Chart:
    quantity: str
    curves: list[Curve]
    band: tuple[Curve, Curve] | None = None  # the space between these is shaded
    marks: Sequence[int] = ()  # the generations that were the first under new rules


def fitness_chart(run: ReportData) -> Chart:
    history = run.summary.generations
    best = _curve("Best", GREEN, (each.best for each in history))
    mean = _curve("Mean", BLUE, (each.mean for each in history))
    worst = _curve("Worst", ORANGE, (each.worst for each in history))
    marks = sorted(
        {change.generation + 1 for change in run.summary.changes if change.generation < len(history)}
    )
    return Chart("Fitness", [best, replace(mean, bold=True), worst], band=(best, worst), marks=marks)


def length_chart(run: ReportData) -> Chart:
    longest = _curve("Longest", GREEN, (each.longest for each in run.lengths))
    mean = replace(_curve("Mean", BLUE, (each.mean for each in run.lengths)), bold=True)
    shortest = _curve("Shortest", ORANGE, (each.shortest for each in run.lengths))
    fired = replace(_curve("Fired in a round", BLUE, (each.fired for each in run.lengths)), dashed=True)
    if longest.values == shortest.values:
        return Chart("Rules", [replace(mean, label="Held"), fired])
    return Chart("Rules", [longest, mean, shortest, fired], band=(longest, shortest))


def mean_fitness_chart(runs: Sequence[ReportData]) -> Chart:
    return _overlay("Mean fitness", runs, lambda run: (each.mean for each in run.summary.generations))


def best_fitness_chart(runs: Sequence[ReportData]) -> Chart:
    return _overlay("Best fitness", runs, lambda run: (each.best for each in run.summary.generations))


def mean_length_chart(runs: Sequence[ReportData]) -> Chart:
    return _overlay("Rules", runs, lambda run: (each.mean for each in run.lengths))


def coloured(runs: Sequence[ReportData]) -> list[tuple[ReportData, str]]:
    return list(zip(runs, itertools.cycle(RUN_COLOURS)))


def fitness_formula(fitness: Fitness, mode: Mode = Mode.DM) -> str:
    if fitness.function:
        return f"the plug-in's {fitness.function}"
    flags = {
        "captures": fitness.capture,
        "enemy captures": -fitness.enemy_capture,
        "flags taken": fitness.flag_grab,
    }
    terms = {
        **(flags if mode == Mode.CTF else {}),
        "kills": fitness.kill,
        "deaths": -fitness.death,
        "health lost by the opponent": fitness.opponent_health,
        "own health lost": -fitness.own_health,
        "rules": -fitness.rule,
    }
    signed = [
        ("+ " if weight > 0 else "\N{MINUS SIGN} ")
        + (term if abs(weight) == 1 else f"{abs(weight):g} \N{MULTIPLICATION SIGN} {term}")
        for term, weight in terms.items()
        if weight
    ]
    return " ".join(signed).removeprefix("+ ") or "0"


def _overlay(
    quantity: str, runs: Sequence[ReportData], values: Callable[[ReportData], Iterable[float]]
) -> Chart:
    return overlay_of(quantity, [(run.name, list(values(run))) for run in runs])


def overlay_of(quantity: str, lines: Sequence[tuple[str, Sequence[float]]]) -> Chart:
    """Each has a label and a value for each generation."""
    curves = [
        replace(_curve(label, colour, values), bold=True, dashed=index >= len(RUN_COLOURS))
        for index, ((label, values), colour) in enumerate(zip(lines, itertools.cycle(RUN_COLOURS)))
        if values
    ]
    return Chart(quantity, curves)


def _curve(label: str, colour: str, by_generation: Iterable[float]) -> Curve:
    """In a long run, each point is the mean of some neighbouring generations."""
    values = list(by_generation)
    groups = np.array_split(np.arange(len(values)), min(len(values), MOST_POINTS)) if values else []
    means = [sum(values[index] for index in group) / len(group) for group in groups]
    return Curve(label, colour, [float(group[0] + group[-1]) / 2 + 1 for group in groups], means)
