"""Running a Python file that the user has named, and telling where in it something went wrong."""

import contextlib
import hashlib
import linecache
import sys
import traceback
import types
from collections.abc import Iterator

import pydantic

from bridge.errors import InputError
from bridge.support.files import explain

MAX_SOURCE_BYTES = 1 << 20
LONGEST_CAUSE = 300


def run_module(source: str, file: str) -> types.ModuleType:
    """`file` is what tracebacks call it. Nothing is read from there."""
    digest = hashlib.sha256(f"{file}\n{source}".encode(errors="replace")).hexdigest()[:12]
    module = types.ModuleType(f"smith_user_{digest}")
    module.__file__ = file
    sys.modules[module.__name__] = module  # for annotations and dataclasses, which look there
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    with blamed_on(file):
        exec(compile(source, file, "exec", dont_inherit=True), vars(module))
    return module


@contextlib.contextmanager
def blamed_on(file: str) -> Iterator[None]:
    """Whatever the block raises becomes an InputError with the last line of `file` that was running."""
    try:
        yield
    except (Exception, SystemExit) as error:
        lines = [each.lineno for each in traceback.extract_tb(error.__traceback__) if each.filename == file]
        if isinstance(error, SyntaxError) and error.filename == file:
            raise mistake(file, error.lineno, f"{type(error).__name__}: {error.msg}") from error
        raise mistake(file, lines[-1] if lines else None, _cause(error)) from error


def mistake(file: str, line: int | None, cause: str) -> InputError:
    text = linecache.getline(file, line).strip() if line else ""
    place = f"{file}, line {line}" if line else file
    return InputError(f"{place}: {cause[:LONGEST_CAUSE].rstrip('.')}." + (f"\n    {text}" if text else ""))


def _cause(error: BaseException) -> str:
    if isinstance(error, pydantic.ValidationError):
        return str(explain(error, error.title))
    first_line = str(error).partition("\n")[0]
    return first_line if isinstance(error, InputError) else f"{type(error).__name__}: {first_line}"
