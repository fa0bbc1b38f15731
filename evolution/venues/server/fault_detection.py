"""Whether a round is still a fair test, as far as one bot can tell (docs/guide/servers.md)."""

import math
from collections.abc import Callable, Collection
from typing import TypeAlias

from bridge.gamebots.codec import Message, cast_float
from bridge.gamebots.damaged_lines import GARBLED, matters
from evolution.venues.server.backlog import Backlog
from evolution.venues.server.speed_watch import SpeedWatch

Clock: TypeAlias = Callable[[], float]  # real seconds

LAPSE = 1.0  # real seconds without a batch heard
AFTERMATH = 0.5  # real seconds after a lapse, in which the batches that it held back are still arriving
MOST_LOST_IN_A_LAPSE = 2.0  # game seconds
MOST_MISSED = 0.25  # of a round's batches
FEW_MISSED = 8  # batches, which spoil not even the shortest round
FASTEST_REAL_BATCHES = 25.0  # a real second. Only a mock sends more, and then a replay would fare no better


class SpoiledError(Exception):
    """The connection is sound, but the round is no longer a fair test. The message says why."""


class FaultDetector:
    """Objects only between `begin` and `end`, by raising SpoiledError."""

    def __init__(self, name: str, *, paused: bool) -> None:
        self.paused = paused
        self.speed_watch: SpeedWatch | None = None
        self._name = name
        self._watching = False
        self._rivals: Collection[str] = ()
        self._batches_in_pause = 0
        self._first_heard = self._last_heard = self._aftermath_ends = -math.inf
        self._missed = self._missed_before_lapse = 0
        self._backlog = Backlog()

    def begin(self, rivals: Collection[str], now: float) -> None:
        self._watching, self._rivals = True, rivals
        self._first_heard = self._last_heard = now
        self._missed = self._missed_before_lapse = 0
        self._backlog = Backlog()

    def excuse_rivals(self) -> None:
        """The time is up, so they may leave."""
        self._rivals = ()

    def end(self) -> None:
        self._watching, self.speed_watch = False, None

    def take(self, line: Message) -> None:
        match line.kind:
            case "PAUSED" | "RESUMED":
                self.paused, self._batches_in_pause = line.kind == "PAUSED", 0
            case "BEG" if self.paused:
                # A full pause stops the clock and the batches, but for one that was on its way.
                self._batches_in_pause += 1
                if self._batches_in_pause > 1:
                    self._object("the bots were paused while the clock ran")
            case "BEG" if self.speed_watch:
                self.speed_watch.see_batch(cast_float(line.fields.get("Time", "")))
                if self.speed_watch.has_changed:
                    self._object("the game's speed changed")
            case "LEFT" if line.text("Id") in self._rivals:
                self._object(f"{line.fields.get('Name', 'the opponent')} left the match")
            case kind if kind == GARBLED and matters(line):
                self.lose_event()

    def lose_event(self) -> None:
        self._object(f"{self._name} got a garbled line that may have been a hit or a death")

    def see_restart(self) -> None:
        self._object("somebody else restarted the match")

    def hear_batch(self, missed: int, spacing: float, now: float, game_time: float = 0.0) -> None:
        """`missed` counts the round's batches that were never answered, `spacing` game seconds apart."""
        if self.speed_watch:
            self.speed_watch.see_clock(now)
        if ends_a_lapse := now - self._last_heard > LAPSE:
            self._aftermath_ends, self._missed_before_lapse = now + AFTERMATH, self._missed
        self._last_heard, self._missed = now, missed
        self._backlog.see_batch(game_time, now, ends_a_lapse=ends_a_lapse)
        lost = max((missed - self._missed_before_lapse) * spacing, self._backlog.game_seconds() - spacing)
        if now <= self._aftermath_ends and lost > MOST_LOST_IN_A_LAPSE:
            self._object(f"{self._name} was out of touch for {lost:.0f} game seconds")

    def hear_bell(self, answered: int) -> None:
        batches = answered + self._missed
        real_pace = batches <= FASTEST_REAL_BATCHES * (self._last_heard - self._first_heard)
        if real_pace and self._missed > max(FEW_MISSED, MOST_MISSED * batches):
            self._object(f"{self._name} left {self._missed} of {batches} batches unanswered")

    def _object(self, reason: str) -> None:
        if self._watching:
            raise SpoiledError(reason)
