import contextlib
import re
import time
from dataclasses import replace

import pytest

from agent.bots import Rule, SmithBot, load_bot
from agent.performance import Performance
from arena.mock.faults import Fault
from arena.mock.network import serving
from arena.mock.server import MockServer, Resident
from bridge.errors import UnreachableError
from bridge.gamebots.address import Address
from bridge.gamebots.capture import Capture
from bridge.gamebots.codec import message
from bridge.gamebots.connection import Connection, Port, Server
from bridge.gamebots.control import Control
from bridge.gamebots.direct import DirectLink
from bridge.gamebots.link import JoinSettings
from bridge.gamebots.sharing import NATIVE_NAME
from bridge.maps.load import load_map
from evolution.rounds.opponents import External, NativeBot
from evolution.rounds.round import Duel, GameRules
from evolution.venues.server import fault_detection, lineup
from evolution.venues.server.bot_client import warm_up
from evolution.venues.server.venue import ServerVenue

SPEED = 100
PATIENCE = 120  # the mock's first tick may have to compile
HUNTER, VETERAN, IDLE = map(load_bot, ("hunter", "veteran", "idle"))
BRIEF = Duel(HUNTER, IDLE, seconds=2.0, rules=GameRules(), seed=1)


class Rig:
    """A mock with a venue on it. Once `sabotage` is set, it is called as a round's first bot makes a move."""

    def __init__(self, stack, residents):
        self.network = stack.enter_context(serving(MockServer(load_map("columns"), residents), SPEED))
        self.server = Server(Address("127.0.0.1", *self.network.ports), patience=PATIENCE)
        self.sabotage = None
        self.links = []
        self.real_time = 0.0  # as the bots are told it, so that a loaded machine makes no lapses
        self.venue = stack.enter_context(
            contextlib.closing(ServerVenue(self.server, self.join, clock=lambda: self.real_time))
        )

    def join(self, server, name, terms):
        link = DirectLink(server, name, terms)
        exchange = link.exchange

        def exchange_with_sabotage(commands, timeout):
            if commands and name == "Smith_1" and self.sabotage:
                sabotage, self.sabotage = self.sabotage, None
                sabotage(self)
            return exchange(commands, timeout)

        link.exchange = exchange_with_sabotage
        self.links.append(link)
        return link

    @property
    def game(self):
        return self.network.server.game

    def names(self):
        with self.network.lock:
            return [player.name for player in self.game.players]

    def play(self, round_=BRIEF, **changes):
        ((_, result),) = self.venue.play([replace(round_, **changes)])
        return result

    def command(self, kind, **values):
        with contextlib.closing(Connection(self.server, Port.CONTROL, "saboteur")) as control:
            control.send([message(kind, **values), message("PING")])
            with contextlib.suppress(UnreachableError):
                control.wait_for("PONG")

    def inject(self, fault, seconds):
        with self.network.lock:
            assert self.network.injector.inject(fault, seconds)

    def kick(self, name):
        self.command("KICK", Id=self.game.player_named(name).id)

    def tally(self, name):
        with self.network.lock:
            tally = self.game.player_named(name).body.tally
            return Performance(
                tally.kills, tally.deaths, tally.suicides, tally.damage_dealt, tally.damage_taken
            )


@pytest.fixture
def rig():
    warm_up()
    with contextlib.ExitStack() as stack:
        yield lambda *residents: Rig(stack, residents)


def test_between_two_remote_bots_every_count_equals_the_arenas_own(rig):
    mock = rig()
    for swapped in (False, True):
        result = mock.play(opponent=VETERAN, seconds=90.0, swapped=swapped)
        assert [result.bot, result.opponent] == [mock.tally("Smith_1"), mock.tally("Smith_2")]
        assert result.bot.deaths + result.opponent.deaths > 0
        assert (result.valid, result.game_seconds) == (True, 90)
    assert len(mock.links) == 2


def test_a_bot_counts_on_a_server_about_the_shots_that_it_fired(rig):
    mock = rig()
    result = mock.play(opponent=VETERAN, seconds=90.0)
    for name, counted in (("Smith_1", result.bot), ("Smith_2", result.opponent)):
        with mock.network.lock:
            fired = mock.game.player_named(name).body.tally.shots
        assert 0.7 * fired <= counted.shots <= 1.1 * fired
        assert 0 < counted.distance < 90 * 460
    assert result.bot.hits + result.opponent.hits > 0


def test_a_smith_bot_reports_its_rules_use_and_decides_at_its_own_period(rig):
    bot = SmithBot(rules=(Rule(do="collect"),), decision_period=2.0)
    (decisions,) = rig().play(bot=bot, seconds=60.0).bot.rule_usage
    assert 1 <= decisions <= 30


def test_only_the_bot_whose_skill_changes_joins_again(rig):
    mock = rig()
    mock.play()
    assert mock.play(opponent=load_bot("idle:2")).valid
    assert len(mock.links) == 3
    assert [player.body.skill for player in mock.game.players] == [5, 2]


