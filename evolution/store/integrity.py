"""Telling a damaged run store from a mistake of ours.

Reading every row is slow in a long run, so it is done only once something has gone wrong.
"""

import contextlib
import json
import sqlite3
from collections.abc import Iterator

import pydantic

from agent.performance import Performance

_SURPRISES = (
    ArithmeticError,
    AssertionError,
    AttributeError,
    LookupError,
    RecursionError,
    TypeError,
    ValueError,
)

# Each finds a row only in a damaged store.
_SIGNS_OF_DAMAGE = (
    "SELECT 1 FROM pragma_integrity_check WHERE integrity_check != 'ok'",
    "SELECT 1 FROM pragma_foreign_key_check",
    "SELECT 1 FROM run WHERE typeof(value) != 'text' OR NOT json_valid(value)",
    "SELECT 1 FROM bots WHERE typeof(content) != 'blob'",
    "SELECT 1 FROM individuals WHERE typeof(generation) != 'integer' OR typeof(individual) != 'integer' "
    "OR typeof(fitness) NOT IN ('real', 'null') OR abs(fitness) > 1e100 "
    "OR typeof(first_heat) != typeof(fitness) OR abs(first_heat) > 1e100",
    "SELECT 1 FROM rounds NATURAL LEFT JOIN participants GROUP BY purpose, generation, individual, repeat "
    "HAVING count(DISTINCT team) < 2 OR min(team) != 0",
    "SELECT 1 FROM individuals GROUP BY generation HAVING max(individual) + 1 != count(*) "
    "OR min(individual) != 0 OR count(fitness) NOT IN (0, "
    "(SELECT json_extract(value, '$.experiment.population') FROM run WHERE key = 'plan'))",
    "SELECT 1 FROM (SELECT max(generation) + 1 AS span, count(DISTINCT generation) AS found, "
    "min(generation) AS first FROM individuals) WHERE span != found OR first != 0",
    "SELECT 1 FROM rounds LEFT JOIN individuals USING (generation, individual) WHERE bot IS NULL "
    "OR typeof(repeat) != 'integer' OR typeof(seed) != 'integer' OR typeof(game_seconds) != 'real' "
    "OR abs(game_seconds) > 1e100 OR typeof(venue) != 'text'",
    "SELECT 1 FROM run WHERE key = 'champion' AND value != 'null' AND NOT EXISTS (SELECT 1 FROM rounds "
    "WHERE purpose = 'judging' "
    "AND json(value) = json_object('generation', generation, 'individual', individual))",
)


@contextlib.contextmanager
def blaming_damage(database: sqlite3.Connection) -> Iterator[None]:
    """An unforeseen error becomes SQLite's own if the store turns out to be damaged."""
    try:
        yield
    except _SURPRISES as error:
        if _is_damaged(database):
            raise sqlite3.DatabaseError("its contents do not fit together") from error
        raise


def _is_damaged(database: sqlite3.Connection) -> bool:
    performance = pydantic.TypeAdapter(Performance)
    fields = vars(Performance()).keys()
    try:
        for (text,) in database.execute("SELECT performance FROM participants"):
            performance.validate_json(text, strict=True)
            if json.loads(text).keys() != fields:
                return True
        return any(database.execute(sign).fetchone() for sign in _SIGNS_OF_DAMAGE)
    except ValueError:
        return True
