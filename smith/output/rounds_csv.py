"""Stored rounds as a table, one row each."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from agent.performance import Performance
from bridge.support.enum_names import name_of
from evolution.evaluation.schedule import Schedule
from evolution.seeds import Purpose
from evolution.store.folder import STORE_FILE
from evolution.store.opening import read_run
from evolution.sweeps.design import is_sweep, read_sweep

_PURPOSES = (Purpose.SEARCH, Purpose.PLAYOFF, Purpose.JUDGING)
# What a spreadsheet would take for a formula, a number or a date, or pandas for a gap or a flag.
_NOT_TEXT = re.compile(
    r"[\s=+\-@'#(\uff1d\uff0b\uff0d\uff20]|[.,$]?\d|(?:true|false|n/?a|nan|null|none|inf(?:inity)?|<na>)$"
    r"|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[ ./-]*\d+$",
    re.IGNORECASE,
)


class RunToExport(NamedTuple):
    folder: Path
    settings: Mapping[str, Any]  # those that its sweep varied


def runs_in(folders: Sequence[Path]) -> list[RunToExport]:
    """A sweep stands for the runs that it has begun. Each run comes once."""
    runs: dict[Path, RunToExport] = {}
    for folder in folders:
        if not is_sweep(folder):
            runs.setdefault(folder.resolve(), RunToExport(folder, {}))
            continue
        for run in read_sweep(folder).runs(folder):
            if (run.folder / STORE_FILE).is_file():
                runs[run.folder.resolve()] = RunToExport(run.folder, run.settings)
    return list(runs.values())


def rounds_csv(runs: Sequence[RunToExport]) -> tuple[bytes, int]:
    """The file, and how many rounds it has. Its byte-order mark tells a spreadsheet that it is UTF-8."""
    columns = dict.fromkeys(key for run in runs for row in _rows(run) for key in row)
    text, count = io.StringIO(), 0
    writer = csv.DictWriter(text, list(columns or ["run"]))
    writer.writeheader()
    for run in runs:
        for row in _rows(run):
            writer.writerow({key: value for key, value in row.items() if key in columns})
            count += 1
    return text.getvalue().encode("utf-8-sig", errors="backslashreplace"), count


def kept_as_text(name: str) -> str:
    return f"'{name}" if _NOT_TEXT.match(name) else name


def _rows(run: RunToExport) -> Iterator[dict[str, Any]]:
    varied = {
        f"setting.{key}": value if isinstance(value, int | float) else kept_as_text(str(value))
        for key, value in run.settings.items()
    }
    with read_run(run.folder) as store:
        schedule, champion = Schedule(store), store.champion
        for purpose in _PURPOSES:
            for place in store.places(purpose):
                bot = store.bot(place)
                for stored in store.rounds(purpose, place):
                    round_, opponent = schedule.of(bot, purpose, place, stored.repeat)
                    yield {
                        "run": kept_as_text(str(run.folder)),
                        **varied,
                        "run_seed": store.plan.experiment.seed,
                        "purpose": name_of(purpose),
                        "generation": place.generation + 1,
                        "individual": place.individual + 1,
                        "round": stored.repeat + 1,
                        "is_champion": place == champion,
                        "rules": len(stored.result.bot.rule_usage),
                        "map": kept_as_text(round_.map.name if round_.map else store.site.map_name),
                        "opponent": kept_as_text(opponent),
                        "where": kept_as_text(stored.result.where),
                        "round_seed": f"{stored.seed:#x}",  # a spreadsheet would round its 19 digits
                        "side": 1 + stored.swapped,
                        "game_seconds": stored.result.game_seconds,
                        "fitness": stored.fitness,
                        **_counts(stored.result.bot, ""),
                        **_counts(stored.result.opponent, "opponent_"),
                    }


def _counts(performance: Performance, prefix: str) -> dict[str, Any]:
    counts: dict[str, Any] = {"score": performance.score, **vars(performance)}
    del counts["rule_usage"]
    counts |= {f"pickups_{kind}": count for kind, count in (counts.pop("pickups") or {}).items()}
    counts |= {f"seconds_{name}": spent for name, spent in (counts.pop("action_seconds") or {}).items()}
    return {prefix + name: value for name, value in counts.items()}
