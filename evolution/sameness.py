"""Whether an experiment is still the one that a run was begun with."""

from pathlib import Path

from bridge.errors import InputError
from evolution.experiment import UNUSED_BY, Experiment
from evolution.experiment_text import differences
from evolution.store import read_run

MOST_SHOWN = 5


def check_same_experiment(folder: Path, wanted: Experiment) -> None:
    """Only a run's length may change, since old and new scores must be comparable."""
    with read_run(folder) as store:
        found = differences(store.plan.experiment, wanted)
    free = {"generations", *UNUSED_BY[wanted.method]}
    changed = [(key, old, new) for key, old, new in found if key.partition(".")[0] not in free]
    if changed:
        listed = "; ".join(f"{key} is {old} in the run, not {new}" for key, old, new in changed[:MOST_SHOWN])
        raise InputError(
            f"{folder}: a run already exists here, with another experiment: {listed}. "
            "Continue it as it is with `smith resume`, or evolve the changed one with another --out."
        )
