"""One running engine, with a home folder of its own."""

import contextlib
import os
import signal
import socket
import struct
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bridge.errors import UnreachableError
from bridge.quake3.export import ExportedMap
from bridge.quake3.installation import BASE_GAME, MODULE_NAME, Quake3Installation
from bridge.quake3.messages import FRAME, MAX_RAYS, SEATS, SLOTS, Greeting, Request, Task, bytes_of
from bridge.records import new

KNOWN_ENGINE = "ioq3 1.36"
CHARACTER = "Sarge"
MAX_SKILL = 5
LOOPBACK = "127.0.0.1"
PATIENCE = 30  # real seconds of silence, after which an engine counts as hung

_PROTOCOL = 71  # OpenArena's
_RULES = {
    "g_gametype": 0,
    "fraglimit": 0,
    "timelimit": 0,
    "g_doWarmup": 0,
    "g_allowVote": 0,
    "g_log": '""',
    "g_debugDamage": 1,  # the module reads the blows from this
    "bot_nochat": 1,  # a bot stands still while it types
    "sv_pure": 0,
    "sv_hostname": "Smith",
    **{f"sv_master{number}": '""' for number in range(1, 6)},
}
# The engine reads this rate as 20 for the length of a frame, and as 20,000 for how long to sleep.
_LOCKSTEP = {"net_enabled": 0, "sv_maxclients": SEATS, "fixedtime": round(FRAME * 1000), "sv_fps": "20e3"}
_REAL_TIME = {"net_enabled": 1, "net_ip": LOOPBACK, "sv_maxclients": SLOTS, "sv_fps": round(1 / FRAME)}


class EngineError(UnreachableError):
    """The engine crashed or hung."""


class EngineBot(NamedTuple):
    """One of the game's bots, whose body Python may drive."""

    skill: int
    name: str = CHARACTER


class Engine:
    """Without a `port` it runs in lockstep and opens none. With one it runs in real time, on loopback.

    The system kills it when the thread that started it ends.
    """

    def __init__(
        self,
        installation: Quake3Installation,
        exported: ExportedMap,
        entrants: tuple[EngineBot, ...],
        port: int | None = None,
    ) -> None:
        self.entrants = entrants
        with contextlib.ExitStack() as stack:
            self._home = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="smith-quake3-")))
            _fill_game_folder(self._home / BASE_GAME, installation, exported, entrants)
            self._socket, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
            stack.enter_context(self._socket)
            self.set_patience(PATIENCE)
            with theirs:
                pace = _LOCKSTEP if port is None else {**_REAL_TIME, "net_port": port}
                self._process = self._start(installation, pace, theirs.fileno())
            stack.callback(self._process.wait)
            stack.callback(self.kill)
            self.version, self.port = self._hear_greeting(installation)
            self._cleanup = stack.pop_all()

    @property
    def pid(self) -> int:
        return self._process.pid

    def set_patience(self, seconds: int) -> None:
        # Python's own timeout would cost a further system call for each message.
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVTIMEO, struct.pack("ll", seconds, 0))

    def send(self, message: memoryview) -> None:
        try:
            self._socket.send(message)
        except OSError as error:
            raise self._failure("stopped") from error

    def receive(self, message: memoryview) -> None:
        try:
            size = self._socket.recv_into(message)
        except OSError as error:
            raise self._failure("hung" if isinstance(error, BlockingIOError) else "stopped") from error
        if size != message.nbytes:
            raise self._failure("stopped")

    def trace(self, rays: np.ndarray) -> np.ndarray:
        """For each ray (a start and an end, in the engine's coordinates), the share of it before a wall."""
        shares = np.zeros(len(rays))
        for first in range(0, len(rays), MAX_RAYS):
            batch = np.ascontiguousarray(rays[first : first + MAX_RAYS], np.float64)
            self.send(bytes_of(new(Request, task=Task.TRACE_RAYS, ray_count=len(batch))))
            self.send(batch.data)
            self.receive(shares[first : first + MAX_RAYS].data)
        return shares

    def kill(self) -> None:
        """Another thread may call this, to end a round. The engine must still be closed."""
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self._process.pid, signal.SIGKILL)

    def close(self) -> None:
        self._cleanup.close()

    def _start(
        self, installation: Quake3Installation, pace: Mapping[str, object], descriptor: int
    ) -> subprocess.Popen[bytes]:
        settings = {
            "dedicated": 1,  # 2 would announce it to the public
            "com_basegame": BASE_GAME,
            "com_protocol": _PROTOCOL,
            "com_legacyprotocol": _PROTOCOL,
            "vm_game": 0,
            # The engine's command line cannot hold every path, so both are inside its working folder.
            "fs_basepath": "game",
            "fs_homepath": ".",
            **pace,
        }
        (self._home / "game").symlink_to(installation.game_folder)
        arguments = [word for name, value in settings.items() for word in ("+set", name, str(value))]
        environment = {
            "HOME": str(self._home),
            "SMITH_SOCKET": str(descriptor),
            "SMITH_GAME_MODULE": str(installation.game_module),
        }
        with (self._home / "log").open("wb") as log:
            try:
                return subprocess.Popen(
                    [installation.engine, *arguments, "+exec", "smith.cfg"],
                    cwd=self._home,
                    env=environment,
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    pass_fds=[descriptor],
                    start_new_session=True,
                )
            except OSError as error:
                raise UnreachableError(f"{installation.engine}: cannot be run ({error.strerror}).") from error

    def _hear_greeting(self, installation: Quake3Installation) -> tuple[str, int]:
        greeting = new(Greeting)
        self.receive(bytes_of(greeting))
        version = np.asarray(greeting.engine).tobytes().partition(b"\0")[0].decode(errors="replace")
        if not (version.startswith(KNOWN_ENGINE) and greeting.layout_fits):
            raise UnreachableError(
                f"{installation.engine} ({version}) with {installation.game_module} is not a game that Smith "
                f"knows. It needs {KNOWN_ENGINE} with OpenArena 0.8.8, as Debian 12 has them."
            )
        return version.partition(" linux")[0], int(greeting.port)

    def _failure(self, what: str) -> EngineError:
        last_lines = (self._home / "log").read_text(errors="replace").strip().splitlines()[-3:]
        return EngineError(f"The Quake III engine {what}. Its last words: {' / '.join(last_lines) or 'none'}")


def _fill_game_folder(
    folder: Path, installation: Quake3Installation, exported: ExportedMap, entrants: tuple[EngineBot, ...]
) -> None:
    exported.save(folder)
    (folder / MODULE_NAME).symlink_to(installation.wrapper)
    lines = [
        *(f"set {name} {value}" for name, value in _RULES.items()),
        f"map {exported.name}",
        *(f'addbot {CHARACTER} {entrant.skill} free 0 "{entrant.name}"' for entrant in entrants),
    ]
    (folder / "smith.cfg").write_text("\n".join(lines) + "\n")
