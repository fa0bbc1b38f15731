"""Commands on servers that are not set up, or not built, as `smith server` has it."""

import contextlib
import re
import subprocess
import sys
from pathlib import Path

import pytest

from arena.mock.network import LOOPBACK, serving
from arena.mock.server import MockServer
from arena.mock.variants import Variant
from bridge.gamebots.address import Address
from bridge.gamebots.connection import Port, Server
from bridge.gamebots.control import Control
from bridge.gamebots.sharing import game_speed
from evolution.venues.server.bot_client import warm_up
from smith.doctor.probe_bot import ProbeBot
from smith.doctor.protocol_checks import check_batches
from tests.scenes import room

COMPOSE = Path(__file__).parents[2] / "docker" / "compose.yaml"
DIRECT = ("--bridge", "direct")


@pytest.fixture
def mock():
    warm_up()
    with contextlib.ExitStack() as stack:

        def start(*variants, speed=40, **options):
            network = stack.enter_context(
                serving(MockServer(room().map, variants=variants, **options), speed)
            )
            return Address(LOOPBACK, *network.ports), network

        yield start


def open_connections(network):
    with network.lock:
        return [port for connection, port in network.server._connections.items() if not connection.closed]


def test_every_command_that_joins_refuses_a_team_game_by_name(smith, mock):
    address, network = mock(Variant.TEAMS)
    for command in (
        ("play", "hunter", "--seconds", 1, *DIRECT),
        ("duel", "hunter", "idle", "--seconds", 1, *DIRECT),
        ("evolve", "--generations", 1, "--population", 2, "--seconds", 1, *DIRECT),
        ("record", "--out", "ada.npz"),
        ("doctor", *DIRECT),
        ("challenge", "hunter", *DIRECT),
    ):
        outcome = smith(*command, "--server", address)
        assert outcome.status == 3, command
        assert "runs a team deathmatch (BotTeamGame)" in " ".join((outcome.out + outcome.err).split())
    assert network.server.game.world.player_limit == 0  # nobody ever joined


def test_a_team_game_is_refused_before_pogamut_joins(smith, mock, installation):
    address, _ = mock(Variant.TEAMS)
    outcome = smith("play", "hunter", "--seconds", 1, "--server", address, "--bridge", "pogamut")
    assert (outcome.status, "(BotTeamGame)" in outcome.err) == (3, True)


@pytest.mark.parametrize("bridge", ["direct", "pogamut"])
def test_instagib_is_played(smith, mock, request, bridge):
    if bridge == "pogamut":
        request.getfixturevalue("installation")
    address, _ = mock(Variant.INSTAGIB, speed=20)
    options = ("--server", address, "--bridge", bridge, "--seconds", 25, "--rounds", 1, "--json")
    assert smith("duel", "hunter", "idle", *options).json["kills"][0] > 0


def test_no_command_leaves_a_connection_on_a_server_that_misses_closed_sockets(smith, mock):
    address, network = mock(Variant.MISSED_CLOSES)
    for command in (("duel", "idle", "native:1", "--rounds", 1, "--seconds", 1, *DIRECT), ("map", "survey")):
        assert smith(*command, "--server", address).status == 0
    with game_speed(Server(address), 2):
        pass
    (health_check,) = re.findall(r"import socket.*", COMPOSE.read_text())
    subprocess.run(
        [sys.executable, "-c", health_check.rstrip('"]').replace("3001", str(address.control_port))],
        check=True,
    )
    with contextlib.closing(Control(Server(address))):
        assert open_connections(network) == [Port.CONTROL]


def test_the_doctor_names_the_tick_rate_when_batches_are_late(mock):
    address, _ = mock(tick_rate=20)
    probe = ProbeBot(Server(address))
    with contextlib.closing(probe.connection):
        result = check_batches(probe)
    assert result.verdict == "warn"
    assert "LanServerMaxTickRate to 22" in result.detail
