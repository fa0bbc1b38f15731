"""Noticing that somebody has changed the game's speed, which a server never tells.

It shows in two ways. The game time between a bot's batches grows with the speed, whatever the load on a mock.
And the game's clock runs at another pace against ours, which counts only where it kept the pace expected.
"""

import math
from collections import defaultdict, deque
from collections.abc import Sequence
from statistics import median

from bridge.game.constants import GAME_SECONDS_PER_SECOND

SPACINGS = 5  # in a row must be off, since a dead bot gets no batches
SPACING_FACTOR = 1.4
PACE_WINDOW = 1.0  # real seconds
PACES = 3  # in a row must be off, since a stall or a pause spoils two
PACE_FACTOR = 1.25
PACE_JITTER = 0.1


class SpeedWatch:
    """It follows one bot at a time, and takes the first that it hears for normal."""

    def __init__(self, speed: float | None) -> None:
        """`speed` is what the game should run at, if that is known."""
        self.has_changed = False
        self._speed = speed
        self._keeps_pace = False
        self._paces: deque[float] = deque(maxlen=PACES)
        self._spacings: dict[float, deque[float]] = defaultdict(lambda: deque(maxlen=SPACINGS))
        self._usual_spacing: dict[float, float] = {}  # like the above, by the bot's decision period
        self.follow(0.0)

    def follow(self, decision_period: float) -> None:
        self._period = decision_period
        self._game_time = math.nan
        self._window: tuple[float, float] | None = None  # its start, in game time and in real time

    def see_batch(self, game_time: float) -> None:
        spacing, self._game_time = game_time - self._game_time, game_time
        if not spacing > 0:
            return
        spacings = self._spacings[self._period]
        spacings.append(spacing)
        if len(spacings) == SPACINGS:
            usual = self._usual_spacing.setdefault(self._period, median(spacings))
            self.has_changed |= _all_off(spacings, usual, SPACING_FACTOR)

    def see_clock(self, now: float) -> None:
        """The real time at which the newest batch came."""
        if self._speed is None or math.isnan(self._game_time):
            return
        game_start, real_start = self._window = self._window or (self._game_time, now)
        if now - real_start < PACE_WINDOW:
            return
        self._window = self._game_time, now
        pace = (self._game_time - game_start) / (now - real_start) / GAME_SECONDS_PER_SECOND
        self._paces.append(pace)
        if len(self._paces) == PACES:
            self._keeps_pace |= all(abs(each / self._speed - 1) < PACE_JITTER for each in self._paces)
            self.has_changed |= self._keeps_pace and _all_off(self._paces, self._speed, PACE_FACTOR)

    def try_again(self) -> None:
        """Go on comparing with the same first impression."""
        self.has_changed = False
        self._paces.clear()
        self._spacings.clear()


def _all_off(values: Sequence[float], usual: float, factor: float) -> bool:
    return min(values) > usual * factor or max(values) < usual / factor
