"""The connection that writes a run, beside other programs that may have its file open."""

import sqlite3
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import structlog

from bridge.support.file_lock import database_uri

TRY_SECONDS = 1.0  # Ctrl-C cannot end a wait inside SQLite
LOCKED = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_BUSY_RECOVERY)

log = structlog.get_logger()


class Writer(sqlite3.Connection):
    """Each statement waits for as long as another program has the file locked."""

    def __init__(self, path: Path) -> None:
        uri = database_uri(path, "mode=rw")
        super().__init__(uri, uri=True, timeout=TRY_SECONDS, isolation_level="IMMEDIATE")
        self._path = path
        self._checkpoints_missed = 0  # in a row

    def execute(self, sql: str, parameters: Any = (), /) -> sqlite3.Cursor:
        return self._patiently(super().execute, sql, parameters)

    def executemany(self, sql: str, parameters: Any, /) -> sqlite3.Cursor:
        return self._patiently(super().executemany, sql, list(parameters))

    def checkpoint(self) -> None:
        """Copy the write-ahead log into the file. A reader that stays prevents it, and is waited for once."""
        mode = "PASSIVE" if self._checkpoints_missed else "FULL"
        _, frames, copied = self.execute(f"PRAGMA wal_checkpoint({mode})").fetchone()
        self._checkpoints_missed = 0 if 0 <= frames <= copied else self._checkpoints_missed + 1
        if self._checkpoints_missed == 1:
            log.warning(
                "Another program keeps reading the run. Until it stops, a copy needs the whole folder",
                file=str(self._path),
            )

    def catch_up(self) -> None:
        """Make the checkpoint that a reader prevented, if it has gone."""
        if self._checkpoints_missed:
            self.checkpoint()

    def _patiently(self, run: Callable[[str, Any], sqlite3.Cursor], sql: str, values: Any) -> sqlite3.Cursor:
        has_waited = False
        while True:
            try:
                cursor = run(sql, values)
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode not in LOCKED:
                    raise
                if not has_waited:
                    log.warning("Another program has locked the run. Waiting for it", file=str(self._path))
                has_waited = True
                time.sleep(TRY_SECONDS / 10)  # SQLite does not wait for every kind of lock
            else:
                if has_waited:
                    log.info("The run is free again")
                return cursor
