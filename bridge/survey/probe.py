"""A control connection that asks for the map's description and for traces."""

import time
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from bridge.errors import UnreachableError
from bridge.gamebots.codec import GarbledError, Message, Triple, encode, format_float, message, parse_bool
from bridge.gamebots.connection import Connection, Port, Server
from bridge.gamebots.handshake import skip

READ_LIMIT = 1000  # bytes that a real server is believed to read from a connection in one tick
MOST_IN_FLIGHT = 2 * READ_LIMIT  # one tick's reading, and the next one's on its way
ASK_AGAIN_AFTER = 2.0  # real seconds of silence


class Segment(NamedTuple):
    start: Triple
    end: Triple


class Hit(NamedTuple):
    place: Triple
    normal: Triple


class MoverHit(Hit):
    """On a lift or a door, which will not stay there."""


# Yields each ray's index and what it hit, in any order.
Trace: TypeAlias = Callable[[Sequence[Segment]], Iterator[tuple[int, Hit | None]]]
Progress: TypeAlias = Callable[[int, int], None]  # traces answered, and traces known to be needed


class TraceCounter:
    """Asks for traces in batches, reports the progress, and keeps the places where movers were hit."""

    def __init__(self, trace: Trace, progress: Progress) -> None:
        self.traces = 0
        self.mover_hits: list[Triple] = []
        self._trace = trace
        self._progress = progress

    def __call__(self, rays: Sequence[Segment], to_follow: int = 0) -> list[Hit | None]:
        hits: list[Hit | None] = [None] * len(rays)
        foreseen = self.traces + len(rays) + to_follow
        for index, hit in self._trace(rays) if rays else ():
            hits[index] = hit
            self._progress(self.traces, foreseen)
            self.traces += 1
        self.mover_hits += (hit.place for hit in hits if isinstance(hit, MoverHit))
        return hits


def describe(connection: Connection) -> list[Message]:
    """NFO, the movers, the navigation graph and the items. A control connection must ask for the last two."""
    game = [line for line in connection.handshake() if line.kind in ("NFO", "MOV")]
    connection.send([message("ENDPLRS"), message("GETNAVS"), message("GETINVS")])
    return game + connection.take_through("ENAV") + connection.take_through("EINV")


class Probe:
    """Connected once made. It needs no body, so a match in progress is not disturbed."""

    def __init__(self, server: Server) -> None:
        self._connection = Connection(server, Port.CONTROL, "survey")
        self._patience = server.patience
        self._asked = 0
        self._mover_ids: set[str] = set()

    def describe(self) -> list[Message]:
        description = describe(self._connection)
        self._mover_ids = {line.fields.get("Id", "") for line in description if line.kind == "MOV"}
        return description

    def trace(self, rays: Sequence[Segment]) -> Iterator[tuple[int, Hit | None]]:
        """A `Trace`."""
        first, self._asked = self._asked, self._asked + len(rays)
        requests = [
            message("TRACE", Id=first + n, From=_shortest(ray.start), To=_shortest(ray.end))
            for n, ray in enumerate(rays)
        ]
        window = MOST_IN_FLIGHT // max((len(encode([request])) for request in requests), default=1)
        waiting: dict[str, int] = {}
        sent = 0
        while sent < len(rays) or waiting:
            more = range(sent, min(len(rays), sent + window - len(waiting)))
            waiting |= {requests[index].text("Id"): index for index in more}
            self._connection.send(requests[more.start : more.stop])
            sent = more.stop
            yield from self._await_answers(waiting, requests)

    def close(self) -> None:
        self._connection.close()

    def _await_answers(
        self, waiting: dict[str, int], requests: Sequence[Message]
    ) -> list[tuple[int, Hit | None]]:
        """At least one. A request whose answer was lost or garbled is sent again."""
        began = asked = time.monotonic()
        while not (answers := self._read_answers(waiting)):
            now = time.monotonic()
            if now - began > self._patience:
                raise UnreachableError(
                    f"{self._connection.where} answered no TRACE in {self._patience:g} s. "
                    "Check that the server is still running its match, and restart it if not."
                )
            if now - asked > ASK_AGAIN_AFTER:
                asked = now
                self._connection.send([requests[index] for index in waiting.values()])
        return answers

    def _read_answers(self, waiting: dict[str, int]) -> list[tuple[int, Hit | None]]:
        connection = self._connection
        connection.receive(min(ASK_AGAIN_AFTER, self._patience))
        answers = []
        for line in connection.take(len(connection.unread)):
            if line.kind == "MAPCHANGE":
                raise UnreachableError(f"{connection.where} changed its map during the survey. Try again.")
            if line.kind == "TRC" and line.fields.get("Id") in waiting:
                try:
                    hit = _hit_in(line, self._mover_ids)
                    answers.append((waiting.pop(line.text("Id")), hit))
                except GarbledError as error:
                    skip(line, error)
        return answers


def _shortest(place: Triple) -> str:
    """A survey's pace is set by the bytes that it sends."""
    return ",".join(format_float(each).removesuffix(".00") for each in place)


def _hit_in(line: Message, mover_ids: set[str]) -> Hit | None:
    if not parse_bool(line.text("Result")):
        return None
    kind = MoverHit if line.fields.get("HitId") in mover_ids else Hit
    return kind(line.vector("HitLocation"), line.vector("HitNormal"))
