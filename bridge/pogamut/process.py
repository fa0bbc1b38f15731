"""The JVM as a child process: starting it, draining its output and ending it."""

import contextlib
import subprocess
import threading
from collections import deque
from collections.abc import Mapping, Sequence
from pathlib import Path

from bridge.errors import UnreachableError

PORT_ANNOUNCEMENT = "smith-gateway-port "
LINES_KEPT = 200
LINES_SHOWN = 12
LONGEST_LINE = 1000
STOP_SECONDS = 3.0
DRAIN_SECONDS = 1.0


class JavaProcess:
    def __init__(self, command: Sequence[str], environment: Mapping[str, str], folder: Path) -> None:
        # Outside our process group Ctrl-C reaches Python alone, which then stops things in order.
        own_group = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)  # Windows alone has it
        try:
            self._process = subprocess.Popen(
                command,
                env=environment,
                cwd=folder,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                start_new_session=True,
                creationflags=own_group,
            )
        except OSError as error:
            raise UnreachableError(f"Java could not be started: {error}") from error
        self.pid = self._process.pid
        self._lines: deque[str] = deque(maxlen=LINES_KEPT)
        self._port: int | None = None
        self._announced_or_ended = threading.Event()
        self._drainer = threading.Thread(target=self._drain, name="jvm-output", daemon=True)
        self._drainer.start()

    def open_gateway(self, token: str, seconds: float) -> int:
        """Hands over the auth token and waits to be told the gateway's port."""
        self._tell(token)
        self._announced_or_ended.wait(seconds)
        if self._port is None:
            raise self.give_up(f"Java did not start within {seconds:g} s")
        return self._port

    def output(self) -> list[str]:
        return list(self._lines.copy())

    def give_up(self, symptom: str) -> UnreachableError:
        """Ends a JVM that can no longer be relied on, and returns the error to raise."""
        try:
            symptom = f"Java exited with status {self._process.wait(DRAIN_SECONDS)}"
        except subprocess.TimeoutExpired:
            self._kill()
        self._drainer.join(DRAIN_SECONDS)
        last_lines = "".join(f"\n  {line}" for line in self.output()[-LINES_SHOWN:])
        return UnreachableError(f"{symptom}. Its last lines:{last_lines}" if last_lines else f"{symptom}.")

    def stop(self) -> None:
        try:
            # A line as well as the end of input, since a forked child of ours may hold the pipe open.
            self._tell("stop")
            assert self._process.stdin is not None
            with contextlib.suppress(OSError):
                self._process.stdin.close()
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._process.wait(STOP_SECONDS)
        finally:
            self._kill()
        self._drainer.join(DRAIN_SECONDS)

    def _kill(self) -> None:
        self._process.kill()
        self._process.wait()

    def _tell(self, line: str) -> None:
        assert self._process.stdin is not None
        with contextlib.suppress(OSError, ValueError):  # It has exited, or has been told to.
            self._process.stdin.write(f"{line}\n".encode())
            self._process.stdin.flush()

    def _drain(self) -> None:
        assert self._process.stdout is not None
        with self._process.stdout as output:
            while raw := output.readline(LONGEST_LINE):
                line = raw.decode(errors="replace").rstrip()
                if self._port is None and line.startswith(PORT_ANNOUNCEMENT):
                    self._port = int(line.removeprefix(PORT_ANNOUNCEMENT))
                    self._announced_or_ended.set()
                elif line:
                    self._lines.append(line)
        self._announced_or_ended.set()
