"""Faults in a map, found by code that does not know which file the map came from."""

import contextlib
from collections.abc import Iterator

from bridge.errors import InputError


class MapError(InputError):
    """Its message names the field and the cure, but not yet the file."""


@contextlib.contextmanager
def blamed_on(source: object) -> Iterator[None]:
    try:
        yield
    except MapError as error:
        raise InputError(f"{source}: {error}") from error
