"""Saving the traffic of any number of connections to one file."""

import contextlib
import threading
import time
from pathlib import Path

import structlog

from bridge.errors import InputError

SENT = ">"
RECEIVED = "<"

log = structlog.get_logger()


class Capture:
    """Adds `seconds connection direction line` to a file for each line, with its bytes as they came."""

    def __init__(self, path: Path) -> None:
        try:
            self._file = path.open("ab")
        except OSError as error:
            raise InputError(
                f"--capture: cannot write {path}: {error.strerror}. Name a file in a folder that exists."
            ) from error
        self._lock = threading.Lock()
        self._opened = time.monotonic()

    def record(self, connection: str, direction: str, lines: bytes) -> None:
        prefix = f"{time.monotonic() - self._opened:.3f} {connection} {direction} ".encode()
        with self._lock:
            if self._file.closed:
                return
            try:
                self._file.writelines(prefix + line + b"\n" for line in lines.splitlines())
                self._file.flush()
            except OSError as error:
                # The rounds are worth more than their record.
                log.warning("The capture stops here", file=self._file.name, reason=error.strerror)
                self.close()

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._file.close()
