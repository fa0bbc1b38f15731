"""Where Smith keeps things outside a run folder."""

import atexit
import contextlib
import errno
import functools
import os
import shutil
import tempfile
from pathlib import Path

import platformdirs

APPLICATION = "smith"
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def data_folder() -> Path:
    """The per-user folder for what the user supplies. It need not exist."""
    return platformdirs.user_data_path(APPLICATION, appauthor=False)


@functools.cache
def cache_folder() -> Path:
    """A writable folder for what can be made again: `SMITH_CACHE`, else the user's cache folder.

    Where neither can be written it is a temporary folder, if there is room for one.
    """
    wanted = Path(os.environ.get("SMITH_CACHE") or platformdirs.user_cache_path(APPLICATION, appauthor=False))
    try:
        wanted.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=wanted).close()
    except OSError:
        with contextlib.suppress(OSError):
            return temporary_cache()
    return wanted.resolve()


def temporary_cache() -> Path:
    """A new private folder that lasts as long as the process."""
    temporary = Path(tempfile.mkdtemp(prefix="smith-cache-"))
    atexit.register(shutil.rmtree, temporary, ignore_errors=True)
    return temporary
