"""Keeping maps that are slow to make, by what they were made from and by Smith's own source."""

import contextlib
import hashlib
from collections.abc import Callable, Sequence
from pathlib import Path

from bridge.errors import InputError
from bridge.jit import game_cache_folder
from bridge.maps.model import Map
from bridge.support.files import write_atomically

MOST_BYTES = 128 << 20  # of a source file


def cached(make: Callable[[], Map], settings: str, files: Sequence[Path] = ()) -> Map:
    digest = hashlib.sha256(settings.encode())
    for path in files:
        with contextlib.suppress(OSError), path.open("rb") as file:  # reading it for use says what is wrong
            digest.update(hashlib.sha256(file.read(MOST_BYTES + 1)).digest())
    kept = game_cache_folder() / f"map-{digest.hexdigest()[:24]}.json"
    with contextlib.suppress(OSError, ValueError):
        return Map.model_validate_json(kept.read_bytes())
    map = make()
    with contextlib.suppress(OSError, InputError):
        kept.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(kept, map.model_dump_json())
    return map
