import numpy as np
import pytest

from arena.rounds import PreparedMap
from bridge.maps.load import load_map
from evolution.planning import load_plan
from evolution.reproduction.behaviour_metrics import Tracks, conduct_of, play_and_track
from evolution.rounds.opponents import load_opponent
from evolution.seeds import Purpose
from evolution.venues.arena import play_in_arena, start_match

LOOKS = np.arange(16)  # four seconds
(FLOOR,) = load_map("columns").floors  # 1900 square, with a column from 510 to 630 each way


def conduct(bot, opponent=950 + 950j):
    return conduct_of(Tracks(bot + 0j * LOOKS, opponent + 0j * LOOKS), FLOOR)


@pytest.mark.parametrize(
    ("track", "standing", "cornered"),
    [
        (900 + 100j, 1, 0),
        (900 + 100j + 40 * (LOOKS % 2), 1, 0),
        (900 + 100j + 20 * LOOKS, 0, 0),
        (900 + 100j + 100 * np.minimum(LOOKS, 8), 0.5, 0),
        (1875 + 25j, 0, 1),
        (25 + 25j + 80 * (LOOKS % 2), 0, 1),
        (150 + 150j, 1, 0),
    ],
    ids=["still", "dithers", "walks", "stops", "in a corner", "dithers in a corner", "at a start"],
)
def test_standing_is_told_from_moving_and_from_sticking_in_a_corner(track, standing, cornered):
    found = conduct(track)
    assert (found.standing, found.cornered) == (standing, cornered)


def test_a_column_is_cover_only_for_one_who_is_close_behind_it():
    close, far = 450 + 570j, 1000 + 570j
    assert conduct(close, far).in_cover == 1
    assert conduct(far, close).in_cover == 0
    assert conduct(close, 100 + 570j).in_cover == 0
    assert conduct(400 + 570j, 460 + 570j).in_cover == 0


def test_speed_away_counts_neither_the_opponents_steps_nor_a_respawn():
    assert conduct(1000 + 950j + 50 * LOOKS).speed_away == pytest.approx(200)
    assert conduct(1800 + 950j - 50 * LOOKS).speed_away == pytest.approx(-200)
    assert conduct(100 + 950j, 200 + 950j + 50 * LOOKS).speed_away == 0
    assert conduct(np.where(LOOKS < 8, 1000 + 950j, 1750 + 1750j)).speed_away == 0


@pytest.mark.parametrize("side", [0, 1])
def test_tracking_follows_the_bot_on_either_side_and_changes_no_round(side):
    plan = load_plan("grid", {"opponent": "idle"})
    stage, round_ = PreparedMap(plan.map), plan.round(load_opponent("hunter"), Purpose.DUEL, repeat=side)
    match = start_match(stage, round_)
    tracks = play_and_track(match, side, round_.seconds)
    assert match.performance(side) == play_in_arena(stage, round_).bot
    assert conduct_of(tracks, FLOOR).standing + 0.3 < conduct_of(Tracks(*reversed(tracks)), FLOOR).standing
