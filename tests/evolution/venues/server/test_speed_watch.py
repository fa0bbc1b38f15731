import pytest

from bridge.game.constants import GAME_SECONDS_PER_SECOND
from evolution.venues.server.speed_watch import SpeedWatch

NORMAL = [(0.25, 1.0)] * 20  # batches: the game time since the last, and the speed meanwhile


def has_changed(batches, speed=1.0):
    watch, game_time, now = SpeedWatch(speed), 0.0, 0.0
    for spacing, pace in batches:
        game_time, now = game_time + spacing, now + spacing / pace / GAME_SECONDS_PER_SECOND
        watch.see_batch(game_time)
        watch.see_clock(now)
    return watch.has_changed


@pytest.mark.parametrize("pace", [0.5, 1.5])
def test_a_speed_that_leaves_the_batches_as_they_are_shows_by_the_clock(pace):
    assert has_changed(NORMAL + [(0.25, pace)] * 40)


def test_an_unknown_speed_is_judged_by_the_batches_alone():
    assert has_changed(NORMAL + [(1.0, 1.0)] * 5, speed=None)
    assert not has_changed(NORMAL + [(0.25, 0.3)] * 40, speed=None)


@pytest.mark.parametrize(
    "batches",
    [
        NORMAL + [(3.0, 1.0), (0.25, 1.0)] * 10,
        [*NORMAL, (0.25, 0.01), *NORMAL],
        [*NORMAL, (0.25, 0.05), *[(0.25, 100.0)] * 18, *NORMAL],
        [(0.25, 2.0)] * 40 + [(0.25, 1.0)] * 9 + [(0.25, 2.0)] * 40,
    ],
    ids=["deaths", "a pause", "a stall, then catching up", "a fast mock under load"],
)
def test_what_is_no_change_of_speed(batches):
    assert not has_changed(batches)
