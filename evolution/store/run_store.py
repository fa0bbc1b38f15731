"""The run store: one SQLite file with a run's plan, every individual and every valid round.

Each method that writes is one transaction. Nothing that was played is ever changed or deleted.
"""

import contextlib
import hashlib
import json
import os
import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from isal import isal_zlib

from agent.bots import Bot, parse_bot
from agent.performance import Performance
from bridge.errors import InputError
from bridge.support.enum_names import name_of
from bridge.support.files import check_format, validate
from evolution.plan import Plan, Site
from evolution.rounds.round import Opponent, Round, RoundResult
from evolution.seeds import Purpose
from evolution.store.folder import STORE_FILE, DiskFullError, connect, create_folder, write_lock
from evolution.store.integrity import blaming_damage

STORE_FORMAT = 1

_ID_LENGTH = 20
_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE, sqlite3.SQLITE_IOERR_SHMSIZE)

_SCHEMA = """
CREATE TABLE run (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE bots (id TEXT PRIMARY KEY, content BLOB NOT NULL);  -- JSON, compressed by zlib
CREATE TABLE individuals (
    generation INTEGER NOT NULL,
    individual INTEGER NOT NULL,
    bot TEXT NOT NULL REFERENCES bots,
    fitness REAL,
    PRIMARY KEY (generation, individual)
) WITHOUT ROWID;
CREATE TABLE rounds (
    purpose TEXT NOT NULL,
    generation INTEGER NOT NULL,
    individual INTEGER NOT NULL,
    repeat INTEGER NOT NULL,
    opponent TEXT NOT NULL REFERENCES bots,
    map TEXT NOT NULL,
    seed INTEGER NOT NULL,
    swapped INTEGER NOT NULL,
    venue TEXT NOT NULL,
    game_seconds REAL NOT NULL,
    bot_performance TEXT NOT NULL,
    opponent_performance TEXT NOT NULL,
    PRIMARY KEY (purpose, generation, individual, repeat)
) WITHOUT ROWID;
"""


class Place(NamedTuple):
    """Which individual of a run. Both count from 0."""

    generation: int
    individual: int


@dataclass(frozen=True)
class StoredRound:
    repeat: int
    seed: int
    swapped: bool
    result: RoundResult


@dataclass(frozen=True)
class GenerationFitness:
    best: float
    mean: float
    worst: float


