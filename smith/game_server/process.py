"""One life of the game's server: its command line, its log and its end."""

import contextlib
import os
import queue
import re
import signal
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable
from pathlib import Path

from bridge.game.teams import Mode
from bridge.gamebots.address import Ports
from bridge.gamebots.codec import ENCODING
from bridge.gamebots.modes import GAME_TYPES
from smith.game_server import watchdog

MOST_PLAYERS = 32
LINES_KEPT = 200
LONGEST_LINE = 1000
STOP_SECONDS = watchdog.GRACE_SECONDS + 5

_PORTS = re.compile(r"BotServerPort:(\d+) ControlServerPort:(\d+)(?: ObservingServerPort:(\d+))?")
_MATCH_END = re.compile(r"(?:\w+: )?In EndGame")


def game_url(map_name: str, ports: Ports, instagib: bool = False, mode: Mode = Mode.DM) -> str:
    """An endless match. With fewer MinPlayers, the game's own bots would leave when others join."""
    options = {
        "game": f"GameBots2004.{GAME_TYPES[mode]}",
        "TimeLimit": 0,
        "GoalScore": 0,
        "MaxPlayers": MOST_PLAYERS,
        "MinPlayers": MOST_PLAYERS,
        "BotServerPort": ports.bot,
        "ControlServerPort": ports.control,
        "ObservingServerPort": ports.observer,
    }
    if mode != Mode.DM:  # as in the arena
        options |= {"FriendlyFireScale": 0, "Translocator": False}
    if instagib:
        options["Mutator"] = "XGame.MutInstaGib"
    return "?".join([map_name, *(f"{key}={value}" for key, value in options.items())])


class GameProcess:
    """Started once made. `news` gets the Ports that it binds, and then in words why it serves no more."""

    def __init__(self, program: Path, url: str, game_port: int, on_line: Callable[[str], None]) -> None:
        self.news: queue.SimpleQueue[Ports | str] = queue.SimpleQueue()
        self.last_lines: deque[str] = deque(maxlen=LINES_KEPT)
        self._on_line = on_line
        # Without -nohomedir the game would save its settings in the user's home folder.
        command = [str(program), "server", url, f"-port={game_port}", "-nohomedir"]
        self._watchdog = subprocess.Popen(
            [sys.executable, "-I", "-S", watchdog.__file__, *command],
            cwd=program.parent,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),  # Windows alone has it
        )
        self._reader = threading.Thread(target=self._read, name="game-log", daemon=True)
        self._reader.start()

    def exit_status(self) -> int | None:
        return self._watchdog.poll()

    def close(self) -> None:
        assert self._watchdog.stdin is not None
        try:
            self._watchdog.stdin.close()
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._watchdog.wait(STOP_SECONDS)
        finally:
            if sys.platform != "win32":
                with contextlib.suppress(ProcessLookupError, PermissionError):
                    os.killpg(self._watchdog.pid, signal.SIGKILL)  # in case the watchdog itself was killed
            self._watchdog.kill()
            self._watchdog.wait()
        self._reader.join(STOP_SECONDS)

    def _read(self) -> None:
        assert self._watchdog.stdout is not None
        bound = None
        with self._watchdog.stdout as output:
            while raw := output.readline(LONGEST_LINE):
                line = raw.replace(b"\0", b"").decode(ENCODING).strip()
                self.last_lines.append(line)
                self._on_line(line)
                # Later lines have players' names and chat, which must not pass for the server's own word.
                if not bound and (bound := _PORTS.search(line)):
                    bot, control, observer = bound.groups()
                    self.news.put(Ports(int(bot), int(control), int(observer or int(control) + 1)))
                elif _MATCH_END.fullmatch(line):
                    self.news.put("its match ended")
