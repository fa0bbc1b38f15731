import numpy as np
import pytest

from agent.grid.table import GridTable
from agent.vocabulary import HIDDEN, OPEN, OPPONENT
from evolution.search.grid.operators import crossed, mutated

COUNT = 4000


def uniform_table(turn=0.0, opponent=(0, 0)):
    grids = np.full((COUNT, 5, 5), OPEN, np.uint8)
    grids[:, *opponent] = OPPONENT
    steps = np.zeros(COUNT, int)
    return GridTable(grids, steps, steps + 1, np.full(COUNT, turn), np.zeros(COUNT, bool))


def test_each_rule_comes_whole_from_either_parent():
    child = crossed(uniform_table(1.0), uniform_table(2.0, (4, 4)), np.random.default_rng(1))
    assert np.mean(child.turn == 1) == pytest.approx(0.5, abs=0.03)
    assert ((child.turn == 1) == (child.grids[:, 0, 0] == OPPONENT)).all()


def test_every_field_and_cell_mutates_at_the_rate():
    child = mutated(uniform_table(), 0.2, np.random.default_rng(1))
    changed = [child.forward != 0, child.right != 1, child.turn != 0, child.attack]
    changed += [child.grids[:, 4, 4] == HIDDEN, child.grids[:, 0, 0] != OPPONENT]
    assert [np.mean(change) for change in changed] == pytest.approx([0.2] * 6, abs=0.02)
    assert set(child.forward) == set(child.right) == {-1, 0, 1}
    assert 4.9 < np.abs(child.turn).max() <= 5


@pytest.mark.parametrize(("start", "places"), [((0, 0), 3), ((1, 1), 7)])
def test_the_opponent_moves_to_a_neighbour_inside_the_grid_and_the_centre_stays_open(start, places):
    child = mutated(uniform_table(179.0, start), 1.0, np.random.default_rng(1))
    rules, *cell = np.nonzero(child.grids == OPPONENT)
    assert len(rules) == COUNT
    assert len(set(zip(*cell, strict=True))) == places
    assert (child.grids[:, *start] == OPEN).all()
    assert (child.grids[:, 2, 2] == OPEN).all()
    assert np.abs(child.turn).max() <= 180


def test_grid_mutation_can_be_left_out():
    parent = uniform_table()
    assert (mutated(parent, 0.5, np.random.default_rng(1), grids=False).grids == parent.grids).all()
