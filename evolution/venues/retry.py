"""Getting a valid result for every round."""

import contextlib
from collections.abc import Callable, Sequence

import structlog

from bridge.errors import UnreachableError
from evolution.rounds.round import Round, RoundResult
from evolution.venues.protocol import Venue

MAX_ATTEMPTS = 5


def play_until_valid(
    venue: Venue,
    rounds: Sequence[Round],
    on_result: Callable[[int, RoundResult], None],
    on_spoiled: Callable[[int, RoundResult], None] | None = None,
) -> None:
    """Report each round's index and valid result exactly once. A spoiled round is played again."""
    waiting = set(range(len(rounds)))
    for _ in range(MAX_ATTEMPTS):
        if not (batch := sorted(waiting)):
            return
        with contextlib.closing(venue.play([rounds[index] for index in batch])) as results:
            for place, result in results:
                if result.valid:
                    waiting.remove(batch[place])
                    on_result(batch[place], result)
                    continue
                spoiled = result
                structlog.get_logger().warning("round spoiled", fault=result.fault, where=result.where)
                if on_spoiled:
                    on_spoiled(batch[place], result)
    if waiting:
        raise UnreachableError(
            f"{spoiled.where}: a round was spoiled {MAX_ATTEMPTS} times in a row ({spoiled.fault}). "
            "Check the server and try again."
        )


def play_all(venue: Venue, rounds: Sequence[Round]) -> list[RoundResult]:
    """Each round's valid result, in order."""
    results: dict[int, RoundResult] = {}
    play_until_valid(venue, rounds, results.__setitem__)
    return [results[index] for index in range(len(rounds))]
