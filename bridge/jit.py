"""Compiling with numba. No other module imports it.

Compiled code works on records (see `bridge.records`), which are passed by pointer, and allocates
nothing, so reference counting is switched off.

numba's cache has two traps, both handled here. It does not notice a change to a callee in another
file, so each entry point is cached in a folder named after its module's source and everything that
the module imports from this project. And it fails where it cannot write, so that folder lies
under `cache_folder()`, which always can be written.
"""

import contextlib
import functools
import hashlib
import os
import re
import shutil
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.extending import register_jitable

from bridge.folders import cache_folder

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"_nrt": False, "error_model": "numpy"}
_IMPORT = re.compile(r"^(?:from ([\w.]+) import (\([^)]*\)|.*)|import ([\w.]+))", re.MULTILINE)
_UNUSED_CACHE_LIFETIME = 30 * 24 * 3600


def compiled(function: Function) -> Function:
    """Mark a function that compiled code calls. Called from Python, it runs as plain Python."""
    return cast(Function, register_jitable(**_OPTIONS)(function))


def entry_point(function: Function) -> Function:
    """Mark a compiled function that Python calls too. It is cached and releases the GIL."""
    source = Path(function.__code__.co_filename)
    root = source.parents[function.__module__.count(".")]
    before = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(_cache_for(source, root))
    try:
        return cast(Function, numba.njit(cache=True, nogil=True, no_cfunc_wrapper=True, **_OPTIONS)(function))
    finally:
        numba.config.CACHE_DIR = before


@contextlib.contextmanager
def on_first_compile(announce: Callable[[], None]) -> Iterator[None]:
    """Call `announce` once if anything inside the block has to be compiled rather than loaded."""
    first = threading.Lock()

    class Listener(event.Listener):  # type: ignore[misc]
        def on_start(self, _: object) -> None:
            if first.acquire(blocking=False):
                announce()

        def on_end(self, _: object) -> None:
            pass

    with event.install_listener("numba:compile", Listener()):
        yield


@functools.cache
def _cache_for(source: Path, root: Path) -> Path:
    digest = hashlib.sha256(numba.__version__.encode())
    for path in sorted(_with_imports(source, root)):
        digest.update(path.read_bytes())
    folder = cache_folder() / "compiled" / f"{source.stem}-{digest.hexdigest()[:16]}"
    if folder.is_dir():
        with contextlib.suppress(OSError):
            os.utime(folder)
    else:
        _remove_unused(folder.parent)
    return folder


def _with_imports(source: Path, root: Path) -> set[Path]:
    found, waiting = {source}, [source]
    while waiting:
        new = _imported_files(waiting.pop(), root) - found
        found |= new
        waiting.extend(new)
    return found


@functools.cache
def _imported_files(source: Path, root: Path) -> frozenset[Path]:
    """The project's files that `source` imports. A regular expression is far quicker than parsing."""
    modules: list[str] = []
    for package, names, plain in _IMPORT.findall(source.read_text(encoding="utf-8")):
        modules += [package or plain, *(f"{package}.{name}" for name in re.findall(r"\b[a-z]\w*", names))]
    paths = (root / f"{module.replace('.', '/')}.py" for module in modules)
    return frozenset(path for path in paths if path.is_file())


def _remove_unused(parent: Path) -> None:
    for folder in parent.glob("*"):
        with contextlib.suppress(OSError):
            if time.time() - folder.stat().st_mtime > _UNUSED_CACHE_LIFETIME:
                shutil.rmtree(folder)
