"""Pogamut's bots, as Python drives them. One JVM hosts any number."""

import codecs
import contextlib
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from py4j.protocol import Py4JError

from bridge.errors import InputError, UnreachableError
from bridge.gamebots.codec import ENCODING, Message, MessageReader, encode, plain
from bridge.gamebots.modes import NO_TEAM
from bridge.pogamut.errors import JavaError
from bridge.pogamut.installation import Installation
from bridge.pogamut.jvm import Jvm
from bridge.pogamut.shim import build_shim

JOIN_SECONDS = 60.0
BEST_SKILL = 7
HUNTER_BOT = "cz.cuni.amis.pogamut.ut2004.examples.hunterbot.HunterBot"  # Pogamut's example
LEXER_CATEGORY = "Yylex"
POGAMUT_FLAGS = (
    "-Dpogamut.ut2004.bot.jmx.enabled=false",
    f"-Dpogamut.socketconnection.encoding={codecs.lookup(ENCODING).name}",
)
NO_SUCH_BOT_CLASS = ("java.lang.ClassNotFoundException", "java.lang.ClassCastException")


class LoggedWarning(NamedTuple):
    category: str
    level: str
    text: str

    @property
    def from_lexer(self) -> bool:
        """Whether Pogamut could not parse something that the server wrote."""
        return self.category == LEXER_CATEGORY


class Client:
    """One of Pogamut's agents on a server. It stays until `leave`, or until the JVM ends."""

    def __init__(self, jvm: Jvm, java_client: Any, server: str) -> None:
        self._jvm = jvm
        self._java = java_client
        self._server = server
        self._last_warnings: list[LoggedWarning] = []
        self.has_left = False

    @property
    def agent(self) -> Any:
        """Pogamut's own `UT2004Bot` or `UT2004Server`, as a py4j object."""
        return self._call("agent")

    def ending(self) -> str | None:
        """Why it is no longer on the server; None while it is."""
        reason: str | None = "it has left" if self.has_left else self._call("ending")
        return reason

    def warnings(self) -> list[LoggedWarning]:
        """What Pogamut has logged as a warning or worse: the last hundred of each category."""
        return self._last_warnings if self.has_left else _read_warnings(self._call("warnings"))

    def leave(self) -> None:
        """Leaves the server. Harmless if it has left already, or if the JVM has gone."""
        if self.has_left:
            return
        self.has_left = True
        with contextlib.suppress(UnreachableError):
            self._jvm.call(self._java, "leave")
            self._last_warnings = _read_warnings(self._jvm.call(self._java, "warnings"))
            self._jvm.release(self._java)

    def _call(self, method: str, *arguments: object, waits: float = 0.0) -> Any:
        if self.has_left:
            raise self._lost()
        return self._jvm.call(self._java, method, *arguments, waits=waits)

    def _lost(self) -> UnreachableError:
        return UnreachableError(f"The bot lost its connection to {self._server}: {self.ending()}")


class DrivenBot(Client):
    """A bot that does what Python orders. Different bots may be driven from different threads."""

    def handshake(self) -> list[Message]:
        """NFO, the navigation graph, the items, the players, CONFCH and INITED."""
        return _decode(self._call("handshake"))

    def exchange(self, orders: Sequence[Message], timeout: float) -> list[Message]:
        """Carries out the orders, then returns the events so far and the newest batch, from BEG to END.

        If no batch comes within `timeout` seconds, as for a dead bot, there are only the events.
        Once the connection has ended and its last messages have been returned, raises `UnreachableError`.
        """
        snapshot = self._call("exchange", encode(orders).decode(), _milliseconds(timeout), waits=timeout)
        if snapshot is None:
            raise self._lost()
        return _decode(snapshot)


AnyClient = TypeVar("AnyClient", bound=Client)


