"""Small pieces of text that several commands print."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

_MINUTE = 60
_HOUR = 3600


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def percentage(share: float) -> str:
    text = f"{share:.0%}"
    return "<1%" if share and text == "0%" else text


def duration(seconds: float) -> str:
    if seconds < 2 * _MINUTE:
        return f"{seconds:.0f} s"
    return f"{seconds / _MINUTE:.0f} min" if seconds < 2 * _HOUR else f"{seconds / _HOUR:.1f} h"


def command_line(*arguments: object) -> str:
    """A `smith` command that can be pasted into the user's shell, even if `smith` is not on its path."""
    words = [*_program(), *map(_as_word, arguments)]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def _program() -> list[str]:
    if shutil.which("smith"):
        return ["smith"]
    started_as = sys.argv[0]
    return [started_as] if Path(started_as).stem == "smith" else [sys.executable, "-m", "smith"]


def _as_word(argument: object) -> str:
    looks_like_option = isinstance(argument, Path) and str(argument).startswith("-")
    return f"{os.curdir}{os.sep}{argument}" if looks_like_option else str(argument)


def as_text(name: str) -> str:
    """Without the control characters that a terminal would obey."""
    return "".join(sign if sign.isprintable() else ascii(sign).strip("'") for sign in name)
