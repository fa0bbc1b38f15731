"""Noticing batches that were held back and then come in a rush, even if the bot answers each in its turn."""

import math

MARGIN = 2.0  # a loaded machine's server may run this much faster than it has so far


class Backlog:
    """Of one round. A server that stood still has none, because its clock goes on at its usual pace."""

    def __init__(self) -> None:
        self._last = (math.nan, math.nan)  # the game's time and the real time of the last batch
        self._game_seconds = self._real_seconds = 0.0  # outside lapses
        self._lapse = (math.nan, math.nan)  # the game's time before it, and the real time at its end

    def see_batch(self, game_time: float, now: float, *, ends_a_lapse: bool) -> None:
        last_game_time, last_now = self._last
        if ends_a_lapse:
            self._lapse = last_game_time, now
        elif not math.isnan(last_now):
            self._game_seconds += game_time - last_game_time
            self._real_seconds += now - last_now
        self._last = game_time, now

    def game_seconds(self) -> float:
        """Those told of since the last lapse, beyond what the pace allows. Zero if that is unknown."""
        (game_time, now), (before, ended) = self._last, self._lapse
        if math.isnan(before) or not self._real_seconds:
            return 0.0
        return game_time - before - MARGIN * self._game_seconds / self._real_seconds * (now - ended)
