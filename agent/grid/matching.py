"""Finding the grid rule nearest to the grid in view.

The distance between two grids is the sum of squared differences after a Gaussian filter F. For a
grid g and a rule r that is |Fg|^2 + |Fr|^2 - 2 g.FFr, whose first term is the same for every rule.
So each rule is filtered twice when the bot is built, and the live grid never is.

A grid is mostly long runs of one value. Each rule's FFr is therefore stored as sums from each cell
to the last, and the product takes one term for each change of value, not one for each cell.
"""

from typing import Annotated

import numpy as np

from agent.grid.perception import Grid
from agent.grid.table import GridTable
from agent.vocabulary import MAX_GRID_RULES, MAX_GRID_SIZE, MAX_GRID_WEIGHTS
from bridge.jit import compiled, entry_point, inlined
from bridge.records import Array, Record

TERMS_AT_ONCE = 4
FILTER_REACH = 2
FILTER_SCALE = 25.0
FILTER_TAPS = np.exp(-(np.arange(-FILTER_REACH, FILTER_REACH + 1) ** 2) / FILTER_SCALE)


class GridCommand(Record):
    forward: float
    right: float
    turn: float
    attack: bool
    usage: int


class GridRuleSet(Record):
    count: int
    commands: Annotated[Array[GridCommand], MAX_GRID_RULES]
    norms: Annotated[Array[float], MAX_GRID_RULES]  # |Fr|^2
    scores: Annotated[Array[float], MAX_GRID_RULES]  # of the last match: the distances, less |Fg|^2
    changes: Annotated[Array[np.int32], MAX_GRID_SIZE**2 + 1]  # in it, the cells unlike the one before
    tail_sums: Annotated[Array[float], MAX_GRID_WEIGHTS]  # by cell, then by rule


def load_grid_rules(rule_set: GridRuleSet, table: GridTable) -> None:
    rule_set.count = len(table.grids)
    commands = np.asarray(rule_set.commands[: rule_set.count])
    commands["forward"], commands["right"] = table.forward, table.right
    commands["turn"], commands["attack"], commands["usage"] = table.turn, table.attack, 0
    padded, spare = np.zeros((2, (table.side + 2 * FILTER_REACH) ** 2))
    _prepare(rule_set, table.grids.flatten(), table.side, padded, spare)


@entry_point
def _prepare(
    rule_set: GridRuleSet, grids: np.ndarray, side: int, padded: np.ndarray, spare: np.ndarray
) -> None:
    """`padded` and `spare` each have room for a grid within a border of zeros."""
    stride = side + 2 * FILTER_REACH
    filtered = padded[FILTER_REACH * stride + FILTER_REACH :]
    for rule in range(rule_set.count):
        grid = grids[rule * side**2 :]
        for row in range(side):
            source, target = grid[row * side :], filtered[row * stride :]
            for column in range(side):
                target[column] = source[column]
        for _ in range(2):
            _filter(padded, spare, side, stride)
            _filter(spare, padded, side, 1)
        norm = tail = 0.0
        for row in range(side - 1, -1, -1):
            for column in range(side - 1, -1, -1):
                cell, value = row * side + column, filtered[np.uint64(row * stride + column)]
                norm += grid[np.uint64(cell)] * value
                tail += value
                rule_set.tail_sums[np.uint64(cell * rule_set.count + rule)] = tail
        rule_set.norms[rule] = norm


@compiled
def _filter(source: np.ndarray, target: np.ndarray, side: int, step: int) -> None:
    """Down the columns or along the rows, by `step`. The Gaussian is separable: the two make the whole."""
    stride = side + 2 * FILTER_REACH
    first = FILTER_REACH * stride + FILTER_REACH
    inner, reached = target[first:], source[first - FILTER_REACH * step :]
    for cell in range(side * stride - 2 * FILTER_REACH):
        total = 0.0
        for tap in range(len(FILTER_TAPS)):
            total += FILTER_TAPS[tap] * reached[np.uint64(cell + tap * step)]
        inner[cell] = total
    for row in range(side):
        for column in range(2 * FILTER_REACH):
            inner[row * stride + side + column] = 0.0


@entry_point
def nearest_rule(rule_set: GridRuleSet, grid: Grid) -> int:
    """The earliest, on a tie."""
    count = rule_set.count
    scores = rule_set.scores[:count]
    for rule in range(count):
        scores[rule] = rule_set.norms[rule]
    changes = rule_set.changes[: _list_changes(grid, rule_set.changes)]
    for first in range(0, len(changes), TERMS_AT_ONCE):
        _add_terms(rule_set, grid, changes[first:])
    nearest, least = 0, scores[0]
    for rule in range(count):
        if scores[rule] < least:
            nearest, least = rule, scores[rule]
    return nearest


@compiled
def _list_changes(grid: Grid, changes: Array[np.int32]) -> int:
    """Returns how many. Every cell is written and only a change is kept, which is quicker than a branch."""
    count, before = 0, np.uint8(0)
    for cell in range(grid.side**2):
        value = grid.cells[cell]
        changes[np.uint64(count)] = cell
        count += value != before
        before = value
    return count


@inlined
def _add_terms(rule_set: GridRuleSet, grid: Grid, changes: Array[np.int32]) -> None:
    """The terms of the first TERMS_AT_ONCE changes, in one pass over the scores."""
    scores = rule_set.scores
    a, sums_a = _term(rule_set, grid, changes)
    b, sums_b = _term(rule_set, grid, changes[1:])
    c, sums_c = _term(rule_set, grid, changes[2:])
    d, sums_d = _term(rule_set, grid, changes[3:])
    for rule in range(rule_set.count):
        scores[rule] = (
            scores[rule] + a * sums_a[rule] + b * sums_b[rule] + c * sums_c[rule] + d * sums_d[rule]
        )


@inlined
def _term(rule_set: GridRuleSet, grid: Grid, changes: Array[np.int32]) -> tuple[float, Array[float]]:
    """The factor and the tail sums of the first change. With none left, the factor is zero."""
    cell, drop = 0, 0.0
    if len(changes) > 0:
        cell = int(changes[0])
        drop = (float(grid.cells[cell - 1]) if cell > 0 else 0.0) - grid.cells[cell]
    return 2.0 * drop, rule_set.tail_sums[cell * rule_set.count :]
