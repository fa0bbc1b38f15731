"""Whether a server's match is going on, and who is who in it."""

import itertools
from collections.abc import Collection, Mapping
from enum import Enum

from smith.web.protocol import Message


class LiveState(Enum):
    """The word beside the clock, and what the page says across the view."""

    LIVE = "Live", ""
    PAUSED = "Paused", "The match is paused."
    EMPTY = "No players", "Nobody is playing on the server."
    ENDED = "Ended", "The match has ended. The next one begins by itself."
    LOST = (
        "Not connected",
        "The connection to the server is lost, and is being tried again. "
        "A server also closes it between two matches.",
    )

    @classmethod
    def of(cls, *, paused: bool, has_players: bool) -> "LiveState":
        return cls.PAUSED if paused else cls.LIVE if has_players else cls.EMPTY

    def message(self) -> Message:
        label, text = self.value
        return {"type": "match", "state": self.name.lower(), "label": label, "text": text}


def free_name(name: str, taken: Collection[str]) -> str:
    """`name`, with a number after it if it is taken. The game ignores case."""
    lower = {each.lower() for each in taken}
    numbered = (f"{name} {number}" for number in itertools.count(2))
    return next(each for each in itertools.chain([name], numbered) if each.lower() not in lower)


def told_apart(names: Mapping[int, str]) -> dict[int, str]:
    """Of several players with one name the first keeps it, and the others are numbered."""
    apart: dict[int, str] = {}
    for player, name in names.items():
        is_first = free_name(name, apart.values()) == name
        apart[player] = name if is_first else free_name(name, [*names.values(), *apart.values()])
    return apart
