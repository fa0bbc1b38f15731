"""What the run loop needs of a search."""

from collections.abc import Callable, Sequence
from typing import Protocol, TypeAlias

from agent.bots import Bot

# How often each rule of a generation's bot fired, by the bot's index. It is read only if a search asks.
UsageOf: TypeAlias = Callable[[int], Sequence[int]]


class Search(Protocol):
    """A search keeps no state of its own on disk: a resumed run tells it every stored generation again."""

    def ask(self) -> Sequence[Bot]: ...

    def tell(self, bots: Sequence[Bot], fitness: Sequence[float], usage: UsageOf | None = None) -> None: ...
