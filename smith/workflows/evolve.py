"""Starting and continuing a run from the command line."""

import contextlib
import itertools
import os
from collections.abc import Iterator
from pathlib import Path
from types import MappingProxyType

from agent.bots import CHAMPION_FILE, save_bot
from agent.plugins.loading import plugins_in_use
from bridge.errors import InputError, UnreachableError
from evolution.evaluation.finalists import save_best_so_far
from evolution.night.planning import check_night
from evolution.plan import Plan
from evolution.rounds.sites import ArenaSite, Site
from evolution.run import Progress, check_plugins, check_site, continue_at, finish_run, set_generations
from evolution.search.methods import METHODS
from evolution.seeds import Purpose
from evolution.settings.compare import check_same_experiment
from evolution.store.folder import STORE_FILE, DiskFullError, FolderTakenError, append_to_log, check_free
from evolution.store.opening import create_run, read_run, write_run
from evolution.store.run_store import RunStore
from evolution.venues.protocol import Venue
from smith.output.progress import showing_progress
from smith.output.run import matchup
from smith.output.terminal import note
from smith.output.wording import command_line, counted
from smith.report import REPORT_FILE
from smith.venues import VenueChoice, open_venue, ready_for, survey_for, tell_duration
from smith.workflows.night import budget_for, open_arena, ready_for_night
from smith.workflows.time_limit import TimeIsUpError, TimeLimit

RUNS_FOLDER = Path("runs")
_STAGES = MappingProxyType(
    {
        Purpose.BREEDING: "Breeding and screening in the arena",
        Purpose.EXPLOITING: "Breeding an exploiter",
        Purpose.PLAYOFF: "Play-off",
        Purpose.SIMPLIFYING: "Simplifying the champion",
        Purpose.JUDGING: "Judging the champion",
    }
)


def start_run(
    plan: Plan,
    choice: VenueChoice,
    out: Path | None,
    name: str,
    hours: float | None = None,
    most_generations: int | None = None,
) -> Path:
    """Play a new run and return its folder: `out`, or else a fresh one called after `name`.

    With `hours` a night chooses its own number of generations, up to `most_generations`.
    """
    time_limit = TimeLimit(hours)
    if plan.experiment.is_night:
        check_night(plan)
    if reason := METHODS[plan.experiment.method].why_not_here:
        raise InputError(reason)
    if out is not None:
        if os.path.isfile(out / STORE_FILE):  # noqa: PTH113 (unlike Path's, it never raises)
            check_same_experiment(out, plan.experiment)
        check_free(out)
    # The venue comes first, so that a bad map or a refused connection leaves no folder behind.
    with open_venue(choice, plan) as (venue, site):
        plan = ready_for(venue, plan)
        if plan.experiment.is_night:
            plan = ready_for_night(venue, plan, time_limit, most_generations)
        if out is None:
            out = _create_numbered_run(name, plan, site)
        else:
            create_run(out, plan, site)
        with _telling_how_to_resume(out), write_run(out) as store:
            _play(store, venue, "started", time_limit, choice.workers, most_generations)
    return out


def resume_run(
    folder: Path, choice: VenueChoice, generations: int | None, hours: float | None = None
) -> None:
    time_limit = TimeLimit(hours)
    with read_run(folder) as store:  # so that an older run which is complete stays in its format
        if store.champion is not None and generations in (None, store.plan.experiment.generations):
            if not (folder / CHAMPION_FILE).exists():
                save_bot(store.bot(store.champion), folder / CHAMPION_FILE)
            note("This run is complete. --generations makes it longer.")
            return
        if reason := METHODS[store.plan.experiment.method].why_not_here:
            raise InputError(f"{folder}: {reason}")
    with _telling_how_to_resume(folder), write_run(folder) as store:
        check_plugins(store)
        if choice.live and isinstance(store.site, ArenaSite):
            raise InputError(
                f"{folder}: this run was begun in the arena, so it cannot go on with --server. To breed from "
                f"its bots there, use `smith evolve --from {folder} --server ...`."
            )
        with open_venue(choice.resuming(store.site), store.plan) as (venue, site):
            check_site(store, site)
            _remove_report(folder)
            if generations is not None:
                set_generations(store, generations)
            continue_at(store, site)
            _play(store, venue, "resumed", time_limit, choice.workers, generations)


