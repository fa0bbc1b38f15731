"""What can be taken from a run before it is complete."""

import itertools
from statistics import fmean

from agent.bots import CHAMPION_FILE, Bot, save_bot
from evolution.night.outcome import champion_so_far
from evolution.search.methods import METHODS
from evolution.seeds import Purpose
from evolution.settings.trials import Trials
from evolution.store.run_store import Place, RunStore


def finalists(store: RunStore, generations: int) -> list[Place]:
    """Those who enter the play-off after so many generations, fittest first.

    Where generations played unlike rounds, a bot is compared only with its own generation.
    """
    experiment, playoff = store.plan.experiment, store.plan.playoff
    candidates = experiment.population * playoff.last_generations
    ranked = store.fittest(
        candidates, generations - playoff.last_generations, generations, not _are_alike(store)
    )
    method = METHODS[experiment.method]
    fit = (place for place in ranked if method.may_be_finalist(experiment, store.usage(*place)))
    return list(itertools.islice(fit, playoff.finalists)) or ranked[: playoff.finalists]


def save_best_so_far(store: RunStore) -> Place:
    """Write it as the run's champion file, which the real champion replaces. It needs one stored round."""
    best = champion_so_far(store) if store.plan.experiment.is_night else _best_so_far(store)
    save_bot(store.bot(best), store.folder / CHAMPION_FILE)
    return best


def _best_so_far(store: RunStore) -> Place:
    """The choice is among those who would enter the play-off now, by all the rounds that they have played."""
    experiment, scored = store.plan.experiment, len(store.history())
    # Otherwise the rounds are not alike, and fitness allows for that only within a generation.
    plain = _are_alike(store) and experiment.trials == Trials()
    entrants = finalists(store, scored) if plain else store.fittest(1, scored - 1)
    scores = {}
    for place in entrants or [Place(0, individual) for individual in range(experiment.population)]:
        if played := store.rounds(Purpose.SEARCH, place) + store.rounds(Purpose.PLAYOFF, place):
            scores[place] = fmean(stored.fitness for stored in played)
    return max(scores, key=scores.__getitem__)


def last_population(store: RunStore) -> list[Bot]:
    """The last generation that was scored, fittest first. Empty if none was."""
    generation = len(store.history()) - 1
    scored = zip(store.population(generation), store.fitness(generation), strict=True)
    return [bot for bot, _ in sorted(scored, key=lambda pair: -pair[1])]


def _are_alike(store: RunStore) -> bool:
    return store.plan.generations_are_alike and not store.conditions.changes
