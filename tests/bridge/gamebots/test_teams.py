import pytest

from bridge.game.teams import BLUE, RED, Mode
from bridge.gamebots.codec import message
from bridge.gamebots.flag_counter import FlagCounter
from bridge.gamebots.handshake import read_game
from bridge.gamebots.score_counter import EndedLife
from bridge.gamebots.signal_text import read_signal, write_signal
from bridge.gamebots.team_perception import TeamPerception
from bridge.orders import Signal
from bridge.records import new
from bridge.world import Observation


def test_a_signal_survives_its_text():
    signal = new(Signal, number=3, position=1.5 - 2j, z=44, has_enemy=True, enemy_position=7j, enemy_z=-8)
    assert write_signal(signal) == "Signal 3 at 1.50,-2.00,44.00 enemy 0.00,7.00,-8.00"
    assert read_signal(write_signal(signal)) == signal


@pytest.mark.parametrize(
    "text",
    ["hello", "Signal 4 at 1,2,3", "Signal 1 at nan,2,3", "Signal 1 at 1e9,2,3", "Private:Signal 1 at 1,2,3"],
)
def test_other_text_is_no_signal(text):
    assert read_signal(text) is None


def test_a_known_enemys_signal_is_ignored_and_each_is_handed_over_once():
    seen = new(Observation)
    teams = TeamPerception(Mode.TDM, {"mate": RED, "enemy": BLUE}, seen)
    for number, sender in enumerate(("mate", "enemy", "newcomer"), start=1):
        teams.hear(message("VMT", Id=sender, Text=f"Signal {number} at 0,0,0"))
    teams.hand_over()
    assert [signal.number for signal in seen.signals[: seen.signal_count]] == [1, 3]
    teams.hand_over()
    assert seen.signal_count == 0


def test_the_time_left_is_no_change_of_a_team_games_rules():
    early, late, endless = (
        read_game([message("NFO", Gametype="BotCTFGame", TimeLimit=left, GoalTeamScore=3)])
        for left in (120, 5, 0)
    )
    assert (early.time_limit, early.frag_limit) == (2, 3)
    assert early.rules == late.rules != endless.rules


def test_a_flag_that_goes_home_by_itself_is_neither_returned_nor_captured():
    counter = FlagCounter("me")
    states = [(0, "Held"), (1, "Dropped"), (26, "Home"), (30, "Held"), (31, "Dropped"), (33, "Home")]
    for time, state in states:
        counter.take(message("BEG", Time=time))
        counter.take(message("SLF", Team=RED, Location=(0.0, 0.0, 0.0)))
        counter.take(message("FLG", Team=RED, State=state, Visible=True, Location=(90.0, 0.0, 0.0)))
    assert (counter.by_team[BLUE]["flag_grabs"], counter.by_team[RED]["flag_returns"]) == (2, 1)
    assert +counter.own == {"flag_returns": 1}


def test_a_killing_blow_is_smaller_after_the_hits_of_mates():
    life = EndedLife("GBxBot1", 0, hits=20, last_hit=20, was_killer=True)
    assert (life.correction(), life.correction(mates_hits=50)) == (80, 30)
