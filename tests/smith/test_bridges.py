"""Choosing a bridge, and the commands through the real Pogamut."""

import re

import pytest
from structlog.testing import capture_logs

from arena.mock.network import LOOPBACK, serving
from arena.mock.server import MockServer
from evolution.rounds.server_options import Bridge, ServerOptions
from evolution.store.opening import read_run
from evolution.venues.server.bot_client import warm_up
from smith.venues import VenueChoice
from smith.workflows.connect import warn_of_pace
from tests.scenes import room

TINY_RUN = (
    *("--generations", 1, "--population", 2, "--seconds", 2),
    *("--set", "live_playoff.finalists=1", "--set", "live_playoff.rounds=1"),
    *("--set", "live_playoff.judging_rounds=1"),
)
HANDICAP = "A speed above 1 handicaps"


@pytest.fixture
def mock():
    warm_up()
    with serving(MockServer(room().map), speed=40) as network:
        yield ":".join(map(str, [LOOPBACK, *network.ports])), network


@pytest.fixture
def no_jars(monkeypatch, tmp_path):
    monkeypatch.setenv("POGAMUT_HOME", str(tmp_path))


def test_without_jars_auto_takes_the_direct_client_and_says_so(smith, mock, no_jars):
    address, _ = mock
    outcome = smith("play", "idle", "--server", address, "--seconds", 1, "--json")
    assert outcome.json["bridge"] == "direct"
    assert "Bridge: direct" in outcome.err


@pytest.mark.parametrize(
    ("options", "status", "complaint"),
    [
        (("--bridge", "pogamut"), 3, "Put the jars of Pogamut 3.7.0 or newer"),
        (("--pogamut", "."), 2, "or correct --pogamut"),
        (("--pogamut", ".", "--bridge", "direct"), 2, "Leave one of them out"),
    ],
)
def test_asking_for_a_pogamut_that_is_not_there_is_one_message(
    smith, mock, no_jars, options, status, complaint
):
    address, _ = mock
    outcome = smith("play", "idle", "--server", address, *options)
    (line,) = outcome.err.splitlines()
    assert (outcome.status, complaint in line) == (status, True), line


@pytest.mark.parametrize(("game_seconds", "speeds"), [(66, []), (132, [2.0])])
def test_a_server_that_ran_fast_by_itself_is_warned_of(game_seconds, speeds):
    with capture_logs() as logs:
        warn_of_pace(game_seconds, real_seconds=60)
    assert [entry["speed"] for entry in logs if HANDICAP in entry["event"]] == speeds


def test_auto_plays_through_pogamut_and_captures_what_it_is_told(smith, installation, mock, tmp_path):
    address, network = mock
    options = ("--seconds", 30, "--speed", 1.5, "--capture", "traffic.txt", "--json")
    outcome = smith("play", "hunter", "--server", address, *options)
    assert outcome.json["bridge"] == "pogamut"
    assert re.search(rf"Bridge: Pogamut .*in {re.escape(str(installation.folder))}", outcome.err)
    assert HANDICAP in outcome.err
    traffic = (tmp_path / "traffic.txt").read_text()
    assert "Smith > GOTO {Location" in traffic
    assert "Smith < SLF {" in traffic
    assert network.server.game.speed == 1


def test_a_run_through_pogamut_resumes_with_the_same_jars(smith, installation, no_jars, mock, tmp_path):
    address, _ = mock
    options = ("--server", address, "--pogamut", installation.folder, *TINY_RUN, "--json")
    assert smith("evolve", "--out", "run", *options).json["rounds"] == 2
    with read_run(tmp_path / "run") as store:
        site = store.site
    assert VenueChoice().resuming(site).options == ServerOptions(Bridge.POGAMUT, installation.folder)
    direct = ServerOptions(Bridge.DIRECT)
    assert VenueChoice(options=direct).resuming(site).options == direct


def test_a_duel_through_pogamut_against_the_real_hunterbot(smith, pogamut, hunter_bot, mock):
    address, network = mock
    hunter = pogamut.host_bot(hunter_bot, LOOPBACK, network.ports.bot)
    options = ("--server", address, "--bridge", "pogamut", "--seconds", 10, "--json")
    assert smith("duel", "hunter", "external", *options).json["game_seconds"] == 20
    assert hunter.ending() is None
    assert not [warning for warning in hunter.warnings() if warning.from_lexer]


def test_a_wrong_port_is_told_as_by_the_direct_client(smith, installation, mock):
    _, network = mock
    outcome = smith("play", "idle", "--server", f"{LOOPBACK}:{network.ports.control}", "--bridge", "pogamut")
    assert outcome.status == 3
    assert "is the server's control port, not its bot port" in outcome.err
