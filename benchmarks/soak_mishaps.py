"""What a user does to a run by mistake. Each function returns what went wrong, or nothing."""

import contextlib
import signal
import sqlite3
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.soak_audit import entries
from benchmarks.soak_processes import CHECKOUT, SMITH, Child
from smith.cli import INTERRUPTED, UNREACHABLE

CLOSED_PIPE, LOCKED_STORE = "closed pipe", "locked store"
SECOND_COMMAND, HANG_UP = "second command", "hang-up"
MISHAPS = (CLOSED_PIPE, LOCKED_STORE, SECOND_COMMAND, *(() if sys.platform == "win32" else (HANG_UP,)))
PATIENCE = 120.0  # real seconds


def lock_store(run: Path, seconds: float, python: Child) -> list[str]:
    with contextlib.closing(sqlite3.connect(run / "run.sqlite", timeout=PATIENCE)) as database:
        database.execute("BEGIN IMMEDIATE")
        time.sleep(seconds)
    return [] if python.poll() in (None, 0) else ["a locked store ended the run"]


def run_second_command(run: Path) -> list[str]:
    """On the server of the last round, since the run has not claimed one that was away all along."""
    *_, where = (entry["where"] for entry in entries(run / "log.jsonl") if entry["event"] == "round")
    duel = ("duel", "hunter", "idle", f"--server={where}", "--bridge=direct", "--speed=4", "--seconds=5")
    done = subprocess.run([*SMITH, *duel], cwd=CHECKOUT, capture_output=True, text=True, timeout=PATIENCE)
    is_refused = done.returncode == UNREACHABLE and "is in use" in done.stderr
    return [] if is_refused else [f"a second command was not refused: {done.stderr[-300:]}"]


def hang_up(run: Path, python: Child) -> list[str]:
    for _sender in ("the terminal", "its shell"):
        python.send_signal(signal.SIGHUP)
        time.sleep(0.01)
    is_clean = python.wait(PATIENCE) == INTERRUPTED and entries(run / "log.jsonl")[-1]["event"] == "stopped"
    return [] if is_clean else ["a hang-up did not stop the run cleanly"]