class RunStore:
    """Get one from `read_run` or `write_run`."""

    def __init__(self, folder: Path, database: sqlite3.Connection) -> None:
        self.folder = folder
        self._path = folder / STORE_FILE
        self._database = database
        self._last_opponent: tuple[Opponent, str] | None = None
        check_format({"format": self._get("format")}, STORE_FORMAT, self._path)
        self.plan = validate(Plan, self._get("plan"), self._path)
        self.site = validate(Site, self._get("site"), self._path)

    @property
    def champion(self) -> Place | None:
        """Known once the run is complete."""
        place = self._get("champion")
        return None if place is None else Place(**place)

    def set_champion(self, place: Place) -> None:
        with self._database:
            _put(self._database, "champion", place._asdict())

    def set_site(self, site: Site) -> None:
        with self._database:
            _put(self._database, "site", site.model_dump(mode="json"))
        self.site = site

    def set_plan(self, plan: Plan) -> None:
        """Change the plan, which reopens a complete run."""
        with self._database:
            _put(self._database, "plan", plan.model_dump(mode="json"))
            _put(self._database, "champion", None)
        self.plan = plan

    def generations_begun(self) -> int:
        (count,) = self._database.execute(
            "SELECT coalesce(max(generation) + 1, 0) FROM individuals"
        ).fetchone()
        return int(count)

    def add_generation(self, generation: int, bots: Sequence[Bot]) -> None:
        with self._database:
            rows = [(generation, individual, self._add_bot(bot)) for individual, bot in enumerate(bots)]
            self._database.executemany("INSERT INTO individuals VALUES (?, ?, ?, NULL)", rows)

    def population(self, generation: int) -> list[Bot]:
        """Empty if the generation has not been bred."""
        rows = self._database.execute(
            "SELECT content FROM individuals JOIN bots ON id = bot WHERE generation = ? ORDER BY individual",
            (generation,),
        )
        return [self._unpack(content) for (content,) in rows]

    def bot(self, place: Place) -> Bot:
        (content,) = self._database.execute(
            "SELECT content FROM individuals JOIN bots ON id = bot WHERE generation = ? AND individual = ?",
            place,
        ).fetchone()
        return self._unpack(content)

    def set_fitness(self, generation: int, fitness: Sequence[float]) -> None:
        with self._database:
            self._database.executemany(
                "UPDATE individuals SET fitness = ? WHERE generation = ? AND individual = ?",
                [(value, generation, individual) for individual, value in enumerate(fitness)],
            )

    def fitness(self, generation: int) -> list[float]:
        """Empty until the whole generation has been scored."""
        rows = self._database.execute(
            "SELECT fitness FROM individuals WHERE generation = ? AND fitness NOT NULL ORDER BY individual",
            (generation,),
        )
        return [value for (value,) in rows]

    def history(self) -> list[GenerationFitness]:
        rows = self._database.execute(
            "SELECT max(fitness), avg(fitness), min(fitness) FROM individuals WHERE fitness NOT NULL "
            "GROUP BY generation ORDER BY generation"
        )
        return [GenerationFitness(*map(float, row)) for row in rows]

    def fittest(self, count: int, since_generation: int) -> list[Place]:
        """The best individuals that are different bots. Among equals, the later generation comes first."""
        rows = self._database.execute(
            "SELECT bot, generation, individual FROM individuals WHERE generation >= ? AND fitness NOT NULL "
            "ORDER BY fitness DESC, generation DESC, individual",
            (since_generation,),
        )
        places: dict[str, Place] = {}
        for bot, generation, individual in rows:
            places.setdefault(bot, Place(generation, individual))
        return list(places.values())[:count]

    def add_round(
        self, purpose: Purpose, place: Place, repeat: int, round_: Round, result: RoundResult
    ) -> None:
        with self._database:
            key = (name_of(purpose), *place, repeat)
            map_name = round_.map.name if round_.map else self.site.map_name
            setup = (self._opponent_id(round_.opponent), map_name, round_.seed, round_.swapped)
            performances = (json.dumps(vars(result.bot)), json.dumps(vars(result.opponent)))
            self._database.execute(
                "INSERT INTO rounds VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (*key, *setup, result.where, result.game_seconds, *performances),
            )

    def rounds(self, purpose: Purpose, place: Place) -> list[StoredRound]:
        rows = self._database.execute(
            "SELECT repeat, seed, swapped, bot_performance, opponent_performance, game_seconds, venue "
            "FROM rounds WHERE purpose = ? AND generation = ? AND individual = ? ORDER BY repeat",
            (name_of(purpose), *place),
        )
        return [
            StoredRound(
                repeat,
                seed,
                bool(swapped),
                RoundResult(_performance(bot), _performance(opponent), game_seconds, where=venue),
            )
            for repeat, seed, swapped, bot, opponent, game_seconds, venue in rows
        ]

    def repeats(self, purpose: Purpose, place: Place) -> list[int]:
        """Which of its rounds are stored."""
        rows = self._database.execute(
            "SELECT repeat FROM rounds WHERE purpose = ? AND generation = ? AND individual = ?",
            (name_of(purpose), *place),
        )
        return [repeat for (repeat,) in rows]

    def usage(self, generation: int, individual: int) -> list[int]:
        """How often each of its rules fired in its rounds of the search."""
        rounds = self.rounds(Purpose.SEARCH, Place(generation, individual))
        return list(map(sum, zip(*(stored.result.bot.rule_usage for stored in rounds), strict=True)))

    def played(self, purpose: Purpose) -> tuple[int, float]:
        """How many rounds, and how many game seconds."""
        rounds, seconds = self._database.execute(
            "SELECT count(*), total(game_seconds) FROM rounds WHERE purpose = ?", (name_of(purpose),)
        ).fetchone()
        return rounds, seconds

    def search_usage(self) -> Iterator[tuple[int, list[int]]]:
        """The generation and the bot's rule usage of every round of the search, in order."""
        rows = self._database.execute(
            "SELECT generation, bot_performance FROM rounds WHERE purpose = ? ORDER BY generation",
            (name_of(Purpose.SEARCH),),
        )
        return ((generation, json.loads(performance)["rule_usage"]) for generation, performance in rows)

    def venues(self) -> tuple[str, ...]:
        """Everywhere that a round was played."""
        rows = self._database.execute("SELECT DISTINCT venue FROM rounds ORDER BY venue")
        return tuple(venue for (venue,) in rows)

    def _add_bot(self, bot: Opponent) -> str:
        content = bot.model_dump_json().encode()
        digest = hashlib.sha256(content).hexdigest()[:_ID_LENGTH]
        if not self._database.execute("SELECT 1 FROM bots WHERE id = ?", (digest,)).fetchone():
            packed = isal_zlib.compress(content, level=1)  # zlib's format, in a fifth of its time
            self._database.execute("INSERT INTO bots VALUES (?, ?)", (digest, packed))
        return digest

    def _opponent_id(self, opponent: Opponent) -> str:
        """Round after round has the same opponent, and it may be large."""
        if self._last_opponent is None or self._last_opponent[0] is not opponent:
            self._last_opponent = (opponent, self._add_bot(opponent))
        return self._last_opponent[1]

    def _unpack(self, content: bytes) -> Bot:
        return parse_bot(json.loads(zlib.decompress(content)), self._path)

    def _get(self, key: str) -> Any:
        row = self._database.execute("SELECT value FROM run WHERE key = ?", (key,)).fetchone()
        return None if row is None else json.loads(row[0])


