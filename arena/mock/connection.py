"""One client's link to the server: bytes in, bytes out, and no socket."""

import abc
import math
from collections.abc import Callable, Mapping

import structlog

from bridge.game.constants import TICK
from bridge.gamebots.codec import Command, CommandReader, Message, encode
from bridge.space.geometry import TINY

MAX_UNREAD = 8 << 20  # bytes. The handshake of the largest map that can be loaded has about 3 MB

log = structlog.get_logger()


def whole_ticks(seconds: float) -> int:
    """How long a script's sleep really lasts: it wakes on a tick, and never on the same one."""
    return max(1, math.ceil(seconds / TICK - TINY))


class ClientConnection(abc.ABC):
    """The client's side calls `feed`, `take` and `hang_up`; the rest is the server's."""

    def __init__(self) -> None:
        self.closed = False
        self.unread = bytearray()  # written by the server and not yet taken
        self._received = bytearray()
        self._reader = CommandReader()
        self._hung_up = False
        self.notices_hang_up = True
        self.renamed_classes: Mapping[bytes, bytes] = {}
        # Hears each line before it is handled, and with None what has line feeds and no end.
        self.on_line: Callable[[str, Command | None], None] | None = None

    def feed(self, data: bytes) -> None:
        """Nothing comes of it before the next tick."""
        if not self.closed:
            self._received += data

    def take(self) -> bytes:
        """Everything that the server has written since the last call."""
        data = bytes(self.unread)
        self.unread.clear()
        return data

    def hang_up(self) -> None:
        """The client has gone. What it sent before still counts."""
        self._hung_up = self.notices_hang_up

    def send(self, *messages: Message) -> None:
        self.send_encoded(encode(messages))

    def overhear(self, *messages: Message) -> None:
        """Events of a player whom this connection observes."""
        self.send(*messages)

    def send_encoded(self, lines: bytes) -> None:
        for old, new in self.renamed_classes.items():
            lines = lines.replace(old, new)
        if not self.closed:
            self.unread += lines

    def read(self, limit: int) -> None:
        """Carry out the commands that the next `limit` bytes complete."""
        if self._received:
            data = bytes(self._received[:limit])
            del self._received[:limit]
            for line, command in self._reader.feed_lines(data):
                if self.closed or len(self.unread) > MAX_UNREAD:
                    break
                if self.on_line:
                    self.on_line(line, command)
                self.handle(command)
            if self.on_line and b"\n" in data and "\n" in self._reader.unfinished:
                self.on_line(self._reader.unfinished, None)
        if len(self.unread) > MAX_UNREAD:
            log.warning("Dropped a client that does not read", unread_bytes=len(self.unread))
            self.close()
            self.unread.clear()
        elif self._hung_up and not self._received:
            self.close()

    def close(self) -> None:
        if not self.closed:
            self.leave()
            self.closed = True

    @abc.abstractmethod
    def handle(self, command: Command) -> None:
        """Carry out one command, or drop it in silence."""

    @abc.abstractmethod
    def run_pass(self) -> None:
        """Write whatever is due at the end of a server tick."""

    @abc.abstractmethod
    def leave(self) -> None:
        """Undo whatever the client has in the game. Last words can still be sent."""
