import contextlib
import json
import shutil
import sqlite3
from pathlib import Path

import pytest
import structlog

from smith.cli import main

SMALL = (
    *("--generations", "3", "--population", "4", "--seconds", "60"),
    *("--set", "playoff.finalists=1", "--set", "playoff.rounds=1", "--set", "playoff.judging_rounds=4"),
)
FEW_GRIDS = ("--set", "grid.rules=20", "--set", "rule_base.seconds=60", "--seconds", "30")
# A hybrid's grid rules fire only while it engages.
MORE = {"grid": FEW_GRIDS, "hybrid": (*FEW_GRIDS, "--set", "vocabulary.actions=engage", "--map", "columns")}
MORE["champion"] = ("--population", "12", "--set", "elitist.initial_rules=6")  # heats, and unlike lengths


@pytest.fixture(scope="session")
def evolved(tmp_path_factory):
    """The folder of a small finished run of a preset. Each is played once, so do not change it."""
    runs = tmp_path_factory.mktemp("runs")

    def folder_of(preset):
        if not (runs / preset).exists():
            options = SMALL + MORE.get(preset, ())
            assert main(["evolve", preset, *options, "--out", str(runs / preset)]) == 0
            structlog.reset_defaults()
        return runs / preset

    return folder_of


@pytest.fixture
def copied(evolved, tmp_path):
    """A copy of such a run without its report, changed by SQL and at dotted keys of its `run` table."""

    def copy(name="run", preset="smith", sql="", changes=()):
        folder = shutil.copytree(evolved(preset), tmp_path / name, ignore=shutil.ignore_patterns("*.html"))
        with contextlib.closing(sqlite3.connect(folder / "run.sqlite")) as database, database:
            database.executescript(sql)
            for path, value in dict(changes).items():
                key, inside = path.split(".", 1)
                update = "UPDATE run SET value = json_set(value, ?, json(?)) WHERE key = ?"
                database.execute(update, (f"$.{inside}", json.dumps(value), key))
        return Path(name)

    return copy
