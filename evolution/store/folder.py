"""The run folder: making one in a single step, keeping a second writer out, and its log."""

import contextlib
import errno
import json
import os
import shutil
import sqlite3
import uuid
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import quote

from bridge.errors import InputError

STORE_FILE = "run.sqlite"
LOG_FILE = "log.jsonl"

_LOCK_FILE = ".lock"
_PARTIAL_PREFIX = ".partial-"
_LOCK_PATIENCE = 0.5  # seconds; `is_being_written` holds the lock for an instant


class FolderTakenError(InputError):
    pass


class DiskFullError(InputError):
    def __init__(self, path: Path, reason: str) -> None:
        super().__init__(f"{path}: cannot be written ({reason}). Make room on its disk, or move the folder.")


def check_free(folder: Path) -> None:
    """Refuse a place for a new run unless there is nothing there, or an empty folder."""
    with as_input_error(folder):
        if (folder / STORE_FILE).exists():
            raise FolderTakenError(
                f"{folder}: a run already exists here. Continue it with `smith resume`, "
                "or choose another --out."
            )
        if folder.exists() and not (folder.is_dir() and all(map(_is_leftover, folder.iterdir()))):
            raise FolderTakenError(
                f"{folder}: already exists and is not an empty folder. Choose another --out."
            )


def create_folder(folder: Path, write_store: Callable[[Path], None]) -> None:
    """Have the store written out of sight, then move it into place: a crash leaves a whole run or none."""
    check_free(folder)
    with as_input_error(folder):
        existed = folder.is_dir()  # it may be a mount point or someone's working folder, so it must stay
        staging = (folder if existed else folder.parent) / f"{_PARTIAL_PREFIX}{uuid.uuid4().hex[:8]}"
        staging.mkdir(parents=True)
        try:
            write_store(staging / STORE_FILE)
            if existed:
                with write_lock(folder):
                    check_free(folder)
                    (staging / STORE_FILE).rename(folder / STORE_FILE)
            else:
                staging.rename(folder)
        except OSError:
            check_free(folder)  # another process may have been quicker
            raise
        finally:
            shutil.rmtree(staging, ignore_errors=True)


@contextlib.contextmanager
def write_lock(folder: Path) -> Iterator[None]:
    """An empty database serves as the lock: SQLite's locks work on every system and end with the process."""
    with contextlib.closing(sqlite3.connect(folder / _LOCK_FILE, timeout=_LOCK_PATIENCE)) as lock:
        if _is_busy(lock, "PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE"):
            raise FolderTakenError(
                f"{folder}: another process is writing this run. Stop it first, or watch with `smith status`."
            )
        yield


def is_being_written(folder: Path) -> bool:
    if not (folder / _LOCK_FILE).exists():
        return False
    with contextlib.closing(connect(folder / _LOCK_FILE, "mode=ro", timeout=0)) as lock:
        return _is_busy(lock, "PRAGMA schema_version")


def connect(path: Path, options: str, timeout: float = 30) -> sqlite3.Connection:
    # Not Path.as_uri, which gives a Windows share a host part that SQLite refuses.
    return sqlite3.connect(f"file://{_uri_path(path)}?{options}", uri=True, timeout=timeout)


def append_to_log(folder: Path, event: str, **details: object) -> None:
    line = json.dumps({"time": datetime.now(UTC).isoformat(timespec="seconds"), "event": event, **details})
    with as_input_error(folder / LOG_FILE), (folder / LOG_FILE).open("a", encoding="utf-8") as log:
        log.write(f"{line}\n")


@contextlib.contextmanager
def as_input_error(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise DiskFullError(path, str(error.strerror)) from error
        raise InputError(
            f"{path}: cannot be used ({error.strerror or error}). "
            "Check the path, its permissions and the free space."
        ) from error


def _uri_path(path: Path) -> str:
    return "/" + quote(os.fsencode(path.absolute().as_posix().removeprefix("/")), safe="/:")


def _is_busy(database: sqlite3.Connection, script: str) -> bool:
    try:
        database.executescript(script)
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        return True
    return False


def _is_leftover(path: Path) -> bool:
    return path.name == _LOCK_FILE or path.name.startswith(_PARTIAL_PREFIX)
