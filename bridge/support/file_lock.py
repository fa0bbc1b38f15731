"""A lock between processes. It is an empty database: SQLite's locks are portable, and end with a process."""

import contextlib
import os
import sqlite3
from pathlib import Path
from urllib.parse import quote

_PATIENCE = 0.5  # seconds; `is_locked` holds the lock for an instant


def take_lock(path: Path) -> sqlite3.Connection | None:
    """None if somebody has it. Closing the result, in any thread, gives it up."""
    with contextlib.ExitStack() as stack:
        lock = sqlite3.connect(path, timeout=_PATIENCE, check_same_thread=False)
        stack.callback(lock.close)
        if _is_busy(lock, "PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE"):
            return None
        stack.pop_all()
        return lock


def is_locked(path: Path) -> bool:
    if not path.exists():
        return False
    with contextlib.closing(sqlite3.connect(database_uri(path, "mode=ro"), uri=True, timeout=0)) as lock:
        return _is_busy(lock, "PRAGMA schema_version")


def database_uri(path: Path, options: str) -> str:
    # Not Path.as_uri, which gives a Windows share a host part that SQLite refuses.
    quoted = quote(os.fsencode(path.absolute().as_posix().removeprefix("/")), safe="/:")
    return f"file:///{quoted}?{options}"


def _is_busy(database: sqlite3.Connection, script: str) -> bool:
    try:
        database.executescript(script)
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        return True
    return False
