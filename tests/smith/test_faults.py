"""Whole commands against mocks that fail."""

import contextlib
import signal
import sys
from dataclasses import replace

import pytest

from arena.mock.faults import Fault
from arena.mock.network import LOOPBACK, serving
from arena.mock.server import MockServer
from benchmarks.soak import Soak, run_soak
from benchmarks.soak_audit import bouts_in, entries, stored_rounds
from evolution.venues.server.bot_client import warm_up
from tests.scenes import room

SMALL_RUN = (
    *("--out", "run", "--bridge", "direct", "--population", 2, "--seconds", 2, "--opponent", "idle"),
    *("--set", "live_playoff.finalists=1", "--set", "live_playoff.rounds=1"),
    *("--set", "live_playoff.judging_rounds=1"),
)
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGTERM and no RLIMIT_FSIZE")


@pytest.fixture
def mock():
    warm_up()
    with contextlib.ExitStack() as stack:

        def start(**options):
            network = stack.enter_context(serving(MockServer(room().map), speed=60, **options))
            return ":".join(map(str, [LOOPBACK, *network.ports])), network

        yield start


def finished(run):
    return [entry for entry in entries(run / "log.jsonl") if entry["event"] == "round"]


def test_a_server_that_stays_away_is_status_3_and_the_run_resumes_on_two_others(smith, mock, tmp_path):
    def end_for_good(entry):
        restarts.append(entry)
        if len(restarts) == 2:
            network.injector.inject(Fault.KICK)
            network.server.turns_bots_away = True

    restarts = []
    address, network = mock(report=end_for_good)
    stopped = smith("evolve", "--server", address, *SMALL_RUN, "--generations", 2, "--retry-minutes", 0.01)
    assert stopped.status == 3
    for words in ("round spoiled", "is full", "Gave up after trying for 0.01 min", "smith resume run"):
        assert words in stopped.err
    others = [f"--server={mock()[0]}" for _ in range(2)]
    resumed = smith("resume", "run", *others, "--retry-minutes", 5, "--json")
    assert (resumed.json["complete"], len(resumed.json["servers"])) == (True, 2)
    assert "on 2 servers will take about" in resumed.err
    assert "decide less often" not in resumed.err
    assert len(finished(tmp_path / "run")) == len(stored_rounds(tmp_path / "run")) == 6


def test_a_speed_that_thins_the_batches_is_warned_of(smith, mock):
    options = ("--server", mock()[0], "--bridge", "direct", "--seconds", 20, "--speed", 4)
    for command in (("duel", "idle", "idle"), ("play", "idle")):
        assert smith(*command, *options).err.count("decide less often") == 1


def test_a_server_given_twice_is_refused(smith, mock):
    address, _ = mock()
    outcome = smith("duel", "idle", "idle", "--server", address, "--server", address)
    assert (outcome.status, "is given twice" in outcome.err) == (2, True)


@posix_only
def test_sigterm_puts_the_server_back_and_says_how_to_resume(start_smith, mock):
    address, network = mock()
    process = start_smith("evolve", "--server", address, *SMALL_RUN, "--generations", 9999, "--speed", 2)
    assert any("decide less often" in line for line in process.stderr)
    process.send_signal(signal.SIGTERM)
    _, err = process.communicate(timeout=60)
    assert (process.returncode, "smith resume run" in err, "Traceback" in err) == (130, True, False)
    assert network.server.game.speed == 1


@posix_only
def test_a_full_disk_loses_not_even_the_round_that_found_no_room(smith, smith_process, mock, tmp_path):
    import resource

    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000))  # room for a few rounds

    run, size = tmp_path / "run", ("--generations", 1, "--population", 10)
    stopped = smith_process("evolve", "--server", mock()[0], *SMALL_RUN, *size, preexec_fn=fill_disk)
    assert stopped.status == 2, stopped.err
    assert "Make room on its disk" in stopped.err
    assert "smith resume run" in stopped.err
    *before, last = finished(run)
    assert len(stored_rounds(run)) == len(before)
    assert smith("resume", "run", "--json").json["complete"]
    assert finished(run)[len(before) + 1] | {"time": ""} == last | {"time": ""}


