"""Plus selection (Priesterjahn et al. 2005), over grid bots and over hybrids."""

import statistics
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from agent.bots import Bot, GridBot, GridPolicy, HybridBot
from agent.grid.table import GridTable
from evolution.plan import Plan
from evolution.search.chimera.algorithm import Genome
from evolution.search.chimera.search import new_chimera
from evolution.search.grid.operators import crossed, mutated
from evolution.search.grid.rule_base import RuleBase
from evolution.search.protocol import UsageOf
from evolution.seeds import Purpose, derive_seed


class Parent(NamedTuple):
    bot: Bot
    fitness: float
    table: GridTable


class GridSearch:
    """The fittest of a generation stand first in the next, and are played again beside their children."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._experiment = plan.experiment
        self._generation = 0
        self._parents: list[Parent] = []

    def ask(self) -> list[Bot]:
        places = range(self._experiment.population)
        if not self._parents:
            rule_base = RuleBase(self._plan)
            return [self._founder(place, rule_base) for place in places]
        children = [self._child(place) for place in places[len(self._parents) :]]
        return [parent.bot for parent in self._parents] + children

    def tell(self, bots: Sequence[Bot], fitness: Sequence[float], usage: UsageOf | None = None) -> None:
        count = round(len(bots) * self._experiment.grid.parent_share)
        ranked = sorted(zip(bots, fitness, strict=True), key=lambda pair: -pair[1])
        fittest = ranked[: min(max(count, 1), len(bots) - 1)]
        self._parents = [Parent(bot, value, _table_of(bot)) for bot, value in fittest]
        self._generation += 1

    def _founder(self, place: int, rule_base: RuleBase) -> Bot:
        dice = self._dice(place)
        seed_bot = self._plan.seed_bots[place] if place < len(self._plan.seed_bots) else None
        table = _table_of(seed_bot) if seed_bot and seed_bot.grid else rule_base.draw(dice)
        return self._first_bot(self._policy(table), seed_bot, dice)

    def _child(self, place: int) -> Bot:
        dice, settings = self._dice(place), self._experiment.grid
        one, other = (self._parents[index] for index in dice.integers(len(self._parents), size=2))
        table = mutated(
            crossed(one.table, other.table, dice),
            settings.mutation_rate,
            dice,
            grids=settings.mutate_grids,
            turn_shift=settings.turn_shift,
        )
        return self._bred_bot(self._policy(table), (one, other), dice)

    def _first_bot(self, grid: GridPolicy, seed_bot: Bot | None, dice: np.random.Generator) -> Bot:
        return GridBot.model_construct(grid=grid, **dict(self._experiment.bot))

    def _bred_bot(self, grid: GridPolicy, parents: Sequence[Parent], dice: np.random.Generator) -> Bot:
        return GridBot.model_construct(grid=grid, **dict(self._experiment.bot))

    def _policy(self, table: GridTable) -> GridPolicy:
        settings = self._experiment.grid
        # The settings have been checked, and a table's grids are all alike.
        return GridPolicy.model_construct(
            width=settings.width, server_aim=settings.server_aim, rules=table.rules()
        )

    def _dice(self, place: int) -> np.random.Generator:
        seed = derive_seed(self._experiment.seed, Purpose.BREEDING, self._generation, place)
        return np.random.default_rng(seed)


class HybridSearch(GridSearch):
    """Each bot also has Smith rules, which Chimera's operators breed from the same two parents."""

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self._chimera = new_chimera(plan.experiment)
        self._vocabulary = plan.experiment.vocabulary

    def _first_bot(self, grid: GridPolicy, seed_bot: Bot | None, dice: np.random.Generator) -> Bot:
        if seed_bot and seed_bot.strategy:
            return self._hybrid(self._vocabulary.genome_of(seed_bot), grid)
        return self._hybrid(self._chimera.random_genome(_chimera_dice(dice)), grid)

    def _bred_bot(self, grid: GridPolicy, parents: Sequence[Parent], dice: np.random.Generator) -> Bot:
        # Parents are nearly always above their generation's mean, so by that one rule sets would only grow.
        mean = statistics.mean(parent.fitness for parent in self._parents)
        genomes, fitness = [self._vocabulary.genome_of(p.bot) for p in parents], [p.fitness for p in parents]
        return self._hybrid(self._chimera.breed(genomes, fitness, mean, _chimera_dice(dice)), grid)

    def _hybrid(self, genome: Genome, grid: GridPolicy) -> HybridBot:
        rules, experiment = tuple(map(self._vocabulary.rule_of, genome)), self._experiment
        return HybridBot(rules=rules, limits=experiment.limits, grid=grid, **dict(experiment.bot))


def _table_of(bot: Bot) -> GridTable:
    assert bot.grid is not None
    return GridTable.of(bot.grid.rules)


def _chimera_dice(dice: np.random.Generator) -> Random:
    return Random(int(dice.integers(2**63)))
