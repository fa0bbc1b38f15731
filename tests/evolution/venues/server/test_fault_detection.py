import contextlib

import pytest

from bridge.gamebots.codec import message
from bridge.gamebots.damaged_lines import stand_in
from evolution.venues.server.fault_detection import FaultDetector, SpoiledError
from evolution.venues.server.silence import SilenceWatch

PERIOD = 0.25
BATCH = message("BEG", Time=1.0)


@pytest.fixture
def umpire():
    watching = FaultDetector("Ada", paused=False)
    watching.begin({"rival"}, now=0.0)
    return watching


@pytest.mark.parametrize(
    "line", ["DAM \0%ge 5}", "KIL {Id a} {Kil", "%%%", "AM {Damage 5", "NAV {Id aDIE {Killer b}}"]
)
def test_a_garbled_line_that_may_have_been_an_event_spoils_only_a_round(umpire, line):
    with pytest.raises(SpoiledError, match="Ada got a garbled line"):
        umpire.take(stand_in(line))
    umpire.end()
    umpire.take(stand_in(line))


def test_a_spectator_with_a_brace_in_the_name_spoils_nothing_but_a_rival_who_leaves_does(umpire):
    umpire.take(stand_in("JOIN {Id x} {Name {clan}Bob}"))
    umpire.take(message("LEFT", Id="x"))
    with pytest.raises(SpoiledError, match="Eve left the match"):
        umpire.take(message("LEFT", Id="rival", Name="Eve"))


def test_a_pause_spoils_only_if_the_clock_runs_on(umpire):
    for line in (message("PAUSED"), BATCH, message("RESUMED"), BATCH, BATCH, message("PAUSED"), BATCH):
        umpire.take(line)
    with pytest.raises(SpoiledError, match="paused while the clock ran"):
        umpire.take(BATCH)


def test_a_lapse_spoils_once_its_batches_show_that_over_two_game_seconds_were_lost(umpire):
    umpire.hear_batch(missed=50, spacing=PERIOD, now=0.9)  # no lapse: only a fast server
    umpire.hear_batch(missed=50, spacing=PERIOD, now=60.0)  # the server itself stood still
    umpire.hear_batch(missed=58, spacing=PERIOD, now=63.0)
    with pytest.raises(SpoiledError, match="out of touch for 3 game seconds"):
        umpire.hear_batch(missed=62, spacing=PERIOD, now=63.1)


@pytest.mark.parametrize(("real_gap", "spoils"), [(0.005, True), (0.15, False)])
def test_a_lapse_spoils_if_its_batches_come_in_a_rush_though_each_is_answered(umpire, real_gap, spoils):
    """At 20 times the game's speed. Without the rush, the server itself stood still."""
    for batch in range(1, 20):
        umpire.hear_batch(0, 5.0, now=0.15 * batch, game_time=5.0 * batch)
    with pytest.raises(SpoiledError, match="out of touch") if spoils else contextlib.nullcontext():
        for batch in range(5):
            umpire.hear_batch(0, 5.0, now=6.0 + real_gap * batch, game_time=100.0 + 5.0 * batch)


def test_a_quarter_of_the_batches_unanswered_spoils_unless_no_real_server_is_so_fast(umpire):
    umpire.hear_batch(missed=10, spacing=PERIOD, now=0.9)
    umpire.hear_bell(answered=20)
    umpire.hear_batch(missed=10, spacing=PERIOD, now=1.8)
    umpire.hear_bell(answered=30)
    with pytest.raises(SpoiledError, match="left 10 of 39 batches unanswered"):
        umpire.hear_bell(answered=29)


def test_a_bot_that_stays_behind_the_servers_clock_for_a_real_second_is_out_of_touch():
    def verdicts(*looks):
        watch = SilenceWatch(PERIOD)
        return [watch.is_out_of_touch(*look) for look in looks]

    assert verdicts((100, 100, 0), (100, 105, 0.1), (100, 0, 1.0), (100, 140, 1.2))[2:] == [False, True]
    assert not any(verdicts((100, 101, 0), (100, 101, 60), (100, 106, 60.1), (105, 106, 61.2)))  # a pause
    assert not any(verdicts(*((5 * second, 5 * second + 9, second) for second in range(9))))  # only late
