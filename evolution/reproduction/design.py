"""Which runs a reproduction consists of, and what is played of each besides its search."""

from collections.abc import Mapping
from enum import StrEnum
from types import MappingProxyType
from typing import NamedTuple

from evolution.plan import Plan
from evolution.planning import load_plan

GRID_PRESETS: Mapping[int, str] = MappingProxyType(
    {1: "grid", 2: "grid-2", 3: "grid-3", 4: "grid-4", 5: "grid-5", 6: "grid-6"}
)
MANY_RULES = (2, 4, 6)  # the grid experiments with 400

# Generations count from 1 throughout this package, as they do in the papers.
FIRST, EARLY, MIDDLE, MATURE = 1, 5, 20, 30
SAMPLED_GENERATIONS = (FIRST, EARLY, 10, MIDDLE, MATURE)  # and the last
SAMPLE_ROUNDS = 40  # of a whole generation, shared among its bots
SMITH_CHAMPION_ROUNDS, GRID_CHAMPION_ROUNDS = 100, 40
HOUR = 3600.0

# The papers have no play-off. The grid presets' own would cost more than half as much as the search.
_GRID_PLAYOFF = MappingProxyType({"playoff.finalists": 10, "playoff.rounds": 10})
# A champion's record comes from the examination, which watches its rounds too.
_NO_JUDGING = MappingProxyType({"playoff.judging_rounds": 1})


class Weighting(StrEnum):
    EQUAL = "equal"
    AGGRESSIVE = "aggressive"

    @property
    def opponent_health(self) -> float:
        return 2.0 if self is Weighting.AGGRESSIVE else 1.0


class Setup(NamedTuple):
    """One of the papers' experiments."""

    number: int | None = None  # in the grid paper; None is Small's experiment
    weighting: Weighting = Weighting.EQUAL

    @property
    def name(self) -> str:
        return "smith" if self.number is None else f"grid-{self.number}-{self.weighting}"


SMITH = Setup()
SETUPS = (SMITH, *(Setup(number, weighting) for weighting in Weighting for number in GRID_PRESETS))


class Trial(NamedTuple):
    """One run."""

    setup: Setup
    seed: int
    generations: int

    @property
    def name(self) -> str:
        return f"{self.setup.name}-seed-{self.seed}"

    @property
    def sampled_generations(self) -> list[int]:
        return [*(each for each in SAMPLED_GENERATIONS if each < self.generations), self.generations]

    @property
    def crowned_generations(self) -> list[int]:
        """Those whose champion is examined. Only claims about equal weights need an early one."""
        wanted = self.setup != SMITH and self.setup.weighting is Weighting.EQUAL
        return [*(each for each in (EARLY, MATURE) if wanted and each < self.generations), self.generations]

    @property
    def champion_rounds(self) -> int:
        return SMITH_CHAMPION_ROUNDS if self.setup == SMITH else GRID_CHAMPION_ROUNDS

    def plan(self) -> Plan:
        changes = {"seed": self.seed, "generations": self.generations, **_NO_JUDGING}
        if self.setup.number is None:
            return load_plan("smith", changes)
        weights = {"fitness.opponent_health": self.setup.weighting.opponent_health}
        return load_plan(GRID_PRESETS[self.setup.number], {**changes, **weights, **_GRID_PLAYOFF})


def trials_of(seeds: int, generations: int) -> list[Trial]:
    """Seed by seed, so that a reproduction that is cut short has whole seeds to report."""
    return [Trial(setup, seed, generations) for seed in range(1, seeds + 1) for setup in SETUPS]
