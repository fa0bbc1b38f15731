"""A script that runs a program until its own standard input ends.

The system closes that pipe however Smith ends, `kill -9` included, so the game cannot outlive it.
"""

import os
import signal
import subprocess
import sys
import threading

GRACE_SECONDS = 3.0
CANNOT_START = "The program could not be started"
NOT_STARTED = 127


def run_until_input_ends(command: list[str]) -> int:
    try:
        program = subprocess.Popen(command, stdin=subprocess.DEVNULL)
    except OSError as error:
        print(f"{CANNOT_START}: {error.strerror}", flush=True)
        return NOT_STARTED
    abandoned = threading.Event()

    def end_when_abandoned() -> None:
        os.read(sys.stdin.fileno(), 1)
        abandoned.set()
        program.terminate()
        try:
            program.wait(GRACE_SECONDS)
        except subprocess.TimeoutExpired:
            program.kill()

    threading.Thread(target=end_when_abandoned, daemon=True).start()
    status = program.wait()
    if abandoned.is_set() and sys.platform != "win32":
        os.killpg(os.getpid(), signal.SIGKILL)  # the program may be a script with children of its own
    return status if status >= 0 else 128 - status  # a signal, as a shell reports it


if __name__ == "__main__":
    sys.exit(run_until_input_ends(sys.argv[1:]))
