"""`--dask`, on a cluster of two worker processes on loopback."""

import contextlib
import os
import socket
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest

from evolution.store.run_store import RunStore
from evolution.venues import cluster as cluster_venue

distributed = pytest.importorskip("distributed", reason="needs Dask, the extra `cluster`")

LOOPBACK = "127.0.0.1"
START_SECONDS = 300
RUN = (
    *("--generations", 2, "--population", 8, "--seconds", 60),
    *("--set", "playoff.finalists=2", "--set", "playoff.rounds=2", "--set", "playoff.judging_rounds=4"),
)


@pytest.fixture
def cluster(tmp_path):
    """Starts a scheduler, and returns its address, the processes of so many workers, and itself."""
    with contextlib.ExitStack() as stack:

        def start(count):
            scheduler = distributed.LocalCluster(
                n_workers=0, host=LOOPBACK, protocol="tcp://", dashboard_address=None
            )
            address = stack.enter_context(scheduler).scheduler_address
            command = [sys.executable, "-m", "distributed.cli.dask_worker", address, "--host", LOOPBACK]
            command += ["--no-dashboard", "--dashboard-address", f"{LOOPBACK}:0", "--no-nanny"]
            command += ["--nthreads", "1", "--local-directory", tmp_path]
            environment = {**os.environ, "PYTHONPATH": str(Path(__file__).parents[2])}
            workers = [subprocess.Popen(command, env=environment) for _ in range(count)]
            for worker in workers:
                stack.enter_context(worker)
                stack.callback(worker.kill)
            if count:
                scheduler.wait_for_workers(count, timeout=START_SECONDS)
            return address, workers, scheduler

        yield start


def stored(folder):
    with contextlib.closing(sqlite3.connect(folder / "run.sqlite")) as database:
        tables = [
            database.execute(f"SELECT * FROM {name}").fetchall()
            for name in ("individuals", "rounds", "participants")
        ]
    return tables, (folder / "champion.json").read_text()


def after_rounds(rounds, act, monkeypatch):
    add_round, counter = RunStore.add_round, iter(range(1, 10_000))

    def add_and_count(*arguments):
        add_round(*arguments)
        if next(counter) == rounds:
            act()

    monkeypatch.setattr(RunStore, "add_round", add_and_count)


def test_a_cluster_gives_the_same_run_as_one_machine_whatever_becomes_of_its_workers(
    smith, cluster, tmp_path, monkeypatch
):
    assert smith("evolve", "--out", "alone", *RUN).status == 0
    address, (first, second), _ = cluster(2)
    assert smith("evolve", "--out", "two", *RUN, "--dask", address, "--json").json["complete"]
    assert stored(tmp_path / "two") == stored(tmp_path / "alone")

    with monkeypatch.context() as patch:
        after_rounds(9, first.kill, patch)
        assert smith("evolve", "--out", "one", *RUN, "--dask", address, "--json").json["complete"]
    assert first.wait(START_SECONDS) != 0
    assert stored(tmp_path / "one") == stored(tmp_path / "alone")

    with monkeypatch.context() as patch:
        patch.setattr("arena.rounds.RULES_VERSION", 0)
        refused = smith("evolve", "--out", "other", *RUN, "--dask", address)
    assert refused.status == 2
    assert "of the arena's rules, and this Smith has version 0" in refused.err
    assert not (tmp_path / "other").exists()

    with monkeypatch.context() as patch:
        after_rounds(9, second.kill, patch)
        patch.setattr(cluster_venue, "WORKERLESS_SECONDS", 0)
        stopped = smith("evolve", "--out", "none", *RUN, "--dask", address)
    assert stopped.status == 3
    assert "has had no worker" in stopped.err
    assert smith("resume", "none").status == 0
    assert stored(tmp_path / "none") == stored(tmp_path / "alone")


def test_a_scheduler_that_ends_during_a_run_is_status_3(smith, cluster, monkeypatch):
    address, _, scheduler = cluster(1)
    monkeypatch.setattr(cluster_venue, "CONNECT_SECONDS", 3)
    after_rounds(1, scheduler.close, monkeypatch)
    outcome = smith("evolve", *RUN, "--population", 40, "--dask", address)
    assert outcome.status == 3
    assert f"Lost the Dask scheduler at {address}" in outcome.err


def test_a_worker_that_joins_late_with_other_rules_plays_no_round():
    with pytest.raises(cluster_venue.InputError, match="rules_version"):
        cluster_venue.play_on_worker(0, "", None)


def test_a_scheduler_that_is_not_there_is_status_3(smith, monkeypatch):
    monkeypatch.setattr(cluster_venue, "CONNECT_SECONDS", 0.2)
    with socket.socket() as reserved:
        reserved.bind((LOOPBACK, 0))
        outcome = smith("evolve", "--dask", f"{LOOPBACK}:{reserved.getsockname()[1]}")
    assert outcome.status == 3
    assert "Check that `dask scheduler` is running there" in outcome.err


@pytest.mark.parametrize(
    ("options", "complaint"),
    [(("",), "not a scheduler's address"), ((f"{LOOPBACK}:0", "--workers", 2), "Leave out")],
)
def test_a_wrong_use_is_refused(smith, options, complaint):
    outcome = smith("evolve", "--dask", *options)
    assert outcome.status == 2
    assert complaint in outcome.err


def test_a_worker_plays_a_plugin_without_its_file(smith, cluster):
    address, _, _ = cluster(1)
    Path("mine.py").write_text(
        "from smith.plugin import *\n@action\ndef run_on(action):\n    action.forward = 1\n"
    )
    options = (*RUN, "--plugin=mine.py", "--set=vocabulary.actions=engage,run_on")
    assert smith("evolve", *options, "--out=far", "--dask", address).status == 0
    assert smith("evolve", *options, "--out=near").status == 0
    assert stored(Path("far")) == stored(Path("near"))
    assert "run_on" in str(stored(Path("far")))
