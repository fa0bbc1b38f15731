"""Letting go of what was opened, when the rest of the opening fails."""

import contextlib
from collections.abc import Callable, Iterator


@contextlib.contextmanager
def on_failure(close: Callable[[], None]) -> Iterator[None]:
    try:
        yield
    except BaseException:
        close()
        raise
