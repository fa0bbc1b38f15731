"""Whether an experiment is still the one that a run was begun with."""

from pathlib import Path

from bridge.errors import InputError
from evolution.night.budget import PLANNED_SETTINGS
from evolution.settings.experiment import Experiment
from evolution.settings.toml import differences_that_count
from evolution.store.opening import read_run

MOST_SHOWN = 5


def check_same_experiment(folder: Path, wanted: Experiment) -> None:
    """Only a run's length may change, since old and new scores must be comparable."""
    with read_run(folder) as store:
        free = PLANNED_SETTINGS if wanted.is_night else ("generations",)
        changed = [
            each for each in differences_that_count(store.plan.experiment, wanted) if each[0] not in free
        ]
    if changed:
        listed = "; ".join(f"{key} is {old} in the run, not {new}" for key, old, new in changed[:MOST_SHOWN])
        raise InputError(
            f"{folder}: a run already exists here, with another experiment: {listed}. "
            "Continue it as it is with `smith resume`, or evolve the changed one with another --out."
        )
