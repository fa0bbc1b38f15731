"""Noticing a bot that hears nothing while the control connection hears the server's clock run on."""

import math

from evolution.venues.server.fault_detection import LAPSE, MOST_LOST_IN_A_LAPSE


class SilenceWatch:
    """It needs no earlier batch to go by, so it also covers the start of a round."""

    def __init__(self, decision_period: float) -> None:
        self._allowed = MOST_LOST_IN_A_LAPSE + decision_period
        self._bots_time, self._servers_time = math.nan, 0.0
        self._behind_since = math.inf

    def is_out_of_touch(self, bots_time: float, servers_time: float, now: float) -> bool:
        """The first two are by the server's clock: that of the bot's last batch, and the latest known."""
        self._servers_time = max(self._servers_time, servers_time)
        if bots_time != self._bots_time or self._servers_time - bots_time <= self._allowed:
            self._bots_time, self._behind_since = bots_time, math.inf
        else:
            self._behind_since = min(self._behind_since, now)
        return now - self._behind_since > LAPSE
