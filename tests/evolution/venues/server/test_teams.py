import contextlib

import pytest

from agent.bots import load_bot
from arena.mock.network import LOOPBACK, serving
from arena.mock.server import MockServer, Resident
from bridge.game.teams import BLUE, RED, Mode
from bridge.gamebots.address import Address
from bridge.gamebots.codec import message
from bridge.gamebots.connection import RefusedError, Server
from bridge.gamebots.direct import DirectLink
from bridge.maps.load import load_map
from bridge.survey.flatten import playable
from bridge.survey.run import survey_server
from evolution.rounds.opponents import External, NativeBot
from evolution.rounds.round import GameRules, Round
from evolution.venues.server.bot_client import warm_up
from evolution.venues.server.team_scoring import shares_of
from evolution.venues.server.venue import ServerVenue

VETERAN, IDLE = map(load_bot, ("veteran", "idle"))


@pytest.fixture
def match():
    warm_up()
    with contextlib.ExitStack() as stack:

        def start(mode, *residents, join=DirectLink):
            mock = MockServer(load_map("forts" if mode == Mode.CTF else "columns"), residents, mode=mode)
            server = Server(Address(LOOPBACK, *stack.enter_context(serving(mock, 50)).ports), patience=120)
            venue = stack.enter_context(contextlib.closing(ServerVenue(server, join, clock=lambda: 0.0)))

            def play(opponent, seconds, side=RED):
                rules = GameRules(mode=mode, team_size=2)
                ((_, result),) = venue.play(
                    [Round(rules.teams_of(VETERAN, opponent), seconds, rules, 1, side)]
                )
                return result

            return mock.game, play

        yield start


def total(game, team, count):
    return sum(int(player.body.tally[count]) for player in game.players if player.team == team)


def test_two_of_our_teams_get_the_servers_own_sums_on_either_side(match):
    game, play = match(Mode.TDM)
    for side in (RED, BLUE):
        result = play(VETERAN, 20.0, side)
        assert (len(result.players), result.bot.damage_dealt > 0) == (4, True)
        for count in ("kills", "deaths", "suicides", "damage_dealt", "damage_taken"):
            told = getattr(result.bot, count), getattr(result.opponent, count)
            assert told == (total(game, side, count), total(game, 1 - side, count)), count


def test_captures_are_the_servers(match):
    game, play = match(Mode.CTF)
    result = play(IDLE, 70.0, BLUE)
    assert result.lead == result.bot.captures == game.team_scores[BLUE] > 0
    assert result.bot.flag_grabs >= result.bot.captures


def test_a_team_of_natives_is_blue_and_stays_from_round_to_round(match):
    game, play = match(Mode.TDM)
    play(NativeBot(), 1.0)
    natives = [player for player in game.players if player.connection is None]
    result = play(NativeBot(), 15.0, BLUE)
    assert [player for player in game.players if player.team == BLUE] == natives
    assert (len(natives), len(result.players), result.opponent.damage_taken) == (
        2,
        4,
        result.bot.damage_dealt,
    )


def test_external_players_on_both_teams_are_refused(match):
    _, play = match(Mode.TDM, Resident("Red", IDLE), Resident("Blue", IDLE))
    with pytest.raises(RefusedError, match="has players on both teams"):
        play(External(), 1.0)


def test_a_change_of_team_spoils_the_round(match):
    def join_and_desert(server, name, terms):
        link = DirectLink(server, name, terms)
        if name == "Smith_2":
            link.exchange([message("CHANGETEAM", Team=BLUE)], 0)
        return link

    _, play = match(Mode.TDM, join=join_and_desert)
    assert play(IDLE, 2.0).fault == "Smith_2 was on the wrong team"


def test_a_survey_keeps_the_bases():
    columns = load_map("columns")
    bases = (150.0, 350.0, 44.0), (1750.0, 1550.0, 44.0)
    with serving(MockServer(columns.model_copy(update={"bases": bases}), mode=Mode.CTF), 200) as network:
        survey = survey_server(Server(Address(LOOPBACK, *network.ports), patience=120), fresh=True)
    assert survey.map.bases == playable(survey.flat).bases == bases


def test_shares_add_up():
    assert (shares_of(10, [1, 0, 2]), shares_of(4, [0, 0])) == ([3, 0, 7], [2, 2])
