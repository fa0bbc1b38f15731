import pytest

from agent.bots import load_bot
from arena.mock.game import SERVER_TICKS_PER_MINUTE, SERVER_TICKS_PER_SECOND
from arena.mock.server import MAX_CONTROL_CONNECTIONS, TICKS_BETWEEN_MATCHES, Resident
from bridge.gamebots.connection import Port
from bridge.maps.load import BUILT_IN_MAPS


def test_the_handshake_lacks_nav_points_and_the_stream_follows_unasked(table):
    ada = table.bot()
    control = table.connect(Port.CONTROL)
    lines = control.ask("READY")
    assert "SNAV" not in lines.kinds
    assert lines.kinds[lines.kinds.index("EHS") + 1 :] == ["ALIVE", "BEG", "PLS", "PLR", "END"]
    assert " ".join(lines.of("PLR")[-1].fields) == "Id Spectator Name Team Location Rotation Velocity Weapon"
    assert len(control.ask(ticks=10).of("BEG")) == 5
    assert control.ask("GETNAVS").of("NAV") == ada.ask("GETNAVS").of("NAV")[:6]


def test_only_a_missing_weapon_shows_that_a_player_is_dead(table):
    table.connect().ask("INIT {ManualSpawn True} {Jmx service:x}")
    listed = table.control().ask("GETPLRS").one("PLR")
    assert " ".join(listed.fields) == "Id Spectator Name Team Jmx Location Rotation Velocity"


def test_the_stream_can_be_stopped_and_filtered(table):
    table.bot()
    control = table.control()
    assert control.ask("ADDBOT {Name Rex}", "ENDPLRS", ticks=40).kinds == ["JOIN", "ALIVE", "ALIVE"]
    lines = control.ask("STARTPLRS {GBBots false}")
    assert (lines.values("PLR", "Name"), len(lines.of("PLS"))) == (["Rex"], 2)


def test_the_stream_goes_on_through_a_pause_with_time_standing_still(table):
    times = table.control().ask("PAUSE {PauseAll True}", ticks=10).values("ALIVE", "Time")
    assert times == ["0.05"] * 5


def test_pong_has_a_time_only_on_the_bot_port(table):
    assert table.control().ask("PING").one("PONG").fields == {}
    assert table.connect().ask("PING").one("PONG").fields == {"Time": "0.10"}


@pytest.mark.parametrize(("asked", "skill"), [("6", 6), ("0", 4), ("8", 4)])
def test_addbot_adds_a_native_bot_at_the_asked_skill(table, asked, skill):
    joined = table.control().ask(f"ADDBOT {{Skill {asked}}} {{StartLocation 600,600,44}}").one("JOIN")
    body = table.game.player_with_id(joined.text("Id")).body
    assert (body.native, body.skill) == (True, skill)
    assert abs(body.position - (600 + 600j)) < 10


def test_a_native_bots_name_is_cut_and_kept_unique(table):
    added = ["ADDBOT {Name a very long name for a bot}"] * 2
    assert table.control().ask(*added).values("JOIN", "Name") == ["a_very_long_name_for", "Bot1"]


def test_an_added_bot_hunts_down_one_that_stands_still(table):
    ada = table.bot()
    native = table.control().ask("ADDBOT {Skill 7}").one("JOIN").text("Id")
    assert native in ada.ask(ticks=600).values("DIE", "Killer")


def test_kick_sends_fin_twice_to_a_remote_bot_and_kills_a_native_one(table):
    ada, bob, control = table.bot(x=500), table.bot(x=900), table.control()
    native = control.ask("ADDBOT").one("JOIN").text("Id")
    ada.read(), bob.read()
    assert control.ask(f"KICK {{Id {ada.id}}}", f"KICK {{Id {native}}}").values("LEFT", "Id") == [
        ada.id,
        native,
    ]
    assert (ada.read().kinds, ada.connection.closed) == (["FIN", "FIN"], True)
    assert bob.read().events == ["LEFT", "KIL", "LEFT"]


def test_only_a_remote_bot_can_be_respawned_at_a_place(table):
    ada, control = table.bot(), table.control()
    native = table.game.player_with_id(control.ask("ADDBOT").one("JOIN").text("Id"))
    control.ask(
        f"RESPAWN {{Id {ada.id}}} {{StartLocation 600,600,44}}",
        f"RESPAWN {{Id {native.id}}} {{StartLocation 1400,1000,44}}",
    )
    assert ada.body.position == 600 + 600j
    assert native.body.position.imag == pytest.approx(200, abs=10)


