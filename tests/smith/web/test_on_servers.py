import contextlib
import json
import threading
import time

import pytest

from agent.bots import load_bot
from arena import match
from arena.mock.network import serving
from arena.mock.server import MockServer, Port, Resident
from bridge.errors import InputError
from bridge.game.capacities import MAX_PLAYERS
from bridge.gamebots.address import Address
from bridge.gamebots.capture import Capture
from bridge.gamebots.connection import Server
from bridge.maps.load import load_map
from bridge.survey.run import survey_server
from smith.web.views.mock import HostServer, MockView
from smith.web.views.server import Spectator, SpectatorView

JOIN = {"do": "join", "name": "Ada"}


def eventually(look):
    deadline = time.monotonic() + 120
    while not (found := look()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def run(server, ticks):
    for _ in range(ticks):
        server.tick()


@pytest.fixture
def hosted(room):
    server = HostServer(room)
    return server, MockView(server, threading.Lock())


def test_a_guest_fights_a_remote_bot_which_hears_of_it_as_of_any_player(hosted, tell):
    server, show = hosted
    bot = server.connect(Port.BOT)
    bot.feed(b"INIT {Name Remote}\r\n")
    run(server, 5)
    tell(show, JOIN, {"do": "hands", "fire": "primary"})
    run(server, 200)
    lines = bot.take().decode().splitlines()
    guest = server.game.player_named("Ada")
    assert any(line.startswith("PLR") and "{Name Ada}" in line for line in lines)
    assert any(line.startswith(f"DIE {{Killer {guest.id}}}") for line in lines)
    kill = tell(show)["frame"]["feed"][-1]
    assert (kill["killer"]["name"], kill["victim"]["name"]) == ("Ada", "Remote")
    show.close()
    assert [player.name for player in server.game.players] == ["Remote"]


def test_a_guest_stays_through_a_change_of_map_but_not_through_a_kick(hosted, tell):
    server, show = hosted
    tell(show, JOIN)
    server.connect(Port.CONTROL).feed(b"CHANGEMAP {MapName columns}\r\n")
    run(server, 2)
    shown = tell(show)
    assert (shown["scene"]["detail"], shown["frame"]["you"]) == ("columns", 0)
    server.connect(Port.CONTROL).feed(f"KICK {{Id {server.game.players[0].id}}}\r\n".encode())
    run(server, 2)
    shown = tell(show)
    assert (shown["frame"]["players"], "removed you" in shown["notice"]["text"]) == ([], True)


def test_a_guest_sees_nothing_until_it_has_a_body(tell):
    server = HostServer(load_map("columns"), [Resident("Bob", load_bot("idle"))])
    run(server, 2)
    server.game.world.pickups[0].appears = 99
    frame = tell(MockView(server, threading.Lock()), JOIN)["frame"]
    assert ["body" in player for player in frame["players"]] == [False, False]
    assert all(frame["items"])


def test_a_full_match_takes_no_guest(room, tell):
    server = HostServer(room, [Resident("idle", load_bot("idle"))] * MAX_PLAYERS)
    with pytest.raises(InputError, match="The match is full"):
        tell(MockView(server, threading.Lock()), JOIN)


def test_a_spectator_only_asks_and_comes_back_after_a_change_of_map(room, tell, tmp_path, monkeypatch):
    monkeypatch.setattr("smith.web.views.server.RETRY_PERIOD", 0.05)
    monkeypatch.setattr("bridge.survey.run.cache_folder", lambda: tmp_path)
    mock = MockServer(room, [Resident("Bob", load_bot("idle"))])
    with serving(mock, speed=10) as network, contextlib.closing(Capture(tmp_path / "lines")) as capture:
        address = Address("127.0.0.1", *network.ports)
        survey_server(Server(address))
        spectator = Spectator(Server(address, capture))
        with spectator.watching():
            show = SpectatorView(spectator)
            assert len(tell(show)["scene"]["map"]["floors"]) == 1
            (bob,) = eventually(lambda: tell(show).get("frame"))["players"]
            assert complex(bob["body"]["x"], bob["body"]["y"]) == mock.game.players[0].body.position
            mock.game.next_map = "columns"
            scene = eventually(lambda: tell(show).get("scene"))
    assert (scene["map"]["floors"], len(scene["map"]["links"]) > 0) == ([], True)
    assert scene["detail"].startswith("columns · paths only")
    sent = {
        line.partition(" > ")[2].split()[0]
        for line in (tmp_path / "lines").read_text().splitlines()
        if " > " in line
    }
    assert sent == {"READY", "ENDPLRS", "GETNAVS", "GETINVS", "STARTPLRS", "QUIT"}


def test_a_challenged_bot_stays_on_the_server_through_a_death_and_a_change_of_map(start_smith):
    mock = MockServer(load_map("duel"))

    def living():
        with network.lock:
            player = mock.game.player_named("Ada")
            return player if player and player.body.alive else None

    with serving(mock, speed=5) as network:
        address = Address("127.0.0.1", *network.ports)
        process = start_smith(
            "challenge", "hunter", "--server", address, "--bridge=direct", "--name=Ada", "--json"
        )
        invitation = json.loads(process.stdout.readline())
        assert invitation["spectate"] == "open 127.0.0.1:7777?SpectatorOnly=1"
        player = eventually(living)
        with network.lock:
            match.kill(mock.game.world, mock.game.level, player.slot)
        eventually(living)
        mock.game.next_map = "columns"
        eventually(lambda: mock.game.stage.map.name == "columns" and living() and living().body.velocity)
