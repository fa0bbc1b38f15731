"""Following one player on a server without joining the match.

The observer port tells of a human or a remote bot on every tick. The control stream tells where everyone
is, and is all that there is of the game's own bots.
"""

import contextlib
import itertools
import time
from collections.abc import Callable

from agent.recordings.frames import MAX_OPPONENTS
from bridge.errors import InputError, UnreachableError
from bridge.game.constants import EYE_HEIGHT, TICK
from bridge.gamebots.codec import GarbledError, Message, cast_bool, facing_of, message
from bridge.gamebots.connection import Connection, Port, Server
from bridge.gamebots.control import EVERYONE, Control, Occupant
from bridge.gamebots.handshake import require_deathmatch, skip
from evolution.venues.server.recorded_frames import Pose, PoseHistory, Sighting

POLL = 0.02  # real seconds
OBSERVER_PERIOD = TICK / 2  # so that no rounding can make it two ticks
OWN_STATE_ALONE = message("CONF", Update=OBSERVER_PERIOD, Game=False, See=False, Special=False)


class GoneError(UnreachableError):
    """The player has left, or the match is over."""


def find_player(server: Server, name: str | None) -> Occupant:
    """By name, in any case, or by id. With no name, the only player."""
    with contextlib.closing(Control(server)) as control:
        require_deathmatch(control.game, server.address)  # a team-mate would be recorded as an opponent
        players = control.players()
    wanted = (name or "").strip().lower()
    found = [player for player in players if wanted in ("", player.name.lower(), player.id.lower())]
    if len(found) == 1:
        return found[0]
    if not players:
        raise InputError(f"{server.address} has no player to record. Join the match first.")
    listed = ", ".join(f"{player.name} ({player.id})" for player in found or players)
    problem = "several players" if found else f"no player called {name!r}"
    raise InputError(f"{server.address} has {problem}. Name one of these, or give its id: {listed}.")


class PlayerRecorder:
    """Connected once made. `footage` keeps what was seen, however `follow` ends."""

    def __init__(self, server: Server, player: Occupant) -> None:
        self.footage = PoseHistory()
        self._server = server
        self._player = player
        self._stream_time = self._observer_time = 0.0
        self._streamed: dict[str, Pose] = {}
        self._pulled_trigger = False
        self._trace_numbers = itertools.count()
        self._traces: dict[str, tuple[Sighting, Pose]] = {}
        with contextlib.ExitStack() as stack:
            self._control = Connection(server, Port.CONTROL, "stream")
            stack.callback(self._control.close)
            self._observer = Connection(server, Port.OBSERVER, "observer")
            stack.callback(self._observer.close)
            self.observed = self._attach()  # False for a bot of the game's own
            self._control.handshake()
            self._control.send([EVERYONE])
            self._connections = stack.pop_all()

    @property
    def seconds(self) -> float:
        """Game seconds followed so far."""
        sightings = self.footage.glances
        return sightings[-1].time - sightings[0].time if sightings else 0.0

    def follow(self, seconds: float, progress: Callable[[float], None] = lambda _: None) -> None:
        last_news, followed = time.monotonic(), self.seconds
        while followed < seconds:
            self._listen(self._control, POLL, self._hear_stream)
            if self.observed:
                self._listen(self._observer, 0, self._hear_observer)
            if self.seconds > followed:
                last_news, followed = time.monotonic(), self.seconds
                progress(followed)
            elif time.monotonic() - last_news > self._server.patience:
                raise UnreachableError(
                    f"{self._server.address} has stood still for {self._server.patience:g} s. "
                    "Check that the server is running and is not paused."
                )
        self._control.send([message("PING")])  # answered after the last traces
        self._control.wait_for("PONG")
        self._listen(self._control, 0, self._hear_traces)

    def close(self) -> None:
        self._connections.close()

    def _attach(self) -> bool:
        observer = self._observer
        observer.handshake()
        observer.send([message("INIT", Id=self._player.id), OWN_STATE_ALONE])
        answer = observer.take_through("SLF", "ERROR", "UNKNOWN PLAYER")[-1]
        if answer.kind == "UNKNOWN PLAYER":
            raise GoneError(f"{self._player.name} has left the match.")
        return answer.kind == "SLF"

    def _listen(self, connection: Connection, timeout: float, hear: Callable[[Message], None]) -> None:
        connection.receive(timeout)
        for line in connection.take(len(connection.unread)):
            try:
                hear(line)
            except GarbledError as error:
                skip(line, error)

    def _hear_observer(self, line: Message) -> None:
        match line.kind:
            case "BEG":
                self._observer_time = line.number("Time")
            case "SLF":
                shooting, self._pulled_trigger = line.flag("Shooting") or self._pulled_trigger, False
                self.footage.add(_pose_in(line, self._observer_time)._replace(shooting=shooting))
            case "SHOOT":  # a click can begin and end between two batches
                self._pulled_trigger = True
            case "DIE" | "SPW":
                self.footage.cut()

    def _hear_stream(self, line: Message) -> None:
        match line.kind:
            case "BEG":
                self._streamed = {}
                self._stream_time = line.number("Time")
            case "PLR" if "Weapon" in line.fields and not cast_bool(line.fields.get("Spectator", "")):
                self._streamed[line.text("Id")] = _pose_in(line, self._stream_time)  # the dead have no Weapon
            case "END":
                self._trace_to_others()
            case "FTR":
                self._hear_traces(line)
            case "LEFT" if line.text("Id") == self._player.id:
                raise GoneError(f"{self._player.name} has left the match.")
            case "FIN" | "MAPCHANGE":
                raise GoneError(f"{self._server.address} ended the match.")

    def _hear_traces(self, line: Message) -> None:
        if line.kind == "FTR" and line.text("Id") in self._traces:
            sighting, other = self._traces.pop(line.text("Id"))
            if not line.flag("Result"):
                sighting.in_sight.append(other)

    def _trace_to_others(self) -> None:
        """Ask the server which of the nearest others no wall hides. That holds on stacked floors too."""
        self.footage.glances.append(sighting := Sighting(self._stream_time))
        own = self._streamed.pop(self._player.id, None)
        if own is None:
            if not self.observed:
                self.footage.cut()
            return
        if not self.observed:
            self.footage.add(own)
        eye = (own.position.real, own.position.imag, own.z + EYE_HEIGHT)
        others = sorted(self._streamed.values(), key=lambda other: abs(other.position - own.position))
        for other in others[:MAX_OPPONENTS]:
            number = str(next(self._trace_numbers))
            self._traces[number] = sighting, other
            place = (other.position.real, other.position.imag, other.z)
            self._control.send([message("FTRACE", Id=number, From=eye, To=place)])


def _pose_in(line: Message, when: float) -> Pose:
    (x, y, z), (x_speed, y_speed, z_speed) = line.vector("Location"), line.vector("Velocity")
    facing = facing_of(line.rotator("Rotation").yaw)
    return Pose(when, complex(x, y), z, complex(x_speed, y_speed), z_speed, facing)
