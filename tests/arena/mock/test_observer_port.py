import pytest

from bridge.gamebots.connection import Port


@pytest.fixture
def observer(table):
    return table.connect(Port.OBSERVER)


def test_the_handshake_is_short_and_silence_follows(table, observer):
    table.bot()
    assert observer.ask("READY", ticks=30).kinds == ["SHS", "NFO", "SPLR", "PLR", "EPLR", "EHS"]


def test_a_native_bot_cannot_be_observed_nor_one_who_is_not_there(table, observer):
    table.control().ask("ADDBOT {Name Rex}")
    assert observer.ask("INIT {Name Rex}", "INIT {Name Nobody}", "INIT").kinds == [
        "ERROR",
        "UNKNOWN PLAYER",
        "UNKNOWN PLAYER",
    ]


def test_attaching_gives_the_players_state_and_then_a_batch_a_second(table, observer):
    ada = table.bot(x=1500, yaw=50000)
    lines = observer.ask("INIT {Name ADA}")
    assert lines.kinds == ["SLF", "BEG", "NFO", "SLF", "MYINV", "MYINV", "END"]
    assert list(lines[0].fields)[3:5] == ["Rotation", "Location"]
    assert lines[0].text("BotId") == ada.id != lines[0].text("Id").removeprefix("SELF_")
    assert len(observer.ask(ticks=40).of("BEG")) == 2


def test_conf_sets_the_period_and_the_parts_without_an_answer(table, observer):
    ada = table.bot()
    observer.ask("CONF {Update 0.1} {All False}", "CONF {Game True} {Async False}", f"INIT {{Id {ada.id}}}")
    ada.say("RESPAWN")
    assert observer.ask(ticks=4).kinds == ["BEG", "NFO", "END"] * 2


def test_an_observer_sees_players_only_in_the_narrow_cone(table, observer):
    ada = table.bot(x=500, y=200)
    table.bot(x=1200, y=200, name="Ahead"), table.bot(x=500, y=900, name="Beside")
    assert ada.batch().values("PLR", "Name") == ["Ahead", "Beside"]
    seen = observer.ask("INIT {Name Ada}").one("PLR")
    assert (seen.text("Name"), seen.text("Weapon")) == ("Ahead", "DM-Hall.AssaultRifle")


def test_an_observer_hears_the_players_events_and_its_trigger(table, observer):
    ada, bob = table.bot(x=500), table.bot(x=700, name="Bob")
    observer.ask("INIT {Name Ada}")
    assert ada.ask(f"SHOOT {{Target {bob.id}}}").events == ["HIT"]
    ada.ask("STOPSHOOT", "JUMP")
    assert observer.read().events == ["HIT", "SHOOT", "JUMP", "STOPSHOOT"]


def test_a_batch_of_a_dead_player_holds_only_the_game(table, observer):
    table.connect().ask("INIT {Name Ada} {ManualSpawn True}")
    lines = observer.ask("INIT {Name Ada}")
    assert lines.kinds == ["SLF", "BEG", "NFO", "END"]
    assert "Health" not in lines[0].fields


def test_observing_ends_when_the_player_leaves_or_on_request(table, observer):
    ada, _ = table.bot(x=500), table.bot(x=900, name="Bob")
    observer.ask("INIT {Name Ada}")
    ada.say("QUIT")
    assert observer.ask(ticks=30).kinds == ["LEFT", "LOST CHILD"]
    assert observer.ask("INIT {Name Bob}", "DISC", ticks=30).kinds == ["SLF"]
