"""Teams, flags and signals in the viewer, and a person on a team."""

import functools
import threading
from dataclasses import replace

import pytest

from agent.bots import TeamBot, load_bot
from arena.mock.server import Resident
from arena.rounds import PreparedMap
from bridge.game.teams import BLUE, RED, Mode
from bridge.gamebots import codec
from bridge.gamebots.connection import Port
from bridge.maps.load import load_map
from evolution.rounds.round import GameRules, Round
from evolution.venues.arena import play_in_arena
from smith.web.recording import PlayRecording
from smith.web.teams import Named, flag_events
from smith.web.views.challenge import ChallengeView
from smith.web.views.mock import HostServer, MockView
from smith.web.views.replay import ReplaySpec, ReplayView
from smith.web.views.server import Stream
from tests.smith.web.pages import expect, pause, seek

RUNNERS = TeamBot.model_validate({"roles": [2, 1], "rules": [{"do": "capture_flag", "send": 3}]})


@pytest.fixture(scope="module")
def forts():
    return PreparedMap(load_map("forts"))


def spec_of(stage, opponent="idle", **rules):
    rules = GameRules(**rules)
    round_ = Round(rules.teams_of(RUNNERS, load_bot(opponent)), 60.0, rules, seed=5, side=1)
    return ReplaySpec(stage, round_, "runners", opponent, "", "")


@pytest.mark.parametrize(
    "rules", [{"mode": "tdm", "team_size": 3}, {"mode": "ctf", "team_size": 2}, {"players": 8}], ids=str
)
def test_a_replay_ends_as_the_round_does(forts, tell, rules):
    spec = spec_of(forts, "hunter", **rules)
    view, expected = ReplayView(spec), play_in_arena(forts, spec.round)
    frame = tell(view, {"do": "seek", "tick": 1200})["frame"]
    assert view.replay.result == expected
    assert len({player["name"] for player in frame["players"]}) == len(expected.players)
    scores = frame["teams"] and [team["score"] for team in frame["teams"]]
    assert scores == ([expected.opponent.score, expected.bot.score] if "mode" in rules else None)


def test_the_page_shows_the_score_the_roles_the_flag_and_the_signals(tab, forts):
    spec = spec_of(forts, mode="ctf", team_size=2)
    capture = ReplayView(spec).replay.captures[0]
    tab.show(functools.partial(ReplayView, spec))
    pause(tab)
    frame = seek(tab, capture.tick - 1)
    assert [(each["by"], each["number"]) for each in frame["signals"]] == [(2, 3), (3, 3)]
    expect(tab.page.locator(".team").first).to_have_text(f"0Red · idleflag taken by {capture.player.name}")
    expect(tab.page.locator(".player .title")).to_have_text(
        ["Red A", "Red B", "Blue Arole 2", "Blue Brole 1"]
    )
    expect(tab.page.locator("#fired")).to_contain_text("send signal 3")
    seek(tab, capture.tick)
    expect(tab.page.locator(".team").last).to_have_text("1Blue · runnersflag at home")
    expect(tab.page.locator("#feed li").first).to_contain_text(f"Red flagcaptured by{capture.player.name}")


@pytest.mark.parametrize(
    ("before", "after", "score", "events"),
    [
        (("home", None), ("held", 1), 0, [("taken", 1)]),
        (("held", 1), ("dropped", None), 0, [("dropped", 1)]),
        (("held", 1), ("held", 2), 0, [("dropped", 1), ("taken", 2)]),
        (("held", 1), ("home", None), 0, [("dropped", 1), ("returned", None)]),
        (("held", 1), ("home", None), 1, [("captured", 1)]),
        (("dropped", None), ("home", None), 0, [("returned", None)]),
        (("held", 1), ("held", 1), 0, []),
    ],
)
def test_flag_events_follow_from_the_states_and_the_score(before, after, score, events):
    def standings(state, holder, score=0):
        flags = {"state": state, "holder": holder}, {"state": "home", "holder": None}
        return [{"score": 0, "flag": flags[RED]}, {"score": score, "flag": flags[BLUE]}]

    players = {player: Named(player, "") for player in (1, 2)}
    found = flag_events(0, standings(*before), standings(*after, score), players)
    assert [(event.what, event.player and event.player.id) for event in found] == events


