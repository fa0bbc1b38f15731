"""One server of a pool: it takes rounds while it is well, and waits ever longer while it is not."""

import queue
import threading
import time
from collections.abc import Callable
from typing import NamedTuple

import structlog

from bridge.errors import UnreachableError
from bridge.gamebots.connection import RefusedError, Server
from evolution.rounds.round import Round, RoundResult
from evolution.venues.retry import MAX_ATTEMPTS
from evolution.venues.server.bot_client import POLL
from evolution.venues.server.venue import ServerVenue

FIRST_WAIT = 0.25  # real seconds
LONGEST_WAIT = 30.0

log = structlog.get_logger()


class Job(NamedTuple):
    number: int
    round: Round
    abandoned: threading.Event


class JobReport(NamedTuple):
    job: Job | None = None
    result: RoundResult | None = None
    error: Exception | None = None


class Backoff:
    """A server's failures since its last valid round. Times are in real seconds."""

    def __init__(self, retry_seconds: float) -> None:
        self._retry_seconds = retry_seconds
        self.end()

    def end(self) -> None:
        self.wait = 0.0  # before the next try
        self.hopeless = ""  # the reason, once it has lasted too long
        self.unready_since: float | None = None
        self._spoiled_since: float | None = None
        self._spoiled = 0

    def be_unready(self, reason: str, now: float) -> None:
        if self.unready_since is None:
            self.unready_since = now
        time_left = self.unready_since + self._retry_seconds - now
        self._wait_longer()
        if time_left > 0:
            self.wait = min(self.wait, time_left)
        else:
            self.hopeless = reason

    def be_ready(self) -> None:
        if self.unready_since is not None:
            self.unready_since, self.wait, self.hopeless = None, 0.0, ""

    def spoil(self, fault: str, now: float) -> None:
        """One long round can outlast the time for retrying, so a few more are always granted."""
        if self._spoiled_since is None:
            self._spoiled_since = now
        self._spoiled += 1
        self._wait_longer()
        if self._spoiled >= MAX_ATTEMPTS and now - self._spoiled_since >= self._retry_seconds:
            self.hopeless = f"{self._spoiled} rounds in a row were spoiled, the last on {fault}"

    def _wait_longer(self) -> None:
        self.wait = min(max(FIRST_WAIT, 2 * self.wait), LONGEST_WAIT)


class ServerWorker:
    def __init__(
        self,
        server: Server,
        connect: Callable[[Server], ServerVenue],
        retry_seconds: float,
        closing: threading.Event,
    ) -> None:
        self.where = str(server.address)
        self.map_name = ""  # once set, no other is accepted
        self.speed: float | None = None
        self.trouble = Backoff(retry_seconds)
        self._server = server
        self._connect = connect
        self._closing = closing
        self.venue: ServerVenue | None = None

    def open(self) -> None:
        self.venue = venue = self._connect(self._server)
        if self.map_name not in ("", venue.map_name):
            self.venue = None
            venue.close()
            raise RefusedError(
                f"{self.where} runs {venue.map_name}, and the other servers run {self.map_name}. "
                f"Start it on {self.map_name}."
            )
        self.map_name = venue.map_name  # first, so that it is compared even if the measuring fails
        self.speed = venue.speed()

    def serve(self, jobs: queue.SimpleQueue[Job], reports: queue.SimpleQueue[JobReport]) -> None:
        """Until the pool closes."""
        try:
            while not self._closing.wait(self.trouble.wait):
                if report := self._attempt(jobs):
                    reports.put(report)
        except Exception as error:  # the pool raises it in the main thread
            reports.put(JobReport(error=error))
        finally:
            if self.venue:
                self.venue.close()

    def _attempt(self, jobs: queue.SimpleQueue[Job]) -> JobReport | None:
        job = None
        try:
            venue = self._connected()  # first, so that a server which is away keeps no round from the others
            job = self._next_job(venue, jobs)
            if job is None:
                return None
            result = self._play(venue, job)
        except UnreachableError as error:
            if job:
                jobs.put(job)
            return self._report_unready(error)
        if result.valid:
            self.trouble.end()
        else:
            self.trouble.spoil(f"{self.where}: {result.fault}", time.monotonic())
            jobs.put(job)
        return JobReport(job, result)

    def _play(self, venue: ServerVenue, job: Job) -> RoundResult:
        prepared = venue.prepare(job.round)
        if self.trouble.unready_since is not None:
            log.info("The server is back", server=self.where)
        self.trouble.be_ready()
        try:
            return venue.fight(prepared, lambda: job.abandoned.is_set() or self._closing.is_set())
        except RefusedError as error:
            self.trouble.spoil(f"{self.where}: {error}", time.monotonic())  # it will be ready again at once
            raise

    def _connected(self) -> ServerVenue:
        if self.venue is None:
            self.open()
        assert self.venue is not None
        self.venue.connect()
        return self.venue

    def _next_job(self, venue: ServerVenue, jobs: queue.SimpleQueue[Job]) -> Job | None:
        while not self._closing.is_set():
            try:
                job = jobs.get(timeout=POLL)
            except queue.Empty:
                venue.idle()
                continue
            if not job.abandoned.is_set():
                return job
        return None

    def _report_unready(self, error: UnreachableError) -> JobReport:
        self.trouble.be_unready(str(error), time.monotonic())
        if not self._closing.is_set():
            wait = f"{self.trouble.wait:.2g} s"
            log.warning("A server is not ready", server=self.where, next_try=wait, reason=str(error))
        return JobReport(error=error)
