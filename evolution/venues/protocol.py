"""What a run needs of the place where its rounds are played."""

from collections.abc import Generator, Sequence
from typing import TYPE_CHECKING, Protocol

from evolution.rounds.round import Round, RoundResult

if TYPE_CHECKING:
    from bridge.survey.run import Survey


class Venue(Protocol):
    """A venue must `play`. It can inherit the rest. What a run stores of it is a `Site`."""

    map_name: str
    live: bool = False  # rounds run at a server's pace. Those are scarce, and a seed does not repeat them

    def play(self, rounds: Sequence[Round]) -> Generator[tuple[int, RoundResult], None, None]:
        """Play each round once, in any order, and yield its index and result as soon as it ends.

        The caller plays an invalid round again, unless the venue has gone on to yield a valid result for it.
        Closing the generator abandons the rounds that are left.
        """

    def warm_up(self) -> None:
        """Compile or load the bots in this thread, where Ctrl-C can stop it and no clock is running."""
        return

    def survey(self) -> "Survey | None":
        """The map with its floors, where the venue plays its own and not the plan's."""
        return None

    def estimate(self, rounds: int, seconds: float, at_once: int) -> tuple[float, int] | None:
        """The real seconds that rounds will take, and on how many servers, where that is worth telling."""
        return None

    def close(self) -> None:
        return
