"""Ending cleanly when asked to: by Ctrl-C, SIGTERM, a closed terminal or console, or Ctrl-Break."""

import contextlib
import math
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator

HANG_UP = getattr(signal, "SIGHUP", None)  # Windows lacks it
CTRL_BREAK = getattr(signal, "SIGBREAK", None)  # Windows alone has it
CONSOLE_ENDS = (2, 6)  # Windows' CTRL_CLOSE_EVENT and CTRL_SHUTDOWN_EVENT
CLEANUP_SECONDS = 10.0


@contextlib.contextmanager
def stopping_on_signals(stop: Callable[[], None]) -> Iterator[None]:
    """Every request to end calls `stop`. Ctrl-C is raised only once the block is over."""
    received: list[int] = []

    def handle(number: int, _frame: object) -> None:
        received.append(number)
        stop()

    with _handling([signal.SIGINT, *_other_requests()], handle):
        yield
    if signal.SIGINT in received:
        raise KeyboardInterrupt


@contextlib.contextmanager
def sigterm_as_ctrl_c() -> Iterator[None]:
    """So too every other request to end. Python's own answer to them is to die with nothing put back."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    cleanup_ends = -math.inf

    def interrupt(number: int, _frame: object) -> None:
        nonlocal cleanup_ends
        if number == HANG_UP and time.monotonic() < cleanup_ends:
            return  # a closed terminal sends one, and its shell another
        cleanup_ends = time.monotonic() + CLEANUP_SECONDS
        raise KeyboardInterrupt

    with _handling(_other_requests(), interrupt), _watching_the_console():
        yield


def on_console_event(event: int, cleaned_up: threading.Event) -> bool:
    """Windows calls it in a thread of its own, and ends the process as soon as it returns."""
    if event not in CONSOLE_ENDS:
        return False
    signal.raise_signal(signal.SIGINT)
    cleaned_up.wait(CLEANUP_SECONDS)
    return True


def _other_requests() -> list[int]:
    """A hang-up that is ignored, as under nohup, stays so."""
    hang_up = HANG_UP if HANG_UP and signal.getsignal(HANG_UP) != signal.SIG_IGN else None
    return [number for number in (signal.SIGTERM, hang_up, CTRL_BREAK) if number]


@contextlib.contextmanager
def _handling(numbers: list[int], handler: Callable[[int, object], None]) -> Iterator[None]:
    before = {number: signal.signal(number, handler) for number in numbers}
    try:
        yield
    finally:
        for number, earlier in before.items():
            signal.signal(number, earlier)


@contextlib.contextmanager
def _watching_the_console() -> Iterator[None]:
    if sys.platform == "win32":
        import ctypes
        from ctypes import wintypes

        cleaned_up = threading.Event()
        handler = ctypes.WINFUNCTYPE(wintypes.BOOL, wintypes.DWORD)(
            lambda event: on_console_event(event, cleaned_up)
        )
        ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, True)
        try:
            yield
        finally:
            cleaned_up.set()
            ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, False)
    else:
        yield
