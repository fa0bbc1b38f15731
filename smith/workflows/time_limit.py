"""`--hours`: stopping a run at the end of a round."""

import math
import time
from collections.abc import Callable

from evolution.run import Progress

SECONDS_PER_HOUR = 3600


class TimeIsUpError(Exception):
    pass


class TimeLimit:
    """Counts real time from when it is made."""

    def __init__(self, hours: float | None, clock: Callable[[], float] = time.monotonic) -> None:
        self.hours = hours
        self._clock = clock
        self._started = clock()
        self._done_at_first: int | None = None

    def seconds_left(self) -> float:
        allowed = math.inf if self.hours is None else self.hours * SECONDS_PER_HOUR
        return allowed - (self._clock() - self._started)

    def check(self, progress: Progress) -> None:
        """Every sitting plays a round, however short it is, and a run with none left is let finish."""
        if self._done_at_first is None:
            self._done_at_first = progress.done
        if self.seconds_left() < 0 and self._done_at_first < progress.done < progress.total:
            raise TimeIsUpError
