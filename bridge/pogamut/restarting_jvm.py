"""A JVM for a whole night: one that has died or stalled is replaced when the next bot joins."""

import threading

import structlog

from bridge.errors import UnreachableError
from bridge.gamebots.connection import Server
from bridge.gamebots.link import JoinSettings
from bridge.pogamut.host import Pogamut
from bridge.pogamut.installation import Installation
from bridge.pogamut.link import PogamutLink


class RestartingJvm:
    """Starts Java when made. `join` is a `Join`, and several threads may call it at once."""

    def __init__(self, installation: Installation) -> None:
        self.pogamut = Pogamut(installation)
        self._installation = installation
        self._lock = threading.Lock()
        self._closed = False

    def join(self, server: Server, name: str, terms: JoinSettings) -> PogamutLink:
        with self._lock:
            if self._closed:
                raise UnreachableError("Java has been stopped.")
            if not self.pogamut.jvm.usable:
                structlog.get_logger().warning("Java has stopped. Starting it again")
                self.pogamut.close()
                self.pogamut = Pogamut(self._installation)
            pogamut = self.pogamut
        return PogamutLink(pogamut, server, name, terms)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self.pogamut.close()
