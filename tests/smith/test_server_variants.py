"""Commands on servers that are not set up, or not built, as `smith server` has it."""

import contextlib
import re
import subprocess
import sys
from pathlib import Path

import pytest

from agent.bots import load_bot
from arena.mock.messages import handshake
from arena.mock.network import LOOPBACK, serving
from arena.mock.server import MockServer
from arena.mock.variants import Variant
from bridge.game.teams import Mode
from bridge.gamebots.address import Address
from bridge.gamebots.connection import Port, Server
from bridge.gamebots.control import Control
from bridge.gamebots.modes import GAME_TYPES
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


def test_rounds_of_another_mode_than_the_servers_are_refused_by_name(smith, mock):
    address, network = mock(Variant.TEAMS)
    for command in (
        ("duel", "hunter", "idle", "--seconds", 1, *DIRECT),
        ("evolve", "ctf", "--generations", 1, "--seconds", 1, *DIRECT),
        ("record", "--out", "ada.npz"),
    ):
        outcome = smith(*command, "--server", address)
        assert outcome.status == 3, command
        assert "runs a team deathmatch (BotTeamGame)" in " ".join((outcome.out + outcome.err).split())
    assert network.server.game.world.player_limit == 0  # nobody ever joined


@pytest.mark.parametrize("bridge", ["direct", "pogamut"])
def test_a_game_that_smith_does_not_play_is_refused(smith, mock, request, monkeypatch, bridge):
    if bridge == "pogamut":
        request.getfixturevalue("installation")
    monkeypatch.setattr(handshake, "GAME_TYPES", GAME_TYPES | {Mode.TDM: "BotBombingRun"})
    address, _ = mock(Variant.TEAMS)
    outcome = smith("play", "hunter", "--seconds", 1, "--server", address, "--bridge", bridge)
    assert (outcome.status, "(BotBombingRun)" in outcome.err) == (3, True)


def test_a_bot_plays_on_the_team_that_it_is_told(smith, mock):
    play = ("play", "hunter", "--seconds", 1, *DIRECT, "--team", "blue", "--json", "--server")
    assert smith(*play, mock(mode=Mode.TDM)[0]).json["team"] == "blue"
    refused = smith(*play, mock()[0])
    assert (refused.status, "--team" in refused.err) == (2, True)


def test_a_team_evolves_on_a_server_and_a_free_for_all_does_not(smith, mock):
    address, _ = mock(mode=Mode.TDM, weapon_stay=True)
    small = [f"--set=live_playoff.{key}=1" for key in ("finalists", "rounds", "judging_rounds")]
    small += [f"--set={key}" for key in ("game.team_size=2", "trials.heats=1", "elitist.parents=1")]
    evolve = ("evolve", "teams", "--generations", 1, "--population", 2, "--seconds", 1, "--out", "run")
    assert smith(*evolve, *small, "--opponent", "native:3", *DIRECT, "--server", address).status == 0
    assert load_bot("run").kind == "team"
    refused = smith("duel", "hunter", "idle", "--players", 3, *DIRECT, "--server", address)
    assert (refused.status, "A free-for-all of 3" in refused.err) == (2, True)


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
