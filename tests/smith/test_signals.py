"""Requests to end, raised in this process."""

import signal
import threading

import pytest

from arena.mock.network import serving
from arena.mock.server import MockServer
from benchmarks.soak_audit import entries
from smith.workflows import signals
from smith.workflows.signals import on_console_event, sigterm_as_ctrl_c, stopping_on_signals
from tests.scenes import room

needs_hang_ups = pytest.mark.skipif(signals.HANG_UP is None, reason="Windows has no SIGHUP")
REQUEST = signals.HANG_UP or signals.CTRL_BREAK


@pytest.fixture(autouse=True)
def unhandled():
    """Whatever the tests were started under, a signal that Smith misses fails one test and kills nothing."""
    before = signal.signal(REQUEST, lambda *_: pytest.fail("Smith did not handle the signal"))
    yield
    signal.signal(REQUEST, before)


def test_a_hang_up_or_ctrl_break_puts_the_server_back_and_says_how_to_resume(smith, tmp_path):
    def hang_up(entry):
        if not restarts:
            signal.raise_signal(REQUEST)
        restarts.append(entry)

    restarts, mock = [], MockServer(room().map)
    with serving(mock, speed=20, report=hang_up) as network:
        server = ("--server", ":".join(map(str, ["127.0.0.1", *network.ports])), "--bridge", "direct")
        outcome = smith("evolve", "--out", "run", *server, "--speed", 2, "--opponent", "native:4")
    assert (outcome.status, "smith resume run" in outcome.err) == (130, True)
    assert entries(tmp_path / "run/log.jsonl")[-1]["event"] == "stopped"
    assert (mock.game.speed, mock.game.player_named("Smith_native")) == (1, None)


@needs_hang_ups
def test_the_shells_own_hang_up_does_not_cut_the_clearing_up_short():
    interrupts = 0
    with sigterm_as_ctrl_c():
        for _ in range(2):
            try:
                signal.raise_signal(signal.SIGHUP)
            except KeyboardInterrupt:
                interrupts += 1
    assert interrupts == 1


@needs_hang_ups
@pytest.mark.parametrize(("under_nohup", "stops"), [(False, 1), (True, 0)])
def test_a_hang_up_stops_a_server_unless_it_is_under_nohup(under_nohup, stops):
    if under_nohup:
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
    stopped = []
    with sigterm_as_ctrl_c(), stopping_on_signals(lambda: stopped.append(True)):
        signal.raise_signal(signal.SIGHUP)
    assert len(stopped) == stops


def test_a_closing_console_interrupts_and_is_held_open_until_all_is_put_back():
    cleaned_up, interrupted = threading.Event(), threading.Event()
    assert not on_console_event(0, cleaned_up)  # Ctrl-C is Python's own
    windows = threading.Thread(target=on_console_event, args=(2, cleaned_up))
    with pytest.raises(KeyboardInterrupt), stopping_on_signals(interrupted.set):  # noqa: PT012
        windows.start()
        while not interrupted.wait(0.01):
            pass
    assert windows.is_alive()
    cleaned_up.set()
    windows.join()