def test_only_the_misspelt_command_changes_attributes(table):
    ada, control = table.bot(), table.control()
    control.ask(f"CHATTR {{Id {ada.id}}} {{Health 50}}", "CONSOLE {Command killbots}")
    assert ada.body.health == 100
    control.ask(
        f"CHATRR {{Id {ada.id}}} {{Health 50}}", f"ADDINV {{Id {ada.id}}} {{Type XPickups.HealthPack}}"
    )
    assert ada.body.health == 75


def test_a_restart_respawns_everyone_and_zeroes_scores_but_not_time(table):
    ada, bob = table.bot(x=200, y=800, init="{ManualSpawn True}"), table.bot(x=900)
    bob.ask("RESPAWN")
    control, before = table.control(), table.game.time
    ada.read()
    told = control.ask("CONFGAME {Restart True}", ticks=2)
    assert [line.fields for line in told.of("GAMERESTART")] == [{"Started": "True"}, {"Finished": "True"}]
    assert " ".join(ada.read().events) == "GAMERESTART DIE KIL SPW AIN IPK AIN IPK CWP GAMERESTART"
    assert set(told.values("PLS", "Score") + told.values("PLS", "Deaths")) == {"0"}
    assert told.one("BEG").number("Time") > before
    assert control.ask("GETNAVS").of("NAV")[3].flag("ItemSpawned")


def test_game_settings_show_in_the_next_handshake_and_limits_below_one_are_ignored(table):
    control = table.control()
    control.ask("CONFGAME {WeaponStay True} {GoalScore 25}", "CONFGAME {GoalScore 0} {TimeLimit -1}")
    info = control.ask("READY").one("NFO")
    assert [info.text(key) for key in ("WeaponStay", "FragLimit", "TimeLimit")] == ["True", "25", "0"]


def test_the_goal_score_ends_the_match_and_the_ports_open_again_for_the_next(table):
    ada, bob = table.bot(x=500), table.bot(x=700)
    table.control().ask("CONFGAME {GoalScore 1}")
    assert ada.ask(f"SHOOT {{Target {bob.id}}}", ticks=100).kinds[-1] == "FIN"
    refused = table.connect()
    assert (refused.greeting, refused.connection.closed) == ([], True)
    refused.ask(ticks=TICKS_BETWEEN_MATCHES)
    assert table.connect().ask("READY").one("NFO").text("FragLimit") == "1"


def test_a_time_limit_ends_an_endless_match_at_once_unless_it_is_tied(table):
    ada, _ = table.bot(x=500), table.bot(x=700)
    control = table.control()
    assert "FIN" not in control.ask("CONFGAME {TimeLimit 10}", ticks=2 * SERVER_TICKS_PER_SECOND).kinds
    assert "FIN" in ada.ask("RESPAWN", ticks=SERVER_TICKS_PER_SECOND).kinds


def test_after_a_restart_the_time_limit_counts_real_minutes(table):
    control = table.control()
    control.ask("ENDPLRS", "CONFGAME {TimeLimit 1}", "CONFGAME {Restart True}")
    assert "FIN" not in control.ask(ticks=SERVER_TICKS_PER_MINUTE - 2).kinds
    assert "FIN" in control.ask(ticks=SERVER_TICKS_PER_SECOND).kinds
    assert table.game.time == pytest.approx(66, abs=1.2)


def test_changing_the_map_needs_a_listed_name_and_ends_every_connection(new_table, hall):
    table = new_table(hall, Resident("Rex", load_bot("idle")))
    ada, control = table.bot(), table.control()
    assert control.ask("GETMAPS").values("IMAP", "Name") == ["DM-Hall", *BUILT_IN_MAPS]
    assert control.ask("CHANGEMAP {MapName Columns}", "CHANGEMAP {MapName ./columns.json}").events == []
    assert control.ask("CHANGEMAP {MapName columns}").kinds == ["MAPCHANGE", "FIN"]
    assert (ada.read().kinds[-2:], ada.connection.closed) == (["MAPCHANGE", "FIN"], True)
    lines = table.connect().ask("READY")
    assert (lines.one("NFO").text("Level"), lines.values("PLR", "Name")) == ("columns", ["Rex"])


def test_one_control_connection_too_many_is_closed_without_a_word(table):
    *_, last, extra = (table.connect(Port.CONTROL) for _ in range(MAX_CONTROL_CONNECTIONS + 1))
    assert (last.connection.closed, extra.connection.closed, extra.greeting) == (False, True, [])
