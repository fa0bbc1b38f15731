"""Players who are in the way of a round."""

import math
import time
from collections.abc import Iterable

import structlog

from bridge.gamebots.control import Control, Occupant

HOW_TO_WATCH = "To watch, leave and join again with ?SpectatorOnly=1 after the server's address."
PLEASE_LEAVE = f"An experiment with bots is waiting for you to leave the fight. {HOW_TO_WATCH}"
REMOVED = f"You are removed, because an experiment with bots is running here. {HOW_TO_WATCH}"
REMINDER_INTERVAL = 60.0  # real seconds


class Guests:
    def __init__(self, *, remove: bool = False) -> None:
        self._remove = remove
        self._told: dict[str, float] = {}  # when, by id

    def ask_to_leave(self, control: Control, guests: Iterable[Occupant]) -> None:
        """Call it as often as they are seen."""
        now = time.monotonic()
        for guest in guests:
            if now - self._told.get(guest.id, -math.inf) < REMINDER_INTERVAL:
                continue
            self._told[guest.id] = now
            control.tell(guest.id, REMOVED if self._remove else PLEASE_LEAVE)
            if self._remove:
                structlog.get_logger().info("Removing a guest", name=guest.name)
                control.remove(guest.id)
