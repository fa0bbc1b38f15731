"""`smith doctor`, against the mock as it is and with things wrong with it."""

import contextlib
import json
import socket

import pytest

from arena.mock.network import serving
from arena.mock.server import MockServer
from bridge.gamebots.address import Address
from bridge.gamebots.connection import Connection, Server
from bridge.maps.load import load_map
from bridge.support.user_folders import cache_folder
from smith.doctor.result import CheckStatus
from smith.doctor.server_checks import check_server

DIRECT = ("--bridge", "direct")


@pytest.fixture
def mock():
    with contextlib.ExitStack() as stack:

        def start(**options):
            network = stack.enter_context(serving(MockServer(load_map("duel"), **options), speed=10))
            return Address("127.0.0.1", *network.ports), network.server

        yield start


def verdicts(report):
    return {check["check"]: check["verdict"] for check in report["checks"]}


def test_a_healthy_server_passes_and_is_measured(smith, mock, tmp_path):
    address, _ = mock(read_limit=1000)
    report = smith("doctor", "--server", address, *DIRECT, "--capture", "traffic.txt", "--json").json
    assert set(verdicts(report).values()) == {"pass"}, report
    assert {"join", "move", "turn", "fire", "trace", "leave", "drop", "cache"} <= set(verdicts(report))
    measured = report["measured"]
    assert measured["batch_periods"] == {"0.25": 0.25, "0.1": 0.1}
    assert (measured["bytes_per_tick"], measured["tick"], measured["decimals"]) == (1000, 0.05, 2)
    assert measured["turn_rate"] == pytest.approx(330, abs=5)
    assert "> DISCONNECT" in (tmp_path / "traffic.txt").read_text()


def test_limits_and_thinned_batches_are_warned_of_in_plain_lines(smith, mock):
    address, server = mock()
    server.game.goal_score = 25
    outcome = smith("doctor", "--server", address, *DIRECT, "--speed", 4)
    assert outcome.status == 0, outcome.out
    assert "WARN  limits       The match ends at 25 frags." in outcome.out
    assert "WARN  batches      One every 1 s when asked for 0.25" in outcome.out
    assert server.game.speed == 1


def test_a_server_that_ignores_commands_and_keeps_bots_fails_those_checks_alone(mock, monkeypatch):
    address, server = mock()
    send, left_open = Connection.send, []
    ignored = ("MOVE", "TURNTO", "SHOOT", "DISCONNECT")
    monkeypatch.setattr(
        Connection, "send", lambda self, commands: send(self, [c for c in commands if c.kind not in ignored])
    )
    monkeypatch.setattr(Connection, "close", lambda self: left_open.append(self))
    monkeypatch.setattr(Connection, "cut", lambda self: left_open.append(self))
    monkeypatch.setattr("smith.doctor.server_checks.LEAVING_SHARE", 0.01)
    findings = list(check_server(Server(address), None, None))
    monkeypatch.undo()
    failed = {finding.check: finding.detail for finding in findings if finding.verdict is CheckStatus.FAIL}
    assert set(failed) == {"move", "turn", "fire", "leave", "drop"}
    assert "stayed in the match after it said goodbye. It has been kicked." in failed["leave"]
    assert server.game.player_named("Smith_doctor") is None
    for connection in left_open:
        connection.close()


def test_no_server_is_status_3_with_the_rest_of_the_report(smith):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        port = reserved.getsockname()[1]
        outcome = smith("doctor", "--server", f"127.0.0.1:{port}:{port}", *DIRECT, "--json")
    assert outcome.status == 3
    assert verdicts(json.loads(outcome.out)) == {"cache": "pass", "control": "fail", "simulation": "pass"}


@pytest.mark.parametrize(("bridge", "verdict", "status"), [("auto", "SKIP", 0), ("pogamut", "FAIL", 3)])
def test_missing_java_fails_only_when_asked_for(smith, monkeypatch, tmp_path, bridge, verdict, status):
    for name in ("HOME", "USERPROFILE", "JAVA_HOME", "POGAMUT_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    outcome = smith("doctor", "--bridge", bridge)
    assert outcome.status == status
    assert f"{verdict}  java" in outcome.out
    assert "JAVA_HOME is ~, which has no bin/java" in outcome.out


def test_a_bot_joins_through_pogamut_too(smith, mock, installation):
    address, _ = mock()
    found = verdicts(smith("doctor", "--server", address, "--bridge", "pogamut", "--json").json)
    assert (found["java"], found["pogamut"], found["pogamut bot"]) == ("pass", "pass", "pass")


def test_a_user_with_no_home_folder_gets_a_temporary_cache(smith, monkeypatch):
    def unknown_user(uid):
        raise KeyError(uid)

    monkeypatch.setattr(
        pytest.importorskip("pwd", reason="Windows always has a home"), "getpwuid", unknown_user
    )
    for name in ("HOME", "SMITH_CACHE", "XDG_CACHE_HOME", "XDG_DATA_HOME", "POGAMUT_HOME"):
        monkeypatch.setenv(name, "")  # so that it is put back, whatever the command sets
        monkeypatch.delenv(name)
    monkeypatch.setattr("smith.doctor.machine_checks.cache_folder", cache_folder.__wrapped__)
    found = verdicts(smith("doctor", "--json").json)
    assert (found["cache"], found["pogamut"], found["simulation"]) == ("warn", "skip", "pass")