@pytest.mark.parametrize("team", [RED, BLUE])
def test_a_person_plays_on_either_side_and_learns_only_what_a_member_would(forts, terms, tell, team):
    settings = replace(terms(forts, RUNNERS, mode="ctf", team_size=2), team=team)
    view = ChallengeView(settings, PlayRecording(forts.map, None))
    frame = tell(view, "play", {"do": "signal", "number": 2}, elapsed=0.1)["frame"]
    you, mate = 2 * team, 2 * team + 1
    assert (frame["you"], frame["players"][0]["team"]) == (you, team)
    assert {each["by"]: each["number"] for each in frame["signals"]} == {you: 2, mate: 3}
    assert tell(view, elapsed=0.25)
    assert view.bout.match.seats.by_player[mate].mind.memory.team.latest_signal == 2
    flags = (tell(view, elapsed=0.25)["frame"]["teams"][1 - team]["flag"] for _ in range(400))
    assert next(flag for flag in flags if flag["state"] == "held") == {
        "state": "held",
        "holder": None,
        "place": None,
    }
    assert [side["team"] for side in tell(view, "finish")["result"]["sides"]] == [team, 1 - team]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--team", "blue"], "--team is for teams"),
        (["--mode", "tdm", "--record", "a.npz"], "saves duels only"),
    ],
)
def test_a_challenge_refuses_what_its_mode_lacks(smith, options, words):
    outcome = smith("challenge", "veteran", *options)
    assert (outcome.status, words in outcome.err) == (2, True)


def test_a_guest_of_the_mock_joins_its_team_and_signals_to_remote_mates_alone(forts, tell):
    server = HostServer(forts.map, mode=Mode.TDM)
    view, red, blue = MockView(server, threading.Lock()), server.connect(Port.BOT), server.connect(Port.BOT)
    red.feed(b"INIT {Name R} {Team 0}\r\n")
    blue.feed(b"INIT {Name B} {Team 1}\r\n")
    shown = tell(view, {"do": "join", "name": "Ada", "team": "blue"}, {"do": "signal", "number": 2})
    for _ in range(10):
        server.tick()
    assert (shown["scene"]["game"], server.game.player_named("Ada").team) == ("tdm", BLUE)
    assert [each.take().count(b"VMT") for each in (red, blue)] == [0, 1]


def test_the_mocks_page_and_a_spectator_tell_of_the_same_capture(forts, tell):
    server = HostServer(forts.map, [Resident("Ada", RUNNERS)], mode=Mode.CTF)
    control, stream = server.connect(Port.CONTROL), Stream(forts.map, Mode.CTF)
    control.feed(b"STARTPLRS {Humans True} {GBBots True} {UnrealBots True}\r\n")
    while not server.game.team_scores[RED] and server.game.world.time < 60:
        server.tick()
    for _ in range(4):
        server.tick()
    lines = [codec.parse_line(line) for line in control.take().decode().splitlines()]
    begins, ends = ([at for at, line in enumerate(lines) if line.kind == kind] for kind in ("BEG", "END"))
    *_, told = (stream.frame(lines[begin : end + 1]) for begin, end in zip(begins, ends, strict=True))
    own = tell(MockView(server, threading.Lock()))["frame"]
    assert (own["players"][0]["role"], told["teams"]) == (2, own["teams"])
    for frame in (own, told):
        events = [(each["what"], each["flag"], each["player"]["team"]) for each in frame["feed"]]
        assert events == [("captured", BLUE, RED), ("taken", BLUE, RED)]
