"""Noticing a game that still runs and no longer answers."""

import threading
import time
from collections.abc import Callable

from bridge.errors import UnreachableError
from bridge.gamebots.address import Address
from bridge.gamebots.connection import RefusedError, Server
from bridge.gamebots.control import Control

TRIES = 4  # in a row. They are counted, since a machine that has slept has lost much time at once


class Heartbeat:
    """Pings the control port from when it is made, and calls `on_hang` after `seconds` without an answer.

    It keeps one connection, because the port takes only ten.
    """

    def __init__(self, address: Address, seconds: float, on_hang: Callable[[], None]) -> None:
        self._period = seconds / TRIES
        self._server = Server(address, patience=self._period)
        self._on_hang = on_hang
        self._control: Control | None = None
        self._closing = threading.Event()
        threading.Thread(target=self._run, name="heartbeat", daemon=True).start()

    def close(self) -> None:
        self._closing.set()

    def _run(self) -> None:
        misses = 0
        while misses < TRIES:
            due = time.monotonic() + self._period
            misses = 0 if self._answers() else misses + 1
            if self._closing.wait(max(0, due - time.monotonic())):
                break
        else:
            self._on_hang()
        self._disconnect()

    def _answers(self) -> bool:
        try:
            self._control = self._control or Control(self._server)
            self._control.ping()
        except UnreachableError as error:
            self._disconnect()
            return isinstance(error, RefusedError)  # to ask for a password is to be alive
        return True

    def _disconnect(self) -> None:
        if self._control:
            self._control.close()
        self._control = None