def _remove_report(folder: Path) -> None:
    """It describes the run as it was, and would outlast a command that is killed."""
    try:
        (folder / REPORT_FILE).unlink(missing_ok=True)
    except OSError as error:
        note(f"{folder / REPORT_FILE} is out of date from now on, and cannot be removed: {error.strerror}.")


def _create_numbered_run(name: str, plan: Plan, site: Site) -> Path:
    numbered = (RUNS_FOLDER / f"{name}-{number}" for number in itertools.count(1))
    while True:
        folder = next(folder for folder in numbered if not os.path.lexists(folder))
        with contextlib.suppress(FolderTakenError):  # by another command, started at the same moment
            create_run(folder, plan, site)
            return folder


def _play(
    store: RunStore,
    venue: Venue,
    event: str,
    time_limit: TimeLimit,
    workers: int | None,
    most_generations: int | None,
) -> None:
    experiment = store.plan.experiment
    append_to_log(
        store.folder, event, generations=experiment.generations, **store.site.model_dump(mode="json")
    )
    size = f"{counted(experiment.generations, 'generation')} of {experiment.population} bots"
    note(f"{store.folder}: {size}, rounds of {experiment.search_seconds:g} s, seed {experiment.seed}")
    note(f"Evolving {matchup(store.plan, store.site)}.")
    survey_for(venue, store.plan.opponent, *store.plan.more_opponents, evolves_grids=experiment.evolves_grids)
    venue.warm_up()
    tell_duration(venue, *_rounds_left(store), experiment.population * experiment.repeats)
    budget = budget_for(venue, store.plan, time_limit, most_generations)
    try:
        with open_arena(store.plan, workers) as arena, showing_progress() as show:

            def on_progress(now: Progress) -> None:
                show(_label(now, store.plan.experiment.generations), now.done, now.total)
                time_limit.check(now)

            finish_run(store, venue, on_progress, arena=arena, budget=budget)
    except TimeIsUpError:
        _stop_for_now(store)


def _stop_for_now(store: RunStore) -> None:
    best = save_best_so_far(store)
    append_to_log(store.folder, "stopped", reason="--hours", **best._asdict())
    note(
        f"The time is up. The best bot so far, from generation {best.generation + 1}, is "
        f"{store.folder / CHAMPION_FILE}. Continue with:\n  {_how_to_resume(store.folder)}"
    )


def _rounds_left(store: RunStore) -> tuple[int, float]:
    """How many, and their mean length."""
    experiment, (played, _) = store.plan.experiment, store.played(Purpose.SEARCH)
    time_saved = (store.plan.search_rounds - played) * (experiment.seconds - experiment.search_seconds)
    if played == store.plan.search_rounds:  # before that, any other rounds are a shorter run's play-off
        played = sum(rounds for rounds, _ in map(store.played, Purpose))
    left = max(0, store.plan.all_rounds - played)
    return left, experiment.seconds - time_saved / max(1, left)


def _label(progress: Progress, generations: int) -> str:
    if progress.purpose is not Purpose.SEARCH:
        return _STAGES[progress.purpose]
    fitness = "" if progress.mean_fitness is None else f", mean fitness {progress.mean_fitness:.1f}"
    return f"Generation {progress.generation + 1}/{generations}{fitness}"


@contextlib.contextmanager
def _telling_how_to_resume(folder: Path) -> Iterator[None]:
    try:
        yield
    except (KeyboardInterrupt, UnreachableError, DiskFullError) as error:
        note(f"Stopped. Every finished round is stored. Continue with:\n  {_how_to_resume(folder)}")
        with contextlib.suppress(InputError):  # the disk may be full, and the first error says more
            append_to_log(folder, "stopped", reason=str(error) or "interrupted")
        raise


def _how_to_resume(folder: Path) -> str:
    return command_line(
        "resume", folder, *(word for each in plugins_in_use() for word in ("--plugin", each.file))
    )
