"""What the run loop needs of a search, and the search for each method."""

from collections.abc import Sequence
from typing import Protocol

from agent.bots import Bot
from evolution.plan import Plan
from evolution.search.chimera.search import SmithSearch
from evolution.search.elitist.search import ElitistSearch, Usage
from evolution.search.grid.search import GridSearch, HybridSearch


class Search(Protocol):
    """A search keeps no state of its own on disk: a resumed run tells it every stored generation again."""

    def ask(self) -> Sequence[Bot]: ...

    def tell(self, bots: Sequence[Bot], fitness: Sequence[float]) -> None: ...


def new_search(plan: Plan, usage: Usage = lambda *_: ()) -> Search:
    """The elitist search needs `usage` once it is told a generation."""
    if plan.experiment.method == "elitist":
        return ElitistSearch(plan, usage)
    if plan.experiment.method == "chimera":
        return SmithSearch(plan)
    return GridSearch(plan) if plan.experiment.method == "grid" else HybridSearch(plan)
