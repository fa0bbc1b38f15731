import functools

import numpy as np
import pytest

from agent.bots import GridBot, load_bot
from agent.grid.table import GridTable
from arena.rounds import BotMatch, PreparedMap, play_round
from bridge.errors import InputError
from bridge.maps.load import load_map
from bridge.maps.model import Map
from tests.scenes import Scene

HUNTER, VETERAN, IDLE = map(load_bot, ("hunter", "veteran", "idle"))


@functools.cache
def stage(name="duel"):
    return PreparedMap(load_map(name))


def test_the_seed_alone_decides_a_round():
    first, again, other = (play_round(stage(), [HUNTER, VETERAN], 120, seed) for seed in (1, 1, 2))
    assert first == again != other


def test_a_match_played_in_stretches_is_the_same_match():
    match = BotMatch(stage(), [HUNTER, VETERAN], 3)
    for _ in range(400):
        match.play(0.15)
    assert [match.performance(0), match.performance(1)] == play_round(stage(), [HUNTER, VETERAN], 60, 3)


def test_a_used_world_and_used_seats_leave_no_trace_in_the_next_round():
    def grid_bot(side, count):
        dice = np.random.default_rng(side)
        grids = dice.integers(2, size=(count, side, side), dtype=np.uint8)
        steps, turns = dice.integers(-1, 2, (2, count)), dice.uniform(-30, 30, count)
        return GridBot(grid={"rules": GridTable(grids, *steps, turns, np.ones(count, bool)).rules()})

    game_map, bots = load_map("columns"), [grid_bot(9, 7), VETERAN]
    used = PreparedMap(game_map)
    play_round(used, [grid_bot(25, 40), grid_bot(15, 30), HUNTER], 20, 2)
    assert play_round(used, bots, 60, 1) == play_round(PreparedMap(game_map), bots, 60, 1)


def test_the_books_of_eight_players_balance():
    players = play_round(stage("foundry"), [HUNTER, VETERAN] * 4, 300, 1)
    assert all(player.kills and player.deaths for player in players)
    assert sum(player.kills + player.suicides for player in players) == sum(p.deaths for p in players)
    assert all(player.damage_taken >= 100 * player.deaths for player in players)
    assert sum(player.damage_dealt for player in players) <= sum(p.damage_taken for p in players)


@pytest.mark.parametrize("count", [1, 9])
def test_too_few_or_too_many_players_are_refused(count):
    with pytest.raises(InputError, match=f"2 to 8 players, not {count}"):
        play_round(stage(), [HUNTER] * count, 1, 0)


def test_a_map_from_a_handshake_is_refused():
    with pytest.raises(InputError, match="'DM-Live': floors: the arena needs one floor"):
        PreparedMap(Map(name="DM-Live"))


def test_neither_side_has_an_edge():
    rounds = [play_round(stage(), [HUNTER, HUNTER], 600, seed) for seed in range(60)]
    first, second = (sum(result[side].kills for result in rounds) for side in (0, 1))
    assert first / (first + second) == pytest.approx(0.5, abs=0.03)


@pytest.mark.parametrize(
    ("strong", "weak"), [("veteran", "hunter"), ("hunter:7", "hunter:2"), ("hunter", "idle")]
)
def test_the_stronger_bot_wins(strong, weak):
    for seed in range(3):
        loser, winner = play_round(stage(), [load_bot(weak), load_bot(strong)], 600, seed)
        assert winner.score > loser.score


def assert_nobody_is_stuck(where):
    for seed in range(5):
        for player in play_round(where, [HUNTER, VETERAN], 600, seed):
            assert player.stuck_seconds <= 0.02 * 600


@pytest.mark.parametrize("name", ["duel", "columns", "foundry"])
def test_stock_bots_are_not_stuck_on_a_built_in_map(name):
    assert_nobody_is_stuck(stage(name))


def test_stock_bots_are_not_stuck_on_a_real_map(data_folder):
    assert_nobody_is_stuck(stage(str(data_folder / "DM-TrainingDay.navmesh")))


def test_running_against_a_wall_counts_as_stuck_and_never_setting_off_does_not():
    scene = Scene()
    runner, idler = scene.add(30 + 500j), scene.add(900 + 900j)
    scene.run(0, -500 + 500j)
    scene.wait(5)
    assert runner.tally.stuck_ticks == pytest.approx(100, abs=1)
    assert idler.tally.stuck_ticks == 0
