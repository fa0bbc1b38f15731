"""Chimera (Small 2008): a genetic algorithm over rule sets of varying length.

It knows neither what the conditions and actions mean nor how fitness is measured.
"""

import statistics
from collections.abc import Sequence
from random import Random
from typing import NamedTuple, Self, TypeAlias

from pydantic import Field, StrictFloat, StrictInt, model_validator

from agent.vocabulary import MAX_RULES
from bridge.support.files import Model
from evolution.seeds import Purpose, derive_seed

FALSE, TRUE, DONT_CARE = CONDITION_VALUES = (0, 1, 2)


class Gene(NamedTuple):
    """One rule."""

    conditions: tuple[int, ...]
    action: int


Genome: TypeAlias = tuple[Gene, ...]


class ChimeraSettings(Model):
    initial_rules: StrictInt = Field(4, ge=1, le=MAX_RULES, description="Rules in a random rule set.")
    min_rules: StrictInt = Field(1, ge=1, le=MAX_RULES, description="A child has at least this many rules")
    max_rules: StrictInt = Field(32, ge=1, le=MAX_RULES, description="... and at most this many.")
    mutation_rate: StrictFloat = Field(
        0.05, ge=0, le=1, description="The chance, for each rule, that one condition or its action changes."
    )
    selection_floor: StrictFloat = Field(
        0.01,
        ge=0,
        le=100,
        description="Added to every roulette weight, as a share of best less worst fitness.",
    )

    @model_validator(mode="after")
    def _lengths_are_in_order(self) -> Self:
        if not self.min_rules <= self.initial_rules <= self.max_rules:
            raise ValueError(
                f"initial_rules ({self.initial_rules}) must lie between min_rules ({self.min_rules}) "
                f"and max_rules ({self.max_rules}); change one of them"
            )
        return self


class Chimera:
    """`ask` for a generation, measure it, `tell` the result, and so on.

    What `ask` returns depends only on the seed and on what was told, so telling a new instance the
    generations of an earlier one continues that search.
    """

    def __init__(
        self,
        settings: ChimeraSettings,
        *,
        conditions: int,
        actions: int,
        population: int,
        seed: int,
        founders: Sequence[Genome] = (),
    ) -> None:
        """`founders` take the first places of the first generation."""
        if len(founders) > population:
            raise ValueError(f"{len(founders)} founders do not fit in a population of {population}")
        self._settings = settings
        self._conditions = conditions
        self._actions = actions
        self._population = population
        self._seed = seed
        self._founders = list(founders)
        self._generation = 0
        self._parents: list[Genome] = []
        self._fitness: list[float] = []

    def ask(self) -> list[Genome]:
        if not self._parents:
            places = range(len(self._founders), self._population)
            return self._founders + [self.random_genome(self._dice(place)) for place in places]
        weights = roulette_weights(self._fitness, self._settings.selection_floor)
        mean = statistics.mean(self._fitness)  # exact, so that equals are neither above nor below it
        return [self._child(weights, mean, self._dice(place)) for place in range(self._population)]

    def tell(self, genomes: Sequence[Genome], fitness: Sequence[float]) -> None:
        if not genomes or len(genomes) != len(fitness):
            raise ValueError(f"got {len(fitness)} fitness values for {len(genomes)} rule sets; give one each")
        self._parents, self._fitness = list(genomes), list(fitness)
        self._generation += 1

    def _dice(self, individual: int) -> Random:
        return Random(derive_seed(self._seed, Purpose.BREEDING, self._generation, individual))

    def _child(self, weights: Sequence[float], mean: float, dice: Random) -> Genome:
        chosen = dice.choices(range(len(self._parents)), weights, k=2)
        parents = [self._parents[index] for index in chosen]
        return self.breed(parents, [self._fitness[index] for index in chosen], mean, dice)

    def breed(self, parents: Sequence[Genome], fitness: Sequence[float], mean: float, dice: Random) -> Genome:
        """A child, which is longer than its parents if their `fitness` is above `mean`."""
        length = max(map(len, parents)) + _growth(fitness, mean)
        length = min(max(length, self._settings.min_rules), self._settings.max_rules)
        genes = (self._inherited(parents, position, dice) for position in range(length))
        return tuple(
            self._mutated(gene, dice) if dice.random() < self._settings.mutation_rate else gene
            for gene in genes
        )

    def _inherited(self, parents: Sequence[Genome], position: int, dice: Random) -> Gene:
        offered = [parent[position] for parent in parents if position < len(parent)]
        return dice.choice(offered) if offered else self._random_gene(dice)

    def _mutated(self, gene: Gene, dice: Random) -> Gene:
        action_can_change = self._actions > 1
        position = dice.randrange(self._conditions + action_can_change)
        if position == self._conditions:
            return gene._replace(action=_another(gene.action, range(self._actions), dice))
        conditions = list(gene.conditions)
        conditions[position] = _another(conditions[position], CONDITION_VALUES, dice)
        return gene._replace(conditions=tuple(conditions))

    def random_genome(self, dice: Random) -> Genome:
        return tuple(self._random_gene(dice) for _ in range(self._settings.initial_rules))

    def _random_gene(self, dice: Random) -> Gene:
        return Gene(tuple(dice.choices(CONDITION_VALUES, k=self._conditions)), dice.randrange(self._actions))


def roulette_weights(fitness: Sequence[float], floor: float) -> list[float]:
    """Fitness less the lowest, plus a floor. The floor scales with the spread, as fitness has no set unit."""
    lowest = min(fitness)
    spread = max(fitness) - lowest
    if not spread:
        return [1.0] * len(fitness)
    return [value - lowest + floor * spread for value in fitness]


def _growth(parents_fitness: Sequence[float], mean: float) -> int:
    if min(parents_fitness) > mean:
        return 1
    return -1 if max(parents_fitness) < mean else 0


def _another(value: int, values: Sequence[int], dice: Random) -> int:
    return dice.choice([other for other in values if other != value])
