"""What a run has come to so far."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from agent.bots import CHAMPION_FILE, Bot
from evolution.night.outcome import NightOutcome, outcome_of
from evolution.plan import Plan
from evolution.rounds.sites import Site
from evolution.seeds import Purpose
from evolution.stats.scorecard import Scorecard
from evolution.store.folder import is_being_written
from evolution.store.opening import read_run
from evolution.store.run_store import GenerationFitness, Place, RunStore
from evolution.store.schema import Change


class Pairing(NamedTuple):
    """A champion's unseen rounds against one opponent on one map."""

    map: str
    title: str  # the map's, for showing
    opponent: str
    record: Scorecard


@dataclass(frozen=True)
class Champion:
    place: Place
    bot: Bot
    file: Path
    record: Scorecard  # on unseen rounds
    more_records: dict[str, Scorecard]  # the same, against each of `trials.more_opponents`
    pairings: Sequence[Pairing] = ()  # all of these, and those on `trials.more_maps`
    is_simplified: bool = False

    @property
    def worst_case(self) -> Pairing:
        """Where it won least, and of those where its lead in kills was least."""
        return min(
            self.pairings,
            key=lambda each: (each.record.wins, each.record.kills.bot - each.record.kills.opponent),
        )


@dataclass(frozen=True)
class Summary:
    folder: Path
    plan: Plan
    site: Site
    running: bool
    rounds: int  # of the search alone
    game_seconds: float
    generations: list[GenerationFitness]
    champion: Champion | None  # once the run is complete
    changes: Sequence[Change] = ()
    reported_by_fitness: int = 0  # generations that format 1 scored, which kept no first heat
    night: NightOutcome | None = None  # once a night is complete


def summarise(folder: Path) -> Summary:
    with read_run(folder) as store:
        return summary_of(store)


def summary_of(store: RunStore) -> Summary:
    champion = None if (place := store.champion) is None else _champion(store, place)
    rounds, game_seconds = store.played(Purpose.SEARCH)
    return Summary(
        folder=store.folder,
        plan=store.plan,
        site=store.site,
        running=is_being_written(store.folder),
        rounds=rounds,
        game_seconds=game_seconds,
        generations=store.history(),
        champion=champion,
        changes=store.conditions.changes,
        reported_by_fitness=store.conditions.reported_by_fitness,
        night=outcome_of(store, champion.place) if champion and store.plan.experiment.is_night else None,
    )


def _champion(store: RunStore, place: Place) -> Champion:
    plan, name = store.plan, store.site.map_name
    results, each = (
        [stored.result for stored in store.rounds(Purpose.JUDGING, place)],
        plan.playoff.judging_rounds,
    )
    records = [Scorecard.of(results[first : first + each]) for first in range(0, len(results), each)]
    maps = [(name, plan.map_title(name)), *((other.name, other.title) for other in plan.more_maps)]
    opponents = (plan.experiment.opponent, *plan.experiment.trials.more_opponents)
    # A run of format 3 or older was judged on the main map alone.
    judged = zip(itertools.product(maps, opponents), records, strict=False)
    return Champion(
        place=place,
        bot=store.bot(place),
        file=store.folder / CHAMPION_FILE,
        record=records[0],
        more_records=dict(zip(opponents[1:], records[1 : len(opponents)], strict=True)),
        pairings=[Pairing(*game_map, opponent, record) for (game_map, opponent), record in judged],
        is_simplified=place.individual >= plan.experiment.population,
    )
