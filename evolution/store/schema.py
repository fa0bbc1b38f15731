"""The tables of a run's database, and the values that describe the run.

Whatever changes what is stored, a new setting or count included, raises STORE_FORMAT and adds a step to
`upgrade.py`, which gives older runs the value that they were played with.
"""

import json
import sqlite3
from pathlib import Path
from typing import Any, NamedTuple

from bridge.errors import InputError
from bridge.support.files import Model, check_format, validate
from evolution.plan import Plan
from evolution.rounds.sites import Site
from evolution.settings.keys import flattened

STORE_FORMAT = 5

SCHEMA = """
CREATE TABLE run (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE bots (id TEXT PRIMARY KEY, content BLOB NOT NULL);  -- JSON, compressed by zlib
CREATE TABLE individuals (
    generation INTEGER NOT NULL, individual INTEGER NOT NULL, bot TEXT NOT NULL REFERENCES bots,
    fitness REAL,  -- by which it is ranked
    first_heat REAL,  -- its mean in the rounds that its whole generation played
    PRIMARY KEY (generation, individual)
) WITHOUT ROWID;
CREATE TABLE rounds (
    purpose TEXT NOT NULL, generation INTEGER NOT NULL, individual INTEGER NOT NULL, repeat INTEGER NOT NULL,
    map TEXT NOT NULL,
    map_number INTEGER NOT NULL,  -- 0 is the main map, and trials.more_maps follow
    seed INTEGER NOT NULL,
    side INTEGER NOT NULL,  -- that team 0 took
    venue TEXT NOT NULL, game_seconds REAL NOT NULL, rules_version INTEGER,
    fitness REAL,  -- where a plug-in gave it. Otherwise it follows from the weights
    PRIMARY KEY (purpose, generation, individual, repeat)
) WITHOUT ROWID;
CREATE TABLE participants (
    purpose TEXT NOT NULL, generation INTEGER NOT NULL, individual INTEGER NOT NULL, repeat INTEGER NOT NULL,
    team INTEGER NOT NULL,  -- 0 is the one on trial
    member INTEGER NOT NULL, bot TEXT NOT NULL REFERENCES bots, performance TEXT NOT NULL,
    PRIMARY KEY (purpose, generation, individual, repeat, team, member)
) WITHOUT ROWID;
"""


class Change(NamedTuple):
    """From this generation on, rounds are unlike those before."""

    generation: int
    what: str

    def describe(self, plan: Plan) -> str:
        in_search = self.generation < plan.experiment.generations
        return f"From {f'generation {self.generation + 1}' if in_search else 'the play-off'} on, {self.what}."


class Conditions(Model):
    """Where and how a run is played. Each field is a row of the table `run`."""

    site: Site
    schedule: int  # its SCHEDULE_VERSION
    changes: tuple[Change, ...]
    reported_by_fitness: int  # generations that format 1 scored, and kept no first heat of


def read_value(database: sqlite3.Connection, key: str) -> Any:
    row = database.execute("SELECT value FROM run WHERE key = ?", (key,)).fetchone()
    return None if row is None else json.loads(row[0])


def write_value(database: sqlite3.Connection, key: str, value: object) -> None:
    database.execute("INSERT OR REPLACE INTO run VALUES (?, ?)", (key, json.dumps(value)))


def format_of(database: sqlite3.Connection, path: Path) -> int:
    try:
        found = read_value(database, "format")
    except (TypeError, ValueError, RecursionError):
        found = None
    check_format({"format": found}, STORE_FORMAT, path)
    if found not in range(1, STORE_FORMAT + 1):
        raise sqlite3.DatabaseError("it has no format number")
    return int(found)


def parse_plan(content: Any, path: Path) -> Plan:
    """A run stores every setting, so a missing one is damage, and never takes today's default."""
    plan = validate(Plan, content, path)
    if missing := flattened(plan.experiment.model_dump()).keys() - flattened(content["experiment"]).keys():
        raise InputError(f"{path}: its settings lack {min(missing)}, so the file is damaged. Restore a copy.")
    return plan


def read_conditions(database: sqlite3.Connection, path: Path) -> Conditions:
    return validate(Conditions, {key: read_value(database, key) for key in Conditions.model_fields}, path)


def write_conditions(database: sqlite3.Connection, conditions: Conditions) -> None:
    for key, value in conditions.model_dump(mode="json").items():
        write_value(database, key, value)
