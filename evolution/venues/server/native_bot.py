"""The game's own bot as an opponent."""

import structlog

from bridge.gamebots.control import Control, Occupant
from bridge.gamebots.sharing import NATIVE_NAME

log = structlog.get_logger()


class NativeOpponent:
    """It stays from round to round and across lost connections.

    Each ADDBOT draws another of the game's characters, with its own accuracy and tactics.
    """

    def __init__(self) -> None:
        self.skill: int | None = None  # None unless we have one on the server
        self._additions = 0

    def find(self, control: Control) -> list[Occupant]:
        return [occupant for occupant in control.players() if is_our_native(occupant)]

    def add_if_missing(self, control: Control, skill: int) -> None:
        if self.skill == skill and self.find(control):
            return
        self._additions += 1
        if self._additions == 2:
            log.warning("The native bot had to be added again, and the game gives it another character")
        self.skill = skill
        control.add_native_bot(NATIVE_NAME, skill)

    def remove(self, control: Control) -> list[Occupant]:
        found = self.find(control)
        for occupant in found:
            control.kick(occupant.id)
        self.skill = None
        return found

    def disarm(self, control: Control) -> None:
        """It comes back with the starting weapons alone."""
        for occupant in self.find(control):
            control.kill(occupant.id)


def is_our_native(occupant: Occupant) -> bool:
    return occupant.name == NATIVE_NAME
