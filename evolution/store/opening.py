"""Making a run's store, and opening one to read or to write."""

import contextlib
import functools
import json
import os
import sqlite3
import tempfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from bridge.errors import InputError
from evolution.plan import SCHEDULE_VERSION, Plan
from evolution.plugins import write_copies
from evolution.rounds.sites import Site
from evolution.store.folder import STORE_FILE, SWEEP_FILE, DiskFullError, connect, create_folder, write_lock
from evolution.store.integrity import blaming_damage
from evolution.store.run_store import RunStore
from evolution.store.schema import SCHEMA, STORE_FORMAT, Conditions, format_of, write_conditions, write_value
from evolution.store.upgrade import upgrade
from evolution.store.writer import LOCKED, Writer

_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE, sqlite3.SQLITE_IOERR_SHMSIZE)


def create_run(folder: Path, plan: Plan, site: Site) -> None:
    at_first = {"schedule": SCHEDULE_VERSION, "changes": (), "reported_by_fitness": 0}
    conditions = Conditions.model_validate({"site": site, **at_first})

    def write_store(path: Path) -> None:
        with contextlib.closing(sqlite3.connect(path)) as database:
            with database:
                database.executescript(f"BEGIN; {SCHEMA}")
                write_value(database, "format", STORE_FORMAT)
                write_value(database, "plan", plan.model_dump(mode="json"))
                write_conditions(database, conditions)
            database.execute("PRAGMA journal_mode = WAL")

    with _explained(folder):
        create_folder(folder, write_store)
    write_copies(plan.plugins, folder)


@contextlib.contextmanager
def read_run(folder: Path) -> Iterator[RunStore]:
    """The run as it is at this moment. Another process may go on writing it. An older one is not changed."""
    path = existing_store(folder)
    # Even a reader makes files beside a write-ahead database, unless it is told that nothing will change.
    archived = not os.access(folder, os.W_OK) and not Path(f"{path}-wal").exists()
    mode = "immutable=1" if archived else "mode=rw"
    with _explained(folder), contextlib.ExitStack() as stack:
        database = stack.enter_context(contextlib.closing(connect(path, mode)))
        if format_of(database, path) != STORE_FORMAT:
            files = (file.stat() for file in (path, Path(f"{path}-wal")) if file.exists())
            state = tuple((file.st_mtime_ns, file.st_size) for file in files if file.st_size)
            copy = _upgraded_copy(path.absolute(), mode, state)
            database = stack.enter_context(
                contextlib.closing(connect(Path(copy.name, STORE_FILE), "immutable=1"))
            )
        database.executescript("PRAGMA query_only = ON; BEGIN")
        with blaming_damage(database):
            yield RunStore(folder, database)


@contextlib.contextmanager
def write_run(folder: Path) -> Iterator[RunStore]:
    """The run, for this process alone to write. An older one is upgraded."""
    path = existing_store(folder)
    with _explained(folder), write_lock(folder), contextlib.closing(Writer(path)) as database:
        upgrade(database, path)
        with blaming_damage(database):
            store = RunStore(folder, database)
            # NORMAL survives the death of the process; only a power cut can take the last rounds, and the
            # arena plays those again in an instant. A server's rounds are worth waiting for the disk.
            database.execute(f"PRAGMA synchronous = {'FULL' if store.plan.live else 'NORMAL'}")
            yield store


def existing_store(folder: Path) -> Path:
    path = folder / STORE_FILE
    if not os.path.isfile(path):  # noqa: PTH113 (unlike Path's, it never raises)
        cure = "Check the path, or start a run with `smith evolve`."
        if os.path.isfile(folder / SWEEP_FILE):  # noqa: PTH113
            cure = "It is a sweep: use `smith report`, or name one of the runs inside it."
        raise InputError(f"{folder}: not a run folder (it has no {STORE_FILE}). {cure}")
    return path


@functools.lru_cache(maxsize=2)
def _upgraded_copy(path: Path, mode: str, _state: object) -> tempfile.TemporaryDirectory[str]:
    """Kept while the file's state is the same, since a page reads its run twice a second."""
    folder = tempfile.TemporaryDirectory(prefix="smith-", ignore_cleanup_errors=True)
    with contextlib.closing(sqlite3.connect(Path(folder.name, STORE_FILE))) as copy:
        copy.execute("PRAGMA synchronous = OFF")
        with contextlib.closing(connect(path, mode)) as original:
            original.backup(copy)
        upgrade(copy, path)
    return folder


@contextlib.contextmanager
def _explained(folder: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, json.JSONDecodeError, zlib.error) as error:
        if getattr(error, "sqlite_errorcode", None) in _NO_ROOM:
            raise DiskFullError(folder / STORE_FILE, str(error)) from error
        if getattr(error, "sqlite_errorcode", None) in (*LOCKED, sqlite3.SQLITE_BUSY_SNAPSHOT):
            raise InputError(
                f"{folder / STORE_FILE}: another program has it locked. Close that program, and try again."
            ) from error
        raise InputError(
            f"{folder / STORE_FILE}: cannot be used ({error}). Check its permissions and the free space; "
            "if the file is damaged, restore a copy or start a new run."
        ) from error
