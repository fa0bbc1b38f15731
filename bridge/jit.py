"""Compiling with numba. Only `bridge.support.late_linking` imports it too.

Compiled code works on records (see `bridge.records`), which are passed by pointer, and allocates
nothing, so reference counting is switched off.

numba's cache has two traps, both handled here. It does not notice a change to a callee in another
file, so each entry point is cached in a folder named after all the source of every package that it
can call into. And it fails where it cannot read or write, which here only costs a compile.
"""

import contextlib
import functools
import hashlib
import os
import shutil
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import caching, event, serialize
from numba.core.cgutils import if_unlikely, unpack_tuple
from numba.extending import intrinsic, overload, register_jitable

from bridge.records import Record, dtype_of, is_a
from bridge.support.checked_cache import CheckedFiles, warn_of_no_cache
from bridge.support.late_linking import CalleeCompiler
from bridge.support.user_folders import cache_folder

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_CALLEE_OPTIONS = _OPTIONS | {"pipeline_class": CalleeCompiler}
_ROOT = Path(__file__).parents[1]
_GAME_PACKAGES = frozenset(_ROOT / name for name in ("bridge", "agent", "arena"))
_UNUSED_CACHE_LIFETIME = 30 * 24 * 3600


def compiled(function: Function) -> Function:
    """Mark a function that compiled code calls. Called from Python, it runs as plain Python."""
    return cast(Function, register_jitable(**_CALLEE_OPTIONS)(function))


def inlined(function: Function) -> Function:
    """As `compiled`, for a function in an inner loop, where the call would cost as much as its work."""
    return cast(Function, register_jitable(forceinline=True, **_CALLEE_OPTIONS)(function))


def entry_point(function: Function) -> Function:
    """Mark a compiled function that Python calls too. It is cached and releases the GIL."""
    dispatcher = numba.njit(nogil=True, **_OPTIONS)(function)
    dispatcher._cache = _open_cache(function, _cache_for(_sources_of(function)))
    return cast(Function, dispatcher)


def checked(function: Function) -> Function:
    """As `compiled`, for a user's function: an index out of range raises, and does not corrupt the game."""
    return cast(Function, register_jitable(boundscheck=True, **_CALLEE_OPTIONS)(function))


class CompileError(Exception):
    """With numba's whole report."""


_called_by_address: list[object] = []  # their code lives as long as they do


def address_of(function: Callable[..., bool], layouts: Sequence[type[Record]]) -> int:
    """Compile a function of these records now, for `call_at`. It is not cached."""
    records = tuple(numba.from_dtype(dtype_of(cast(type, layout))) for layout in layouts)
    try:
        with warnings.catch_warnings(action="ignore"):
            dispatcher = numba.njit(numba.boolean(*records), no_cpython_wrapper=True, **_OPTIONS)(function)
    except Exception as error:  # numba has many kinds, and lets Python's own through too
        raise CompileError(str(error)) from error
    _called_by_address.append(dispatcher)
    (result,) = dispatcher.overloads.values()
    return int(result.library.get_pointer_to_function(result.fndesc.llvm_func_name))


def _call_at(_: object, address: Any, records: Any) -> Any:
    """A record is passed as a pointer, so the callee may take it for one of another layout."""

    def generate(context: Any, builder: Any, _signature: object, values: Any) -> Any:
        kind = context.call_conv.get_function_type(numba.boolean, tuple(records))
        callee, arguments = builder.inttoptr(values[0], kind.as_pointer()), unpack_tuple(builder, values[1])
        status, result = context.call_conv.call_function(
            builder, callee, numba.boolean, tuple(records), arguments
        )
        with if_unlikely(builder, status.is_error):
            context.call_conv.return_status_propagate(builder, status)
        return result

    return numba.boolean(address, records), generate


# For compiled code only. It raises what the callee raises.
call_at: Callable[[int, tuple[Record, ...]], bool] = intrinsic(_call_at)


def by_layout(
    usual: Function, layout: type[Record], special: Callable[..., Any], inline: bool = False
) -> Function:
    """A compiled function that is `special` if an argument is a `layout`, and otherwise `usual`.

    Compiled code chooses as it is compiled, so it neither holds nor compiles the other one. With `inline`
    the chosen one is `inlined`.
    """
    record_type = numba.from_dtype(dtype_of(cast(type, layout)))

    def either(*arguments: Any) -> Any:
        is_special = any(is_a(argument, layout) for argument in arguments)
        return (special if is_special else usual)(*arguments)

    def choose(*types: Any) -> Callable[..., Any]:
        return special if record_type in types else usual

    overload(either, jit_options=_CALLEE_OPTIONS | {"forceinline": inline}, strict=False)(choose)
    return cast(Function, functools.wraps(usual)(either))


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


def game_cache_folder() -> Path:
    """For whatever else holds only as long as the game's source is unchanged. It need not exist."""
    return _cache_for(_GAME_PACKAGES)


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file: CheckedFiles = CheckedFiles(self._cache_file, serialize.dumps)

    def save_overload(self, sig: object, data: object) -> None:
        try:
            super().save_overload(sig, data)
        except OSError as error:
            warn_of_no_cache(str(error.strerror))


class _NoCache(caching.NullCache):  # type: ignore[misc]
    def save_overload(self, _signature: object, _data: object) -> None:
        warn_of_no_cache("its folder cannot be made")


def _open_cache(function: Callable[..., Any], folder: Path) -> object:
    """Where numba cannot make the folder it raises, or takes one of its own, which would go stale."""
    before, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        cache = _Cache(function)
    except RuntimeError:
        return _NoCache()
    finally:
        numba.config.CACHE_DIR = before
    return cache if Path(cache.cache_path).is_relative_to(folder) else _NoCache()


def _sources_of(function: Callable[..., Any]) -> frozenset[Path]:
    """Its own package and the game's. For a user's function, also all that was imported from beside it."""
    source = Path(function.__code__.co_filename).absolute()
    root = source.parents[function.__module__.count(".") + (source.name == "__init__.py")]
    names = {function.__module__} if root == _ROOT else set(sys.modules)
    return _GAME_PACKAGES | {source} | {root / name.partition(".")[0] for name in names}


def _cache_for(sources: frozenset[Path]) -> Path:
    digest = hashlib.sha256(numba.__version__.encode() + b"".join(map(_digest_of, sorted(sources))))
    folder = cache_folder() / "compiled" / digest.hexdigest()[:16]
    if folder.is_dir():
        with contextlib.suppress(OSError):
            os.utime(folder)
    else:
        _remove_unused(folder.parent)
    return folder


@functools.cache
def _digest_of(source: Path) -> bytes:
    """Of a package or a module. Empty if there is neither."""
    files = sorted(filter(Path.is_file, [source.with_suffix(".py"), *source.rglob("*.py")]))
    return b"".join(hashlib.sha256(file.read_bytes()).digest() for file in files)


def _remove_unused(parent: Path) -> None:
    for folder in parent.glob("*"):
        with contextlib.suppress(OSError):
            if time.time() - folder.stat().st_mtime > _UNUSED_CACHE_LIFETIME:
                shutil.rmtree(folder)
