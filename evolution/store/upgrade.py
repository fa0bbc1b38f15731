"""Bringing a run's database from an older format to today's, one format at a time.

A step never changes once it is released. So it spells out its tables and values, and takes none from today's.
"""

import math
import sqlite3
from pathlib import Path

from evolution.store.schema import STORE_FORMAT, format_of, read_value, write_value

_KEY = "purpose, generation, individual, repeat"


def upgrade(database: sqlite3.Connection, path: Path) -> None:
    """Each step is one transaction, so a run that is interrupted stays whole in one format or the next."""
    for old in range(format_of(database, path), STORE_FORMAT):
        with database:
            database.execute("BEGIN IMMEDIATE")
            try:
                _STEPS[old](database)
            except (
                ArithmeticError,
                AttributeError,
                LookupError,
                RecursionError,
                TypeError,
                ValueError,
            ) as error:
                raise sqlite3.DatabaseError(f"it is not a whole run of format {old}: {error!r}") from error
            write_value(database, "format", old + 1)


def _from_1(database: sqlite3.Connection) -> None:
    """A round was a duel, in one row. A generation was reported by its fitness, and goes on being so."""
    plan, site = read_value(database, "plan"), read_value(database, "site")
    experiment, site["rules_version"] = plan["experiment"], site["rules_version"] or 1
    write_value(database, "site", site)
    write_value(database, "schedule", 1)
    write_value(database, "changes", [])
    scored = database.execute("SELECT count(DISTINCT generation) FROM individuals WHERE fitness NOT NULL")
    write_value(database, "reported_by_fitness", scored.fetchone()[0])
    # Two maps can have one name, so which was played is worked out as format 1's schedule did.
    trials = experiment["trials"]
    heats = min(trials["heats"], math.ceil(math.log2(experiment["population"])))
    named = 1 + len(plan["more_opponents"])
    values = {
        "stride": experiment["repeats"] * 2 ** (heats - 1),
        "in_search": named + trials["self_play"] + trials["hall_of_fame"],
        "in_playoff": named,
        "maps": 1 + len(plan["more_maps"]),
        "version": site["rules_version"],
    }
    for statement in f"""
        ALTER TABLE individuals ADD first_heat REAL;
        UPDATE individuals SET first_heat = fitness;
        ALTER TABLE rounds RENAME TO duels;
        CREATE TABLE rounds (
            purpose TEXT NOT NULL, generation INTEGER NOT NULL, individual INTEGER NOT NULL,
            repeat INTEGER NOT NULL, map TEXT NOT NULL, map_number INTEGER NOT NULL, seed INTEGER NOT NULL,
            side INTEGER NOT NULL, venue TEXT NOT NULL, game_seconds REAL NOT NULL, rules_version INTEGER,
            PRIMARY KEY ({_KEY})) WITHOUT ROWID;
        CREATE TABLE participants (
            purpose TEXT NOT NULL, generation INTEGER NOT NULL, individual INTEGER NOT NULL,
            repeat INTEGER NOT NULL, team INTEGER NOT NULL, member INTEGER NOT NULL,
            bot TEXT NOT NULL REFERENCES bots, performance TEXT NOT NULL,
            PRIMARY KEY ({_KEY}, team, member)) WITHOUT ROWID;
        INSERT INTO rounds SELECT {_KEY}, map,
            CASE purpose WHEN 'search' THEN (generation * :stride + repeat) / :in_search % :maps
                WHEN 'playoff' THEN repeat / :in_playoff % :maps ELSE 0 END,
            seed, swapped, venue, game_seconds, :version FROM duels;
        INSERT INTO participants SELECT {_KEY}, 0, 0, bot, bot_performance
            FROM duels LEFT JOIN individuals USING (generation, individual);
        INSERT INTO participants SELECT {_KEY}, 1, 0, opponent, opponent_performance FROM duels;
        UPDATE participants SET performance = json_insert(performance, '$.map_deaths', 0);
        DROP TABLE duels""".split(";"):
        database.execute(statement, values)


def _from_2(database: sqlite3.Connection) -> None:
    """No run was a night, so these values had no effect."""
    plan = read_value(database, "plan")
    plan |= {"evening_bot": None, "sparring_partners": [], "surveyed_map": None}
    plan["experiment"]["night"] = {
        "founders": ["champion"],
        "sparring_partners": ["hunter", "veteran", "champion"],
        "arena_generations": 4,
        "arena_population": 32,
        "screening_rounds": 8,
        "survivors": 3,
        "confidence": 0.8,
    }
    write_value(database, "plan", plan)


def _from_3(database: sqlite3.Connection) -> None:
    """No run had a plug-in, and a round's result had fewer counts. Only rules and limits evolved."""
    plan = read_value(database, "plan")
    plan["plugins"], plan["experiment"]["fitness"]["function"] = [], ""
    plan["experiment"]["elitist"] |= {
        "evolve_technique": False,
        "technique_step": 0.2,
        "exploiter_period": 0,
        "simplifying_rounds": 0,
    }
    write_value(database, "plan", plan)
    database.execute("ALTER TABLE rounds ADD fitness REAL")
    database.execute(
        "UPDATE participants SET performance = json_insert(performance, '$.shots', NULL, '$.hits', NULL, "
        "'$.pickups', NULL, '$.distance', NULL, '$.action_seconds', NULL)"
    )


def _from_4(database: sqlite3.Connection) -> None:
    """Every round was a duel, on which none of these has any effect."""
    plan = read_value(database, "plan")
    plan["experiment"]["game"] |= {"mode": "dm", "team_size": 4, "players": 2}
    plan["experiment"]["fitness"] |= {"capture": 5.0, "enemy_capture": 4.0, "flag_grab": 0.4}
    plan["experiment"]["vocabulary"]["signals"] = 0
    write_value(database, "plan", plan)
    database.execute(
        "UPDATE participants SET performance = json_insert(performance, "
        "'$.captures', NULL, '$.flag_grabs', NULL, '$.flag_returns', NULL)"
    )


_STEPS = {1: _from_1, 2: _from_2, 3: _from_3, 4: _from_4}
