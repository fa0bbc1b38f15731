"""Mates, flags, scores and signals: a client makes of the mock's lines what the arena would have told it."""

import contextlib
import functools

import pytest

from arena import match
from arena.mock.network import LOOPBACK, serving
from arena.mock.server import MockServer
from arena.players.perception import observe
from bridge.game.constants import DEFAULT_BATCH_PERIOD
from bridge.game.teams import BLUE, RED, FlagState, Mode
from bridge.gamebots.address import Address
from bridge.gamebots.codec import encode, message
from bridge.gamebots.commands import commands_for
from bridge.gamebots.connection import Port, Server
from bridge.gamebots.direct import DirectLink
from bridge.gamebots.inventory import Inventory
from bridge.gamebots.link import JoinSettings
from bridge.gamebots.player_ids import PlayerIds
from bridge.maps.load import load_map
from bridge.orders import Orders, Signal
from bridge.pogamut import PogamutLink
from bridge.records import new
from bridge.world import Observation
from tests.contract.ways import PATIENCE, SKILL, TICKS_PER_DECISION, WireWay

ENEMY, MATE, ME = range(3)


@pytest.mark.parametrize("bridge", ["direct", "pogamut"])
def test_a_blue_bot_is_told_what_the_arena_would_tell_it(request, bridge):
    join = (
        DirectLink
        if bridge == "direct"
        else functools.partial(PogamutLink, request.getfixturevalue("pogamut"))
    )
    forts = load_map("forts")
    server = MockServer(forts, mode=Mode.CTF)
    enemy, mate = server.connect(Port.BOT), server.connect(Port.BOT)
    for other, team in ((enemy, RED), (mate, BLUE)):
        other.feed(encode([message("INIT", Team=team), message("CONF", SynchronousOff=True)]))
    server.tick()
    terms = JoinSettings(SKILL, DEFAULT_BATCH_PERIOD, BLUE)
    with serving(server, speed=50) as network:
        address = Server(Address(LOOPBACK, *network.ports), patience=PATIENCE)
        with contextlib.closing(join(address, "Ada", terms)) as link:
            way, level, base = WireWay(network, link), server.game.level, complex(*forts.bases[RED][:2])
            signal = new(Signal, number=2, position=10 + 20j, z=44, has_enemy=True, enemy_position=5j)
            (sent,) = commands_for(new(Orders, signal=signal), PlayerIds([]), Inventory(), team=BLUE)
            with network.lock:
                way.world.team_scores[BLUE] = 2
                for player, place in ((ENEMY, base + 120 + 90j), (MATE, base), (ME, base + 250)):
                    match.kill(way.world, level, player)
                    assert match.spawn_at(way.world, level, player, place, -1 + 0j)
                mate.feed(encode([message("MESSAGE", Text="hello", TeamIndex=BLUE), sent]))
            seen, truth = way.look_after(6 * TICKS_PER_DECISION), new(Observation)
            with network.lock:
                observe(way.world, level, ME, truth)

    assert (way.atlas.bases == server.game.stage.atlas.bases).all()
    assert (seen.mode, seen.me.team, seen.team_lead) == (Mode.CTF, BLUE, 2)
    assert (seen.player_count, seen.players[0].player) == (1, ENEMY)
    assert (seen.mate_count, seen.mates[0].position) == (1, truth.mates[0].position)
    assert (seen.own_flag, seen.enemy_flag) == (truth.own_flag, truth.enemy_flag)
    assert (seen.enemy_flag.state, seen.enemy_flag.holder) == (FlagState.HELD, MATE)
    assert (seen.signal_count, seen.signals[0]) == (1, signal)
