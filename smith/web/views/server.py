"""A server's match, as its control connection streams it. Only questions are sent, and no player joins."""

import contextlib
import itertools
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import structlog

from bridge.errors import UnreachableError
from bridge.game.constants import TICK
from bridge.game.teams import BLUE, RED, Mode
from bridge.gamebots import codec
from bridge.gamebots.class_names import weapon_of
from bridge.gamebots.codec import GarbledError, facing_of
from bridge.gamebots.connection import Connection, Port, Server
from bridge.gamebots.control import EVERYONE
from bridge.gamebots.handshake import read_game, read_map, skip
from bridge.maps.model import Map
from bridge.support.cleanup import on_failure
from bridge.support.enum_names import name_of
from bridge.survey.probe import describe
from bridge.survey.run import recall_survey
from smith.web.kill_feed import FEED_LENGTH, Kill, PlayerScore, deaths_between, feed
from smith.web.live_state import LiveState, told_apart
from smith.web.protocol import Command, Message, Select, View
from smith.web.scene import scene
from smith.web.snapshot import pose
from smith.web.teams import FlagEvent, Named, flag_events, place

RETRY_PERIOD = 1.0  # real seconds
LONGEST_SILENCE = 3.0  # real seconds. A server streams ten batches in a game second
FAREWELL = 1.0

log = structlog.get_logger()


class Stream:
    """Turns one match's batches into frames."""

    def __init__(self, game_map: Map, mode: Mode = Mode.DM) -> None:
        self._has_teams = mode != Mode.DM
        self._teams: list[Message] | None = None
        self._flag_events: list[FlagEvent] = []
        self._items = [1] * len(game_map.items)  # a control connection is not told which are taken
        self._numbers: dict[str, int] = {}
        self._standings: dict[int, PlayerScore] = {}
        self._kills: list[Kill] = []
        self._restarted = False  # since the last batch
        self._round_began: float | None = None

    def restart(self) -> None:
        self._standings, self._kills, self._restarted = {}, [], True
        self._teams, self._flag_events = None, []

    def frame(self, batch: Sequence[codec.Message]) -> Message:
        """`batch` ends with its END."""
        now = batch[-1].number("Time")
        if self._restarted:
            self._round_began, self._restarted = now, False
        scores = {line.text("Id"): line for line in batch if line.kind == "PLS"}
        listed = {
            line.text("Id"): line for line in batch if line.kind == "PLR" and not line.flag("Spectator")
        }
        self._number(listed)
        players = [self._player(line, scores.get(key)) for key, line in listed.items()]
        names = told_apart({player["id"]: player["name"] for player in players})
        players = [player | {"name": names[player["id"]]} for player in players]
        named = {player["id"]: Named(player["id"], player["name"], player["team"]) for player in players}
        self._note_kills(round(now / TICK), players, named)
        self._note_teams(round(now / TICK), batch, named)
        return {
            "type": "frame",
            "time": now,
            "roundBegan": self._round_began,
            "players": players,
            "teams": self._teams,
            "items": self._items,
            "dropped": [],
            "projectiles": [],
            "shots": [],
            "feed": feed(self._kills, self._flag_events),
        }

    def _number(self, listed: dict[str, codec.Message]) -> None:
        """A newcomer gets the lowest free number, and so a colour that nobody has."""
        self._numbers = {key: number for key, number in self._numbers.items() if key in listed}
        for key in listed:
            if key not in self._numbers:
                self._numbers[key] = next(n for n in itertools.count() if n not in self._numbers.values())
                self._standings.pop(self._numbers[key], None)

    def _player(self, line: codec.Message, score: codec.Message | None) -> Message:
        player: Message = {
            "id": self._numbers[line.text("Id")],
            "name": line.fields.get("Name", ""),
            "team": line.integer("Team") if self._has_teams and "Team" in line.fields else None,
            "score": score.integer("Score") if score else 0,
            "deaths": score.integer("Deaths") if score else 0,
        }
        if "Weapon" in line.fields:  # nothing else tells the living from the dead
            x, y, z = line.vector("Location")
            facing = facing_of(line.rotator("Rotation").yaw)
            weapon = name_of(weapon_of(line.text("Weapon")))
            player["body"] = {**pose(complex(x, y), facing), "z": round(z), "weapon": weapon}
        return player

    def _note_kills(self, tick: int, players: Sequence[Message], named: Mapping[int, Named]) -> None:
        before = self._standings
        self._standings = {player["id"]: PlayerScore(player["score"], player["deaths"]) for player in players}
        for victim, killer in deaths_between(before, self._standings).items():
            self._kills.append(Kill(tick, named[victim], None if killer is None else named[killer]))
        del self._kills[:-FEED_LENGTH]

    def _note_teams(self, tick: int, batch: Sequence[codec.Message], named: Mapping[int, Named]) -> None:
        scores = {line.integer("Team"): line.integer("Score") for line in batch if line.kind == "TES"}
        flags = {line.integer("Team"): self._flag(line) for line in batch if line.kind == "FLG"}
        if not (self._has_teams and scores.keys() >= {RED, BLUE}):
            return
        before = self._teams
        self._teams = [{"score": scores[team], "flag": flags.get(team)} for team in (RED, BLUE)]
        self._flag_events += flag_events(tick, before or self._teams, self._teams, named)
        del self._flag_events[:-FEED_LENGTH]

    def _flag(self, line: codec.Message) -> Message:
        is_placed = "Location" in line.fields
        return {
            "state": line.text("State").lower(),
            "holder": self._numbers.get(line.fields.get("Holder", "")),
            "place": place(complex(*line.vector("Location")[:2])) if is_placed else None,
        }


