"""Progress through a number of rounds: a bar on a terminal, and plain log lines elsewhere."""

import contextlib
import time
from collections.abc import Callable, Iterator
from typing import TypeAlias

import structlog
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

from smith.output.terminal import console
from smith.output.wording import duration

ShowProgress: TypeAlias = Callable[[str, int, int], None]  # what is going on, rounds done, rounds in all

_REFRESHES_PER_SECOND = 4  # drawing holds the GIL, which workers need between rounds
_SECONDS_BETWEEN_LINES = 3.0


class TimeEstimator:
    """Estimates the time left from the rounds that were seen to finish, however long each takes."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._start: tuple[float, int] | None = None

    def time_left(self, done: int, total: int) -> str:
        self._start = started, done_at_start = self._start or (self._clock(), done)
        if done <= done_at_start:
            return "?"
        return duration((self._clock() - started) / (done - done_at_start) * (total - done))


def showing_progress(unit: str = "rounds") -> contextlib.AbstractContextManager[ShowProgress]:
    return _bar(unit) if console(stderr=True).is_interactive else contextlib.nullcontext(_log_lines(unit))


@contextlib.contextmanager
def _bar(unit: str) -> Iterator[ShowProgress]:
    pace = TimeEstimator()
    bar = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TextColumn(unit + ", {task.fields[left]} left", markup=False),
        console=console(stderr=True),
        transient=True,
        refresh_per_second=_REFRESHES_PER_SECOND,
        redirect_stdout=False,
    )
    task = bar.add_task("", visible=False, left="")

    def show(label: str, done: int, total: int) -> None:
        left = pace.time_left(done, total)
        bar.update(task, description=label, completed=done, total=total, left=left, visible=True)

    with bar:
        yield show


def _log_lines(unit: str) -> ShowProgress:
    pace = TimeEstimator()
    due = time.monotonic() + _SECONDS_BETWEEN_LINES

    def show(label: str, done: int, total: int) -> None:
        nonlocal due
        left = pace.time_left(done, total)
        if time.monotonic() >= due or done == total:
            due = time.monotonic() + _SECONDS_BETWEEN_LINES
            structlog.get_logger().info(f"{label}: {done}/{total} {unit}, {left} left")

    return show
