"""A run that is begun if its folder is free, and otherwise goes on."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from evolution.plan import Plan
from evolution.rounds.sites import Site
from evolution.run import check_plugins, continue_at, set_generations
from evolution.settings.compare import check_same_experiment
from evolution.store.folder import STORE_FILE
from evolution.store.opening import create_run, write_run
from evolution.store.run_store import RunStore
from evolution.venues.protocol import Venue
from smith.venues import ready_for


@contextlib.contextmanager
def open_or_create(folder: Path, plan: Plan, venue: Venue, site: Site) -> Iterator[RunStore]:
    """A run that is there must be of the same experiment, but it may be shorter."""
    if (folder / STORE_FILE).is_file():
        check_same_experiment(folder, plan.experiment)
    else:
        create_run(folder, ready_for(venue, plan), site)
    with write_run(folder) as store:
        check_plugins(store)
        set_generations(store, plan.experiment.generations)
        if store.champion is None:
            continue_at(store, site)
        yield store
