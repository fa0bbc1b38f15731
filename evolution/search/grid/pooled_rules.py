"""Rules made from pools of frames: one pool for each cell that an opponent stood in, and one for none.

A single frame makes a poor rule against a quick opponent. Its shadows weigh more in the distance than the
opponent does, and its turn is largely chance. So a pool's rule has no shadows, and the pool's mean turn.
"""

import numpy as np

from agent.grid.table import GridTable
from agent.vocabulary import OPEN, OPPONENT

NO_CELL = -1


class Pools:
    """The fullest come first. Every bot has them in that order, so crossover swaps like for like."""

    def __init__(self, frames: np.ndarray, cells: np.ndarray, side: int) -> None:
        """`cells` is where each frame's grid shows an opponent, counted row by row, or NO_CELL."""
        # A player who sees an opponent and holds fire is not aiming at it.
        useful = frames["attack"] | (cells == NO_CELL)
        self._frames, self._side = frames[useful], side
        found, pool_of_frame, sizes = np.unique(cells[useful], return_inverse=True, return_counts=True)
        order = np.argsort(-sizes, kind="stable")
        self._cells = found[order]
        self._members = [np.flatnonzero(pool_of_frame == pool) for pool in order]

    def __len__(self) -> int:
        return len(self._cells)

    def draw(self, count: int, dice: np.random.Generator) -> GridTable:
        """Steps and trigger are those of one frame of the pool, drawn by lot."""
        cells, members = self._cells[:count], self._members[:count]
        drawn = self._frames[[dice.choice(pool) for pool in members]]
        mean_turns = [self._frames["turn"][pool].mean() for pool in members]
        fights = cells != NO_CELL
        grids = np.full((count, self._side**2), OPEN, np.uint8)
        grids[fights, cells[fights]] = OPPONENT
        return GridTable(
            grids=grids.reshape(count, self._side, self._side),
            forward=drawn["forward"],
            right=drawn["right"],
            turn=np.where(fights, mean_turns, drawn["turn"]),  # a search goes either way, so its mean is 0
            attack=drawn["attack"],
        )
