"""Playing whatever runs a sweep still lacks."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from bridge.errors import InputError
from evolution.plan import Plan
from evolution.planning import load_plan
from evolution.run import check_plugins, finish_run
from evolution.settings.compare import check_same_experiment
from evolution.settings.toml import with_changes
from evolution.store.folder import STORE_FILE
from evolution.store.opening import read_run
from evolution.sweeps.design import Measure, Sweep, label_of, write_sweep
from evolution.sweeps.results import read_results
from smith.output.progress import showing_progress
from smith.output.terminal import note
from smith.output.wording import as_text
from smith.report import REPORT_FILE
from smith.report.page import leave_report
from smith.report.sweep import write_sweep_report
from smith.venues import VenueChoice, open_venue
from smith.workflows.reopening import open_or_create


def run_sweep(
    experiment: str,
    changes: Mapping[str, Any],
    arms: tuple[dict[str, Any], ...],
    seeds: int,
    measure: Measure,
    folder: Path,
    choice: VenueChoice,
) -> None:
    """Every arm is checked before any is played."""
    if both := sorted(changes.keys() & arms[0].keys()):
        raise InputError(f"{both[0]} is both varied and set. Leave one out.")
    plans = {label_of(settings): load_plan(experiment, {**changes, **settings}) for settings in arms}
    for plan in plans.values():
        if plan.experiment.method in ("night", "outside"):
            raise InputError(f"method: a sweep cannot run the method {plan.experiment.method!r}.")
    first_seed = next(iter(plans.values())).experiment.seed
    sweep = Sweep(experiment=experiment, arms=arms, first_seed=first_seed, seeds=seeds, measure=measure)
    runs = [(run, _with_seed(plans[label_of(run.settings)], run.seed)) for run in sweep.runs(folder)]
    for run, plan in runs:
        if (run.folder / STORE_FILE).is_file():
            check_same_experiment(run.folder, plan.experiment)
            with read_run(run.folder) as store:
                check_plugins(store)
    write_sweep(sweep, folder)
    (folder / REPORT_FILE).unlink(missing_ok=True)
    try:
        with showing_progress("runs") as show:
            for done, (run, plan) in enumerate(runs):
                label = as_text(f"{label_of(run.settings)}, seed {run.seed}")
                _finish(run.folder, plan, choice, lambda _: show(label, done, len(runs)))  # noqa: B023 (called at once)
    except KeyboardInterrupt:
        note("Stopped. Every finished round is stored, and the same command goes on from here.")
        raise
    write_sweep_report(read_results(folder), folder / REPORT_FILE)


def _with_seed(plan: Plan, seed: int) -> Plan:
    return plan.model_copy(update={"experiment": with_changes(plan.experiment, {"seed": seed})})


def _finish(folder: Path, plan: Plan, choice: VenueChoice, on_progress: Callable[[object], None]) -> None:
    with open_venue(choice, plan) as (venue, site), open_or_create(folder, plan, venue, site) as store:
        if was_unfinished := store.champion is None:
            venue.warm_up()
            finish_run(store, venue, on_progress)
    if was_unfinished or not (folder / REPORT_FILE).exists():
        leave_report(folder)
