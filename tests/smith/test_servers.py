"""The commands that take --server, against the mock."""

import contextlib
import signal
import socket
import sys

import pytest

from agent.bots import load_bot
from arena.mock.network import serving
from arena.mock.server import MockServer, Resident
from bridge.maps.load import load_map
from evolution.venues.server.bot_client import warm_up

DIRECT = ("--bridge", "direct")
TINY_RUN = (
    *("--generations", 1, "--population", 2, "--seconds", 3),
    *("--set", "live_playoff.finalists=1", "--set", "live_playoff.rounds=1"),
    *("--set", "live_playoff.judging_rounds=1"),
)


@pytest.fixture
def mock():
    """Starts a mock on a map whose name no client knows, and returns its address and itself."""
    warm_up()
    unseen = load_map("columns").model_copy(update={"name": "DM-Unseen"})
    with contextlib.ExitStack() as stack:

        def start(*bots):
            residents = [Resident(name, load_bot(name)) for name in bots]
            network = stack.enter_context(serving(MockServer(unseen, residents), speed=100))
            return ":".join(map(str, ["127.0.0.1", *network.ports])), network.server

        yield start


def test_play_goes_on_through_deaths_until_its_time_is_up(smith, mock):
    address, _ = mock("veteran:7")
    outcome = smith("play", "hunter:1", "--server", address, *DIRECT, "--seconds", 120, "--json")
    played = outcome.json
    assert (played["bridge"], played["map"]) == ("direct", "DM-Unseen")
    assert played["game_seconds"] >= 120
    assert played["damage_taken"] >= 100 * played["deaths"] > 0
    assert played["ticks"] > 0


def test_play_sets_the_speed_and_puts_it_back_and_a_name_stays_a_name(smith, mock, tmp_path):
    address, server = mock()
    options = ("--seconds", 2, "--speed", 2, "--capture", "traffic.txt", "--name", "a}\r\nQUIT")
    assert smith("play", "idle", "--server", address, *DIRECT, *options).status == 0
    traffic = (tmp_path / "traffic.txt").read_text()
    assert "> SETGAMESPEED {Speed 2.00}" in traffic
    assert "> INIT {Name a___QUIT}" in traffic
    assert not any(line.startswith("QUIT") for line in traffic.splitlines())
    assert server.game.speed == 1


def test_the_end_of_the_match_ends_play_without_an_error(smith, mock):
    address, server = mock("veteran")
    server.game.goal_score = 1
    outcome = smith("play", "idle", "--server", address, *DIRECT, "--json")
    assert outcome.json["deaths"] >= 1
    assert "ended the match" in outcome.err


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to a single process")
def test_ctrl_c_ends_play_with_its_record(start_smith, mock):
    address, _ = mock()
    process = start_smith("play", "hunter", "--server", address, *DIRECT)
    assert any("is playing on DM-Unseen" in line for line in process.stderr)
    process.send_signal(signal.SIGINT)
    out, err = process.communicate(timeout=60)
    assert process.returncode == 130, err
    assert "0 kills" in out


@pytest.mark.parametrize("opponent", ["idle", "native:4"])
def test_a_duel_on_a_server_says_how_long_it_will_take(smith, mock, opponent):
    address, _ = mock()
    outcome = smith("duel", "veteran", opponent, "--server", address, *DIRECT, "--seconds", 15, "--json")
    assert (outcome.json["rounds"], outcome.json["game_seconds"], outcome.json["map"]) == (2, 30, "DM-Unseen")
    assert "2 rounds on this server will take about" in outcome.err


def test_a_live_run_resumes_on_its_server_and_its_champion_plays(smith, mock, tmp_path):
    address, _ = mock()
    evolved = smith("evolve", "--out", "run", "--server", address, *DIRECT, "--speed", 2, *TINY_RUN, "--json")
    assert (evolved.json["complete"], evolved.json["rounds"], evolved.json["map"]) == (True, 2, "DM-Unseen")
    assert "4 rounds on this server will take about" in evolved.err
    assert smith("resume", "run", "--generations", 2, "--capture", "again.txt", "--json").json["rounds"] == 4
    assert "SETGAMESPEED {Speed 2.00}" in (tmp_path / "again.txt").read_text()
    assert smith("play", "run", "--server", address, *DIRECT, "--seconds", 60, "--json").json["ticks"] > 0


def test_a_refused_connection_is_status_3_and_leaves_no_run(smith, tmp_path):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        port = reserved.getsockname()[1]
        outcome = smith("evolve", "--out", "run", "--server", f"127.0.0.1:{port}:{port}", *DIRECT)
    assert outcome.status == 3
    assert f"Cannot connect to 127.0.0.1:{port}" in outcome.err
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (("duel", "hunter", "idle", "--speed", 2), "--speed is for rounds on a server"),
        (("duel", "hunter", "idle", "--server", "127.0.0.1:0"), "ports run from 1"),
        (("duel", "hunter", "idle", "--server", "127.0.0.1:0", "--timeout", 0), "give more than 0"),
        (("duel", "hunter", "idle", "--retry-minutes", 1), "--retry-minutes is for rounds on a server"),
        (("duel", "hunter", "idle", "--pogamut", "."), "--pogamut is for rounds on a server"),
        (("play", "hunter", "--server", "127.0.0.1:0", "--speed", "nan"), "speeds from 0.1 to 50"),
        (("play", "hunter", "--server", "127.0.0.1:0", "--seconds", 0), "no time to play in"),
    ],
)
def test_bad_server_options_are_status_2(smith, arguments, complaint):
    outcome = smith(*arguments)
    assert outcome.status == 2
    assert complaint in outcome.err