def test_a_changed_experiment_is_refused_by_its_field(smith, tmp_path):
    settings = "generations = 1\npopulation = 2\nseconds = 2\n[playoff]\nrounds = 1\njudging_rounds = 1\n"
    (tmp_path / "mine.toml").write_text(settings)
    assert smith("evolve", "mine.toml", "--out", "run").status == 0
    assert smith("resume", "run", "--experiment", "mine.toml", "--generations", 2).status == 0
    (tmp_path / "mine.toml").write_text(f"{settings}[fitness]\nkill = 3\n")
    for command in (
        ("resume", "run", "--experiment", "mine.toml"),
        ("resume", "run", "--set", "fitness.kill=3"),
        ("evolve", "mine.toml", "--out", "run"),
    ):
        outcome = smith(*command)
        assert (outcome.status, "fitness.kill is 2.0 in the run, not 3.0" in outcome.err) == (2, True)


def test_a_garbled_event_and_a_killed_jvm_each_cost_one_round_through_pogamut(smith, installation, mock):
    import psutil

    def do_harm(entry):
        told.append(entry["event"])
        if told == ["restart"]:
            network.injector.inject(Fault.GARBLE)
        elif told == ["restart", "fault", "restart"]:
            (java,) = set(psutil.Process().children()) - children_before
            java.kill()

    told, children_before = [], set(psutil.Process().children())
    address, network = mock(report=do_harm)
    options = ("--server", address, "--bridge", "pogamut", "--rounds", 1, "--seconds", 20, "--json")
    outcome = smith("duel", "idle", "idle", *options)
    assert outcome.json["rounds"] == 1
    assert "got a garbled line" in outcome.err
    assert "Java has stopped. Starting it again" in outcome.err
    assert set(psutil.Process().children()) <= children_before


def test_the_audit_puts_each_fault_in_its_round():
    log = [
        {"event": "restart", "game_time": 0},
        {"event": "fault", "game_time": 9, "fault": "split", "spoils": False},
        {"event": "fault", "game_time": 11, "fault": "intruder", "spoils": True},
        {"event": "restart", "game_time": 20},
        {"event": "over", "game_time": 25, "fault": "intruder"},
        {"event": "restart", "game_time": 40},
        {"event": "fault", "game_time": 49, "fault": "kick", "spoils": True},
        {"event": "fault", "game_time": 3, "fault": "drop", "spoils": True},  # the map was loaded again
    ]
    bouts = bouts_in([{"time": 0, **entry} for entry in log], seconds=10)
    assert [bout.spoiling for bout in bouts] == [[], ["intruder"], ["kick"]]


def test_a_short_soak(tmp_path):
    quick = "drop,garble,kick,map-change,split,noise,jitter,spectator"
    soak = Soak(hours=0.1, seconds=30, servers=2, speed=3, faults=quick, fault_rate=30, timeout=60, kills=2)
    outcome = run_soak(replace(soak, mishaps=2, lock_seconds=0.5), tmp_path)
    assert outcome.audit.problems == []
    assert outcome.audit.game_seconds >= soak.hours * 3600
    assert outcome.kills == {"Python": 1, "mock": 1}
    assert outcome.audit.faults.total() > 0


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (("--faults", "all", "--fault-rate", "nan"), "--fault-rate: give more than 0"),
        (("--fault-rate", 3), "Add --faults all"),
        (("--faults", "all", "--fault-log", "nowhere/faults.jsonl"), "--fault-log: cannot write"),
    ],
)
def test_bad_fault_options_are_status_2(smith, options, complaint):
    outcome = smith("mock", "--port", 0, *options)
    assert (outcome.status, complaint in outcome.err) == (2, True)
