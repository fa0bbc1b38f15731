"""What commands print with. Results go to standard output; progress and logs to standard error.

Nothing printed here is read as markup, so names and paths appear as they were typed.
"""

import contextlib
import io
import json
import logging
import os
import re
import sys
from collections.abc import Iterator, Mapping
from typing import Annotated, Any

import structlog
import typer
from rich.console import Console, RenderableType
from rich.text import Text

from smith.output.streams import drop_unwritable_output

JsonOption = Annotated[bool, typer.Option("--json", help="Print the result as one line of JSON.")]

# Control characters but tab and newline: in a name from a file or a server they could drive the terminal.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def console(*, stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def say(content: RenderableType = "", style: str | None = None) -> None:
    """Print a result: a line of text, or a rich table."""
    _print(console(), content, style)


def note(content: RenderableType = "", style: str | None = None) -> None:
    """Print a remark to standard error."""
    _print(console(stderr=True), content, style)


def print_json(content: Mapping[str, Any]) -> None:
    """Print one JSON object on one line. Paths become strings."""
    print(json.dumps(content, default=os.fspath, allow_nan=False), flush=True)


@contextlib.contextmanager
def compile_notice() -> Iterator[None]:
    """Explain the wait if anything inside the block has to be compiled."""
    from bridge.jit import on_first_compile

    with on_first_compile(lambda: note("Compiling the simulation: first time only, for a minute or two.")):
        yield


def set_up_output() -> None:
    """Send logs to standard error, and let no lost terminal, nor a character it lacks, stop a command."""
    drop_unwritable_output()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # Dask logs a traceback for each failure that Smith explains in a sentence.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    structlog.configure(
        processors=[
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="%H:%M:%S", utc=False),
            structlog.dev.ConsoleRenderer(colors=False, pad_level=False, sort_keys=False),
            lambda _logger, _level, line: _printable(str(line)),
        ],
        wrapper_class=structlog.make_filtering_bound_logger(
            logging.DEBUG if os.environ.get("SMITH_DEBUG") else logging.INFO
        ),
        # Looked up for each line, because a progress bar swaps the stream to keep logs above itself.
        logger_factory=lambda *_: structlog.WriteLogger(sys.stderr),
    )


def _print(target: Console, content: RenderableType, style: str | None) -> None:
    if isinstance(content, str):
        # Left unwrapped, so that a path or a command can be copied whole.
        target.print(Text(_printable(content), style=style or ""), soft_wrap=True)
    else:
        target.print(content, style=style)


def _printable(text: str) -> str:
    return _CONTROL.sub(lambda found: f"\\x{ord(found[0]):02x}", text)
