"""A second command on a busy server, and the next command after a killed one."""

import contextlib

import pytest

from agent.bots import load_bot
from arena.mock.network import serving
from arena.mock.server import MockServer, Resident
from bridge.gamebots import claims, sharing
from bridge.gamebots.address import Address
from bridge.gamebots.connection import Server
from bridge.gamebots.sharing import BusyError, game_speed
from evolution.rounds.opponents import External, NativeBot
from evolution.rounds.round import Duel, GameRules
from evolution.venues.server.bot_client import warm_up
from evolution.venues.server.venue import ServerVenue
from tests.scenes import room

IDLE = load_bot("idle")
ROUND = Duel(IDLE, NativeBot(), seconds=2.0, rules=GameRules(weapon_stay=True), seed=1)
BRIEFLY = ("--bridge", "direct", "--seconds", 1)
AS_THE_RUN_SET_IT = (4, True, ["Smith_1", "Smith_native"])


class Host:
    def __init__(self, stack, residents):
        self.network = stack.enter_context(serving(MockServer(room().map, residents), speed=60))
        self.server = Server(Address("127.0.0.1", *self.network.ports), patience=120)
        self.option = ("--server", self.server.address)
        self._stack = stack

    def begin(self, round_=ROUND):
        venue = ServerVenue(self.server, speed=4, clock=lambda: 0.0)
        self._stack.callback(venue.close)
        return venue, venue.prepare(round_)

    def kill(self, venue):
        """The locks end, and the server has not yet noticed that the connections did."""
        for claim in (venue._use._rounds, venue._use._speed):
            claim._lock.close()
            claim.is_ours = False

    def state(self):
        with self.network.lock:
            game = self.network.server.game
            return game.speed, game.world.weapon_stay, [player.name for player in game.players]


@pytest.fixture
def host():
    warm_up()
    with contextlib.ExitStack() as stack:
        yield lambda *residents: Host(stack, residents)


def test_no_second_command_touches_a_busy_server(smith, host):
    mock = host()
    venue, prepared = mock.begin()
    by_name = ("--server", str(mock.server.address).replace("127.0.0.1", "localhost"))
    for command in (
        ("duel", "hunter", "idle", *BRIEFLY, *by_name),
        ("duel", "hunter", "idle", *BRIEFLY, *mock.option, "--speed", 4),
        ("play", "hunter", *BRIEFLY, *mock.option),
        ("map", "survey", *mock.option, "--speed", 2),
    ):
        outcome = smith(*command)
        assert (outcome.status, "is in use: another Smith command (process" in outcome.err) == (3, True)
        assert mock.state() == AS_THE_RUN_SET_IT
    assert venue.fight(prepared).valid


def test_a_run_on_another_machine_is_known_by_its_bots(smith, host, monkeypatch, tmp_path):
    mock = host()
    mock.begin()
    monkeypatch.setattr(claims, "cache_folder", lambda: tmp_path)
    monkeypatch.setattr(sharing, "TIME_TO_LEAVE", 0)
    abandoned = claims.ServerClaim(mock.server.address, claims.Subject.ROUNDS)  # here, on an earlier day
    abandoned.take()
    abandoned.update(weapon_stay=False)
    abandoned.release()
    outcome = smith("duel", "hunter", "idle", *BRIEFLY, *mock.option, "--speed", 2)
    assert (outcome.status, "has its bots there (Smith_1)" in outcome.err) == (3, True)
    assert mock.state() == AS_THE_RUN_SET_IT


@pytest.mark.parametrize("command", [("duel", "idle", "idle", "--rounds", 1), ("play", "idle")])
def test_the_next_command_puts_back_what_a_killed_one_left(smith, host, command, survey_cache):
    mock = host()
    venue, _ = mock.begin()
    mock.kill(venue)
    outcome = smith(*command, *BRIEFLY, *mock.option)
    assert (outcome.status, "Putting back what an earlier command left" in outcome.err) == (0, True)
    speed, weapon_stay, names = mock.state()
    assert (speed, weapon_stay, "Smith_native" in names) == (1, False, False)
    assert not list(survey_cache.rglob("*.json"))


def test_a_bot_may_join_a_run_that_plays_whoever_is_there(smith, host):
    mock = host(Resident("Guest", IDLE))
    mock.begin(Duel(IDLE, External(), 2.0, GameRules(), seed=1))
    assert smith("play", "idle", *BRIEFLY, *mock.option, "--speed", 4).status == 0
    assert mock.state()[0] == 4


def test_commands_share_a_speed_and_the_first_sets_it_back(host):
    mock = host()
    with game_speed(mock.server, 2):
        with game_speed(mock.server, 2), pytest.raises(BusyError, match="has set another speed"):
            ServerVenue(mock.server, speed=3)
        assert mock.state()[0] == 2
    assert mock.state()[0] == 1


def test_a_guest_is_removed_if_that_is_asked_for(smith, host):
    mock = host(Resident("Guest", IDLE))
    outcome = smith("duel", "idle", "idle", "--rounds", 1, *BRIEFLY, *mock.option, "--remove-guests")
    assert (outcome.status, "Removing a guest" in outcome.err) == (0, True)
    assert "Guest" not in mock.state()[2]
