"""The direct client: a bot on a server's bot port, with no Java in between."""

import contextlib
import time
from collections.abc import Sequence

from bridge.errors import UnreachableError
from bridge.game.teams import Mode
from bridge.gamebots.codec import Message, message
from bridge.gamebots.connection import Connection, Port, Server
from bridge.gamebots.handshake import read_game, require_playable
from bridge.gamebots.link import JoinSettings, ask_for_period, check_period
from bridge.support.cleanup import on_failure


class DirectLink:
    """A `BotLink`. The bot has joined once this is made."""

    navigates = False

    def __init__(self, server: Server, name: str, terms: JoinSettings) -> None:
        self._connection = Connection(server, Port.BOT, name)
        with on_failure(self._connection.close):
            self.handshake = self._connection.handshake()
            require_playable(game := read_game(self.handshake), server.address)
            self.handshake += self._enter(name, terms.skill, None if game.mode == Mode.DM else terms.team)
            self._set_period(terms.decision_period)

    def exchange(self, commands: Sequence[Message], timeout: float) -> list[Message]:
        connection = self._connection
        deadline = time.monotonic() + timeout
        try:
            connection.send(commands)
            connection.receive(0 if self._through_newest_batch() else timeout)
            while not (count := self._through_newest_batch()) and time.monotonic() < deadline:
                connection.receive(deadline - time.monotonic())
        except UnreachableError:
            if not connection.unread:
                raise
            count = 0  # its last words first: they may say why. The next call fails again
        return connection.take(count or len(connection.unread))

    def close(self) -> None:
        with contextlib.suppress(UnreachableError):
            self._connection.send([message("DISCONNECT")])
        self._connection.close()

    def _enter(self, name: str, skill: int, team: int | None) -> list[Message]:
        self._connection.send(
            [message("INIT", Name=name, DesiredSkill=skill, Team=team, ManualSpawn=False, AutoTrace=False)]
        )
        return self._connection.take_through("INITED")

    def _set_period(self, period: float) -> None:
        connection = self._connection
        connection.send([ask_for_period(period)])
        position = connection.wait_for("CONFCH")
        check_period(connection.where, period, connection.unread.pop(position))

    def _through_newest_batch(self) -> int:
        """How many unread messages there are up to the last END."""
        unread = self._connection.unread
        return next((count for count in range(len(unread), 0, -1) if unread[count - 1].kind == "END"), 0)
