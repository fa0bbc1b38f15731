"""What a bot sends on a map with height, over a link that navigates as Pogamut's does."""

import math
import threading

import pytest

from agent.bots import load_bot
from arena.mock.server import MockServer
from bridge.gamebots.address import Address
from bridge.gamebots.codec import MessageReader, encode, message
from bridge.gamebots.connection import Port, Server
from evolution.venues.server.bot_client import BotClient, join_settings_of
from tests.heights import shelf
from tests.scenes import room


class LockstepLink:
    navigates = True

    def __init__(self, server, place):
        self._server, self._connection, self.sent = server, server.connect(Port.BOT), []
        self._connection.feed(encode([message("READY"), message("INIT", ManualSpawn=True)]))
        self._server.tick()
        self.handshake = MessageReader().feed(self._connection.take())
        self._connection.feed(encode([message("RESPAWN", StartLocation=place)]))

    def exchange(self, commands, _timeout):
        self.sent += [command.kind for command in commands]
        self._connection.feed(encode(commands))
        self._server.tick()
        return MessageReader().feed(self._connection.take())

    def close(self):
        self._connection.hang_up()


def commands_of_hunter(stage, rival_in_view):
    server, hunter = MockServer(stage.map), load_bot("hunter")
    if rival_in_view:
        LockstepLink(server, (1200.0, 300.0, 164.0))
    link = LockstepLink(server, (100.0, 300.0, 44.0))
    client = BotClient(
        Server(Address("127.0.0.1", 0, 0, 0), patience=math.inf),
        lambda *_: link,
        "Ada",
        join_settings_of(hunter),
    )
    client.prepare(hunter, seed=0, seconds=2)
    client.play(threading.Event())
    return set(link.sent)


@pytest.mark.parametrize(("rival_in_view", "moves_by"), [(True, "MOVE"), (False, "GOTO")])
def test_with_height_it_asks_for_rays_and_our_pilot_does_the_chasing(rival_in_view, moves_by):
    sent = commands_of_hunter(shelf("jump")[0], rival_in_view)
    assert sent & {"ADDRAY", "MOVE", "GOTO"} == {"ADDRAY", moves_by}


def test_on_a_flat_map_it_needs_no_rays_and_leaves_the_chase_to_the_link():
    assert commands_of_hunter(room(), rival_in_view=True) & {"ADDRAY", "MOVE", "GOTO"} == {"GOTO"}
