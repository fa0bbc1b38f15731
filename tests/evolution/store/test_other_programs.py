"""A run's files, while other programs have them open."""

import contextlib
import errno
import json
import shutil
import sqlite3
from pathlib import Path

import pytest
import structlog

from agent.bots import load_bot
from agent.performance import Performance
from bridge.support import renaming
from bridge.support.files import write_atomically
from evolution.planning import load_plan
from evolution.rounds.round import Duel, GameRules, RoundResult
from evolution.rounds.sites import Site
from evolution.seeds import Purpose
from evolution.store import writer
from evolution.store.folder import append_to_log
from evolution.store.opening import create_run, read_run, write_run
from evolution.store.run_store import Place

BOTS = [load_bot("idle")] * 2


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.setattr(writer, "TRY_SECONDS", 0.01)
    create_run(tmp_path / "run", load_plan("smith", {"population": 2}), Site(map_name="duel"))
    return tmp_path / "run"


def other_program(run):
    return contextlib.closing(sqlite3.connect(run / "run.sqlite", isolation_level=None))


def finish(store, generation):
    store.add_generation(generation, BOTS)
    store.set_fitness(generation, [1.0, 2.0])


def generations_in_the_file_alone(run):
    copy = run.parent / "copy"
    copy.mkdir(exist_ok=True)
    shutil.copy(run / "run.sqlite", copy)
    with read_run(copy) as store:
        return len(store.history())


def test_a_locked_store_is_waited_for_and_the_user_is_told_once(run, monkeypatch):
    def sleep(_):
        waits.append(len(logs))
        if len(waits) == 3:
            other.execute("COMMIT")

    waits = []
    monkeypatch.setattr(writer.time, "sleep", sleep)
    with other_program(run) as other, write_run(run) as store, structlog.testing.capture_logs() as logs:
        other.execute("BEGIN IMMEDIATE")
        other.execute("CREATE TABLE notes (text)")
        finish(store, 0)
        assert store.fitness(0) == [1, 2]
    assert (waits, "has locked the run" in logs[0]["event"]) == ([1, 1, 1], True)


def test_the_file_alone_holds_every_finished_generation_while_the_run_goes_on(run):
    with write_run(run) as store:
        for generation in range(2):
            finish(store, generation)
            assert generations_in_the_file_alone(run) == generation + 1


def test_a_reader_that_stays_does_not_stop_the_run_and_the_file_catches_up(run):
    with other_program(run) as other, write_run(run) as store, structlog.testing.capture_logs() as logs:
        other.execute("BEGIN")
        other.execute("SELECT * FROM run").fetchall()
        finish(store, 0)
        finish(store, 1)
        other.execute("COMMIT")
        duel = Duel(*BOTS, 1.0, GameRules(), seed=1)
        store.add_round(Purpose.PLAYOFF, Place(1, 0), 0, duel, RoundResult(Performance(), Performance(), 1.0))
        assert generations_in_the_file_alone(run) == 2
    assert ["keeps reading" in entry["event"] for entry in logs] == [True]


def test_lines_for_a_locked_log_are_written_once_it_is_free(tmp_path, monkeypatch):
    def locked(*_, **__):
        raise PermissionError(errno.EACCES, "Permission denied")

    with monkeypatch.context() as patch, structlog.testing.capture_logs() as logs:
        patch.setattr(Path, "open", locked)
        append_to_log(tmp_path, "first")
        append_to_log(tmp_path, "second")
    append_to_log(tmp_path, "third")
    lines = (tmp_path / "log.jsonl").read_text().splitlines()
    assert ([json.loads(line)["event"] for line in lines], len(logs)) == (["first", "second", "third"], 1)


def test_a_rename_that_a_virus_scanner_delays_is_tried_again(tmp_path, monkeypatch):
    def delayed(rename):
        def scan_first(source, target):
            if source in scanned:
                return rename(source, target)
            scanned.append(source)
            error = PermissionError(errno.EACCES, "The file is being used by another process")
            error.winerror = 32
            raise error

        return scan_first

    scanned = []
    monkeypatch.setattr(renaming, "WAITS", (0,))
    for name in ("rename", "replace"):
        monkeypatch.setattr(Path, name, delayed(getattr(Path, name)))
    create_run(tmp_path / "run", load_plan("smith", {}), Site(map_name="duel"))
    write_atomically(tmp_path / "run/champion.json", "{}")
    assert len(scanned) == 2
    assert {path.name for path in (tmp_path / "run").iterdir()} == {"run.sqlite", "champion.json"}
