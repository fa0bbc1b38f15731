"""Names of an earlier release that today's code has no need of. `bridge/released.toml` leads here."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from agent.bots import Bot
from evolution.plan import Plan
from evolution.search.elitist.search import ElitistSearch
from evolution.search.grid.rule_base import RuleBase
from evolution.search.grid.search import GridSearch, HybridSearch
from evolution.search.methods import METHODS
from evolution.search.protocol import Search, UsageOf
from evolution.settings.presets import ENGINE_DEFAULTS, PRESETS
from evolution.teacher import with_rule_base

METHOD_DEFAULTS = {name: method.defaults for name, method in METHODS.items() if method.defaults}
QUAKE3_DEFAULTS = ENGINE_DEFAULTS["quake3"]
QUAKE3_PRESETS = {"quake3": PRESETS["quake3"]}

UsageByPlace: TypeAlias = Callable[[int, int], Sequence[int]]


class ElitistSearchWithUsage(ElitistSearch):
    def __init__(self, plan: Plan, usage: UsageByPlace) -> None:
        super().__init__(plan)
        self._usage = usage

    def tell(self, bots: Sequence[Bot], fitness: Sequence[float], usage: UsageOf | None = None) -> None:
        super().tell(bots, fitness, usage or (lambda individual: self._usage(self._generation, individual)))


class RecordingRuleBase(RuleBase):
    def __init__(self, plan: Plan) -> None:
        super().__init__(with_rule_base(plan))


class RecordingGridSearch(GridSearch):
    def __init__(self, plan: Plan) -> None:
        super().__init__(with_rule_base(plan))


class RecordingHybridSearch(RecordingGridSearch, HybridSearch):
    pass


def new_search(plan: Plan, usage: UsageByPlace | None = None) -> Search:
    if usage and plan.experiment.method == "elitist":
        return ElitistSearchWithUsage(plan, usage)
    return METHODS[plan.experiment.method].new_search(with_rule_base(plan))
