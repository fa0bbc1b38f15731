import cmath
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.grid.matching import GridRuleSet, load_grid_rules, nearest_rule
from agent.grid.perception import Grid, perceive, picture_of
from agent.grid.table import GridTable
from agent.vocabulary import HIDDEN, OPEN, OPPONENT
from benchmarks.plain_grid import plain_distances, plain_grid
from bridge.maps.load import load_map
from bridge.maps.model import Map
from bridge.navigation.atlas import build_atlas
from bridge.records import new
from bridge.world import Observation
from tests.scenes import room


def grid_at(atlas, position, facing=1, opponents=(), side=25, width=1500, z=44):
    grid, observation = new(Grid, side=side, width=width), new(Observation, player_count=len(opponents))
    observation.me.position, observation.me.facing, observation.me.z = position, facing, z
    for index, opponent in enumerate(opponents):
        observation.players[index].position = opponent
    perceive(grid, atlas.floors, observation)
    return picture_of(grid)


def match(live, rule_grids):
    """The nearest rule, and each rule's distance."""
    grids = np.array([*rule_grids, live], np.uint8)
    rule_set, grid = new(GridRuleSet), new(Grid, side=len(live))
    picture_of(grid)[:] = live
    load_grid_rules(rule_set, GridTable(grids, *np.zeros((4, len(grids)))))
    nearest_rule(rule_set, grid)
    distances = rule_set.scores[: len(rule_grids)] - rule_set.scores[len(rule_grids)]
    load_grid_rules(rule_set, GridTable(grids[:-1], *np.zeros((4, len(rule_grids)))))
    return nearest_rule(rule_set, grid), distances


def marked(side, cell, value, rest):
    grid = np.full((side, side), rest)
    grid[cell] = value
    return grid


@pytest.mark.parametrize("name", ["duel", "columns"])
def test_shadows_give_the_same_grid_as_a_ray_to_every_cell(name):
    game_map, dice = load_map(name), np.random.default_rng(1)
    atlas = build_atlas(game_map)
    for x, y, _ in game_map.nodes:
        position, facing = (
            complex(x, y) + complex(*dice.uniform(-30, 30, 2)),
            cmath.exp(1j * dice.uniform(0, 7)),
        )
        side, width = int(dice.choice([3, 15, 25, 41, 63])), dice.uniform(500, 4000)
        expected = plain_grid(game_map.floors[0], position, facing, side, width)
        assert (grid_at(atlas, position, facing, side=side, width=width) == expected).all()


def test_row_zero_is_ahead_and_the_last_column_is_to_the_right():
    grid = grid_at(room().atlas, 100 + 3850j, facing=-1, opponents=[340 + 3610j], side=5, width=600)
    assert grid.tolist() == [[0] * 5, [0] * 5, [0, 1, 1, 1, 1], [0, 1, 1, 1, 1], [0, 1, 1, 1, OPPONENT]]


@pytest.mark.parametrize(
    ("offset", "cell"), [(20, (11, 12)), (-20 + 5j, (13, 12)), (5 + 20j, (12, 13)), (900, None)]
)
def test_an_opponent_is_never_in_the_centre_nor_marked_from_beyond_the_grid(offset, cell):
    grid = grid_at(room().atlas, 1000 + 1000j, opponents=[1000 + 1000j + offset])
    assert [tuple(place) for place in np.argwhere(grid == OPPONENT)] == ([cell] if cell else [])
    assert grid[12, 12] == OPEN


def test_the_grid_comes_from_the_floor_underfoot():
    def square(half):
        return [(-half, -half), (half, -half), (half, half), (-half, half)]

    atlas = build_atlas(
        Map(name="two", floors=[{"outline": square(2000)}, {"z": 300, "outline": square(100)}])
    )
    assert (grid_at(atlas, 0j, z=44) == OPEN).all()
    assert (grid_at(atlas, 0j, z=344) == OPEN).sum() == 9
    assert (grid_at(atlas, 500 + 0j, z=344) == OPEN).all()


def test_the_distances_between_the_papers_three_grids():
    a, b, c = (marked(3, cell, 1, 0) for cell in [(0, 0), (0, 1), (2, 2)])
    assert match(a, [b, c])[1] == pytest.approx([0.039418, 0.230711], abs=1e-6)
    assert match(b, [c])[1] == pytest.approx([0.159232], abs=1e-6)


def test_the_distances_between_opponents():
    live, *rules = (marked(15, cell, OPPONENT, OPEN) for cell in [(3, 7), (3, 8), (11, 7)])
    _, distances = match(live, [*rules, np.ones((15, 15))])
    assert distances == pytest.approx([15264.223816, 88728.315153, 44364.157577], abs=1e-5)


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.sampled_from([3, 5, 15, 25]), st.integers(1, 30), st.integers(0, 2**32))
def test_matching_agrees_with_scipy_and_takes_the_earliest_of_equals(side, count, seed):
    live, *rules = np.random.default_rng(seed).choice(
        [HIDDEN, OPEN, OPPONENT], (count + 1, side, side), p=[0.3, 0.69, 0.01]
    )
    nearest, distances = match(live, rules * 2)
    expected = plain_distances(live, np.array(rules * 2))
    assert distances == pytest.approx(expected, abs=1e-6)
    assert nearest < count
    assert math.isclose(expected[nearest], expected.min(), abs_tol=1e-6)
