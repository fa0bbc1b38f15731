"""What a run has come to so far."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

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


@dataclass(frozen=True)
class Champion:
    place: Place
    bot: Bot
    file: Path
    record: Scorecard  # on unseen rounds
    more_records: dict[str, Scorecard]  # the same, against each of `trials.more_opponents`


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
    champion = None
    if (place := store.champion) is not None:
        results = [stored.result for stored in store.rounds(Purpose.JUDGING, place)]
        each = store.plan.playoff.judging_rounds
        record, *others = (
            Scorecard.of(results[first : first + each]) for first in range(0, len(results), each)
        )
        more = dict(zip(store.plan.experiment.trials.more_opponents, others, strict=True))
        champion = Champion(place, store.bot(place), store.folder / CHAMPION_FILE, record, more)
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
