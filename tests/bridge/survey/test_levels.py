"""Flat surveys of scenes made of solid boxes, and the released functions that lay stacked floors flat."""

import math

import numpy as np
import pytest

from agent.recordings.frames import Frame
from arena.level import build_level
from benchmarks.survey_accuracy import SIDE, WIDTH, agreement, grids_at
from bridge.errors import InputError, UnreachableError
from bridge.maps import shapes
from bridge.maps.model import Map
from bridge.records import new_array
from bridge.survey import flood
from bridge.survey.flatten import flattened, playable
from bridge.survey.levels import floors_of
from bridge.survey.run import Survey, ignore_progress, survey_map
from tests.boxes import box, tracer

UPPER = 256


def ring(x, y):
    return [(x[0], y[0]), (x[1], y[0]), (x[1], y[1]), (x[0], y[1])]


GROUND = box((-9000, 9000), (-9000, 9000), (-50, 0))
WALLS = [
    *(box(x, (-50, 1650)) for x in ((-50, 0), (2400, 2450))),
    *(box((0, 2400), y) for y in ((-50, 0), (1600, 1650))),
]
LOW_PILLAR, HIGH_PILLAR = ((500, 700), (900, 1100)), ((500, 700), (400, 600))
# A hall whose western half has a gallery, with stairs down along the southern wall.
HALL = [
    GROUND,
    *WALLS,
    box((0, 1200), (0, 1600), (UPPER - 16, UPPER)),
    box(*LOW_PILLAR, (0, UPPER - 16)),
    box(*HIGH_PILLAR, (UPPER, 1000)),
    *(box((1200 + 24 * n, 1224 + 24 * n), (0, 300), (0, UPPER - 16 * (n + 1))) for n in range(15)),
]


def described(*places):
    return Map(name="scene", nodes=places, starts=[{"position": place} for place in places])


def surveyed(boxes, *places):
    return survey_map(described(*places), tracer(boxes))


def as_released(boxes, *places):
    found = flood.Flood(tracer(boxes), places, ignore_progress)
    found.run()
    flat, lost = flattened(described(*places), found.footholds)
    return Survey(map=Map(name="scene", floors=floors_of(found.footholds)), flat=flat, lost=lost, traces=0)


@pytest.fixture(scope="module")
def hall():
    return as_released(HALL, (2000, 1000, 44), (200, 200, 44), (200, 1400, UPPER + 44))


def sees(game_map, position, feet, *places):
    """Whether each place is an open cell on the grid of a bot that faces +x."""
    pose = np.asarray(new_array(Frame, 1))
    pose["position"], pose["z"], pose["facing"] = position, feet + 44, 1
    (grid,) = grids_at(game_map, pose)
    cells = [(place - position) * SIDE / WIDTH for place in places]
    return [bool(grid[SIDE // 2 - round(cell.real), SIDE // 2 + round(cell.imag)]) for cell in cells]


def test_each_of_two_stacked_floors_has_its_own_grid(hall):
    in_low_pillar, in_high_pillar, past_the_ledge = 600 + 1000j, 600 + 500j, 1450 + 750j
    places = (in_low_pillar, in_high_pillar, past_the_ledge)
    assert sees(hall.map, 900 + 750j, 0, *places) == [False, True, True]
    assert sees(hall.map, 900 + 750j, UPPER, *places) == [True, False, False]


def test_the_grids_of_each_floor_agree_with_its_plan(hall):
    outside_the_stairs = [(0, 0), (1200, 0), (1200, 300), (1560, 300), (1560, 0), (2400, 0), (2400, 1600)]
    lower = {"outline": [*outside_the_stairs, (0, 1600)], "holes": [ring(*LOW_PILLAR)]}
    upper = {"z": UPPER, "outline": ring((0, 1200), (0, 1600)), "holes": [ring(*HIGH_PILLAR)]}
    for plan in (lower, upper):  # neither has the stairs, which the survey adds to both
        assert agreement(Map(name="plan", floors=[plan]), hall.map).all_cells > 0.95


@pytest.mark.parametrize("step", range(13))
def test_a_bot_on_the_stairs_sees_on_past_both_of_their_ends(hall, step):
    position, feet = 1212 + 24 * step + 150j, UPPER - 16 * (step + 1)
    assert sees(hall.map, position, feet, 900 + 150j, 1850 + 150j, 1400 - 100j) == [True, True, False]


def test_from_the_lowest_steps_and_the_ground_the_stairs_are_open_to_their_top(hall):
    for position, feet in ((1548 + 150j, 16), (1800 + 150j, 0)):
        assert sees(hall.map, position, feet, 1260 + 150j, 2200 + 150j) == [True, True]


def test_the_arenas_copy_is_the_main_floor_with_the_starts_on_it(hall):
    copy = playable(hall.flat)
    assert [start.position for start in copy.starts] == [(2000, 1000, 44), (200, 200, 44)]
    assert hall.lost == pytest.approx(1 / 3, abs=0.03)
    assert copy.links
    assert build_level(copy).start_count == 2


def test_floors_at_several_heights_that_are_not_stacked_make_one():
    steps = [box((1200 + 40 * n, 2400), (0, 1600), (0, 20 * (n + 1))) for n in range(10)]
    (floor,) = as_released([GROUND, *WALLS, *steps], (1000, 800, 44)).map.floors
    assert set(floor.outline) == set(ring((0, 2400), (0, 1600)))


def test_a_wall_thinner_than_the_lattice_stays_a_wall():
    game_map = surveyed([GROUND, *WALLS, box((1210, 1212), (0, 1000))], (1000, 800, 44)).map
    assert sees(game_map, 1000 + 500j, 0, 1400 + 500j) == [False]
    assert sees(game_map, 1000 + 1300j, 0, 1400 + 1300j) == [True]


def test_open_country_is_surveyed_only_near_the_navigation_points(monkeypatch):
    monkeypatch.setattr(flood, "FARTHEST_STRAY", 500)
    (floor,) = surveyed([GROUND], (0, 0, 44)).map.floors
    assert shapes.polygon_of(floor).area == pytest.approx(math.pi * 500**2, rel=0.05)


def test_a_map_that_is_too_large_or_has_no_floor_is_refused_by_name(monkeypatch):
    monkeypatch.setattr(flood, "MOST_FOOTHOLDS", 100)
    with pytest.raises(InputError, match="too large to survey"):
        surveyed([GROUND], (0, 0, 44))
    with pytest.raises(UnreachableError, match="no floor under any navigation point of scene"):
        surveyed([GROUND], (0, 0, 5000))
