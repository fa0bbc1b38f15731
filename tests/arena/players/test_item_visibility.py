import numpy as np

from agent.bots import load_bot
from arena.level import build_level
from arena.players.item_visibility import spots_visible_from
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


def test_a_spot_in_plain_sight_of_a_cell_is_seen_from_all_of_it():
    game_map, dice = load_map("duel"), np.random.default_rng(2)
    level = build_level(game_map)
    places = [complex(x, y) + complex(*dice.uniform(-150, 150, 2)) for x, y, _ in game_map.nodes * 30]
    lines = [
        (place, level.spots[level.prospects[index]].position)
        for place in places
        for index in spots_visible_from(level, place)
        if level.in_plain_sight[index]
    ]
    assert len(lines) > len(places)
    assert all(in_sight(level.walls, *line) for line in lines)
