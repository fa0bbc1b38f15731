"""Standard streams that drop what cannot be written: a lost reader or a full log disk ends no run."""

import errno
import io
import os
import sys
from typing import Any, TextIO

_READER_GONE = (errno.EPIPE, errno.EIO, errno.EINVAL, errno.EBADF)  # Windows has EINVAL for a closed pipe


class _Dropping(io.RawIOBase):
    """It tries every write, so the output goes on once a full disk has room again.

    No buffer stands before it: one would write again what a Ctrl-C had interrupted.
    """

    def __init__(self, raw: io.RawIOBase) -> None:
        self.error: OSError | None = None
        self._raw = raw

    def write(self, data: Any) -> int:
        rest = bytes(data)
        try:
            while rest:
                written = self._raw.write(rest)  # None is from a full pipe that does not block
                rest = rest[written or len(rest) :]
        except OSError as error:
            self.error = error
        return len(data)

    @property
    def name(self) -> Any:
        return getattr(self._raw, "name", None)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._raw.fileno()

    def isatty(self) -> bool:
        return self._raw.isatty()


def drop_unwritable_output() -> None:
    """A stream that a calling program has put in place is left to that program."""
    if sys.stdout is sys.__stdout__:
        sys.stdout = _dropping(sys.__stdout__)
    if sys.stderr is sys.__stderr__:
        sys.stderr = _dropping(sys.__stderr__)


def why_result_was_lost() -> str:
    """Empty if standard output took everything, or if nobody is reading it any more."""
    sys.stdout.flush()
    raw = getattr(sys.stdout, "buffer", None)
    error = raw.error if isinstance(raw, _Dropping) else None
    return "" if error is None or error.errno in _READER_GONE else str(error.strerror)


def _dropping(stream: io.TextIOWrapper | None) -> TextIO:
    if stream is None:  # it was closed before the start
        return open(os.devnull, "w", encoding="utf-8")  # noqa: PTH123
    raw: Any = getattr(stream.buffer, "raw", stream.buffer)
    stream.flush()
    return io.TextIOWrapper(_Dropping(raw), stream.encoding, line_buffering=True)