def test_a_native_bot_is_added_for_the_rounds_and_removed_at_the_end(rig):
    mock = rig(Resident(NATIVE_NAME, IDLE))  # as a killed run leaves one
    skills = []
    mock.sabotage = lambda _: skills.extend(player.body.skill for player in mock.game.players)
    result = mock.play(opponent=NativeBot(skill=7), seconds=60.0)
    assert skills == [5, 7]
    assert result.opponent.damage_dealt > 0
    assert result.opponent.kills == result.bot.deaths - result.bot.suicides
    mock.venue.close()
    assert mock.names() == []


def test_one_native_character_is_met_in_every_round_and_after_a_fault(rig):
    mock, met = rig(), set()
    for fault in (False, True, False):
        mock.sabotage = lambda _, fault=fault: (
            met.add(mock.game.player_named(NATIVE_NAME).body.accuracy),
            fault and mock.links[-1].close(),
        )
        assert mock.play(opponent=NativeBot(), seconds=6000.0 if fault else 5.0).valid != fault
    assert len(met) == 1
    mock.play(opponent=NativeBot(skill=1))
    assert [player.body.skill for player in mock.game.players] == [5, 1]
    assert mock.play().valid
    assert mock.names() == ["Smith_1", "Smith_2"]


def test_a_native_bot_that_stays_is_disarmed_before_each_round(rig):
    mock = rig()
    mock.play(opponent=NativeBot())
    deaths = mock.tally(NATIVE_NAME).suicides
    mock.venue.prepare(replace(BRIEF, opponent=NativeBot()))
    assert mock.tally(NATIVE_NAME).suicides >= deaths + 1


def test_an_external_opponent_is_whoever_is_there_and_stays(rig):
    mock = rig(Resident("Guest", HUNTER))
    result = mock.play(bot=IDLE, opponent=External(), seconds=60.0)
    assert result.opponent.damage_dealt == result.bot.damage_taken > 0
    assert mock.names() == ["Guest", "Smith_1"]


def test_a_stranger_on_the_server_is_named_before_a_round_between_our_own_bots(rig, monkeypatch):
    monkeypatch.setattr(lineup, "TIME_TO_LEAVE", 0.01)
    with pytest.raises(UnreachableError, match=r"has other players \(Guest\).*`external`"):
        rig(Resident("Guest", IDLE)).play()


def test_weapon_stay_is_set_for_the_round_and_put_back_afterwards(rig):
    mock = rig()
    mock.play(rules=GameRules(weapon_stay=True))
    assert mock.game.world.weapon_stay
    mock.venue.close()
    assert not mock.game.world.weapon_stay


def test_the_ports_are_waited_for_while_the_map_reloads(rig, monkeypatch):
    mock, closed = rig(), [True, True]
    monkeypatch.setattr(MockServer, "is_between_matches", property(lambda _: closed and closed.pop()))
    monkeypatch.setattr("bridge.gamebots.control.LOADING_POLL", 0)
    assert mock.play(rules=GameRules(weapon_stay=True)).valid
    assert not closed


def test_no_reload_drops_an_external_opponent(rig):
    mock = rig(Resident("Guest", IDLE))
    with pytest.raises(UnreachableError, match=r"would drop Guest. Add --set game.weapon_stay=false"):
        mock.play(opponent=External(), rules=GameRules(weapon_stay=True))
    assert not mock.game.weapon_stay


@pytest.mark.parametrize(
    ("opponent", "sabotage", "fault"),
    [
        (IDLE, lambda mock: mock.links[0].close(), "Lost the connection|left the match"),
        (IDLE, lambda mock: mock.kick("Smith_2"), "removed Smith_2|left the match"),
        (NativeBot(), lambda mock: mock.kick(NATIVE_NAME), "left the match"),
        (IDLE, lambda mock: mock.command("CONFGAME", Restart=True), "somebody else restarted"),
        (
            IDLE,
            lambda mock: mock.command("CHANGEMAP", MapName="columns"),
            "changed its map|Lost the connection",
        ),
    ],
)
def test_a_spoiled_round_is_not_scored_and_the_next_is_sound(rig, opponent, sabotage, fault):
    mock = rig()
    mock.sabotage = sabotage
    spoiled = mock.play(opponent=opponent, seconds=6000.0)
    assert re.search(fault, spoiled.fault)
    assert (spoiled.bot, spoiled.game_seconds) == (Performance(), 0)
    assert mock.play(opponent=opponent).valid


def test_a_player_who_joins_spoils_the_round(rig):
    mock = rig()
    mock.sabotage = lambda _: mock.command("ADDBOT", Name="Guest")
    assert mock.play().fault == "Guest joined the fight"


