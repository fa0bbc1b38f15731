"""A guard around the files of numba's cache, which trusts what it reads and fails when it cannot write."""

import functools
import pickle
import zlib
from collections.abc import Callable
from typing import Any, Protocol

import structlog

from bridge.support.user_folders import NO_ROOM


class CacheFiles(Protocol):
    def load(self, key: object) -> Any: ...

    def save(self, key: object, data: object) -> None: ...

    def flush(self) -> None: ...


class CheckedFiles:
    """A damaged entry counts as missing. It has a checksum, since damaged machine code would crash."""

    def __init__(self, files: CacheFiles, pack: Callable[[object], bytes]) -> None:
        self._files = files
        self._pack = pack
        self.flush = files.flush

    def load(self, key: object) -> Any:
        try:
            checksum, packed = self._files.load(key)
            if zlib.crc32(packed) != checksum:
                return None
            saved_key, data = pickle.loads(packed)
        except Exception:  # unpickling a damaged file can raise anything
            return None
        # A new index numbers its files from 1 again, and may name an old one that could not be replaced.
        return data if saved_key == key else None

    def save(self, key: object, data: object) -> None:
        packed = self._pack((key, data))
        entry = zlib.crc32(packed), packed
        try:
            self._files.save(key, entry)
        except Exception as error:  # saving reads the index, which may be damaged
            if isinstance(error, OSError) and error.errno in NO_ROOM:
                raise
            self._files.flush()
            self._files.save(key, entry)


@functools.cache
def warn_of_no_cache(reason: str) -> None:
    structlog.get_logger().warning(
        "Compiled code cannot be kept, so the next command compiles again. Make room in the cache folder, "
        "or name another in SMITH_CACHE",
        reason=reason,
    )
