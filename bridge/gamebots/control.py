"""The control client: the match's rules, its players, its speed and its restart."""

import contextlib
import re
import time
from collections.abc import Sequence
from typing import NamedTuple

from bridge.errors import UnreachableError
from bridge.game.teams import BLUE, RED
from bridge.gamebots.codec import Message, cast_float, cast_int, message
from bridge.gamebots.connection import Connection, Port, RefusedError, Server
from bridge.gamebots.handshake import GameInfo, is_fighter, read_game
from bridge.gamebots.modes import NO_TEAM
from bridge.support.cleanup import on_failure

NORMAL_SPEED = 1.0
PACE_SAMPLE = 0.3  # real seconds
LOADING_PATIENCE = 6  # times the server's patience, for a map to load
LOADING_POLL = 0.25  # real seconds
EVERYONE = message("STARTPLRS", Humans=True, GBBots=True, UnrealBots=True)

_HUMAN_ID = re.compile(r"(.*\.)?(GBxPlayer|ObservedPlayer)\d+")


class Occupant(NamedTuple):
    id: str
    name: str
    team: int = NO_TEAM


def _occupant(line: Message) -> Occupant:
    team = cast_int(line.fields["Team"]) if "Team" in line.fields else NO_TEAM
    return Occupant(line.text("Id"), line.fields.get("Name", ""), team)


