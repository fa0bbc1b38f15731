"""A venue whose results are a cheap function of the round, and runs that are played on it."""

import contextlib
import sqlite3
import zlib
from dataclasses import replace

from agent.performance import Performance
from arena.rounds import RULES_VERSION
from evolution.rounds.round import RoundResult
from evolution.rounds.sites import ArenaSite
from evolution.run import finish_run
from evolution.store.opening import write_run

SITE = ArenaSite(map_name="duel", rules_version=RULES_VERSION)


def merit(bot):
    return zlib.crc32(bot.model_dump_json().encode()) % 10


class FormulaVenue:
    """Kills are merit plus luck. Rounds end in reverse order."""

    def __init__(self, stop_after=None, spoil=lambda count: False):
        self.played = []
        self.stop_after = stop_after
        self.spoil = spoil

    def play(self, rounds):
        for index, round_ in reversed(list(enumerate(rounds))):
            if len(self.played) == self.stop_after:
                raise KeyboardInterrupt
            self.played.append(round_)
            kills, usage = merit(round_.bot) + round_.seed % 50, (1,) * len(round_.bot.rules)
            bot, opponent = Performance(kills, 3, 0, 10, 20, usage), Performance(3, kills, 0, 20, 10, ())
            result = RoundResult(bot, opponent, round_.seconds)
            spoiled = replace(result, bot=replace(bot, kills=999), fault="a player joined", where="host:3000")
            yield index, spoiled if self.spoil(len(self.played)) else result


def finish(folder, venue=None, **options):
    with write_run(folder) as store:
        finish_run(store, venue or FormulaVenue(), **options)
    return folder


def query(folder, statement):
    with contextlib.closing(sqlite3.connect(folder / "run.sqlite")) as database, database:
        return database.execute(statement).fetchall()


def contents(folder):
    tables = [
        sorted(query(folder, f"SELECT * FROM {table}"))
        for table in ("run", "individuals", "rounds", "participants")
    ]
    return tables, (folder / "champion.json").read_text()
