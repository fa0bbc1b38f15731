"""Pogamut's own clients, unmodified, on the mock."""

import contextlib
import re
import time

from agent.bots import load_bot
from arena.mock.network import LOOPBACK, serving
from arena.mock.server import MockServer
from bridge.game.weapons_and_items import Weapon
from bridge.gamebots.codec import line_of
from tests.bridge.pogamut.scripted_server import ScriptedServer
from tests.heights import HALL, STARTS, built, room

PATIENCE = 180

# What HunterBot never asks for, so that Pogamut's lexer meets the answers too.
ERRANDS = (
    "ADDRAY {Id Default}",
    "CONF {AutoTrace True}",
    "FTRACE {Id f} {To 0,0,0}",
    "CHECKREACH {Id r} {Location 0,0,0}",
    "GETPATH {Id p} {Location 1800,800,44}",
    "GETITC {Type XWeapons.RocketLauncherPickup}",
    "GETITC {Type XWeapons.FlakAmmoPickup}",
    "GETITC {Type XPickups.UDamagePack}",
    "ADDINV {Type XWeapons.ShockAmmoPickup}",
    "PAUSE {PauseBots True}",
    "PAUSE {PauseBots False}",
    "JUMP",
    "PING",
)
# The real server writes one field in each of these answers that Pogamut does not know.
MISMATCHES = ("TRACE {Id t} {To 0,0,0}", "CHECKREACH {Id r} {Target DM-Hall.PathNode1}")


def test_hunterbot_arms_itself_kills_and_dies_with_no_warning_of_our_making(pogamut, hunter_bot, hall):
    with serving(MockServer(hall), speed=4) as network:
        game = network.server.game
        hunter = pogamut.host_bot(hunter_bot, LOOPBACK, network.ports.bot)
        control = pogamut.connect_control(LOOPBACK, network.ports.control)
        (player,) = game.players

        def wait_until(condition):
            deadline = time.monotonic() + PATIENCE
            while not condition():
                assert hunter.ending() is None, hunter.warnings()
                assert time.monotonic() < deadline
                time.sleep(0.05)

        def say(*lines):
            with network.lock:
                player.connection.feed("".join(f"{line}\r\n" for line in lines).encode())

        def parse_warnings(client):
            return " ".join(warning.text for warning in client.warnings() if warning.from_lexer)

        assert control.agent.getMapName() == "DM-Hall"
        wait_until(lambda: player.body.owns[Weapon.SHOCK_RIFLE])
        say(*ERRANDS)
        with network.lock:
            victim = game.add_native(load_bot("idle"), "Victim")
        wait_until(lambda: player.body.tally.kills)
        with network.lock:
            game.remove(victim)
            game.add_native(load_bot("veteran:7"), "Avenger")
        wait_until(lambda: player.body.tally.deaths > player.body.tally.suicides)
        assert parse_warnings(hunter) == ""
        say(*MISMATCHES)
        wait_until(lambda: "RCH" in parse_warnings(hunter))

        assert set(re.findall(r"MSG_(\w+)", parse_warnings(hunter))) == {"TRC", "RCH"}
        assert parse_warnings(control) == ""
        assert control.ending() is None


def test_pogamut_parses_all_that_a_map_with_height_adds(pogamut, new_table):
    lava = [{"corners": [(600, 0, -10), (700, 600, 10)]}]
    rooms = [HALL, room(1000, 200, 1200, 400), room(1200, 0, 2000, 600, -100)]
    doors = [{"jambs": [(1100, 200, 44), (1100, 400, 44)]}]
    bot = new_table(built(rooms, STARTS, lava=lava, doors=doors)).connect()
    listed = bot.ask("READY")
    played = bot.ask("INIT {Location 500,300,44}", "MOVE {FirstLocation 1500,300,44}", ticks=80)
    assert {"VCH", "MOV", "FAL", "LAND", "DAM"} <= set(played.kinds)
    with contextlib.closing(ScriptedServer()) as server:
        server.lists = list(map(line_of, listed))
        joined = server.admit(lambda host, port: pogamut.join(host, port, "Ada"))
        news = (line for line in played[played.kinds.index("BEG") :] if line.kind != "SLF")  # it has its own
        server.send(*map(line_of, news), "PONG {Time 0}")
        while "PONG" not in (line.kind for line in joined.exchange([], 0.05)):
            pass
        assert [warning.text for warning in joined.warnings() if warning.from_lexer] == []
        joined.leave()
