"""The run folder: making one in a single step, keeping a second writer out, and its log."""

import contextlib
import json
import shutil
import sqlite3
import uuid
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from pathlib import Path

import structlog

from bridge.errors import InputError
from bridge.support.file_lock import database_uri, is_locked, take_lock
from bridge.support.renaming import retry_while_in_use
from bridge.support.user_folders import NO_ROOM

STORE_FILE = "run.sqlite"
SWEEP_FILE = "sweep.json"  # in a folder of runs
LOG_FILE = "log.jsonl"

_LOCK_FILE = ".lock"
_PARTIAL_PREFIX = ".partial-"
_unwritten: dict[Path, str] = {}  # by log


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
                    retry_while_in_use(lambda: (staging / STORE_FILE).rename(folder / STORE_FILE))
            else:
                retry_while_in_use(lambda: staging.rename(folder))
        except OSError:
            check_free(folder)  # another process may have been quicker
            raise
        finally:
            shutil.rmtree(staging, ignore_errors=True)


@contextlib.contextmanager
def write_lock(folder: Path) -> Iterator[None]:
    if (lock := take_lock(folder / _LOCK_FILE)) is None:
        raise FolderTakenError(
            f"{folder}: another process is writing this run. Stop it first, or watch with `smith status`."
        )
    with contextlib.closing(lock):
        yield


def is_being_written(folder: Path) -> bool:
    return is_locked(folder / _LOCK_FILE)


def connect(path: Path, options: str, timeout: float = 30) -> sqlite3.Connection:
    return sqlite3.connect(database_uri(path, options), uri=True, timeout=timeout)


def append_to_log(folder: Path, event: str, **details: object) -> None:
    """Lines that cannot be written now, as when another program has the log locked, go with the next."""
    line = json.dumps({"time": datetime.now(UTC).isoformat(timespec="seconds"), "event": event, **details})
    path = (folder / LOG_FILE).absolute()
    earlier = _unwritten.pop(path, "")
    text = f"{earlier}{line}\n"
    try:
        _append_whole(path, text.encode())
    except OSError as error:
        _unwritten[path] = text
        if not earlier:
            structlog.get_logger().warning(
                "The log cannot be written. The run goes on", file=str(path), reason=error.strerror
            )


@contextlib.contextmanager
def as_input_error(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in NO_ROOM:
            raise DiskFullError(path, str(error.strerror)) from error
        raise InputError(
            f"{path}: cannot be used ({error.strerror or error}). "
            "Check the path, its permissions and the free space."
        ) from error


def _append_whole(path: Path, content: bytes) -> None:
    with path.open("ab", buffering=0) as file:
        size = file.tell()
        try:
            while content:
                content = content[file.write(content) :]
        except OSError:
            file.truncate(size)  # half a line would spoil the next
            raise


def _is_leftover(path: Path) -> bool:
    return path.name == _LOCK_FILE or path.name.startswith(_PARTIAL_PREFIX)
