"""A bot's way into a game. The direct client is one; whatever else speaks these messages can be another."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from bridge.gamebots.codec import Message, cast_float, message
from bridge.gamebots.connection import RefusedError, Server
from bridge.gamebots.modes import SMALLER_TEAM

PERIOD_TOLERANCE = 0.011  # the wire carries two decimals


class JoinSettings(NamedTuple):
    """What a bot asks for as it joins. To change its skill it must leave and join again."""

    skill: int
    decision_period: float
    team: int = SMALLER_TEAM  # a deathmatch ignores it


class BotLink(Protocol):
    """A bot that has joined a match. One thread at a time may use it."""

    @property
    def handshake(self) -> Sequence[Message]:
        """NFO, the navigation graph, the items and the players, then INITED."""

    @property
    def navigates(self) -> bool:
        """Whether it takes GOTO, and finds the way by itself."""

    def exchange(self, commands: Sequence[Message], timeout: float) -> list[Message]:
        """Send `commands`, then return what has come, in order, up to the END of the newest batch.

        Older batches may be left out, but no event. If no batch comes in `timeout` seconds there are only
        the events. A line that could not be read is GARBLED (see `damaged_lines`).
        Once the connection has ended and all has been returned, raises UnreachableError.
        """

    def close(self) -> None:
        """Leave the match. Never raises."""


Join = Callable[[Server, str, JoinSettings], BotLink]  # with the bot's name


def ask_for_period(period: float) -> Message:
    return message("CONF", VisionTime=float(period))


def check_period(where: str, period: float, answer: Message) -> None:
    """The server refuses in silence, so only its CONFCH shows what it did."""
    granted = cast_float(answer.fields.get("VisionTime", ""))
    if not math.isclose(granted, period, abs_tol=PERIOD_TOLERANCE):
        raise RefusedError(
            f"{where} refused a decision period of {period:g} s and keeps {granted:g} s. "
            f'Set the bot\'s "decision_period" to {granted:g}.'
        )
