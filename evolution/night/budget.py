"""`--hours` for a night: sharing the rounds that there is time for between search, play-off and judging."""

from collections.abc import Callable
from statistics import median
from typing import NamedTuple

from evolution.evaluation.successive_halving import rounds_in
from evolution.plan import Plan
from evolution.settings.toml import with_changes

FINAL_SHARE = 0.4  # of all rounds, for the play-off and the judging in equal parts
LEAST_ROUNDS = 2  # for each bot in either: one from each side, and enough for an interval
MOST_ROUNDS = 10_000
SPARE_TIME = 0.03  # the share of the time left that is not planned
PACES_KEPT = 5
PLANNED_SETTINGS = ("generations", "live_playoff.rounds", "live_playoff.judging_rounds")


class Begun(NamedTuple):
    """What a new plan cannot take back."""

    rounds: int = 0  # played, in all
    generations: int = 0
    playoff_rounds: int = 0  # the most that one bot has played
    judging_rounds: int = 0


class TimeBudget:
    """How many more rounds there is time for, by the pace that the servers have kept."""

    def __init__(
        self,
        seconds_left: Callable[[], float],
        seconds_per_round: float,
        most_generations: int | None = None,
    ) -> None:
        """`seconds_per_round` is an estimate, which measurements replace."""
        self.seconds_left = seconds_left
        self.most_generations = most_generations
        self._paces = [seconds_per_round]
        self._breeding_seconds = 0.0

    def note_rounds(self, count: int, seconds: float) -> None:
        if count and seconds:
            self._paces = [*self._paces, seconds / count][-PACES_KEPT:]

    def note_breeding(self, seconds: float) -> None:
        self._breeding_seconds = seconds

    def rounds_left(self, generations: int = 0) -> int:
        """If the arena also breeds so many generations. An outage does not move the median pace."""
        seconds = self.seconds_left() * (1 - SPARE_TIME) - generations * self._breeding_seconds
        return max(0, int(seconds / median(self._paces)))


def least_rounds(plan: Plan) -> int:
    return rounds_in(plan.heats) + _least_final(plan)


def with_search_fitted(plan: Plan, budget: TimeBudget, begun: Begun) -> Plan:
    """Between two generations: with as many more as leave the play-off and the judging their share."""
    each, more = rounds_in(plan.heats), 0

    def fits(count: int) -> bool:
        left = budget.rounds_left(count)
        final = left - count * each
        # Half a generation's grace, so that the share is met on average and is not a minimum.
        return final >= max(_least_final(plan), FINAL_SHARE * (begun.rounds + left) - each / 2)

    while begun.generations + more < (budget.most_generations or MOST_ROUNDS) and fits(more + 1):
        more += 1
    more = max(more, 1 - begun.generations)
    plan = _changed(plan, {"generations": begun.generations + more})
    final = min(budget.rounds_left(more) - more * each, plan.search_rounds + each)
    return _with_final(plan, final, begun)


def with_final_cut(plan: Plan, rounds: int, begun: Begun) -> Plan:
    """With a play-off and a judging of at most so many rounds together."""
    return _with_final(plan, rounds, begun) if rounds < plan.all_rounds - plan.search_rounds else plan


def with_judging_cut(plan: Plan, each: int, begun: Begun) -> Plan:
    each = min(each, plan.playoff.judging_rounds)
    return _changed(plan, {"live_playoff.judging_rounds": _even(each, begun.judging_rounds)})


def _with_final(plan: Plan, rounds: int, begun: Begun) -> Plan:
    playoff = _even(rounds // 2 // plan.finalists, begun.playoff_rounds)
    judging = _even((rounds - playoff * plan.finalists) // 2, begun.judging_rounds)
    return _changed(plan, {"live_playoff.rounds": playoff, "live_playoff.judging_rounds": judging})


def _least_final(plan: Plan) -> int:
    return LEAST_ROUNDS * (plan.finalists + 2)


def _even(rounds: int, at_least: int) -> int:
    """So that a bot plays equally often from each side."""
    return max(LEAST_ROUNDS, at_least, min(MOST_ROUNDS, rounds - rounds % 2))


def _changed(plan: Plan, changes: dict[str, int]) -> Plan:
    return plan.model_copy(update={"experiment": with_changes(plan.experiment, changes)})
