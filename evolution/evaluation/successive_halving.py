"""Successive halving: more rounds for close contenders, and fewer for hopeless ones."""

import math
from collections.abc import Callable, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple


class Heat(NamedTuple):
    entrants: int
    rounds: int  # that each has played by its end


def heats_of(population: int, repeats: int, heats: int) -> list[Heat]:
    """Fewer than asked for, if one entrant would be left to race alone."""
    every = (Heat(math.ceil(population / 2**heat), repeats * 2**heat) for heat in range(heats))
    return [heat for heat in every if heat.entrants > 1]


def rounds_in(heats: Sequence[Heat]) -> int:
    before = [0, *(heat.rounds for heat in heats)]
    return sum(heat.entrants * (heat.rounds - played) for heat, played in zip(heats, before, strict=False))


def race(heats: Sequence[Heat], play: Callable[[list[int], int], Mapping[int, list[float]]]) -> list[float]:
    """Every individual's fitness. `play(individuals, rounds)` gives each one's scores in its first rounds.

    Rounds differ in how hard they are. So one who drops out is placed by how far it lay from the last
    heat's entrants in the rounds that it did play. That ranks fairly, but those entrants were chosen partly
    for their luck, so the mean of the result is too low to report.
    """
    scores: dict[int, list[float]] = {}
    entrants = list(range(heats[0].entrants))
    for heat in heats:
        if scores:
            entrants = sorted(entrants, key=lambda individual: -fmean(scores[individual]))[: heat.entrants]
        scores |= play(entrants, heat.rounds)
    par = {
        heat.rounds: fmean(fmean(scores[individual][: heat.rounds]) for individual in entrants)
        for heat in heats
    }
    return [fmean(own) + (par[heats[-1].rounds] - par[len(own)]) for _, own in sorted(scores.items())]
