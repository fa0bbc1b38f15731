import pytest

from agent.bots import Rule, TeamBot, load_bot
from arena.mock.server import MockServer, Resident
from bridge.errors import InputError
from bridge.game.teams import Mode
from bridge.gamebots.connection import Port

RED_BASE, BLUE_BASE = (300.0, 500.0, 44.0), (1700.0, 500.0, 44.0)
BLUE = "{Team 1}"


@pytest.fixture
def ctf(new_table, hall):
    return new_table(hall.model_copy(update={"bases": (RED_BASE, BLUE_BASE)}), mode=Mode.CTF)


def flags(lines):
    return [{key: value for key, value in line.fields.items() if key != "Id"} for line in lines.of("FLG")]


def test_a_bot_that_names_no_team_is_red_and_an_unknown_one_is_the_smaller(ctf):
    asked = ["", "{Team 255}", "{Team 7}", BLUE, "{Team 2}"]
    bots = [ctf.bot(x=500 + 100 * number, init=team) for number, team in enumerate(asked)]
    assert [bot.batch().one("SLF").integer("Team") for bot in bots] == [0, 0, 1, 1, 0]
    control = ctf.control()
    control.ask("ADDBOT {Name A}", "ADDBOT {Name B} {Team -1}")
    assert control.ask("GETPLRS").values("PLR", "Team")[5:7] == ["0", "1"]


def test_changing_team_keeps_the_body_and_fails_for_ones_own(ctf):
    ada = ctf.bot()
    answers = ada.ask("CHANGETEAM {Team 0}", "CHANGETEAM {Team 1}")
    assert (answers.events, answers.values("TEAMCHANGE", "Success")) == (
        ["TEAMCHANGE"] * 2,
        ["False", "True"],
    )
    told = ctf.control().ask(f"CHANGETEAM {{Id {ada.id}}} {{Team 0}}").one("TEAMCHANGE")
    assert (told.text("Id"), ada.batch().one("SLF").text("Team")) == (ada.id, "0")


def test_the_handshake_tells_the_bases_and_whose_each_start_is(ctf):
    lines = ctf.connect().ask("READY")
    info = lines.one("NFO")
    assert (info.text("Gametype"), info.vector("BlueBaseLocation")) == ("BotCTFGame", BLUE_BASE)
    assert [team for team in lines.values("NAV", "TeamNumber") if team] == ["0", "1"]
    places = {line.text("Id"): line.vector("Location") for line in lines.of("NAV")}
    assert places["DM-Hall.xRedFlagBase0"] == RED_BASE


def test_a_team_message_goes_to_red_unless_it_says_otherwise(ctf):
    red, blue, mate = ctf.bot(), ctf.bot(x=700, init=BLUE), ctf.bot(x=900, init=BLUE)
    red.read(), mate.read()
    assert not blue.ask("MESSAGE {Text oops}", "MESSAGE {Text ours} {TeamIndex 1}").of("VMT")
    assert [each.read().values("VMT", "Text") for each in (red, mate)] == [["oops"], ["ours"]]


def test_a_mates_shots_are_heard_and_do_no_damage(ctf):
    ada, bob = ctf.bot(), ctf.bot(x=700, name="Bob")
    bob.read()
    assert set(ada.ask(f"SHOOT {{Target {bob.id}}}", ticks=20).values("HIT", "Damage")) == {"0"}
    heard = bob.read()
    assert (set(heard.values("DAM", "Damage")), set(heard.values("HRN", "Source"))) == ({"0"}, {ada.id})


def test_a_capture_shows_only_in_flags_and_scores_and_a_restart_undoes_it(ctf):
    ada, control = ctf.bot(x=1700, y=500), ctf.control()
    carried = {"Team": "1", "State": "Held", "Location": "1700.00,500.00,44.00", "Holder": ada.id}
    assert flags(ada.batch()) == [
        {"Team": "0", "State": "Home", "Visible": "False"},
        carried | {"Visible": "True"},
    ]
    assert flags(control.batch())[1] == carried
    way_home = ada.ask("MOVE {FirstLocation 300,500,44}", ticks=110)
    assert (way_home.events, way_home.values("TES", "Score")[-2:]) == ([], ["1", "0"])
    assert way_home.values("PLS", "Score")[-1] == "15"
    control.ask("CONFGAME {Restart True}")
    assert control.batch().values("TES", "Score") == ["0", "0"]


def test_a_team_larger_than_its_starts_gets_onto_the_map_while_all_stand_still(ctf):
    bots = [ctf.connect() for _ in range(3)]
    for bot in bots:
        bot.say("INIT {Team 1}")
    ctf.control().ask(ticks=30)
    assert [len(bot.read().of("SPW")) for bot in bots] == [1, 1, 1]


def test_a_teams_goal_ends_the_match(ctf):
    ada = ctf.bot(x=1700, y=500)
    ctf.control().ask("CONFGAME {GoalScore 1}")
    assert ada.ask("MOVE {FirstLocation 300,500,44}", ticks=110).events == ["FIN"]


def test_residents_are_dealt_to_the_teams_and_exchange_signals_with_remote_mates(new_table, hall):
    echo = TeamBot(rules=[Rule(when={"signal_1": True}, do="collect", send=2), Rule(do="collect")])
    table = new_table(hall, Resident("Red", load_bot("idle")), Resident("Blue", echo), mode=Mode.TDM)
    ada = table.bot(x=1000, init=BLUE)
    assert table.connect(Port.CONTROL).ask("GETPLRS").values("PLR", "Team") == ["0", "1", "1"]
    assert not ada.ask(ticks=10).of("VMT")
    answer = ada.ask("MESSAGE {Text Signal 1 at 1,2,3} {TeamIndex 1}", ticks=10).of("VMT")[0]
    assert (answer.text("Name"), answer.text("Text")[:12]) == ("Blue", "Signal 2 at ")


def test_capture_the_flag_needs_a_map_with_bases(hall):
    with pytest.raises(InputError, match="DM-Hall has no two flag bases"):
        MockServer(hall, mode=Mode.CTF)
