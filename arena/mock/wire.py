"""The bytes on their way between a socket and its `ClientConnection`, and all that can befall them there."""

import random
import re
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from arena.mock.connection import ClientConnection

JUNK = b"\x00%\xff#"


class Parcel(NamedTuple):
    due: int  # a tick
    data: bytes


class Garbling(NamedTuple):
    """Awaits the next line that `start` matches."""

    start: re.Pattern[bytes]
    on_done: Callable[[], None]


class Wire:
    """Sound until one of its attributes is set. Bytes keep their order, whatever their delays."""

    def __init__(self, connection: ClientConnection) -> None:
        self.connection = connection
        self.outbox = bytearray()  # for the socket
        self.delay: Callable[[], int] | None = None  # in ticks, asked for each parcel in either direction
        self.splitter: random.Random | None = None  # chooses where the last line of each tick is cut
        self.garbling: Garbling | None = None
        self.stalled = False  # nothing passes for now
        self.severed = False  # nothing will pass again, and neither end is told
        self._dropped = False
        self._inbound: deque[Parcel] = deque()
        self._outbound: deque[Parcel] = deque()

    @property
    def sound(self) -> bool:
        return not (self.connection.closed or self.severed or self.stalled)

    @property
    def drained(self) -> bool:
        return not (self.outbox or self._outbound or self.connection.unread)

    def arrive(self, data: bytes, tick: int) -> None:
        """From the client. No data means that it has gone."""
        if not self.severed:
            self._inbound.append(self._parcel(data, tick))

    def carry_in(self, tick: int) -> None:
        for data in self._due(self._inbound, tick):
            if data:
                self.connection.feed(data)
            else:
                self.connection.hang_up()

    def carry_out(self, tick: int) -> None:
        """While the socket is blocked nothing is taken, so the server sees that its client does not read."""
        if self.severed or self._dropped:
            self.connection.unread.clear()
            self._outbound.clear()
            self.outbox.clear()
            return
        if self.connection.unread and not self.outbox:
            self._post(self._garbled(self.connection.take()), tick)
        for data in self._due(self._outbound, tick):
            self.outbox += data

    def drop(self) -> None:
        """End the connection with no last words."""
        self.connection.close()
        self._dropped, self.severed = True, False

    def _post(self, data: bytes, tick: int) -> None:
        if self.splitter is None:
            self._outbound.append(self._parcel(data, tick))
            return
        last_line = data.rfind(b"\n", 0, -1) + 1
        cut = self.splitter.randrange(last_line + 1, len(data))
        self._outbound += (self._parcel(data[:cut], tick), self._parcel(data[cut:], tick + 1))

    def _garbled(self, data: bytes) -> bytes:
        found = self.garbling.start.search(data) if self.garbling else None
        if self.garbling is None or found is None:
            return data
        self.garbling.on_done()
        self.garbling = None
        return data[: found.end()] + JUNK + data[found.end() + len(JUNK) :]

    def _parcel(self, data: bytes, tick: int) -> Parcel:
        return Parcel(tick + (self.delay() if self.delay else 0), data)

    def _due(self, parcels: deque[Parcel], tick: int) -> list[bytes]:
        due = []
        while parcels and parcels[0].due <= tick and not self.stalled:
            due.append(parcels.popleft().data)
        return due