class Control:
    """Connected once made. The server acknowledges no command, so what matters is checked afterwards."""

    def __init__(self, server: Server) -> None:
        self._server = server
        self._connect()

    def players(self) -> list[Occupant]:
        """Everyone in the match but spectators."""
        self._request([message("GETPLRS")])
        self._connection.take_through("SPLR")
        listed = [line for line in self._connection.take_through("EPLR") if line.kind == "PLR"]
        return [_occupant(line) for line in filter(is_fighter, listed)]

    def team_scores(self) -> list[int]:
        """Red's and blue's, as they stand now. A bot hears of them only in every fifth batch."""
        self.ping()  # past any batch that is still on its way
        self._request([EVERYONE])
        told = [line.fields for line in self._connection.take_through("END") if line.kind == "TES"]
        self._request([message("ENDPLRS")])
        scores = {cast_int(each.get("Team", "")): cast_int(each.get("Score", "")) for each in told}
        if not {RED, BLUE} <= scores.keys():
            raise UnreachableError(f"{self._connection.where} did not tell both teams' scores.")
        return [scores[RED], scores[BLUE]]

    def has_newcomer(self) -> bool:
        """Whether anyone has joined since the last request, be it only to watch."""
        self._connection.receive(0)
        return any(line.kind == "JOIN" for line in self._connection.unread)

    def latest_time(self) -> float:
        """By the server's clock, from what it has sent unasked since the last request. Zero if nothing."""
        self._connection.receive(0)
        beats = (line for line in reversed(self._connection.unread) if line.kind == "ALIVE")
        return next((cast_float(line.fields.get("Time", "")) for line in beats), 0.0)

    def is_paused(self) -> bool:
        self._request([])
        return self._ask_game().paused

    def change_map(self, name: str) -> None:
        """The server then ends every connection."""
        with contextlib.suppress(UnreachableError):
            self._carry_out(message("CHANGEMAP", MapName=self._as_listed(name) or name))

    def restart(self) -> None:
        """Reset the pickups and the scores, and respawn everyone. Each bot hears of it by GAMERESTART."""
        self._request([message("CONFGAME", Restart=True)])

    def set_weapon_stay(self, stay: bool) -> None:
        """A change reloads the map, which ends every connection. This one is made again."""
        if self.game.weapon_stay == stay:
            return
        self.reload_with_weapon_stay(stay)
        self._connect_after_loading()
        if self.game.weapon_stay != stay:
            raise RefusedError(
                f"{self._connection.where} would not change its weapon stay, which ?WeaponStay= and instagib "
                f"fix. Start it without those, or add --set game.weapon_stay={str(not stay).lower()}."
            )

    def reload_with_weapon_stay(self, stay: bool) -> None:
        """Pickups read the setting only as a map loads, though NFO tells the new one at once."""
        if (map_name := self._as_listed(self.game.map_name)) is None:
            raise RefusedError(
                f"{self._connection.where} cannot reload {self.game.map_name}, which a change of weapon stay "
                f"needs. Start it with ?WeaponStay={stay}."
            )
        self._request([message("CONFGAME", WeaponStay=stay), message("CHANGEMAP", MapName=map_name)])
        self._connection.take_through("MAPCHANGE")
        self.close()

    def set_speed(self, speed: float) -> None:
        self._carry_out(message("SETGAMESPEED", Speed=float(speed)))

    def add_native_bot(self, name: str, skill: int, team: int | None = None) -> None:
        self._request([message("ADDBOT", Name=name, Skill=skill, Team=team)])

    def kick(self, player_id: str) -> None:
        self._carry_out(message("KICK", Id=player_id))

    def kill(self, player_id: str) -> None:
        self._carry_out(message("KILL", Id=player_id))

    def remove(self, player_id: str) -> None:
        """KICK leaves a human alone, so that one's own game is told to disconnect."""
        self.kick(player_id)
        if _HUMAN_ID.fullmatch(player_id):  # for a bot, the server itself would run the command
            self._carry_out(message("CONSOLE", Command="disconnect", Id=player_id))

    def tell(self, player_id: str, text: str) -> None:
        """In the game's chat, to that player alone."""
        self._request([message("MESSAGE", Id=player_id, Text=text)])

    def ping(self) -> None:
        self._carry_out()

    def rules_have_changed(self) -> bool:
        """Since they were last asked for or set."""
        self._request([])
        return self._ask_game().rules != self.game.rules

    def measure_pace(self) -> float:
        """Game seconds to a real one, roughly. Zero if the game is paused."""
        self._request([EVERYONE])
        game_start, real_start = self._clock(), time.monotonic()
        time.sleep(PACE_SAMPLE)
        pace = (self._clock() - game_start) / (time.monotonic() - real_start)
        self._request([message("ENDPLRS")])
        return pace

    def close(self) -> None:
        self._connection.close()

    def _connect(self) -> None:
        self._connection = Connection(self._server, Port.CONTROL, "control")
        with on_failure(self.close):
            self.game = self._ask_game()

    def _connect_after_loading(self) -> None:
        deadline = time.monotonic() + LOADING_PATIENCE * self._server.patience
        while True:
            try:
                return self._connect()
            except UnreachableError as error:
                if isinstance(error, RefusedError) or time.monotonic() > deadline:
                    raise
            time.sleep(LOADING_POLL)

    def _as_listed(self, map_name: str) -> str | None:
        """CHANGEMAP takes no other spelling."""
        self._request([message("GETMAPS")])
        names = (
            line.fields.get("Name", "")
            for line in self._connection.take_through("EMAP")
            if line.kind == "IMAP"
        )
        return next((name for name in names if name.lower() == map_name.lower()), None)

    def _ask_game(self) -> GameInfo:
        game = read_game(self._connection.handshake())
        self._request([message("ENDPLRS")])  # or the server streams everyone's position, which nobody reads
        return game

    def _clock(self) -> float:
        self._request([])
        return cast_float(self._connection.take_through("ALIVE")[-1].fields.get("Time", ""))

    def _carry_out(self, *commands: Message) -> None:
        """Return once the server has read them."""
        self._request([*commands, message("PING")])
        self._connection.take_through("PONG")

    def _request(self, commands: Sequence[Message]) -> None:
        """Drop what came unasked, so that it neither piles up nor passes for the answer."""
        self._connection.receive(0)
        self._connection.unread.clear()
        self._connection.send(commands)
