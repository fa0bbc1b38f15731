"""What can be taken from a run before it is complete."""

from statistics import fmean

from agent.bots import CHAMPION_FILE, Bot, save_bot
from evolution.seeds import Purpose
from evolution.store import Place, RunStore


def save_best_so_far(store: RunStore) -> Place:
    """Write it as the run's champion file, which the real champion replaces. It needs one stored round.

    The choice is among those who would enter the play-off now, by all the rounds that they have played.
    """
    playoff, fitness = store.plan.playoff, store.plan.experiment.fitness
    since = len(store.history()) - playoff.last_generations
    founders = [Place(0, individual) for individual in range(store.plan.experiment.population)]
    scores = {}
    for place in store.fittest(playoff.finalists, since) or founders:
        if played := store.rounds(Purpose.SEARCH, place) + store.rounds(Purpose.PLAYOFF, place):
            scores[place] = fmean(fitness.of(stored.result) for stored in played)
    best = max(scores, key=scores.__getitem__)
    save_bot(store.bot(best), store.folder / CHAMPION_FILE)
    return best


def last_population(store: RunStore) -> list[Bot]:
    """The last generation that was scored, fittest first. Empty if none was."""
    generation = len(store.history()) - 1
    scored = zip(store.population(generation), store.fitness(generation), strict=True)
    return [bot for bot, _ in sorted(scored, key=lambda pair: -pair[1])]
