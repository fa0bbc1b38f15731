"""A connection to the control port. It sees where everyone is, but hears of no damage and no death."""

from collections.abc import Sequence

from agent.bots import StockBot
from agent.vocabulary import Stock
from arena import match
from arena.mock.commands import admin, traces
from arena.mock.connection import ClientConnection, whole_ticks
from arena.mock.game import MockGame
from arena.mock.messages import handshake
from arena.mock.messages.events import deliver_news
from arena.mock.messages.flags import all_flags
from arena.mock.players import MockPlayer
from bridge.game.constants import MAX_SKILL
from bridge.game.teams import BLUE, RED
from bridge.gamebots.codec import Command, Message, message
from bridge.gamebots.modes import SMALLER_TEAM

UPDATE_TIME = 0.1
QUIET_UPDATE_TIME = 1.0  # after ENDPLRS
DEFAULT_DIFFICULTY = 4
LEAST_SPEED_ACCEPTED = 0.01
LEAST_SPEED = 0.1
MOST_SPEED = 50.0


class ControlConnection(ClientConnection):
    def __init__(self, game: MockGame, map_names: Sequence[str]) -> None:
        super().__init__()
        self._game = game
        self._map_names = map_names
        self._wake: int | None = None  # None until it is first spoken to
        self._streaming = False
        self._lists_remote_bots = True
        self._lists_native_bots = True

    def handle(self, command: Command) -> None:
        game = self._game
        match command.kind:
            case "READY":
                self.send(*handshake.handshake(game, for_bot=False))
                self._run(streaming=True)
            case "STARTPLRS":
                self._start_players(command)
            case "ENDPLRS":
                self._run(streaming=False)
            case "GETMAPS":
                self.send(
                    *handshake.bracketed("MAP", (message("IMAP", Name=name) for name in self._map_names))
                )
            case "GETNAVS":
                self.send(*handshake.nav_points(game))
            case "GETINVS":
                self.send(*handshake.pickups(game))
            case "GETPLRS":
                self.send(*handshake.bracketed("PLR", self._players()))
            case "TRACE" | "FTRACE":
                self.send(*traces.answer_trace(game, command, default_start=None))
            case "PING":
                self.send(message("PONG"))
            case "QUIT":
                self.close()
            case "CHANGEMAP" if command.text("MapName") in self._map_names:
                game.next_map = game.next_map or command.text("MapName")
            case _:
                _handle_for_game(game, command)
        deliver_news(game)

    def run_pass(self) -> None:
        game = self._game
        if self._wake is None or game.clock < self._wake:
            return
        self._wake = game.clock + whole_ticks(UPDATE_TIME if self._streaming else QUIET_UPDATE_TIME)
        self.send(message("ALIVE", Time=game.time))
        if self._streaming:
            begin, end = message("BEG", Time=game.time), message("END", Time=game.time)
            self.send(begin, *handshake.scores(game), *all_flags(game), *self._players(), end)

    def leave(self) -> None:
        self.send(message("FIN"))
        if self._wake is not None:
            self._game.audience.remove(self)
            self._game.controllers.remove(self)

    def _run(self, *, streaming: bool) -> None:
        if self._wake is None:
            self._game.audience.append(self)
            self._game.controllers.append(self)
        self._streaming = streaming
        self._wake = self._game.clock + (0 if streaming else whole_ticks(QUIET_UPDATE_TIME))

    def _start_players(self, command: Command) -> None:
        if command.has("GBBots"):
            self._lists_remote_bots = command.flag("GBBots")
        if command.has("UnrealBots"):
            self._lists_native_bots = command.flag("UnrealBots")
        self._run(streaming=True)

    def _players(self) -> list[Message]:
        return [
            handshake.whereabouts(player)
            for player in self._game.players
            if (self._lists_native_bots if player.connection is None else self._lists_remote_bots)
        ] + handshake.spectators(self._game)


def _handle_for_game(game: MockGame, command: Command) -> None:
    match command.kind:
        case "ADDBOT" if not game.is_full:
            skill = command.number("Skill")
            skill = skill if 0 < skill <= MAX_SKILL else DEFAULT_DIFFICULTY
            team = command.integer("Team") if command.integer("Team") in (RED, BLUE) else SMALLER_TEAM
            added = game.add_native(StockBot(name=Stock.VETERAN), command.text("Name"), skill, team)
            added.body.accuracy = game.next_accuracy()
            admin.place(game, added, command, "StartLocation", "StartRotation")
        case "CONFGAME":
            _configure_game(game, command)
        case "SETGAMESPEED" if LEAST_SPEED_ACCEPTED <= command.number("Speed") <= MOST_SPEED:
            game.speed = max(command.number("Speed"), LEAST_SPEED)
        case "PAUSE":
            admin.pause(game, command)
        case "MESSAGE":
            admin.chat(game, command, sender=None)
        case _ if player := game.player_with_id(command.text("Id")):
            _handle_for_player(game, player, command)


def _handle_for_player(game: MockGame, player: MockPlayer, command: Command) -> None:
    remote = player.connection is not None
    match command.kind:
        case "KICK":
            admin.kick(game, player)
        case "KILL":
            admin.kill(game, player)
        case "RESPAWN":
            admin.respawn(game, player, command)
        case "CONF" if remote:
            admin.configure(game, player, command, from_control=True)
        case "CHANGETEAM" if remote and (answer := admin.change_team(game, player, command)):
            for connection in game.controllers:
                connection.send(message("TEAMCHANGE", Id=player.id, **answer.fields))
        case "ADDINV" if remote:
            admin.add_inventory(game, player, command.text("Type"))
        case "CHATRR" if remote:  # so the server spells it, and the CHATTR that Pogamut sends does nothing
            admin.change_attributes(player, command)


def _configure_game(game: MockGame, command: Command) -> None:
    """The restart comes first, so it winds the match clock by the old TimeLimit."""
    if command.flag("Restart"):
        game.broadcast(message("GAMERESTART", Started=True))
        match.restart(game.world, game.level)
        for player in game.players:  # those with ManualSpawn too
            match.spawn(game.world, game.level, player.slot)
        game.wind_match_clock()
        game.last_restart = game.time
        deliver_news(game)
        game.broadcast(message("GAMERESTART", Finished=True))
    if command.has("WeaponStay"):
        game.weapon_stay = command.flag("WeaponStay")
    if command.integer("GoalScore") >= 1:
        game.goal_score = command.integer("GoalScore")
    if command.integer("TimeLimit") >= 1:
        game.time_limit = command.integer("TimeLimit")
