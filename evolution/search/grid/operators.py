"""The operators of Priesterjahn et al. (2005) on grid rules: uniform crossover, and mutation."""

import numpy as np

from agent.grid.table import GridTable
from agent.vocabulary import HIDDEN, OPEN, OPPONENT

MAX_TURN_SHIFT = 5.0  # degrees

_NEIGHBOURS = np.array([(rows, columns) for rows in (-1, 0, 1) for columns in (-1, 0, 1) if rows or columns])


def crossed(one: GridTable, other: GridTable, dice: np.random.Generator) -> GridTable:
    """Rule i from either parent, with equal chance."""
    count = len(one.grids)
    both = GridTable(
        **{name: np.concatenate([column, vars(other)[name]]) for name, column in vars(one).items()}
    )
    return both.take(np.arange(count) + count * dice.integers(2, size=count))


def mutated(
    table: GridTable,
    rate: float,
    dice: np.random.Generator,
    *,
    grids: bool = True,
    turn_shift: float = MAX_TURN_SHIFT,
) -> GridTable:
    """Every command field and, with `grids`, every cell changes with the chance `rate`."""

    def chosen() -> np.ndarray:
        return dice.random(len(table.grids)) < rate

    def another_step(steps: np.ndarray) -> np.ndarray:
        return np.where(chosen(), (steps + 1 + dice.integers(1, 3, len(steps))) % 3 - 1, steps)

    shifted = table.turn + chosen() * dice.uniform(-turn_shift, turn_shift, len(table.turn))
    return GridTable(
        forward=another_step(table.forward),
        right=another_step(table.right),
        turn=np.where(np.abs(shifted) > 180, shifted - np.copysign(360, shifted), shifted),
        attack=table.attack ^ chosen(),
        grids=_mutated_grids(table.grids, rate, dice) if grids else table.grids,
    )


def _mutated_grids(before: np.ndarray, rate: float, dice: np.random.Generator) -> np.ndarray:
    """A cell flips between open and hidden, but never the centre; an opponent moves to a neighbour."""
    grids, side = before.copy(), before.shape[1]
    centre = (side // 2, side // 2)
    places = dice.choice(grids.size, dice.binomial(grids.size, rate), replace=False)
    opponents = before.flat[places] == OPPONENT
    grids.flat[places[~opponents]] = OPEN + HIDDEN - before.flat[places[~opponents]]
    grids[:, *centre] = OPEN
    for rule, row, column in zip(*np.unravel_index(places[opponents], grids.shape), strict=True):
        near = _NEIGHBOURS + np.array([row, column])
        near = near[((near >= 0) & (near < side)).all(axis=1) & (near != centre).any(axis=1)]
        grids[rule, row, column] = OPEN
        grids[rule, *dice.choice(near)] = OPPONENT
    return grids
