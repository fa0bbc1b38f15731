"""All that a report says of one run, read from its store at one moment."""

import itertools
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from operator import itemgetter
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from agent.bots import Bot
from evolution.evaluation.schedule import Schedule
from evolution.seeds import Purpose
from evolution.stats.scorecard import Scorecard
from evolution.store.opening import read_run
from evolution.store.run_store import Place, RunStore, StoredRound
from evolution.summary import Summary, summary_of


class Lengths(NamedTuple):
    """Of one generation's rule sets. A hybrid's are those of its Smith rules."""

    longest: int
    mean: float
    shortest: int
    fired: float  # how many different rules fired in a round, on average


@dataclass(frozen=True)
class FeaturedBot:
    """The champion and its judging rounds. Until there is one, the last generation's fittest and its own."""

    place: Place
    bot: Bot
    rounds: list[StoredRound]
    record: Scorecard
    usual: bool  # the rounds are against the main opponent on the main map, as they are if it had any such


@dataclass(frozen=True)
class ReportData:
    name: str
    summary: Summary
    where: str  # it was measured: "in the arena", "in Quake III", or on which servers
    lengths: list[Lengths]
    portrait: FeaturedBot | None  # once a generation has been scored


def read_runs(folders: Sequence[Path]) -> list[ReportData]:
    """A run is called after its folder, and by the path as given where two folders have one name."""
    given = {folder.resolve(): folder for folder in folders}
    uses = Counter(path.name for path in given)
    return [
        _read(folder, path.name if uses[path.name] == 1 else str(folder)) for path, folder in given.items()
    ]


def _read(folder: Path, name: str) -> ReportData:
    with read_run(folder) as store:
        summary = summary_of(store)
        scored = len(summary.generations)
        portrait = _featured_bot(store, scored - 1) if scored else None
        return ReportData(name, summary, _where(store), _lengths(store)[:scored], portrait)


def _where(store: RunStore) -> str:
    if not store.plan.live:
        return store.site.describe()
    servers = store.venues() or store.site.servers
    return f"on the server{'s' if len(servers) > 1 else ''} {', '.join(servers)}"


def _featured_bot(store: RunStore, last_generation: int) -> FeaturedBot:
    place, purpose = store.champion, Purpose.JUDGING
    if place is None:
        (place,), purpose = store.fittest(1, since_generation=last_generation), Purpose.SEARCH
    bot, played, schedule = store.bot(place), store.rounds(purpose, place), Schedule(store)
    usual = [stored for stored in played if schedule.is_usual(bot, purpose, place, stored.repeat)]
    rounds = usual or played
    return FeaturedBot(place, bot, rounds, Scorecard.of([stored.result for stored in rounds]), bool(usual))


def _lengths(store: RunStore) -> list[Lengths]:
    """From the first heat, where each bot counts once. Its counts are far quicker to read than the bots."""
    lengths, experiment = [], store.plan.experiment
    grid_rules = experiment.grid.rules if experiment.evolves_grids else 0
    for _, rounds in itertools.groupby(store.search_usage(experiment.repeats), key=itemgetter(0)):
        usages = [usage[: len(usage) - grid_rules] or usage for _, usage in rounds]
        held = [len(usage) for usage in usages]
        fired = fmean(len(usage) - usage.count(0) for usage in usages)
        lengths.append(Lengths(max(held), fmean(held), min(held), fired))
    return lengths
