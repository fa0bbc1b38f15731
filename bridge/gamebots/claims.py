"""What a command holds on a server, as other commands of this user on this machine can see it.

A claim is a lock, which ends with its process, and a note of what was changed on the server. A note without a
lock was left by a command that was killed, or could not reach the server as it ended.
"""

import contextlib
import hashlib
import os
import socket
import sqlite3
from enum import StrEnum
from pathlib import Path
from typing import Any

from bridge.errors import InputError
from bridge.gamebots.address import Address
from bridge.support.file_lock import is_locked, take_lock
from bridge.support.files import Model, write_atomically
from bridge.support.user_folders import cache_folder


class Subject(StrEnum):
    ROUNDS = "rounds"
    SPEED = "speed"


class Note(Model):
    process: int = 0
    speed: float | None = None  # that it set
    weapon_stay: bool | None = None  # as it was found, if it was changed
    bots: tuple[str, ...] = ()  # their ids
    takes_guests: bool = False


class ServerClaim:
    """Where the cache folder cannot be written, it can always be taken and keeps nobody out."""

    def __init__(self, address: Address, subject: Subject) -> None:
        self.is_ours = False
        self.note = Note()
        stem = cache_folder() / "claims" / f"{_key(address)}-{subject}"
        self._lock_file, self._note_file = Path(f"{stem}.lock"), Path(f"{stem}.json")
        self._lock: sqlite3.Connection | None = None

    def holder(self) -> Note | None:
        """The note of another command that is running."""
        with contextlib.suppress(OSError, sqlite3.Error):
            if not self.is_ours and is_locked(self._lock_file):
                return self._read()
        return None

    def was_abandoned(self) -> bool:
        return not self.is_ours and os.path.exists(self._note_file) and not self.holder()  # noqa: PTH110

    def take(self) -> bool:
        """False if another command has it. `note` is then what the last one left behind."""
        if self.is_ours:
            return True
        with contextlib.suppress(OSError, sqlite3.Error):
            self._lock_file.parent.mkdir(exist_ok=True)
            self._lock = take_lock(self._lock_file)
            if self._lock is None:
                return False
        self.is_ours, self.note = True, self._read()
        self.update(process=os.getpid(), takes_guests=False)
        return True

    def update(self, **changes: Any) -> None:
        """Call it before changing the server, so that no kill can come between."""
        earlier, self.note = self.note, self.note.model_copy(update=changes)
        if self.note != earlier:
            with contextlib.suppress(InputError):
                write_atomically(self._note_file, self.note.model_dump_json())

    def release(self) -> None:
        """The note stays if anything is still to be put back."""
        note = self.note
        if self.is_ours and note.speed is None and note.weapon_stay is None and not note.bots:
            with contextlib.suppress(OSError):
                self._note_file.unlink()
        if self._lock:
            self._lock.close()
        self.is_ours, self._lock = False, None

    def _read(self) -> Note:
        try:
            return Note.model_validate_json(self._note_file.read_bytes())
        except (OSError, ValueError):
            return Note()


def _key(address: Address) -> str:
    """The same for a server's name and its number."""
    host = address.host
    with contextlib.suppress(OSError, UnicodeError):
        host = socket.gethostbyname(host)
    return hashlib.sha256(f"{host}:{address.control_port}".encode()).hexdigest()[:16]
