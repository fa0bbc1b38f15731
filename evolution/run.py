"""Finishing a run, and changing its length or its site."""

from collections.abc import Callable

import structlog

from agent.bots import CHAMPION_FILE, save_bot
from arena.rounds import RULES_VERSION
from bridge.errors import InputError
from evolution.night.budget import TimeBudget
from evolution.night.runner import NightRunner
from evolution.plan import SCHEDULE_VERSION
from evolution.plugins import why_not_in_use
from evolution.rounds.sites import Site
from evolution.runner import Progress as Progress
from evolution.runner import Runner
from evolution.search.protocol import Search
from evolution.seeds import Purpose
from evolution.settings.toml import with_changes
from evolution.store.folder import append_to_log
from evolution.store.run_store import RunStore
from evolution.venues.protocol import Venue


def finish_run(
    store: RunStore,
    venue: Venue,
    on_progress: Callable[[Progress], None] = lambda _: None,
    *,
    arena: Venue | None = None,
    budget: TimeBudget | None = None,
    search: Search | None = None,
) -> None:
    """Play whatever the run still lacks, and write its champion.

    A night also needs an `arena` on the plan's `surveyed_map`, and fits itself to a `budget` if it has one.
    The method `outside` needs a `search`.
    """
    check_plugins(store)
    if store.champion is None:
        continue_at(store, store.site.model_copy(update={"rules_version": RULES_VERSION}))
    if not store.plan.experiment.is_night:
        runner = Runner(store, venue, on_progress)
    elif arena is None:
        raise ValueError("a night needs an arena to breed in")
    else:
        runner = NightRunner(store, venue, arena, on_progress, budget)
    runner.search(search)
    champion = runner.simplify(runner.play_off())
    runner.judge(champion)
    save_bot(store.bot(champion), store.folder / CHAMPION_FILE)
    store.set_champion(champion)
    append_to_log(store.folder, "complete", **champion._asdict())


def set_generations(store: RunStore, generations: int) -> None:
    """Change a run's length. It then ends as if it had been started with that length."""
    experiment = with_changes(store.plan.experiment, {"generations": generations})
    if generations < (begun := store.generations_begun()):
        raise InputError(
            f"{store.folder}: --generations is the new total, and {begun} have begun. Give {begun} or more."
        )
    if experiment != store.plan.experiment:
        store.set_plan(store.plan.model_copy(update={"experiment": experiment}))


def check_plugins(store: RunStore) -> None:
    if reason := why_not_in_use(store.plan.plugins, store.folder):
        raise InputError(f"{store.folder}: {reason}")


def check_site(store: RunStore, site: Site) -> None:
    """Refuse to go on where the stored bots' fitness would mean nothing."""
    if site.map_name != store.site.map_name:
        raise InputError(
            f"{store.folder}: map: this run was played on {store.site.map_name!r}, and the server now has "
            f"{site.map_name!r}. Change the server's map."
        )


def continue_at(store: RunStore, site: Site) -> None:
    """Go on there, under today's rules. If the rounds will be unlike the stored ones, say so and mark it."""
    check_site(store, site)
    changes = site.changes_since(store.site)
    if store.conditions.schedule != SCHEDULE_VERSION and not store.plan.has_plain_trials:
        changes.append("a generation's bots meet the same sides, opponents and maps, and those rotate")
    known = len(store.conditions.changes)
    store.set_site(site, changes if changes and store.played(Purpose.SEARCH)[0] else ())
    for change in store.conditions.changes[known:]:
        append_to_log(store.folder, "changed", **change._asdict())
        structlog.get_logger().warning(f"This run goes on under new rules. {change.describe(store.plan)}")
