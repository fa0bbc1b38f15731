"""What can be taken from a run before it is complete."""

import itertools
from statistics import fmean

from agent.bots import CHAMPION_FILE, Bot, save_bot
from evolution.seeds import Purpose
from evolution.settings.trials import Trials
from evolution.store.run_store import Place, RunStore


def finalists(store: RunStore, generations: int) -> list[Place]:
    """Those who enter the play-off after so many generations, fittest first."""
    experiment, playoff = store.plan.experiment, store.plan.playoff
    since = generations - playoff.last_generations
    if not (experiment.method == "elitist" and experiment.elitist.prune):
        return store.fittest(playoff.finalists, since)
    # A good bot with a rule to spare has been pruned, and is among the next generation without it.
    ranked = store.fittest(experiment.population * playoff.last_generations, since)
    lean = (place for place in ranked if all(store.usage(*place)[:-1]))
    return list(itertools.islice(lean, playoff.finalists)) or ranked[: playoff.finalists]


def save_best_so_far(store: RunStore) -> Place:
    """Write it as the run's champion file, which the real champion replaces. It needs one stored round.

    The choice is among those who would enter the play-off now, by all the rounds that they have played.
    """
    experiment, scored = store.plan.experiment, len(store.history())
    # Under other trials the rounds are not alike, and fitness allows for that only within a generation.
    entrants = finalists(store, scored) if experiment.trials == Trials() else store.fittest(1, scored - 1)
    scores = {}
    for place in entrants or [Place(0, individual) for individual in range(experiment.population)]:
        if played := store.rounds(Purpose.SEARCH, place) + store.rounds(Purpose.PLAYOFF, place):
            scores[place] = fmean(experiment.fitness.of(stored.result) for stored in played)
    best = max(scores, key=scores.__getitem__)
    save_bot(store.bot(best), store.folder / CHAMPION_FILE)
    return best


def last_population(store: RunStore) -> list[Bot]:
    """The last generation that was scored, fittest first. Empty if none was."""
    generation = len(store.history()) - 1
    scored = zip(store.population(generation), store.fitness(generation), strict=True)
    return [bot for bot, _ in sorted(scored, key=lambda pair: -pair[1])]
