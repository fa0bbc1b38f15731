"""Renaming on Windows, where a virus scanner or an indexer holds each new file open for a moment."""

import time
from collections.abc import Callable

FILE_IN_USE = (5, 32, 33)  # Windows' codes: access denied, a sharing violation, a lock violation
WAITS = (0.01, 0.02, 0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 2.0, 4.0)  # seconds


def retry_while_in_use(rename: Callable[[], object]) -> None:
    for wait in WAITS:
        try:
            rename()
        except OSError as error:
            if getattr(error, "winerror", None) not in FILE_IN_USE:
                raise
            time.sleep(wait)
        else:
            return
    rename()
