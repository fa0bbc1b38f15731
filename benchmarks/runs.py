"""Whole runs in the arena, for the benchmarks of learning."""

import contextlib
import tempfile
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

from arena.rounds import RULES_VERSION
from evolution.planning import load_plan
from evolution.rounds.round import RoundResult
from evolution.rounds.sites import ArenaSite
from evolution.run import Progress, finish_run
from evolution.seeds import Purpose
from evolution.store.folder import STORE_FILE
from evolution.store.opening import create_run, write_run
from evolution.summary import Champion, Summary, summarise
from evolution.venues.arena import ArenaVenue
from smith.cli import tune_interpreter

NO_FINAL = MappingProxyType({"playoff.finalists": 1, "playoff.rounds": 1, "playoff.judging_rounds": 1})


class FinishedRun(NamedTuple):
    summary: Summary
    champion: Champion
    judging: list[RoundResult]  # the champion's unseen rounds
    seconds: float  # once compiled
    store_bytes: int


def evolve(
    preset: str,
    changes: Mapping[str, Any],
    workers: int | None,
    on_progress: Callable[[Progress], None] = lambda _: None,
) -> FinishedRun:
    tune_interpreter()  # as the command does
    plan = load_plan(preset, changes)
    assert plan.map is not None
    with tempfile.TemporaryDirectory() as name, contextlib.closing(ArenaVenue(plan.map, workers)) as venue:
        folder = Path(name)
        venue.warm_up()
        started = time.perf_counter()
        create_run(folder, plan, ArenaSite(map_name=venue.map_name, rules_version=RULES_VERSION))
        with write_run(folder) as store:
            finish_run(store, venue, on_progress)
            seconds = time.perf_counter() - started
            assert store.champion is not None
            judging = [stored.result for stored in store.rounds(Purpose.JUDGING, store.champion)]
        summary = summarise(folder)
        assert summary.champion is not None
        return FinishedRun(summary, summary.champion, judging, seconds, (folder / STORE_FILE).stat().st_size)
