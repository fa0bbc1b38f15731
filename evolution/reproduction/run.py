"""Playing the trials that a reproduction still lacks."""

import contextlib
import itertools
import shutil
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

from agent.bots import save_bot
from arena.rounds import RULES_VERSION
from bridge.errors import InputError
from evolution.reproduction.design import Setup, Trial
from evolution.reproduction.folder import ReproductionFolder
from evolution.reproduction.held_out import HeldOutRounds, count_held_out_rounds
from evolution.reproduction.samples import save_evidence
from evolution.rounds.sites import ArenaSite
from evolution.run import finish_run
from evolution.settings.experiment import Experiment
from evolution.settings.toml import differences_that_count
from evolution.store.folder import STORE_FILE, as_input_error
from evolution.store.opening import create_run, write_run
from evolution.store.run_store import RunStore
from evolution.teacher import with_rule_base
from evolution.venues.arena import ArenaVenue, available_cores


def play_trials(
    folder: ReproductionFolder,
    trials: Sequence[Trial],
    on_progress: Callable[[str, int, int], None],
    *,
    workers: int | None = None,
    keep_runs: bool = False,
) -> None:
    """`on_progress` hears the name of the trial under way, and the rounds done and in all."""
    waiting = [trial for trial in trials if not folder.is_done(trial)]
    if not waiting:
        return
    _check_rules_version(folder)
    rounds = _rounds_by_setup(trials)
    total = sum(rounds[trial.setup] for trial in trials)
    before = total - sum(rounds[trial.setup] for trial in waiting)

    def on_rounds(done: int) -> None:
        on_progress(trial.name, before + done, total)

    for trial in waiting:
        _play_trial(folder, trial, workers or available_cores(), on_rounds)
        if not keep_runs:
            shutil.rmtree(folder.run(trial), ignore_errors=True)
        before += rounds[trial.setup]


def _check_rules_version(folder: ReproductionFolder) -> None:
    if folder.terms.rules_version != RULES_VERSION:
        raise InputError(
            f"{folder.path}: its runs were played under version {folder.terms.rules_version} of the arena's "
            f"rules, and this Smith has version {RULES_VERSION}. Go on with the Smith that began them, "
            "or choose another --out."
        )


def _rounds_by_setup(trials: Sequence[Trial]) -> dict[Setup, int]:
    examples = {trial.setup: trial for trial in trials}
    plans = {trial: trial.plan() for trial in examples.values()}
    return {
        trial.setup: plan.all_rounds + count_held_out_rounds(trial, plan) for trial, plan in plans.items()
    }


def _play_trial(
    folder: ReproductionFolder, trial: Trial, workers: int, on_rounds: Callable[[int], None]
) -> None:
    run, plan = folder.run(trial), trial.plan()
    assert plan.map is not None
    with contextlib.closing(ArenaVenue(plan.map, workers)) as venue:
        venue.warm_up()
        if not (run / STORE_FILE).exists():
            create_run(
                run, with_rule_base(plan), ArenaSite(map_name=venue.map_name, rules_version=RULES_VERSION)
            )
        with write_run(run) as store:
            _check_is_the_trial(store, plan.experiment)
            if store.champion is None:
                finish_run(store, venue, lambda progress: on_rounds(progress.done))
            _examine(folder, trial, store, workers, on_rounds)


def _check_is_the_trial(store: RunStore, wanted: Experiment) -> None:
    if changed := differences_that_count(store.plan.experiment, wanted):
        key, found, expected = changed[0]
        raise InputError(
            f"{store.folder}: {key} is {found} in this run, and the reproduction needs {expected}. "
            "Move the folder away, and its run is played again."
        )


def _examine(
    folder: ReproductionFolder, trial: Trial, store: RunStore, workers: int, on_rounds: Callable[[int], None]
) -> None:
    played = itertools.count(store.plan.all_rounds + 1)
    with ThreadPoolExecutor(workers, thread_name_prefix="examination") as pool:
        evidence = HeldOutRounds(trial, store, pool, lambda: on_rounds(next(played))).evidence()
    champion_file, evidence_file = folder.champion_file(trial), folder.evidence_file(trial)
    with as_input_error(folder.path):
        champion_file.parent.mkdir(exist_ok=True)
        evidence_file.parent.mkdir(exist_ok=True)
    assert store.champion is not None
    save_bot(store.bot(store.champion), champion_file)
    save_evidence(evidence, evidence_file)
