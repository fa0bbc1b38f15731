"""An experiment in one call. `smith.evolve` is this module's."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from agent.plugins.loading import load_plugin, using
from bridge.errors import InputError
from evolution.night.planning import check_night
from evolution.planning import load_plan
from evolution.run import finish_run
from evolution.search.methods import METHODS
from evolution.search.protocol import Search
from evolution.settings.keys import flattened
from evolution.summary import Summary, summarise
from smith.report.page import leave_report
from smith.venues import VenueChoice, open_venue
from smith.workflows.reopening import open_or_create

__all__ = ["Search", "Summary", "evolve", "summarise"]


def evolve(
    experiment: str | os.PathLike[str] = "smith",
    *,
    out: str | os.PathLike[str],
    plugin: str | os.PathLike[str] | Sequence[str | os.PathLike[str]] = (),
    search: Search | None = None,
    workers: int | None = None,
    **settings: Any,
) -> Summary:
    """Play a run in the folder `out`, or finish the one that is there, and return its summary.

    `experiment` is a preset, a TOML file or a run. `settings` change it, with a dictionary for a section.
    A `search` proposes the bots in place of the experiment's method.
    """
    files = [plugin] if isinstance(plugin, str | os.PathLike) else plugin or ()
    changes = {key: _plain(value) for key, value in flattened(settings).items()}
    with using(*(load_plugin(Path(file)) for file in files)):
        plan = load_plan(os.fspath(experiment), changes | ({} if search is None else {"method": "outside"}))
        if plan.experiment.is_night:
            check_night(plan)
        if search is None and (reason := METHODS[plan.experiment.method].why_not_here):
            raise InputError(reason)
        with (
            open_venue(VenueChoice(workers), plan) as (venue, site),
            open_or_create(Path(out), plan, venue, site) as store,
        ):
            finish_run(store, venue, search=search)
        leave_report(Path(out))
    return summarise(Path(out))


def _plain(value: object) -> object:
    if isinstance(value, np.generic):
        return value.item()
    return os.fspath(value) if isinstance(value, os.PathLike) else value
