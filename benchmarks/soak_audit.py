"""Checking a finished run against what the mocks themselves say that they did to it."""

import contextlib
import json
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

KEY = ("purpose", "generation", "individual", "repeat")
SLACK = 3.0  # game seconds between a restart and the first batch after it, at the highest game speed
CLOCK_STEP = 1.0  # the run's log has whole seconds
CARRY_OVER = ("intruder", "freeze")  # these spoil a round that begins while they last
NEW_MATCH = ("map-change", "match-end")

Entry = dict[str, Any]


@dataclass
class Bout:
    """A round as the mock saw it: a restart, and the faults before its time was up."""

    wall_time: float
    game_time: float
    spoiling: list[str] = field(default_factory=list)
    harmless: list[str] = field(default_factory=list)


@dataclass
class Audit:
    stored: int
    game_seconds: float
    spoiled: int
    faults: Counter[str]
    scored_despite_harmless: int = 0
    problems: list[str] = field(default_factory=list)


def entries(path: Path) -> list[Entry]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def stored_rounds(run: Path) -> dict[tuple[Any, ...], tuple[Any, ...]]:
    """Each round's length, then all else about it."""
    if not (run / "run.sqlite").exists():
        return {}
    with contextlib.closing(sqlite3.connect(run / "run.sqlite", timeout=30)) as database:
        rows = database.execute(f"SELECT {', '.join(KEY)}, game_seconds, * FROM rounds").fetchall()
    return {row[: len(KEY)]: row[len(KEY) :] for row in rows}


def bouts_in(log: Iterable[Entry], seconds: float) -> list[Bout]:
    """From the fault log of one life of one mock."""
    bouts: list[Bout] = []
    lasting: set[str] = set()
    running = None
    for entry in log:
        if entry["event"] == "restart":
            bouts.append(running := Bout(entry["time"], entry["game_time"], sorted(lasting)))
            continue
        fault = entry["fault"]
        if running and not 0 <= entry["game_time"] - running.game_time < seconds:
            running = None  # its time is up, or the map was loaded again and the clock began anew
        if entry["event"] == "over":
            lasting.discard(fault)
            if running and fault in running.spoiling and entry["game_time"] < running.game_time + SLACK:
                running.spoiling.remove(fault)  # it was gone before the bots had moved
            continue
        if running:
            (running.spoiling if entry["spoils"] else running.harmless).append(fault)
        if fault in CARRY_OVER:
            lasting.add(fault)
        elif fault in NEW_MATCH:
            lasting.clear()
    return bouts


def audit(run: Path, fault_logs: Mapping[str, Sequence[Path]], seconds: float, cut_short: int) -> Audit:
    """`fault_logs` are by server. At most `cut_short` rounds were going on when Python was killed."""
    stored, log = stored_rounds(run), entries(run / "log.jsonl")
    lives = {where: list(map(entries, paths)) for where, paths in fault_logs.items()}
    bouts = {where: [b for life in logs for b in bouts_in(life, seconds)] for where, logs in lives.items()}
    told = [entry for logs in lives.values() for life in logs for entry in life]
    found = Audit(
        stored=len(stored),
        game_seconds=sum(length for length, *_ in stored.values()),
        spoiled=sum(entry["event"] == "round spoiled" for entry in log),
        faults=Counter(entry["fault"] for entry in told if entry["event"] == "fault"),
    )
    finishes: dict[tuple[Any, ...], dict[tuple[str, float], Entry]] = defaultdict(dict)
    for entry in log:
        if entry["event"] == "round":  # one that was rescued after a kill may be logged twice
            key = tuple(entry[part] for part in KEY)
            finishes[key].setdefault((entry["where"], entry["server_time"]), entry)
    found.problems += [f"{key} finished and is not stored" for key in finishes.keys() - stored.keys()]
    found.problems += [
        f"{key} finished {len(finishes[key])} times" for key in stored if len(finishes[key]) != 1
    ]
    for key, plays in finishes.items():
        for entry in plays.values():
            _check_bout(found, key, entry, bouts[entry["where"]])
    unexplained = sum(entry["event"] == "restart" for entry in told) - found.stored - found.spoiled
    if unexplained > cut_short:
        found.problems.append(f"{unexplained} rounds began and were neither stored nor logged as spoiled")
    return found


def _check_bout(found: Audit, key: tuple[Any, ...], entry: Entry, unclaimed: list[Bout]) -> None:
    logged = datetime.fromisoformat(entry["time"]).timestamp() + CLOCK_STEP
    fitting = [
        b for b in unclaimed if b.wall_time < logged and abs(b.game_time - entry["server_time"]) < SLACK
    ]
    if not fitting:
        found.problems.append(f"{key} is stored, and the mock knows of no such round")
        return
    bout = fitting[-1]
    unclaimed.remove(bout)
    found.scored_despite_harmless += bool(bout.harmless)
    if bout.spoiling:
        found.problems.append(f"{key} was scored despite {', '.join(bout.spoiling)}")
