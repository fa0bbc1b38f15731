"""Finding the grid rule nearest to the grid in view.

The distance between two grids is the sum of squared differences after a Gaussian filter F. For a
grid g and a rule r that is |Fg|^2 + |Fr|^2 - 2 g.FFr, whose first term is the same for every rule.
So each rule is filtered twice when the bot is built, and the live grid never is.

A grid is mostly long runs of one value. Each rule's FFr is therefore stored as sums from each cell
to the last, and the product takes one term for each change of value, not one for each cell.
"""

from typing import Annotated

import numpy as np

from agent.grid import Grid
from agent.grid_table import GridTable
from agent.vocabulary import MAX_GRID_RULES, MAX_GRID_SIZE, MAX_GRID_WEIGHTS
from bridge.jit import compiled, entry_point
from bridge.records import Array, Record

TERMS_AT_ONCE = 4
FILTER_REACH = 2
FILTER_SCALE = 25.0
FILTER_TAPS = np.exp(-(np.arange(-FILTER_REACH, FILTER_REACH + 1) ** 2) / FILTER_SCALE)


class Command(Record):
    forward: float
    right: float
    turn: float
    attack: bool
    usage: int


class Change(Record):
    """A cell whose value differs from the one before it."""

    cell: int
    drop: int


class GridRuleSet(Record):
    count: int
    commands: Annotated[Array[Command], MAX_GRID_RULES]
    norms: Annotated[Array[float], MAX_GRID_RULES]  # |Fr|^2
    scores: Annotated[Array[float], MAX_GRID_RULES]  # of the last match: the distances, less |Fg|^2
    filtered: Annotated[Array[float], MAX_GRID_SIZE**2]  # room to work in
    spare: Annotated[Array[float], MAX_GRID_SIZE**2]
    changes: Annotated[Array[Change], MAX_GRID_SIZE**2 + TERMS_AT_ONCE]
    tail_sums: Annotated[Array[float], MAX_GRID_WEIGHTS]  # by cell, then by rule


def load_grid_rules(rule_set: GridRuleSet, table: GridTable) -> None:
    rule_set.count = len(table.grids)
    commands = np.asarray(rule_set.commands[: rule_set.count])
    commands["forward"], commands["right"] = table.forward, table.right
    commands["turn"], commands["attack"], commands["usage"] = table.turn, table.attack, 0
    _prepare(rule_set, table.grids.flatten(), table.side)


@entry_point
def _prepare(rule_set: GridRuleSet, grids: np.ndarray, side: int) -> None:
    cells, filtered = side**2, rule_set.filtered
    for rule in range(rule_set.count):
        grid = grids[rule * cells : (rule + 1) * cells]
        for cell in range(cells):
            filtered[cell] = grid[cell]
        for _ in range(2):
            _filter_columns_and_transpose(filtered, rule_set.spare, side)
            _filter_columns_and_transpose(filtered, rule_set.spare, side)
        norm = tail = 0.0
        for cell in range(cells - 1, -1, -1):
            norm += grid[cell] * filtered[cell]
            tail += filtered[cell]
            rule_set.tail_sums[cell * rule_set.count + rule] = tail
        rule_set.norms[rule] = norm


@compiled
def _filter_columns_and_transpose(cells: Array[float], spare: Array[float], side: int) -> None:
    """The Gaussian is separable, so two of these make the whole filter. Beyond the border lie zeros."""
    count = side**2
    spare[:count] = 0.0
    for rows in range(-FILTER_REACH, FILTER_REACH + 1):
        up, down = max(0, -rows * side), max(0, rows * side)
        _add_scaled(spare[up : count - down], cells[down : count - up], FILTER_TAPS[rows + FILTER_REACH])
    for row in range(side):
        for column in range(side):
            cells[column * side + row] = spare[row * side + column]


@entry_point
def nearest_rule(rule_set: GridRuleSet, grid: Grid) -> int:
    """The earliest, on a tie."""
    count = rule_set.count
    scores = rule_set.scores[:count]
    for rule in range(count):
        scores[rule] = rule_set.norms[rule]
    for first in range(0, _list_changes(grid, rule_set.changes), TERMS_AT_ONCE):
        _add_terms(rule_set, rule_set.changes[first:])
    nearest, least = 0, scores[0]
    for rule in range(count):
        if scores[rule] < least:
            nearest, least = rule, scores[rule]
    return nearest


@compiled
def _list_changes(grid: Grid, changes: Array[Change]) -> int:
    """Returns how many. Every cell is written and only a change is kept, which is quicker than a branch."""
    count = before = 0
    for cell in range(grid.side**2):
        change, value = changes[np.uint64(count)], int(np.int64(grid.cells[cell]))
        change.cell, change.drop = cell, before - value
        count += value != before
        before = value
    for padding in changes[count : count + TERMS_AT_ONCE]:
        padding.cell = padding.drop = 0
    return count


@compiled
def _add_terms(rule_set: GridRuleSet, changes: Array[Change]) -> None:
    """The terms of the first TERMS_AT_ONCE changes, in one pass over the scores."""
    scores = rule_set.scores
    a, sums_a = _term(rule_set, changes[0])
    b, sums_b = _term(rule_set, changes[1])
    c, sums_c = _term(rule_set, changes[2])
    d, sums_d = _term(rule_set, changes[3])
    for rule in range(rule_set.count):
        scores[rule] = (
            scores[rule] + a * sums_a[rule] + b * sums_b[rule] + c * sums_c[rule] + d * sums_d[rule]
        )


@compiled
def _term(rule_set: GridRuleSet, change: Change) -> tuple[float, Array[float]]:
    return 2.0 * change.drop, rule_set.tail_sums[change.cell * rule_set.count :]


@compiled
def _add_scaled(totals: Array[float], values: Array[float], factor: float) -> None:
    for index in range(len(totals)):
        totals[index] += factor * values[index]
