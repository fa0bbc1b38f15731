"""A connection to the bot port."""

from arena.mock.commands import admin, body, traces
from arena.mock.connection import ClientConnection
from arena.mock.game import MockGame
from arena.mock.messages import batches, handshake
from arena.mock.messages.class_descriptions import ItemClass
from arena.mock.messages.events import deliver_news
from arena.mock.messages.movers import movers_in_view
from arena.mock.players import MockPlayer
from bridge.game import constants
from bridge.game.teams import RED
from bridge.gamebots.codec import Command, Message, message
from bridge.gamebots.modes import NO_TEAM
from bridge.space.geometry import TINY

DEFAULT_NAME = "Player"
BATCHES_PER_SCORE = 5
SILENT_SLEEP = 1.0  # with SynchronousOff
WAKE_TOLERANCE = 1e-4  # game seconds, for rounding in a sum of many ticks

# Figures of the game that INITED gives and the arena has no use for
WATER_SPEED = 220.0
LADDER_SPEED = 200.0
SAFE_FALL_SPEED = 1200.0


class BotConnection(ClientConnection):
    def __init__(self, game: MockGame) -> None:
        super().__init__()
        self.player: MockPlayer | None = None  # from INIT on
        self._game = game
        self._described: set[ItemClass] = set()
        self._wake = 0.0
        self._passes = 0  # since the last batch
        self._batches = 0  # since the last scores

    def handle(self, command: Command) -> None:
        match command.kind:
            case "READY" if self.player is None:
                self._described.update(handshake.classes_in_play(self._game))
                self.send(*handshake.handshake(self._game, for_bot=True))
            case "INIT" if self.player is None:
                self._join(command)
            case "PING":
                self.send(message("PONG", Time=self._game.time))
            case "GETNAVS":
                self.send(*handshake.nav_points(self._game))
            case "GETINVS":
                self.send(*handshake.pickups(self._game))
            case "DISCONNECT" | "QUIT":
                self.close()
            case _ if self.player is not None:
                self._handle_for_player(self.player, command)
        deliver_news(self._game)

    def run_pass(self) -> None:
        game, player = self._game, self.player
        if player is None or game.uptime < self._wake - WAKE_TOLERANCE:
            return
        settings = player.settings
        self._wake = game.uptime + (SILENT_SLEEP if settings.synchronous_off else settings.sleep)
        if settings.synchronous_off or game.paused or not player.body.alive:
            return
        if self._passes >= settings.passes_per_batch - TINY or not player.life.had_batch:
            player.life.had_batch = True
            self._passes = 0
            self._send_batch(player)
        self._passes += 1
        self.send(batches.location_update(player))

    def leave(self) -> None:
        if self.player is not None:
            self.send(message("FIN"))
            self._game.audience.remove(self)
            self._game.remove(self.player)

    def _handle_for_player(self, player: MockPlayer, command: Command) -> None:
        game = self._game
        match command.kind:
            case "CONF":
                admin.configure(game, player, command, from_control=False)
            case "SETNAME":
                player.name = command.text("Name") or player.name
            case "RESPAWN":
                admin.respawn(game, player, command)
            case "PAUSE":
                admin.pause(game, command)
            case "MESSAGE":
                admin.chat(game, command, player)
            case "CHANGETEAM":
                admin.change_team(game, player, command)
            case "GETITC":
                admin.describe_class(player, command.text("Type"))
            case "GETPATH":
                self.send(*traces.answer_path(game, player, command))
            case "TRACE":
                self.send(*traces.answer_trace(game, command, player.location if player.body.alive else None))
            case "ADDRAY":
                traces.add_ray(player, command)
            case "REMOVERAY":
                traces.remove_ray(player, command.text("Id"))
            case _ if player.body.alive:
                self._handle_for_body(player, command)

    def _handle_for_body(self, player: MockPlayer, command: Command) -> None:
        game = self._game
        match command.kind:
            case "FTRACE":
                self.send(*traces.answer_trace(game, command, player.location))
            case "CHECKREACH":
                self.send(*traces.answer_reach(game, player, command))
            case "ADDINV":
                admin.add_inventory(game, player, command.text("Type"))
            case "CHATTR":
                admin.change_attributes(player, command)
            case _:
                body.steer(game, player, command)

    def _join(self, command: Command) -> None:
        game = self._game
        if game.is_full:  # it filled up after the greeting
            self.send(message("FIN"))
            self.close()
            return
        skill, accuracy = command.number("DesiredSkill"), command.number("DesiredAccuracy")
        skill = skill if 0 < skill <= constants.MAX_SKILL else constants.MAX_SKILL
        team = RED if command.integer("Team") == NO_TEAM else command.integer("Team")
        self.player = player = game.add_remote(command.text("Name") or DEFAULT_NAME, skill, self, team)
        player.described = self._described
        player.body.accuracy = accuracy if 0 < accuracy <= 1 else 1.0
        player.body.leads_targets = command.flag("ShouldLeadTarget")
        player.body.manual_spawn = command.flag("ManualSpawn")
        player.settings.jmx = command.text("Jmx")
        if command.flag("AutoTrace"):
            player.settings.auto_trace = True
            player.rays = dict(traces.DEFAULT_RAYS)
        admin.announce_settings(game, player)
        self.send(_inited(player))
        game.audience.append(self)
        if command.has("Location") or command.has("Rotation"):
            admin.place(game, player, command, "Location", "Rotation")

    def _send_batch(self, player: MockPlayer) -> None:
        game = self._game
        self.send(message("BEG", Time=game.time))
        if self._batches >= BATCHES_PER_SCORE:
            self._batches = 0
            self.send(*handshake.scores(game))
        self._batches += 1
        seen = batches.look(game, player)
        self.send(
            batches.own_state(game, player),
            *map(batches.seen_player, seen.players),
            *seen.pickups,
            *movers_in_view(game, player),
            *seen.projectiles,
            *(seen.nav_points if player.settings.sync_nav_points else ()),
            *seen.flags,
            *(traces.cast_rays(game, player) if player.settings.auto_trace else ()),
            *seen.sounds,
            message("END", Time=game.time),
        )


def _inited(player: MockPlayer) -> Message:
    return message(
        "INITED",
        BotId=player.id,
        HealthStart=constants.FULL_HEALTH,
        HealthFull=constants.FULL_HEALTH,
        HealthMax=constants.MAX_HEALTH,
        AdrenalineStart=0,
        AdrenalineMax=constants.MAX_ADRENALINE,
        ShieldStrengthStart=0,
        ShieldStrengthMax=constants.MAX_ARMOR,
        MaxMultiJump=1,
        DamageScaling=1.0,
        GroundSpeed=constants.RUN_SPEED,
        WaterSpeed=WATER_SPEED,
        AirSpeed=constants.RUN_SPEED,
        LadderSpeed=LADDER_SPEED,
        AccelRate=constants.ACCELERATION,
        JumpZ=constants.JUMP_SPEED,
        MultiJumpBoost=constants.DOUBLE_JUMP_SPEED - constants.JUMP_SPEED,
        MaxFallSpeed=SAFE_FALL_SPEED,
        DodgeSpeedFactor=constants.DODGE_SPEED / constants.RUN_SPEED,
        DodgeSpeedZ=constants.DODGE_LIFT,
        AirControl=constants.AIR_CONTROL,
    )
