"""One TCP connection to a server, and the opening that its bot and control ports have in common."""

import contextlib
import socket
import time
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

import structlog

from bridge.errors import UnreachableError
from bridge.gamebots.address import Address
from bridge.gamebots.capture import RECEIVED, SENT, Capture
from bridge.gamebots.codec import MAX_LINE, GarbledError, Message, MessageReader, encode, message, plain
from bridge.gamebots.damaged_lines import stand_in
from bridge.support.cleanup import on_failure

PATIENCE = 20.0  # real seconds
READ_SIZE = 65536
MOST_READS_AT_ONCE = 16  # so that a server which writes faster than we read cannot hold us for ever
FAREWELL = 0.5  # real seconds for the server to read QUIT and close its end
MOST_UNREAD = 500_000  # messages. The handshake of the largest map has a tenth of this

_CHECK_PORTS = "Give the ports that the server's log prints, as HOST:BOT_PORT:CONTROL_PORT."

log = structlog.get_logger()


class RefusedError(UnreachableError):
    """The server answers, but is not set up for what we want. Waiting is unlikely to cure that."""


class Port(Enum):
    """By its greeting."""

    BOT = "HELLO_BOT"
    CONTROL = "HELLO_CONTROL_SERVER"
    OBSERVER = "HELLO_OBSERVER"


@dataclass(frozen=True)
class Server:
    """A server, and how to talk to it."""

    address: Address
    capture: Capture | None = None
    patience: float = PATIENCE  # how long it may leave us without an answer


class Connection:
    """Open and greeted once made. Whatever goes wrong with it is an UnreachableError."""

    def __init__(self, server: Server, port: Port, label: str) -> None:
        address = server.address
        numbers = {
            Port.BOT: address.bot_port,
            Port.CONTROL: address.control_port,
            Port.OBSERVER: address.observer_port,
        }
        self.where = address.at(numbers[port])
        self.unread: list[Message] = []
        self.garbled_lines = 0
        self._server = server
        self._label = plain(label)
        self._reader = MessageReader()
        self._uncaptured = b""
        self._socket = self._connect(numbers[port])
        with on_failure(self.close):
            self._check_greeting(port)

    def send(self, commands: Sequence[Message]) -> None:
        """In one write, so that the server reads them in one tick."""
        data = encode(commands)
        if not data:
            return
        if self._server.capture:
            self._server.capture.record(self._label, SENT, data)
        try:
            self._socket.settimeout(self._server.patience)
            self._socket.sendall(data)
        except OSError as error:
            raise self._lost(_reason(error)) from error

    def receive(self, timeout: float) -> None:
        """Add all that has arrived to `unread`, waiting up to `timeout` seconds for the first of it."""
        for _ in range(MOST_READS_AT_ONCE):
            data = self._read(timeout)
            self._decode(data)
            if len(data) < READ_SIZE:
                return
            timeout = 0

    def take(self, count: int) -> list[Message]:
        taken, self.unread = self.unread[:count], self.unread[count:]
        return taken

    def wait_for(self, *kinds: str) -> int:
        """Where the first message of one of these kinds stands in `unread`, once it has come."""
        deadline = time.monotonic() + self._server.patience
        searched = 0
        while True:
            for index in range(searched, len(self.unread)):
                if self.unread[index].kind in kinds:
                    return index
            searched = len(self.unread)
            if time.monotonic() > deadline or searched > MOST_UNREAD:
                raise UnreachableError(
                    f"{self.where} sent no {kinds[0]} in {self._server.patience:g} s. "
                    "Check that the server is still running its match, and restart it if not."
                )
            self.receive(deadline - time.monotonic())

    def take_through(self, *kinds: str) -> list[Message]:
        return self.take(self.wait_for(*kinds) + 1)

    def handshake(self) -> list[Message]:
        """The server's description of the game, to EHS."""
        self.send([message("READY")])
        answer = self.take_through("EHS", "PASSWORD")
        if answer[-1].kind == "PASSWORD":
            raise RefusedError(f"{self.where} asks for a password. Start it without its Password option.")
        return answer

    def close(self) -> None:
        """With QUIT: a port takes few connections, and some builds of the game may miss a closed socket."""
        deadline = time.monotonic() + FAREWELL
        with contextlib.suppress(OSError), self._socket:
            self._socket.settimeout(FAREWELL)
            self._socket.sendall(goodbye := encode([message("QUIT")]))
            if self._server.capture:
                self._server.capture.record(self._label, SENT, goodbye)
            self._socket.shutdown(socket.SHUT_WR)
            # To close with input unread would reset the connection, and the server could lose the QUIT.
            while self._socket.recv(READ_SIZE) and time.monotonic() < deadline:
                pass

    def cut(self) -> None:
        """End it without a word, as a crash would."""
        self._socket.close()

    def _connect(self, port: int) -> socket.socket:
        try:
            opened = socket.create_connection((self._server.address.host, port), self._server.patience)
            opened.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        except (OSError, UnicodeError) as error:
            raise UnreachableError(
                f"Cannot connect to {self.where}: {_reason(error)}. Check the address, and that a "
                "GameBots2004 server is running there; `smith mock` starts a simulated one."
            ) from error
        return opened

    def _check_greeting(self, port: Port) -> None:
        deadline = time.monotonic() + self._server.patience
        while not self.unread:
            if time.monotonic() > deadline:
                raise UnreachableError(
                    f"{self.where} accepted the connection but said nothing for {self._server.patience:g} s. "
                    + _CHECK_PORTS
                )
            self.receive(deadline - time.monotonic())
        greeting = self.unread.pop(0)
        found = next((other for other in Port if other.value == greeting.kind), None)
        if found is None:
            raise UnreachableError(f"{self.where} is not a GameBots2004 server. {_CHECK_PORTS}")
        if found is not port:
            raise RefusedError(
                f"{self.where} is the server's {found.name.lower()} port, not its {port.name.lower()} port. "
                + _CHECK_PORTS
            )
        if greeting.fields.get("ServerFull", "").lower() == "true":
            raise UnreachableError(f"{self.where} is full. Remove a player, or raise its MaxPlayers.")

    def _read(self, timeout: float) -> bytes:
        try:
            self._socket.settimeout(max(timeout, 0))
            data = self._socket.recv(READ_SIZE)
        except (TimeoutError, BlockingIOError):
            return b""
        except OSError as error:
            raise self._lost(_reason(error)) from error
        if not data:
            raise self._lost("the server closed it")
        return data

    def _decode(self, data: bytes) -> None:
        if self._server.capture:
            lines, _, unfinished = (self._uncaptured + data).rpartition(b"\n")
            self._uncaptured = unfinished[:MAX_LINE]
            self._server.capture.record(self._label, RECEIVED, lines)
        for line in self._reader.feed(data):
            if isinstance(line, GarbledError):
                self.garbled_lines += 1
                log.warning("Skipped a garbled line", server=self.where, reason=str(line))
                self.unread.append(stand_in(line.line))
            else:
                self.unread.append(line)

    def _lost(self, reason: str) -> UnreachableError:
        return UnreachableError(
            f"Lost the connection to {self.where}: {reason}. Check that the server is still running."
        )


def _reason(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error)
