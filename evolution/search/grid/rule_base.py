"""The rule base: the recorded frames that a run's first grid rules are drawn from."""

import base64

import numpy as np

from agent.grid.table import GridTable
from agent.recordings.file import GridShape, Recording, parse_recording
from agent.vocabulary import OPPONENT
from bridge.errors import InputError
from evolution.plan import Plan
from evolution.search.grid.pooled_rules import NO_CELL, Pools
from evolution.settings.experiment import Experiment

_CELLS_AT_ONCE = 1 << 23


def shape_of(experiment: Experiment) -> GridShape:
    return GridShape(size=experiment.grid.size, width=experiment.grid.width)


def opponent_on_grid(recording: Recording, shape: GridShape) -> np.ndarray:
    """For each frame, whether its grid shows an opponent."""
    return np.asarray(opponent_cells(recording, shape) != NO_CELL)


def opponent_cells(recording: Recording, shape: GridShape) -> np.ndarray:
    """For each frame, the first cell of its grid that holds an opponent, or NO_CELL."""
    cells = np.full(len(recording), NO_CELL)
    in_view, step = np.flatnonzero(recording.frames["opponent_count"]), _CELLS_AT_ONCE // shape.size**2
    for start in range(0, len(in_view), step):
        part = in_view[start : start + step]
        marked = recording.take(part).rules(shape).grids.reshape(len(part), -1) == OPPONENT
        cells[part] = np.where(marked.any(axis=1), marked.argmax(axis=1), NO_CELL)
    return cells


class RuleBase:
    def __init__(self, plan: Plan) -> None:
        experiment = plan.experiment
        self._name = experiment.rule_base.file or f"The recording of {experiment.rule_base.teacher}"
        self._shape, self._rules = shape_of(experiment), experiment.grid.rules
        if plan.rule_base is None:
            raise ValueError("the plan holds no recording; pass it through evolution.teacher.with_rule_base")
        recording = parse_recording(base64.b64decode(plan.rule_base), self._name)
        self._check_shape(recording)
        self._check_length(recording, "")
        fights = opponent_on_grid(recording, self._shape)
        self._check_opponent(recording, fights)
        if experiment.rule_base.fights_only:
            recording = recording.take(fights)
            self._check_length(recording, " with an opponent on the grid")
        self._recording = recording
        self._pools = self._pool(recording) if experiment.rule_base.pooled else None

    def draw(self, dice: np.random.Generator) -> GridTable:
        """One bot's rules."""
        if self._pools is not None:
            return self._pools.draw(self._rules, dice)
        chosen = dice.choice(len(self._recording), self._rules, replace=False)
        return self._recording.take(chosen).rules(self._shape)

    def _pool(self, recording: Recording) -> Pools:
        pools = Pools(recording.frames, opponent_cells(recording, self._shape), self._shape.size)
        if len(pools) < self._rules:
            raise InputError(
                f"{self._name}: its frames make {len(pools)} pools, fewer than the {self._rules} that "
                "grid.rules asks for. Record for longer, or lower grid.rules."
            )
        return pools

    def _check_shape(self, recording: Recording) -> None:
        tied = recording.condensed_for
        if tied not in (None, self._shape):
            raise InputError(
                f"{self._name}: condensed for another grid size: {tied}, where the experiment has "
                f"{self._shape}. Change grid.size and grid.width, or use the recording that it was made from."
            )

    def _check_length(self, recording: Recording, which: str) -> None:
        if len(recording) < self._rules:
            raise InputError(
                f"{self._name}: has {len(recording)} rules{which}, fewer than the {self._rules} that "
                "grid.rules asks for. Record for longer, or lower grid.rules."
            )

    def _check_opponent(self, recording: Recording, fights: np.ndarray) -> None:
        if not recording.frames["opponent_count"].any():
            raise InputError(
                f"{self._name}: no opponent is in view in any frame, so it holds no fighting to learn from. "
                "Record for longer, or on a smaller map."
            )
        if not fights.any():
            raise InputError(
                f"{self._name}: no opponent is near enough to be on the grid in any frame. "
                "Raise grid.width, or record closer fights."
            )
