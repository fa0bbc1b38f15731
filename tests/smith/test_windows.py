"""What only Windows does to a command: its console's events, and files that cannot be renamed while open."""

import os
import subprocess
import sys

import pytest

from arena.mock.network import serving
from arena.mock.server import MockServer
from benchmarks.soak_audit import entries
from bridge.support import renaming
from bridge.support.files import write_atomically
from tests.conftest import CHECKOUT, COMMAND_TIMEOUT
from tests.scenes import room

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows or Wine")

CTRL_C, CTRL_BREAK, CONSOLE_CLOSED = 0, 1, 2
# Windows delivers an event by running CtrlRoutine in a new thread, and ends the process after a close.
SMITH_WITH_EVENT = """
import ctypes, os, pathlib, sys, threading, time
from smith.cli import main

def deliver(event):
    while not pathlib.Path("playing").exists():
        time.sleep(0.05)
    ctypes.windll.kernel32.CtrlRoutine(event)
    if event == 2:
        os._exit(0)

ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)  # an ignored Ctrl-C is inherited
threading.Thread(target=deliver, args=[int(sys.argv[1])], daemon=True).start()
sys.exit(main(sys.argv[2:]))
"""


@pytest.mark.parametrize("event", [CTRL_C, CTRL_BREAK, CONSOLE_CLOSED])
def test_a_console_event_stops_a_run_and_puts_the_server_back(tmp_path, event):
    mock = MockServer(room().map)
    with serving(mock, speed=5, report=lambda _: (tmp_path / "playing").touch()) as network:
        server = ("--server", ":".join(map(str, ["127.0.0.1", *network.ports])), "--bridge", "direct")
        command = ("evolve", "--out", "run", *server, "--speed", "2", "--opponent", "native:4")
        outcome = subprocess.run(
            [sys.executable, "-c", SMITH_WITH_EVENT, str(event), *command],
            cwd=tmp_path,
            env={**os.environ, "PYTHONPATH": str(CHECKOUT)},
            capture_output=True,
            timeout=COMMAND_TIMEOUT,
        )
        with network.lock:
            assert (mock.game.speed, mock.game.player_named("Smith_native")) == (1, None), outcome.stderr
    assert entries(tmp_path / "run/log.jsonl")[-1]["event"] == "stopped"
    if event != CONSOLE_CLOSED:
        assert (outcome.returncode, b"smith resume run" in outcome.stderr) == (130, True)


def test_a_file_that_another_program_has_open_is_replaced_once_it_lets_go(tmp_path, monkeypatch):
    path = tmp_path / "champion.json"
    path.write_text("old")
    with path.open() as scanner:
        monkeypatch.setattr(renaming.time, "sleep", lambda _: scanner.close())
        write_atomically(path, "new")
        assert scanner.closed
    assert path.read_text() == "new"
