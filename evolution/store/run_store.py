"""The run store: one SQLite file with a run's plan, every individual and every valid round.

Each method that writes is one transaction. Nothing that was played is ever deleted.
"""

import functools
import hashlib
import itertools
import json
import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, cast

from isal import isal_zlib

from agent.bots import Bot, parse_bot
from agent.performance import Performance
from bridge.support.enum_names import name_of
from evolution.plan import SCHEDULE_VERSION, Plan
from evolution.rounds.opponents import Opponent, parse_opponent
from evolution.rounds.round import Duel, Round, RoundResult
from evolution.rounds.sites import Site
from evolution.seeds import Purpose
from evolution.store.folder import STORE_FILE
from evolution.store.schema import (
    Change,
    parse_plan,
    read_conditions,
    read_value,
    write_conditions,
    write_value,
)
from evolution.store.writer import Writer

_ID_LENGTH = 20
_OF_A_PLACE = "purpose = ? AND generation = ? AND individual = ?"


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
    rules_version: int | None = None
    fitness: float = field(default=0.0, compare=False)


@dataclass(frozen=True)
class GenerationFitness:
    """In the rounds that all of its bots played: under heats, the first heat."""

    best: float
    mean: float
    worst: float


class RunStore:
    """Get one from `read_run` or `write_run`."""

    def __init__(self, folder: Path, database: sqlite3.Connection) -> None:
        self.folder = folder
        self._path = folder / STORE_FILE
        self._database = database
        self._bot_ids: dict[int, tuple[Opponent, str]] = {}  # by the object's id, which the entry keeps alive
        self._player = functools.lru_cache(maxsize=16)(self._read_player)
        self.plan = parse_plan(read_value(self._database, "plan"), self._path)
        self.conditions = read_conditions(database, self._path)
        self.site = self.plan.site_type.of(self.conditions.site)

    @property
    def champion(self) -> Place | None:
        """Known once the run is complete."""
        place = read_value(self._database, "champion")
        return None if place is None else Place(**place)

    def set_champion(self, place: Place) -> None:
        with self._database:
            write_value(self._database, "champion", place._asdict())
        self._checkpoint()

    def set_site(self, site: Site, changes: Sequence[str] = ()) -> None:
        """Go on there, under today's schedule. `changes` say how the next rounds differ from the stored ones.

        Bots are compared only on like rounds, so those of an unfinished generation, of the play-off and of
        the judging are then set aside under another purpose.
        """
        self.site, generation = self.plan.site_type.of(site), len(self.history())
        marks = (*self.conditions.changes, *(Change(generation, what) for what in changes))
        now = {"site": self.site, "schedule": SCHEDULE_VERSION, "changes": marks}
        self.conditions = self.conditions.model_copy(update=now)
        with self._database:
            write_conditions(self._database, self.conditions)
            for table in ("rounds", "participants") if changes else ():
                self._database.execute(
                    f"UPDATE {table} SET purpose = purpose || ? "
                    "WHERE purpose IN ('playoff', 'judging') OR purpose = 'search' AND generation = ?",
                    (f" before change {len(marks)}", generation),
                )

    def set_plan(self, plan: Plan) -> None:
        """Change the plan, which reopens a complete run."""
        with self._database:
            write_value(self._database, "plan", plan.model_dump(mode="json"))
            write_value(self._database, "champion", None)
        self.plan = plan

    def generations_begun(self) -> int:
        (count,) = self._database.execute(
            "SELECT coalesce(max(generation) + 1, 0) FROM individuals"
        ).fetchone()
        return int(count)

    def add_generation(self, generation: int, bots: Sequence[Bot]) -> None:
        self._bot_ids.clear()
        with self._database:
            rows = [(generation, individual, self._add_bot(bot)) for individual, bot in enumerate(bots)]
            self._database.executemany("INSERT INTO individuals VALUES (?, ?, ?, NULL, NULL)", rows)

    def add_simplified(self, generation: int, bot: Bot) -> Place:
        """A simpler form of one of its bots. It stands after the population, and has no fitness."""
        with self._database:
            values = {
                "generation": generation,
                "population": self.plan.experiment.population,
                "bot": self._add_bot(bot),
            }
            (individual,) = self._database.execute(
                "SELECT coalesce(min(individual) FILTER (WHERE individual >= :population AND bot = :bot), "
                "count(*)) FROM individuals WHERE generation = :generation",
                values,
            ).fetchone()
            self._database.execute(
                "INSERT OR IGNORE INTO individuals VALUES (?, ?, ?, NULL, NULL)",
                (generation, individual, values["bot"]),
            )
        return Place(generation, individual)

    def population(self, generation: int) -> list[Bot]:
        """Empty if the generation has not been bred."""
        rows = self._database.execute(
            "SELECT content FROM individuals JOIN bots ON id = bot WHERE generation = ? AND individual < ? "
            "ORDER BY individual",
            (generation, self.plan.experiment.population),
        )
        return [self._unpack(content) for (content,) in rows]

    def bot(self, place: Place) -> Bot:
        (content,) = self._database.execute(
            "SELECT content FROM individuals JOIN bots ON id = bot WHERE generation = ? AND individual = ?",
            place,
        ).fetchone()
        return self._unpack(content)

    def set_fitness(
        self, generation: int, fitness: Sequence[float], first_heat: Sequence[float] = ()
    ) -> None:
        scores = zip(fitness, first_heat or fitness, strict=True)
        with self._database:
            self._database.executemany(
                "UPDATE individuals SET fitness = ?, first_heat = ? WHERE generation = ? AND individual = ?",
                [(*pair, generation, individual) for individual, pair in enumerate(scores)],
            )
        self._checkpoint()

    def fitness(self, generation: int) -> list[float]:
        """Empty until the whole generation has been scored."""
        rows = self._database.execute(
            "SELECT fitness FROM individuals WHERE generation = ? AND fitness NOT NULL ORDER BY individual",
            (generation,),
        )
        return [value for (value,) in rows]

    def history(self) -> list[GenerationFitness]:
        rows = self._database.execute(
            "SELECT max(first_heat), avg(first_heat), min(first_heat) FROM individuals "
            "WHERE fitness NOT NULL GROUP BY generation ORDER BY generation"
        )
        return [GenerationFitness(*map(float, row)) for row in rows]

    def fittest(
        self, count: int, since_generation: int, before: int = 2**62, by_rank: bool = False
    ) -> list[Place]:
        """The best individuals that are different bots. Among equals, the later generation comes first.

        With `by_rank` fitness counts only within a generation: winners come before any runner-up.
        """
        rank = "row_number() OVER (PARTITION BY generation ORDER BY fitness DESC, individual)"
        order = rank if by_rank else "fitness DESC"
        rows = self._database.execute(
            "SELECT bot, generation, individual FROM individuals WHERE generation >= ? AND generation < ? "
            f"AND fitness NOT NULL ORDER BY {order}, generation DESC, individual",
            (since_generation, before),
        )
        places: dict[str, Place] = {}
        for bot, generation, individual in rows:
            places.setdefault(bot, Place(generation, individual))
        return list(places.values())[:count]

    def add_round(
        self, purpose: Purpose, place: Place, repeat: int, round_: Round, result: RoundResult
    ) -> None:
        key = (name_of(purpose), *place, repeat)
        number = 1 + self.plan.more_maps.index(round_.map) if round_.map in self.plan.more_maps else 0
        setup = (round_.map.name if round_.map else self.site.map_name, number, round_.seed, round_.side)
        players = [(team, *each) for team, members in enumerate(round_.teams) for each in enumerate(members)]
        performances = result.players or (result.bot, result.opponent)
        worth = self.plan.experiment.fitness.of(result) if self.plan.experiment.fitness.function else None
        with self._database:
            self._database.execute(
                "INSERT INTO rounds VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (*key, *setup, result.where, result.game_seconds, self.site.rules_version, worth),
            )
            for (team, member, bot), performance in zip(players, performances, strict=True):
                self._database.execute(
                    "REPLACE INTO participants VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                    (*key, team, member, self._add_bot(bot), json.dumps(vars(performance))),
                )
        if isinstance(self._database, Writer):
            self._database.catch_up()

    def rounds(self, purpose: Purpose, place: Place) -> list[StoredRound]:
        rows = self._database.execute(
            "SELECT repeat, seed, side, game_seconds, venue, rules_version, fitness, team, performance "
            f"FROM rounds NATURAL JOIN participants WHERE {_OF_A_PLACE} ORDER BY repeat, team, member",
            (name_of(purpose), *place),
        )
        rounds = []
        for shared, group in itertools.groupby(rows, lambda row: row[:7]):
            repeat, seed, side, seconds, venue, version, worth = shared
            teams, texts = zip(*(row[7:] for row in group), strict=True)
            result = RoundResult.of(list(map(_performance, texts)), teams.count(0), seconds, venue)
            worth = self.plan.experiment.fitness.of(result) if worth is None else worth
            rounds.append(StoredRound(repeat, seed, bool(side), result, version, worth))
        return rounds

    def setup(self, purpose: Purpose, place: Place, repeat: int) -> Round | None:
        """A stored round as it was set up, whichever schedule chose it."""
        rows = self._database.execute(
            "SELECT game_seconds, seed, side, map_number, team, bot FROM rounds NATURAL JOIN participants "
            f"WHERE {_OF_A_PLACE} AND repeat = ? ORDER BY team, member",
            (name_of(purpose), *place, repeat),
        ).fetchall()
        if not rows:
            return None
        seconds, seed, side, number = rows[0][:4]
        by_team = itertools.groupby(rows, lambda row: row[4])
        teams = tuple(tuple(self._player(row[5]) for row in members) for _, members in by_team)
        rules, game_map = self.plan.experiment.game, (None, *self.plan.more_maps)[number]
        if len(rows) == 2:
            return Duel(cast(Bot, teams[0][0]), teams[1][0], seconds, rules, seed, bool(side), game_map)
        return Round(teams, seconds, rules, seed, side, game_map)

    def repeats(self, purpose: Purpose, place: Place) -> list[int]:
        """Which of its rounds are stored."""
        rows = self._database.execute(
            f"SELECT repeat FROM rounds WHERE {_OF_A_PLACE}", (name_of(purpose), *place)
        )
        return [repeat for (repeat,) in rows]

    def places(self, purpose: Purpose) -> list[Place]:
        """Those that have a stored round."""
        rows = self._database.execute(
            "SELECT DISTINCT generation, individual FROM rounds WHERE purpose = ? ORDER BY 1, 2",
            (name_of(purpose),),
        )
        return [Place(*row) for row in rows]

    def bots_tried(self) -> int:
        """How many different ones have been scored."""
        query = "SELECT count(DISTINCT bot) FROM individuals WHERE fitness NOT NULL"
        return int(self._database.execute(query).fetchone()[0])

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

    def search_usage(self, repeats: int = 2**62) -> Iterator[tuple[int, list[int]]]:
        """The generation and the rule usage of each bot's first so many rounds of the search, in order."""
        rows = self._database.execute(
            "SELECT generation, performance FROM participants "
            "WHERE purpose = 'search' AND repeat < ? AND team = 0 ORDER BY generation",
            (repeats,),
        )
        return ((generation, json.loads(performance)["rule_usage"]) for generation, performance in rows)

    def venues(self) -> tuple[str, ...]:
        """Everywhere that a round was played."""
        rows = self._database.execute("SELECT DISTINCT venue FROM rounds ORDER BY venue")
        return tuple(venue for (venue,) in rows)

    def _checkpoint(self) -> None:
        """So that the file alone holds all that is stored, should the process be killed."""
        if isinstance(self._database, Writer):
            self._database.checkpoint()

    def _add_bot(self, bot: Opponent) -> str:
        """Round after round has the same bots, and they may be large."""
        if id(bot) not in self._bot_ids:
            content = bot.model_dump_json().encode()
            digest = hashlib.sha256(content).hexdigest()[:_ID_LENGTH]
            if not self._database.execute("SELECT 1 FROM bots WHERE id = ?", (digest,)).fetchone():
                packed = isal_zlib.compress(content, level=1)  # zlib's format, in a fifth of its time
                self._database.execute("INSERT INTO bots VALUES (?, ?)", (digest, packed))
            self._bot_ids[id(bot)] = bot, digest
        return self._bot_ids[id(bot)][1]

    def _read_player(self, bot_id: str) -> Opponent:
        (content,) = self._database.execute("SELECT content FROM bots WHERE id = ?", (bot_id,)).fetchone()
        return parse_opponent(json.loads(zlib.decompress(content)), self._path)

    def _unpack(self, content: bytes) -> Bot:
        return parse_bot(json.loads(zlib.decompress(content)), self._path)


def _performance(text: str) -> Performance:
    return performance_from(json.loads(text))


def performance_from(fields: dict[str, Any]) -> Performance:
    usage: dict[str, Any] = {"rule_usage": tuple(fields["rule_usage"])}
    return Performance(**fields | usage)
