"""Room for one round, set aside while the disk still has some.

A live round takes minutes and cannot be had again. It is written here first, over bytes that the file owns
already, so it is safe even if the store then cannot grow.
"""

import contextlib
import dataclasses
import json
from pathlib import Path

from evolution.rounds.round import RoundResult
from evolution.store.folder import as_input_error
from evolution.store.run_store import performance_from

RESERVED_FILE = ".last-round"
SIZE = 32 * 1024  # bytes. Most of a result is a count for each rule


class ReservedSpace:
    """A `key` says which round of the run it is."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / RESERVED_FILE
        with as_input_error(self._path), self._path.open("ab") as file:
            file.write(b"\n" * max(0, SIZE - file.tell()))

    def save(self, key: dict[str, object], result: RoundResult) -> None:
        """Where overwriting needs room too, as on a copy-on-write disk, the store is the only chance."""
        line = json.dumps({"key": key, "result": dataclasses.asdict(result)})
        with contextlib.suppress(OSError), self._path.open("r+b") as file:
            file.write(f"{line}\n".encode())

    def load(self) -> tuple[dict[str, object], RoundResult] | None:
        """None if nothing was saved, or only a part."""
        try:
            with self._path.open("rb") as file:
                saved = json.loads(file.readline())
            sides = {side: performance_from(saved["result"][side]) for side in ("bot", "opponent")}
            players = tuple(map(performance_from, saved["result"].get("players", ())))
            return saved["key"], RoundResult(**saved["result"] | sides | {"players": players})
        except (OSError, ValueError, LookupError, TypeError):
            return None
