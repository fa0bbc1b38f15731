"""`smith mock --explain`, and the fixture for a user's tests."""

import json
import os
import socket
import subprocess
import sys

import pytest

from arena.mock.server import MockServer
from bridge.gamebots.connection import Port
from bridge.maps.load import load_map
from smith.testing import running_mock
from tests.conftest import CHECKOUT

JOIN = "INIT {Name Ada}\r\n"


def explained(port, *texts):
    reasons = []
    server = MockServer(load_map("columns"), explain=lambda _, reason: reasons.append(reason))
    client = server.connect(port)
    for text in texts:
        client.feed(text.encode())
        server.tick()
    return reasons


@pytest.mark.parametrize(
    ("texts", "reason"),
    [
        (["INIT\n"], "Send CRLF"),
        (["STOP\r\n"], "Send INIT first"),
        (["INIT {DesiredSkill 0}\r\n"], "becomes 7"),
        (["INIT {ManualSpawn True}\r\n", "STOP\r\n"], "Wait for SPW"),
        ([JOIN, JOIN], "once the bot has joined"),
        ([JOIN, " STOP\r\n"], "white space"),
        ([JOIN, "MOVE{FirstLocation 1,2,3}\r\n"], "before the brace"),
        ([JOIN, "SHOT\r\n"], "Did you mean SHOOT?"),
        ([JOIN, "ADDBOT\r\n"], "on the control port"),
        ([JOIN, "THROW\r\n"], "does not simulate"),
        ([JOIN, "MOVE {Location 1,2,3}\r\n"], "does not read Location. It reads FirstLocation"),
        ([JOIN, "TURNTO\r\n"], "needs Target or Rotation or Location"),
        ([JOIN, "TURNTO {Target nobody}\r\n"], "has that Id"),
        ([JOIN, "ROTATE {Amount lots}\r\n"], "not a number"),
        ([JOIN, "ADDINV {Type Nonsense}\r\n"], "no such pickup"),
        ([JOIN, "MOVE {FirstLocation 1, 2, 3}\r\n"], "three numbers"),
        ([JOIN, "SHOOT {Alt}\r\n"], "{Alt} has no space"),
        ([JOIN, "SHOOT {Target Bob}\r\n"], "not a name"),
        ([JOIN, "JUMP\r\n", "JUMP\r\n"], "in the air"),
        ([JOIN, "DODGE {Direction 1,0,0}\r\n" * 2], "once in 1 s"),
        ([JOIN, "CHANGEWEAPON {Id rocket}\r\n"], "columns.AssaultRifle"),
        ([JOIN, "CONF {visiontime 0.1}\r\n"], "Write VisionTime"),
        ([JOIN, "CONF {VisionTime 3}\r\n"], "from 0.05 to 2"),
    ],
)
def test_a_bots_line_that_would_be_dropped_gets_its_reason(texts, reason):
    (given,) = explained(Port.BOT, *texts)
    assert reason in given


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("KICK {Id Ada}", "No player"),
        ("CHANGEMAP {MapName x}", "columns"),
        ("SETGAMESPEED {Speed 99}", "to 50"),
    ],
)
def test_so_does_a_controllers(text, reason):
    (given,) = explained(Port.CONTROL, f"{text}\r\n")
    assert reason in given


def test_smiths_own_client_sends_nothing_wrong(smith):
    with running_mock("gallery", speed=20) as mock:
        server = ("--server", mock.address, "--bridge=direct")
        assert smith("duel", "champion", "native:4", *server, "--rounds=1", "--seconds=30").status == 0
    # These depend on when a line arrives, which its sender cannot know.
    in_flight = ("The bot is dead", "JUMP is ignored in the air", "A bot may dodge once")
    assert [each for each in mock.dropped if not each.reason.startswith(in_flight)] == []


def test_the_command_logs_the_line_and_the_reason(start_smith):
    process = start_smith("mock", "--port=0", "--explain", "--json")
    with socket.create_connection(("127.0.0.1", json.loads(process.stdout.readline())["bot_port"])) as client:
        client.sendall(b"STOP \x1b[2J\r\n")
        logged = next(line for line in process.stderr if "Send INIT first" in line)
    assert ("STOP" in logged, "\x1b" in logged) == (True, False)


def test_the_example_of_a_users_test_passes(tmp_path):
    (tmp_path / "test_it.py").write_bytes((CHECKOUT / "examples/test_my_bot.py").read_bytes())
    environment = os.environ | {"PYTHONPATH": str(CHECKOUT), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    command = [sys.executable, "-m", "pytest", "-p", "pytest_smith", "--strict-markers"]
    outcome = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert "1 passed" in outcome.stdout, outcome.stdout