def test_a_server_that_moved_to_another_map_is_not_played_on_but_changed_back(rig):
    mock = rig()
    mock.sabotage = lambda _: mock.command("CHANGEMAP", MapName="duel")
    assert not mock.play(seconds=6000.0).valid
    with pytest.raises(UnreachableError, match="now runs duel, not columns"):
        mock.play()
    assert mock.play().valid
    assert mock.game.layout.name == "columns"


@pytest.mark.parametrize(
    ("fault", "opponent", "reason"),
    [
        (Fault.DROP, IDLE, "Lost the connection|left the match"),
        (Fault.GARBLE, VETERAN, "garbled line"),
        (Fault.FREEZE, IDLE, "paused while the clock ran"),
        (Fault.NO_OPPONENT, NativeBot(), "left the match"),
        (Fault.INTRUDER, IDLE, "Intruder joined the fight"),
    ],
)
def test_an_injected_fault_spoils_the_round(rig, fault, opponent, reason):
    mock = rig()
    mock.sabotage = lambda _: mock.inject(fault, seconds=PATIENCE)
    assert re.search(reason, mock.play(opponent=opponent, seconds=6000.0).fault)


def test_a_lapse_spoils_the_round(rig):
    def stand_still(mock):
        until = mock.game.time + 5
        while mock.game.time < until:
            time.sleep(0.01)
        mock.real_time += 2 * fault_detection.LAPSE

    mock = rig()
    mock.sabotage = stand_still
    assert "out of touch" in mock.play(seconds=600.0).fault


def test_harmless_faults_all_at_once_leave_every_count_exact(rig):
    mock = rig()

    def do_all(_):
        for fault in (Fault.SPLIT, Fault.NOISE, Fault.JITTER, Fault.FULL, Fault.SPECTATOR):
            mock.inject(fault, seconds=PATIENCE)
        mock.inject(Fault.PAUSE, seconds=0.2)

    mock.sabotage = do_all
    for _ in range(2):  # the spectator joins in one round, and is there from the start of the next
        result = mock.play(opponent=VETERAN, seconds=40.0)
        assert [result.bot, result.opponent] == [mock.tally("Smith_1"), mock.tally("Smith_2")]
        assert result.valid


def test_guests_may_be_allowed(rig):
    mock = rig()
    mock.sabotage = lambda _: mock.inject(Fault.INTRUDER, seconds=PATIENCE)
    for _ in range(2):
        result = mock.play(bot=IDLE, seconds=30.0, rules=GameRules(allow_guests=True))
        assert result.valid
        assert result.bot.damage_dealt == result.opponent.damage_dealt == 0


def test_the_ghost_of_a_half_open_connection_is_removed(rig):
    mock = rig()
    mock.play()
    ghost = DirectLink(mock.server, "Smith_2", JoinSettings(5, 0.25))  # as the server sees one
    mock.links[1].close()
    with pytest.raises(UnreachableError, match=r"Lost the connection|has other players \(Smith_2"):
        mock.play()
    assert mock.play().valid
    assert mock.names() == ["Smith_1", "Smith_2"]
    ghost.close()


@pytest.mark.parametrize(
    ("command", "fault"),
    [
        ({"kind": "SETGAMESPEED", "Speed": 4.0}, "the game's speed changed"),
        ({"kind": "CONFGAME", "WeaponStay": True}, "the game's rules changed"),
    ],
)
def test_no_round_is_scored_across_a_change_of_speed_or_rules_and_the_change_is_undone(rig, command, fault):
    mock = rig()
    assert mock.play().valid
    mock.sabotage = lambda _: mock.command(**command)
    assert mock.play(seconds=600.0 if "Speed" in command else 2.0).fault == fault
    assert mock.play().valid
    assert (mock.game.speed, mock.game.world.weapon_stay) == (1, False)


def test_a_guest_is_told_once_how_to_watch(rig, monkeypatch):
    monkeypatch.setattr(lineup, "TIME_TO_LEAVE", 0.01)
    mock = rig()
    with contextlib.closing(DirectLink(mock.server, "Guest", JoinSettings(5, 0.25))) as guest:
        for _ in range(2):
            with pytest.raises(UnreachableError, match="--remove-guests"):
                mock.play()
        heard = guest.exchange([message("PING")], 1)
        while not any(line.kind == "PONG" for line in heard):
            heard += guest.exchange([], 1)
    (chat,) = [line.text("Text") for line in heard if line.kind == "VMT"]
    assert "?SpectatorOnly=1" in chat


def test_only_a_human_is_told_to_disconnect(rig, tmp_path):
    with contextlib.closing(Capture(tmp_path / "lines")) as capture:
        server = replace(rig().server, capture=capture)
        with contextlib.closing(Control(server)) as control:
            for player_id in ("DM-GBxPlayer1.RemoteBot12", "DM-A.GBxBot3", "DM-A.ObservedPlayer04"):
                control.remove(player_id)
    sent = re.findall("> (CONSOLE.*)", (tmp_path / "lines").read_text(encoding="latin-1"))
    assert sent == ["CONSOLE {Command disconnect} {Id DM-A.ObservedPlayer04}"]
