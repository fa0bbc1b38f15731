"""Keeping the game's server up, at one address."""

import contextlib
import functools
import logging.handlers
import queue
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import structlog

from bridge.errors import UnreachableError
from bridge.game.teams import Mode
from bridge.gamebots.address import Address, Ports
from smith.game_server.heartbeat import Heartbeat
from smith.game_server.installation import GameInstallation
from smith.game_server.log_hints import explain_failure
from smith.game_server.process import GameProcess, game_url
from smith.game_server.working_copy import make_copy

LOOPBACK = "127.0.0.1"
LOG_FILE = "server.log"
LOG_BYTES = 16 * 1024 * 1024
POLL_SECONDS = 0.1
FIRST_PAUSE = 1.0  # seconds before a restart; doubled for each life that does not last
LONGEST_PAUSE = 30.0
LASTING_LIFE = 60.0

log = structlog.get_logger()


@dataclass(frozen=True)
class Launch:
    game: GameInstallation
    ports: Ports
    game_port: int
    start_seconds: float
    hang_seconds: float = 0  # without an answer. Zero is for ever
    weapon_stay: bool = False
    instagib: bool = False
    mode: Mode = Mode.DM


class Supervisor:
    def __init__(self, launch: Launch, workplace: Path, announce: Callable[[Ports], None]) -> None:
        self.log_file = workplace / LOG_FILE
        self._launch = launch
        self._copy = workplace / "game"
        self._announce = announce
        self._announced: Ports | None = None
        self._stopping = threading.Event()

    def stop(self) -> None:
        self._stopping.set()

    def run(self) -> None:
        """Until `stop`. Only a first start that fails is an error: after that, somebody is relying on it."""
        pause = FIRST_PAUSE
        log_file = logging.handlers.RotatingFileHandler(self.log_file, "a", LOG_BYTES, 1, "utf-8")
        with contextlib.closing(log_file):
            while not self._stopping.is_set():
                born = time.monotonic()
                symptom = self._live(lambda line: log_file.emit(logging.makeLogRecord({"msg": line})))
                if time.monotonic() - born > LASTING_LIFE:
                    pause = FIRST_PAUSE
                if not self._stopping.is_set():
                    log.warning(f"Restarting the game's server in {pause:g} s: {symptom}")
                self._stopping.wait(pause)
                pause = min(2 * pause, LONGEST_PAUSE)

    def _live(self, on_line: Callable[[str], None]) -> str:
        """From a fresh copy each time, so that a speed or a limit that the last life saved is gone."""
        launch = self._launch
        url = game_url(launch.game.map_name, self._announced or launch.ports, launch.instagib, launch.mode)
        program = make_copy(launch.game, self._copy, launch.weapon_stay, launch.mode)
        with contextlib.ExitStack() as life:
            process = life.enter_context(
                contextlib.closing(GameProcess(program, url, launch.game_port, on_line))
            )
            symptom = self._watch(process, life)
        if self._announced is None and not self._stopping.is_set():
            raise UnreachableError(explain_failure(symptom, list(process.last_lines), self.log_file))
        return symptom

    def _watch(self, process: GameProcess, life: contextlib.ExitStack) -> str:
        """Returns why this life is over."""
        deadline: float | None = time.monotonic() + self._launch.start_seconds
        while not self._stopping.is_set():
            try:
                news = process.news.get(timeout=POLL_SECONDS)
            except queue.Empty:
                if (status := process.exit_status()) is not None:
                    return f"it exited with status {status}"
                if deadline is not None and time.monotonic() > deadline:
                    return f"it named no GameBots ports in {self._launch.start_seconds:g} s (--start-seconds)"
                continue
            if isinstance(news, str):
                return news
            deadline = None
            if self._announced is None:
                self._announced = news
                self._announce(news)
            elif news == self._announced:
                log.info("The game's server is up again")
            else:
                # A dead server's ports can stay busy for a minute, and a run knows only those.
                return f"its ports {_listed(self._announced)} were busy, and it took {_listed(news)}"
            if seconds := self._launch.hang_seconds:
                hang = functools.partial(
                    process.news.put, f"it gave no answer for {seconds:g} s (--hang-seconds)"
                )
                life.callback(Heartbeat(Address(LOOPBACK, *news), seconds, hang).close)
        return "it was told to stop"


def _listed(ports: Ports) -> str:
    return ":".join(map(str, ports))
