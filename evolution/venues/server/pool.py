"""Rounds on any number of servers, through whatever goes wrong with them (docs/guide/servers.md)."""

import contextlib
import heapq
import queue
import threading
import time
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor

from bridge.errors import InputError, UnreachableError
from bridge.game.constants import GAME_SECONDS_PER_SECOND
from bridge.gamebots.connection import RefusedError, Server
from bridge.support.cleanup import on_failure
from bridge.survey.run import Survey
from evolution.rounds.round import Round, RoundResult
from evolution.venues.protocol import Venue
from evolution.venues.server.bot_client import POLL, warm_up
from evolution.venues.server.venue import SETTLE, ServerVenue
from evolution.venues.server.worker import Job, JobReport, ServerWorker

CLOSING_SECONDS = 5.0  # real time to put the servers back as they were. A silent one would take longer


class ServerPool(Venue):
    """Each server takes the next round when it is free, and a spoiled round goes back in line.

    It gives up, with UnreachableError, only when every server has failed for `retry_seconds`.
    """

    live = True

    def __init__(
        self, servers: Sequence[Server], connect: Callable[[Server], ServerVenue], retry_seconds: float
    ) -> None:
        """One server must answer now. The others may come later."""
        self._retry_seconds = retry_seconds
        self._jobs: queue.SimpleQueue[Job] = queue.SimpleQueue()
        self._reports: queue.SimpleQueue[JobReport] = queue.SimpleQueue()
        self._closing = threading.Event()
        self._has_played = False
        self._threads: list[threading.Thread] = []
        self._workers = [ServerWorker(server, connect, retry_seconds, self._closing) for server in servers]
        with on_failure(self.close):
            self.map_name = self._open_workers()

    @property
    def speeds(self) -> list[float]:
        """Of the servers that answered at the start."""
        return [worker.speed for worker in self._workers if worker.speed is not None]

    def warm_up(self) -> None:
        warm_up()

    def survey(self) -> Survey:
        """Before any round is played. The other servers then find it in the cache."""
        return next(worker.venue for worker in self._workers if worker.venue).survey()

    def estimate(self, rounds: int, seconds: float, at_once: int) -> tuple[float, int]:
        return self.real_seconds(rounds, seconds, at_once), len(self.speeds)

    def real_seconds(self, rounds: int, seconds: float, at_once: int) -> float:
        """About how long so many rounds will take, if each `at_once` of them must end before more begin."""
        lengths = [(seconds + SETTLE) / (GAME_SECONDS_PER_SECOND * speed) for speed in self.speeds]
        groups, rest = divmod(rounds, at_once)
        return groups * _time_for(at_once, lengths) + _time_for(rest, lengths)

    def play(self, rounds: Sequence[Round]) -> Generator[tuple[int, RoundResult], None, None]:
        """Yields each spoiled attempt too, and in the end a valid result for every round."""
        self._start()
        abandoned = threading.Event()
        left = len(rounds)
        try:
            for index, round_ in enumerate(rounds):
                self._jobs.put(Job(index, round_, abandoned))
            while left:
                job, result, error = self._next_report()
                if job and result and not job.abandoned.is_set():
                    self._has_played = True
                    left -= result.valid
                    yield job.number, result
                if left:
                    self._check(error)
        finally:
            abandoned.set()

    def close(self) -> None:
        self._closing.set()
        self._start()  # each worker closes in its own thread, so none can hold up the rest
        deadline = time.monotonic() + CLOSING_SECONDS
        for thread in self._threads:
            thread.join(max(0, deadline - time.monotonic()))

    def _open_workers(self) -> str:
        with ThreadPoolExecutor(len(self._workers)) as threads:
            openings = [threads.submit(worker.open) for worker in self._workers]
            errors = [opening.exception() for opening in openings]
        for error in filter(None, errors):
            if all(errors) or isinstance(error, RefusedError) or not isinstance(error, UnreachableError):
                raise error
        maps = {worker.where: worker.map_name for worker in self._workers if worker.map_name}
        map_name, *other_maps = dict.fromkeys(maps.values())
        if other_maps:
            listed = ", ".join(f"{where} runs {name}" for where, name in maps.items())
            raise InputError(f"--server: all servers must run the same map, but {listed}.")
        for worker in self._workers:
            worker.map_name = map_name
        return map_name

    def _start(self) -> None:
        if self._threads:
            return
        for worker in self._workers:
            arguments = (self._jobs, self._reports)
            self._threads.append(threading.Thread(target=worker.serve, args=arguments, daemon=True))
            self._threads[-1].start()

    def _next_report(self) -> JobReport:
        while True:
            with contextlib.suppress(queue.Empty):  # on Windows, Ctrl-C cannot end a wait
                return self._reports.get(timeout=POLL)

    def _check(self, error: Exception | None) -> None:
        # Whoever has just typed the command should hear of a wrong set-up now, and not in the morning.
        set_up_wrongly = isinstance(error, RefusedError) and not self._has_played
        if error and (set_up_wrongly or not isinstance(error, UnreachableError)):
            raise error
        reasons = [worker.trouble.hopeless for worker in self._workers]
        if all(reasons):
            minutes = f"{self._retry_seconds / 60:g}"
            raise UnreachableError("\n".join([*reasons, f"Gave up after trying for {minutes} min."]))


def _time_for(rounds: int, lengths: Sequence[float]) -> float:
    """Each round goes to the server that is free first."""
    free = sorted((0.0, length) for length in lengths)
    for _ in range(rounds):
        since, length = free[0]
        heapq.heapreplace(free, (since + length, length))
    return max(since for since, _ in free)