class Pogamut(contextlib.AbstractContextManager["Pogamut"]):
    """A JVM with Pogamut in it. Starts when made, and ends with `close` or its `with` block.

    `folder` is its working folder, where other people's bots look for their `navmesh` folder.
    """

    def __init__(self, installation: Installation, *, folder: Path | None = None) -> None:
        class_path = build_shim(installation.jdk, installation.jars)
        self.jvm = Jvm(installation.jdk, class_path, flags=POGAMUT_FLAGS, folder=folder)
        self._installation = installation
        self._clients: list[Client] = []
        self._clients_lock = threading.Lock()

    def __exit__(self, *_: object) -> None:
        self.close()

    def join(
        self,
        host: str,
        port: int,
        name: str,
        skill: int = BEST_SKILL,
        *,
        timeout: float = JOIN_SECONDS,
        team: int = NO_TEAM,
    ) -> DrivenBot:
        """Puts a bot on the server, and returns once it has its first batch."""
        bot = self._make("drivenBot", host, port, plain(name), skill, team)
        return self._start(DrivenBot, bot, f"{host}:{port}", timeout)

    def host_bot(
        self, class_name: str, host: str, port: int, *, timeout: float = JOIN_SECONDS, parameters: Any = None
    ) -> Client:
        """Puts somebody else's bot on the server, where it plays by itself. Its jar lies with Pogamut's.

        For a bot that needs its own kind of `UT2004BotParameters`, `parameters` is that class's name, or an
        object from `new`. It is given the server's address, and an id if it has none.
        """
        if isinstance(parameters, str):
            parameters = self.new(parameters)
        try:
            bot = self._make("hostedBot", host, port, class_name, parameters)
        except JavaError as error:
            if error.java_class == "java.lang.IllegalArgumentException":
                raise InputError(f"parameters: {error.reason}.") from error
            if error.java_class not in NO_SUCH_BOT_CLASS:
                raise
            raise InputError(
                f"No jar in {self._installation.folder} has a Pogamut bot controller called {class_name}. "
                "Put the bot's jar there, and give the class with its package."
            ) from error
        return self._start(Client, bot, f"{host}:{port}", timeout)

    def new(self, class_name: str, *arguments: object) -> Any:
        """A Java object of a class in the jars, as py4j gives it."""
        try:
            return self.jvm.call(self.jvm.java_class(class_name), "__call__", *arguments, waits=JOIN_SECONDS)
        except Py4JError as error:  # what a constructor throws is a JavaError
            raise InputError(
                f"No jar in {self._installation.folder} has a public class {class_name} with a constructor "
                f"for {arguments!r}. Give the class with its package, and the arguments to `new`."
            ) from error

    def connect_control(self, host: str, port: int, *, timeout: float = JOIN_SECONDS) -> Client:
        """Connects Pogamut's `UT2004Server` to a control port."""
        return self._start(Client, self._make("controlClient", host, port), f"{host}:{port}", timeout)

    def close(self) -> None:
        """The bots leave their servers, then the JVM ends."""
        try:
            for client in self._clients:
                client.leave()
        finally:
            self.jvm.close()

    def _make(self, factory: str, *arguments: object) -> Any:
        # Pogamut's first use loads a thousand classes, which is slow on a busy machine.
        return self.jvm.call(
            self.jvm.java_class("smith.pogamut.Host"), factory, *arguments, waits=JOIN_SECONDS
        )

    def _start(self, kind: type[AnyClient], java_client: Any, server: str, timeout: float) -> AnyClient:
        try:
            self.jvm.call(java_client, "start", _milliseconds(timeout), waits=timeout)
        except JavaError as error:
            self.jvm.release(java_client)
            if "UT2004BotParameters cannot be cast" in error.reason:
                raise UnreachableError(
                    f"The bot needs parameters of its own class: {error.reason}. Give it `parameters`."
                ) from error
            raise UnreachableError(
                f"Pogamut could not join {server}: {error.reason}. "
                "Check that a GameBots2004 server is running on that port, and is not paused or full."
            ) from error
        client = kind(self.jvm, java_client, server)
        with self._clients_lock:
            self._clients = [*(other for other in self._clients if not other.has_left), client]
        return client


def _milliseconds(seconds: float) -> int:
    return round(seconds * 1000)


def _read_warnings(lines: str) -> list[LoggedWarning]:
    return [LoggedWarning(*line.split("\t")) for line in lines.split("\n") if line]


def _decode(lines: str) -> list[Message]:
    """The shim writes no garbled line, unless a server has sent one far too long."""
    return [
        line for line in MessageReader().feed(lines.encode(ENCODING, "replace")) if isinstance(line, Message)
    ]