def create_run(folder: Path, plan: Plan, site: Site) -> None:
    def write_store(path: Path) -> None:
        with contextlib.closing(sqlite3.connect(path)) as database:
            with database:
                database.executescript(f"BEGIN; {_SCHEMA}")
                _put(database, "format", STORE_FORMAT)
                _put(database, "plan", plan.model_dump(mode="json"))
                _put(database, "site", site.model_dump(mode="json"))
            database.execute("PRAGMA journal_mode = WAL")

    with _explained(folder):
        create_folder(folder, write_store)


@contextlib.contextmanager
def read_run(folder: Path) -> Iterator[RunStore]:
    """The run as it is at this moment. Another process may go on writing it."""
    path = existing_store(folder)
    # Even a reader makes files beside a write-ahead database, unless it is told that nothing will change.
    archived = not os.access(folder, os.W_OK) and not Path(f"{path}-wal").exists()
    with (
        _explained(folder),
        contextlib.closing(connect(path, "immutable=1" if archived else "mode=rw")) as database,
        blaming_damage(database),
    ):
        database.executescript("PRAGMA query_only = ON; BEGIN")
        yield RunStore(folder, database)


@contextlib.contextmanager
def write_run(folder: Path) -> Iterator[RunStore]:
    """The run, for this process alone to write."""
    path = existing_store(folder)
    with (
        _explained(folder),
        write_lock(folder),
        contextlib.closing(connect(path, "mode=rw")) as database,
        blaming_damage(database),
    ):
        store = RunStore(folder, database)
        # NORMAL survives the death of the process; only a power cut can take the last rounds, and the
        # arena plays those again in an instant. A server's rounds are worth waiting for the disk.
        database.execute(f"PRAGMA synchronous = {'FULL' if store.plan.live else 'NORMAL'}")
        yield store


def existing_store(folder: Path) -> Path:
    path = folder / STORE_FILE
    if not os.path.isfile(path):  # noqa: PTH113 (unlike Path's, it never raises)
        raise InputError(
            f"{folder}: not a run folder (it has no {STORE_FILE}). "
            "Check the path, or start a run with `smith evolve`."
        )
    return path


@contextlib.contextmanager
def _explained(folder: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, json.JSONDecodeError, zlib.error) as error:
        if getattr(error, "sqlite_errorcode", None) in _NO_ROOM:
            raise DiskFullError(folder / STORE_FILE, str(error)) from error
        raise InputError(
            f"{folder / STORE_FILE}: cannot be used ({error}). Check its permissions and the free space; "
            "if the file is damaged, restore a copy or start a new run."
        ) from error


def _put(database: sqlite3.Connection, key: str, value: object) -> None:
    database.execute("INSERT OR REPLACE INTO run VALUES (?, ?)", (key, json.dumps(value)))


def _performance(text: str) -> Performance:
    return performance_from(json.loads(text))


def performance_from(fields: dict[str, Any]) -> Performance:
    usage: dict[str, Any] = {"rule_usage": tuple(fields["rule_usage"])}
    return Performance(**fields | usage)
