"""The small numbers by which a bot knows players, for the ids by which a server does."""

from collections.abc import Iterable

from bridge.game.capacities import MAX_SEEN_PLAYERS
from bridge.world import NOBODY

NO_ID = "None"


class PlayerIds:
    """A newcomer takes the lowest free number, as in the arena."""

    def __init__(self, player_ids: Iterable[str]) -> None:
        self._numbers: dict[str, int] = {}
        self._unmet: list[str] = []
        for player_id in player_ids:
            self.number_of(player_id)

    def __contains__(self, player_id: str) -> bool:
        return player_id in self._numbers

    def number_of(self, player_id: str) -> int:
        """NOBODY for no id, and for a player beyond the most that a bot can tell apart."""
        if player_id in self._unmet:
            self._unmet.remove(player_id)
        if player_id not in self._numbers:
            if len(self._numbers) == MAX_SEEN_PLAYERS and self._unmet:
                self.remove(self._unmet[0])
            if player_id in ("", NO_ID) or len(self._numbers) == MAX_SEEN_PLAYERS:
                return NOBODY
            self._numbers[player_id] = min(set(range(MAX_SEEN_PLAYERS)) - set(self._numbers.values()))
        return self._numbers[player_id]

    def expect(self, player_id: str) -> None:
        """A newcomer may be a spectator, so its number is given away if there is no other."""
        if player_id not in self._numbers and self.number_of(player_id) != NOBODY:
            self._unmet.append(player_id)

    def id_of(self, number: int) -> str | None:
        return next((player_id for player_id, known in self._numbers.items() if known == number), None)

    def remove(self, player_id: str) -> None:
        if player_id in self._unmet:
            self._unmet.remove(player_id)
        self._numbers.pop(player_id, None)
