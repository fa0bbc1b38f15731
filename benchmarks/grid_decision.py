"""One grid decision (laying a 25 x 25 grid and finding the nearest rule) against plain numpy and scipy.

The poses are the teacher's, playing itself on the columns map. Both sides prepare their rules beforehand.

    python -m benchmarks.grid_decision
"""

import math
import time
from collections.abc import Callable
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from agent.grid.matching import GridRuleSet, load_grid_rules
from agent.grid.perception import Grid
from agent.grid.table import GridTable
from agent.recordings.file import GridShape, Recording
from agent.vocabulary import OPEN, OPPONENT
from benchmarks.grid_loop import decide_all
from benchmarks.plain_grid import cast_rays, filtered, walls_of
from bridge.records import new
from bridge.space.floors import Floors, lay_floors
from bridge.world import Observation
from evolution.planning import load_plan
from evolution.teacher import record_in_arena

RATIOS_NEEDED = MappingProxyType({50: 30, 400: 15})  # by the number of rules
SHAPE = GridShape(size=25, width=1500)
POSES = 500
TRIALS = 5


class Comparison(NamedTuple):
    compiled_seconds: float  # for one decision
    plain_seconds: float
    agreement: float  # the share of poses for which both choose the same rule

    @property
    def ratio(self) -> float:
        return self.plain_seconds / self.compiled_seconds


def compare(rules: int, poses: int = POSES, trials: int = TRIALS) -> Comparison:
    plan, dice = load_plan("grid", {}), np.random.default_rng(1)
    recording = record_in_arena(plan, plan.experiment.rule_base)
    table = recording.take(dice.choice(len(recording), rules, replace=False)).rules(SHAPE)
    play = recording.take(dice.choice(len(recording), poses, replace=False))
    compiled, plain = _compiled_decider(play, table), _plain_decider(play, table)
    agreement = float(np.mean(compiled() == plain()))
    return Comparison(_least_time(compiled, trials) / poses, _least_time(plain, trials) / poses, agreement)


def _compiled_decider(play: Recording, table: GridTable) -> Callable[[], np.ndarray]:
    floors, rule_set, seen = new(Floors), new(GridRuleSet), new(Observation)
    grid, fired = new(Grid, side=SHAPE.size, width=SHAPE.width), np.zeros(len(play), np.int64)
    lay_floors(floors, play.maps[0].floors)
    load_grid_rules(rule_set, table)

    def decide() -> np.ndarray:
        decide_all(play.frames, floors, grid, rule_set, seen, fired)
        return fired

    return decide


def _plain_decider(play: Recording, table: GridTable) -> Callable[[], np.ndarray]:
    walls, half = walls_of(play.maps[0].floors[0]), SHAPE.size // 2
    rules = np.array([filtered(grid) for grid in table.grids])
    poses = [(f.position, f.facing, f.opponents[: f.opponent_count].tolist()) for f in play.frames]

    def decide(position: complex, facing: complex, opponents: list[complex]) -> int:
        grid = cast_rays(walls, position, facing, SHAPE.size, SHAPE.width)
        for opponent in opponents:
            place = (opponent - position) / facing * SHAPE.size / SHAPE.width
            ahead, right = math.floor(place.real + 0.5), math.floor(place.imag + 0.5)
            if max(abs(ahead), abs(right)) <= half:
                grid[half - ahead, half + right] = OPPONENT
        grid[half, half] = OPEN
        return int(((rules - filtered(grid)) ** 2).sum(axis=(1, 2)).argmin())

    return lambda: np.array([decide(*pose) for pose in poses])


def _least_time(work: Callable[[], object], trials: int) -> float:
    """In processor time, so that other programs disturb it less."""

    def once() -> float:
        started = time.process_time()
        work()
        return time.process_time() - started

    return min(once() for _ in range(trials))


def main() -> int:
    print("rules   compiled us   plain us   ratio   needed   same rule")
    fast_enough = True
    for rules, needed in RATIOS_NEEDED.items():
        found = compare(rules)
        fast_enough &= found.ratio >= needed
        print(
            f"{rules:5}{found.compiled_seconds * 1e6:14.1f}{found.plain_seconds * 1e6:11.0f}"
            f"{found.ratio:8.0f}{needed:9}{found.agreement:12.1%}"
        )
    return 0 if fast_enough else 1


if __name__ == "__main__":
    raise SystemExit(main())
