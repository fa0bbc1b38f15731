"""The game's own bot as an opponent, alone or as a team."""

import structlog

from bridge.gamebots.control import Control, Occupant
from bridge.gamebots.sharing import NATIVE_NAME, NATIVE_NAMES

log = structlog.get_logger()


class NativeOpponent:
    """It stays from round to round and across lost connections.

    Each ADDBOT draws another of the game's characters, with its own accuracy and tactics.
    """

    def __init__(self) -> None:
        self.skill: int | None = None  # None unless we have one on the server
        self.count = 1
        self._additions = 0

    def find(self, control: Control) -> list[Occupant]:
        return [occupant for occupant in control.players() if is_our_native(occupant)]

    def add_if_missing(self, control: Control, skill: int, count: int = 1, team: int | None = None) -> None:
        present = {occupant.name for occupant in self.find(control)} if self.skill == skill else set()
        names = [NATIVE_NAME, *(f"{NATIVE_NAME}_{number}" for number in range(2, count + 1))]
        if not (missing := [name for name in names if name not in present]):
            return
        self._additions += 1
        if self._additions == 2:
            log.warning("The native bot had to be added again, and the game gives it another character")
        self.skill, self.count = skill, count
        for name in missing:
            control.add_native_bot(name, skill, team)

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
    return bool(NATIVE_NAMES.fullmatch(occupant.name))
