"""A bot in the JVM as a `BotLink`, so that it plays as one on the direct client does."""

import contextlib
import time
from collections.abc import Sequence

from bridge.errors import UnreachableError
from bridge.gamebots.capture import RECEIVED, SENT
from bridge.gamebots.codec import Message, encode, plain
from bridge.gamebots.connection import Connection, Port, Server
from bridge.gamebots.handshake import read_game, require_playable
from bridge.gamebots.link import JoinSettings, ask_for_period, check_period
from bridge.pogamut.host import JOIN_SECONDS, Pogamut
from bridge.support.cleanup import on_failure

POLL = 0.1  # real seconds. An answer that no batch follows is handed over only when a wait ends


class PogamutLink:
    """The bot has joined once this is made. `partial(PogamutLink, pogamut)` is a `Join`."""

    navigates = True

    def __init__(self, pogamut: Pogamut, server: Server, name: str, terms: JoinSettings) -> None:
        # Pogamut cannot say that a port is the wrong one, or the server full or locked, so look first.
        with contextlib.closing(Connection(server, Port.BOT, name)) as connection:
            require_playable(read_game(connection.handshake()), server.address)
        self._server = server
        self._label = plain(name)
        self._unread: list[Message] = []
        host, port = server.address.host, server.address.bot_port
        self._bot = pogamut.join(
            host, port, name, terms.skill, timeout=max(server.patience, JOIN_SECONDS), team=terms.team
        )
        with on_failure(self.close):
            self.handshake = self._bot.handshake()
            self._record(RECEIVED, self.handshake)
            self._set_period(terms.decision_period)

    def exchange(self, commands: Sequence[Message], timeout: float) -> list[Message]:
        unread, self._unread = self._unread, []
        self._record(SENT, commands)
        has_batch = any(line.kind == "END" for line in unread)
        snapshot = self._bot.exchange(commands, 0 if has_batch else timeout)
        self._record(RECEIVED, snapshot)
        return unread + snapshot

    def close(self) -> None:
        self._bot.leave()

    def _set_period(self, period: float) -> None:
        where = self._server.address.at(self._server.address.bot_port)
        deadline = time.monotonic() + self._server.patience
        heard = self.exchange([ask_for_period(period)], POLL)
        while not (answer := next((line for line in heard if line.kind == "CONFCH"), None)):
            if time.monotonic() > deadline:
                raise UnreachableError(
                    f"{where} sent no CONFCH in {self._server.patience:g} s. "
                    "Check that the server is still running its match, and restart it if not."
                )
            heard += self.exchange([], POLL)
        check_period(where, period, answer)
        self._unread = [line for line in heard if line is not answer]

    def _record(self, direction: str, lines: Sequence[Message]) -> None:
        """What passes between Python and the shim. Pogamut's own traffic cannot be seen from here."""
        if self._server.capture:
            self._server.capture.record(self._label, direction, encode(lines))
