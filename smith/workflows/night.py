"""What a night needs from the command line: the surveyed map, an arena on it, and a budget for `--hours`."""

import contextlib
from collections.abc import Iterator

from bridge.errors import InputError
from evolution.night.budget import Begun, TimeBudget, least_rounds, with_search_fitted
from evolution.plan import Plan
from evolution.venues.arena import ArenaVenue
from evolution.venues.protocol import Venue
from smith.output.wording import counted, duration
from smith.workflows.survey import arena_map
from smith.workflows.time_limit import TimeLimit


def ready_for_night(venue: Venue, plan: Plan, time_limit: TimeLimit, most_generations: int | None) -> Plan:
    """The plan with the arena's copy of the server's map, and fitted to the time limit."""
    if (budget := budget_for(venue, plan, time_limit, most_generations)) and (
        budget.rounds_left() < least_rounds(plan)
    ):
        raise InputError(
            f"--hours {time_limit.hours:g} leaves time for {counted(budget.rounds_left(), 'round')} of "
            f"{duration(plan.experiment.seconds)}, and a night needs {least_rounds(plan)}. "
            "Give more hours, more servers or fewer --seconds."
        )
    survey = venue.survey()
    assert survey is not None
    plan = plan.model_copy(update={"surveyed_map": arena_map(survey)})
    return with_search_fitted(plan, budget, Begun()) if budget else plan


def budget_for(
    venue: Venue, plan: Plan, time_limit: TimeLimit, most_generations: int | None
) -> TimeBudget | None:
    """Only a night with `--hours` has one."""
    experiment = plan.experiment
    if not experiment.is_night or time_limit.hours is None:
        return None
    rounds = experiment.population * experiment.repeats
    estimate = venue.estimate(rounds, experiment.seconds, rounds)
    assert estimate is not None
    return TimeBudget(time_limit.seconds_left, estimate[0] / rounds, most_generations)


@contextlib.contextmanager
def open_arena(plan: Plan, workers: int | None) -> Iterator[Venue | None]:
    """On the surveyed map, if the plan is a night's."""
    if plan.surveyed_map is None:
        yield None
        return
    with contextlib.closing(ArenaVenue(plan.surveyed_map, workers)) as arena:
        arena.warm_up()
        yield arena
