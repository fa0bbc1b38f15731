import numpy as np
import pytest

from agent.bots import load_bot
from arena.level import build_level
from arena.players.item_visibility import is_blocked, spots_visible_from
from arena.rounds import PreparedMap, play_round
from bridge.game.constants import SPOT_TOUCH_RANGE
from bridge.maps.load import load_map
from bridge.space.walls import in_sight


def test_prospects_hold_every_spot_in_sight_or_touch_and_leave_out_most():
    game_map, dice = load_map("duel"), np.random.default_rng(1)
    level = build_level(game_map)
    spots = [complex(*item.position[:2]) for item in game_map.items]
    places = [complex(x, y) + complex(*dice.uniform(-150, 150, 2)) for x, y, _ in game_map.nodes * 10]
    listed = [{level.prospects[index] for index in spots_visible_from(level, place)} for place in places]
    for place, prospects in zip(places, listed, strict=True):
        for index, spot in enumerate(spots):
            if abs(spot - place) < SPOT_TOUCH_RANGE or in_sight(level.walls, place, spot):
                assert index in prospects
    assert np.mean([len(prospects) for prospects in listed]) < len(spots) / 2


def test_with_height_a_kept_sighting_is_that_of_a_fresh_map():
    bots = [load_bot("veteran"), load_bot("hunter")]
    used, fresh = (PreparedMap(load_map("towers")) for _ in range(2))
    play_round(used, bots, 300, seed=2)
    assert np.count_nonzero(used.level.sightings[:1_000_000]) > 1000
    assert play_round(used, bots, 300, seed=1) == play_round(fresh, bots, 300, seed=1)


@pytest.mark.parametrize("name", ["duel", "foundry"])
def test_the_listed_blockers_hide_a_spot_exactly_when_any_wall_does(name):
    game_map, dice = load_map(name), np.random.default_rng(2)
    level = build_level(game_map)
    places = [complex(x, y) + complex(*dice.uniform(-150, 150, 2)) for x, y, _ in game_map.nodes * 10]
    lines = [
        (prospect, place, level.spots[level.prospects[prospect]].position)
        for place in places
        for prospect in spots_visible_from(level, place)
        if level.has_blockers_listed[prospect]
    ]
    hidden = [not in_sight(level.walls, place, spot) for _, place, spot in lines]
    assert 0.1 < np.mean(hidden) < 0.9
    assert [is_blocked(level, *line) for line in lines] == hidden
