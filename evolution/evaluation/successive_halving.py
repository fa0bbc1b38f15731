"""Successive halving: more rounds for close contenders, and fewer for hopeless ones."""

import math
from collections.abc import Callable, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from evolution.rounds.round import Round, RoundResult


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


def race_in_memory(
    heats: Sequence[Heat],
    round_of: Callable[[int, int], Round],
    play: Callable[[Sequence[Round]], list[RoundResult]],
    score: Callable[[int, RoundResult], float],
) -> tuple[list[float], list[list[int]]]:
    """Every individual's fitness and rule usage, from rounds that are not stored.

    `round_of` is given an individual and a repeat, and `score` an individual and one of its results.
    """
    played: list[list[RoundResult]] = [[] for _ in range(heats[0].entrants)]

    def play_heat(entrants: list[int], rounds: int) -> dict[int, list[float]]:
        wanted = [(each, repeat) for each in entrants for repeat in range(len(played[each]), rounds)]
        for (each, _), result in zip(wanted, play([round_of(*key) for key in wanted]), strict=True):
            played[each].append(result)
        return {each: [score(each, result) for result in played[each]] for each in entrants}

    return race(heats, play_heat), list(map(usage_in, played))


def usage_in(results: Sequence[RoundResult]) -> list[int]:
    """How often each of the bot's rules fired in these rounds."""
    return list(map(sum, zip(*(result.bot.rule_usage for result in results), strict=True)))