@dataclass(frozen=True)
class Sight:
    """The latest that is known. It is replaced whole, so tabs read it without a lock."""

    scene: Message
    frame: Message | None = None
    trouble: str = ""  # why the connection was lost
    paused: bool = False
    heard: float = field(default_factory=time.monotonic)

    @property
    def state(self) -> LiveState:
        """A paused server may be silent."""
        if self.trouble or (not self.paused and time.monotonic() - self.heard > LONGEST_SILENCE):
            return LiveState.LOST
        return LiveState.of(paused=self.paused, has_players=not self.frame or bool(self.frame["players"]))


class Spectator:
    """Connected once made. One connection serves every tab, and it comes back after a change of map."""

    sight: Sight

    def __init__(self, server: Server) -> None:
        self._server = server
        self._stopping = threading.Event()
        self._connect()

    @contextlib.contextmanager
    def watching(self) -> Iterator[None]:
        thread = threading.Thread(target=self._watch, name="spectator", daemon=True)
        thread.start()
        try:
            yield
        finally:
            self._stopping.set()
            thread.join(FAREWELL)

    def _watch(self) -> None:
        while not self._stopping.is_set():
            try:
                with contextlib.closing(self._connection):
                    self._read_batches()
            except UnreachableError as error:
                log.info("Trying the server again", reason=str(error))
                self.sight = replace(self.sight, trouble=str(error))
                self._reconnect()

    def _read_batches(self) -> None:
        while not self._stopping.is_set():
            lines = self._connection.take_through("END", "PAUSED", "RESUMED", "GAMERESTART")
            match lines[-1].kind:
                case "END":
                    self._take_batch(lines)
                case "GAMERESTART":
                    self._stream.restart()
                case kind:
                    self.sight = replace(self.sight, paused=kind == "PAUSED", heard=time.monotonic())

    def _take_batch(self, lines: Sequence[codec.Message]) -> None:
        if beginnings := [index for index, line in enumerate(lines) if line.kind == "BEG"]:
            try:
                frame = self._stream.frame(lines[beginnings[-1] :])
                self.sight = replace(self.sight, frame=frame, heard=time.monotonic())
            except GarbledError as error:
                skip(lines[-1], error)

    def _reconnect(self) -> None:
        while not self._stopping.wait(RETRY_PERIOD):
            with contextlib.suppress(UnreachableError):
                self._connect()
                return

    def _connect(self) -> None:
        self._connection = Connection(self._server, Port.CONTROL, "spectator")
        with on_failure(self._connection.close):
            description = describe(self._connection)
            self._connection.send([EVERYONE])
            survey = recall_survey(description)  # making one would load the server with traces
            game_map = survey.map if survey else read_map(description)
        detail = (
            game_map.name if survey else f"{game_map.name} · paths only: “smith map survey” finds the walls"
        )
        game = read_game(description)
        self._stream = Stream(game_map, game.mode)
        shown = scene("server", str(self._server.address), detail, game_map, game=name_of(game.mode))
        self.sight = Sight(shown, paused=game.paused)


class SpectatorView(View):
    def __init__(self, spectator: Spectator) -> None:
        self._spectator = spectator
        self._shown = Sight({})
        self._state: LiveState | None = None
        self._selected = 0

    def update(self, commands: Sequence[Command], elapsed: float) -> list[Message]:
        for command in commands:
            if isinstance(command, Select):
                self._selected = command.player
        shown, self._shown = self._shown, self._spectator.sight
        sight, messages = self._shown, []
        if sight.scene is not shown.scene:
            messages.append(sight.scene)
            self._state = None
        if (state := sight.state) is not self._state:
            self._state = state
            messages.append(state.message())
        if sight.frame and sight.frame is not shown.frame:
            messages.append(sight.frame | {"selected": self._selected})
        return messages
