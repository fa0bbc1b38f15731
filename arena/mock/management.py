"""The commands that a bot can give about itself and a control connection about anyone."""

from arena import match
from arena.mock import catalogue
from arena.mock.game import Game
from arena.mock.layout import flat
from arena.mock.lists import game_info
from arena.mock.news import deliver_news
from arena.mock.players import PASSES_PER_BATCH, Player
from arena.mock.sights import ORIGIN
from arena.mock.traces import place_in
from bridge.figures import MAX_ADRENALINE, MAX_HEALTH, RADIANS_PER_UNIT, TICK
from bridge.gamebots.classes import item_of
from bridge.gamebots.codec import Command, Message, cast_bool, cast_float, facing_of, message
from bridge.kinds import ItemKind

LEAST_SPEED_MULTIPLIER = 0.1
MOST_SPEED_MULTIPLIER = 2.0
LEAST_VISION_TIME = 0.05
LEAST_VISION_TIME_FROM_CONTROL = 0.1
MOST_VISION_TIME = 2.0
VISION_DEGREES = 85.0


def configure(game: Game, player: Player, command: Command, *, from_control: bool) -> None:
    """CONF. A key in the wrong case or a value out of range changes nothing, but CONFCH still follows."""
    settings = player.settings
    for key, value in command.arguments:
        match key if value else None:
            case "Name":
                player.name = value
            case "ManualSpawn":
                player.body.manual_spawn = cast_bool(value)
            case "Invulnerable" if not from_control:  # the ini allows cheats to bots alone
                player.body.invulnerable = cast_bool(value)
            case "SpeedMultiplier" if LEAST_SPEED_MULTIPLIER <= cast_float(value) <= MOST_SPEED_MULTIPLIER:
                settings.speed_multiplier = cast_float(value)
                player.set_pace()
            case "RotationRate" if any(rate := command.rotator(key)):
                settings.rotation_rate = rate
                player.body.turn_rate = abs(rate.yaw) * RADIANS_PER_UNIT
            case "VisionTime":
                _set_vision_time(player, cast_float(value), from_control)
            case "SynchronousOff":
                settings.synchronous_off = cast_bool(value)
            case "SyncNavPointsOff":
                settings.sync_nav_points = not cast_bool(value)
            case "AutoTrace":
                settings.auto_trace = cast_bool(value)
            case "DrawTraceLines":
                settings.draw_trace_lines = cast_bool(value)
            case "ShowFocalPoint":
                settings.show_focal_point = cast_bool(value)
            case "ShowDebug":
                settings.show_debug = cast_bool(value)
    announce_settings(game, player)


def announce_settings(game: Game, player: Player) -> None:
    changed = _settings_of(player)
    player.send(changed)
    for connection in game.controllers:
        connection.send(changed)


def place(game: Game, player: Player, command: Command, location_key: str, rotation_key: str) -> None:
    """Give a dead player a body. A location of zero is no location, and a blocked one fails in silence."""
    location = place_in(command, location_key)
    if location == ORIGIN:
        match.spawn(game.world, game.level, player.slot)
    else:
        facing = facing_of(command.rotator(rotation_key).yaw)
        match.spawn_at(game.world, game.level, player.slot, flat(location), facing)


def kill(game: Game, player: Player) -> None:
    match.kill(game.world, game.level, player.slot)


def kick(game: Game, player: Player) -> None:
    if player.connection is not None:
        player.send(message("FIN"))
        player.connection.close()
    else:
        kill(game, player)
        deliver_news(game)
        game.remove(player)


def respawn(game: Game, player: Player, command: Command) -> None:
    kill(game, player)
    if player.connection is None:  # a native bot cannot be placed
        match.spawn(game.world, game.level, player.slot)
    else:
        place(game, player, command, "StartLocation", "StartRotation")


def describe_class(player: Player, pickup_class: str) -> None:
    item = kind, _ = item_of(pickup_class)
    if kind != ItemKind.OTHER:
        player.described.add(item)
        player.send(catalogue.describe(item))


def add_inventory(game: Game, player: Player, pickup_class: str) -> None:
    item = kind, _ = item_of(pickup_class)
    if item not in player.described:
        describe_class(player, pickup_class)
    if kind != ItemKind.OTHER:
        game.give(player, item)


def change_attributes(player: Player, command: Command) -> None:
    if player.body.alive and 0 < (health := command.integer("Health")) <= MAX_HEALTH:
        player.body.health = health
    if 0 < (adrenaline := command.integer("Adrenaline")) <= MAX_ADRENALINE:
        player.body.adrenaline = adrenaline


def pause(game: Game, command: Command) -> None:
    set_pause(
        game,
        everything=command.flag("PauseAll") if command.has("PauseAll") else game.paused,
        bots=command.flag("PauseBots") if command.has("PauseBots") else game.bots_paused,
    )


def set_pause(game: Game, *, everything: bool, bots: bool) -> None:
    """Only the first pause and the last resumption are announced."""
    was_paused = game.paused or game.bots_paused
    game.paused, game.bots_paused = everything, bots
    if (everything or bots) != was_paused:
        game.broadcast(message("RESUMED" if was_paused else "PAUSED"), game_info(game))


def chat(game: Game, command: Command, sender: Player | None) -> None:
    """MESSAGE, from a bot or else from a control connection. A deathmatch has no team to hear the rest."""
    text = command.text("Text")
    if not text:
        return
    sender_id = sender.id if sender else game.layout.id_of("ControlConnection")
    name = sender.name if sender else sender_id
    heading = message("VMS", Id=sender_id, Name=name, ControlServer=sender is None).fields
    if command.has("Id"):
        if listener := game.player_with_id(command.text("Id")):
            listener.tell(message("VMT", **heading, Text=f"Private:{text}"))
    elif command.flag("Global"):
        for listener in game.remote_players():
            if listener is not sender:
                listener.tell(message("VMS", **heading, Text=text))


def _set_vision_time(player: Player, seconds: float, from_control: bool) -> None:
    least = LEAST_VISION_TIME_FROM_CONTROL if from_control else LEAST_VISION_TIME
    if least <= seconds <= MOST_VISION_TIME:
        settings = player.settings
        settings.vision_time = seconds
        settings.sleep = max(seconds / PASSES_PER_BATCH, TICK)
        if not from_control:  # the control connection's code forgets this step
            settings.passes_per_batch = seconds / settings.sleep


def _settings_of(player: Player) -> Message:
    settings = player.settings
    return message(
        "CONFCH",
        Id=f"{player.id}_CONFCH",
        BotId=player.id,
        ManualSpawn=player.body.manual_spawn,
        AutoTrace=settings.auto_trace,
        Invulnerable=player.body.invulnerable,
        Name=player.name,
        SpeedMultiplier=settings.speed_multiplier,
        RotationRate=settings.rotation_rate,
        VisionTime=settings.vision_time,
        LocUpdateMultiplier=PASSES_PER_BATCH,
        ShowDebug=settings.show_debug,
        ShowFocalPoint=settings.show_focal_point,
        DrawTraceLines=settings.draw_trace_lines,
        SynchronousOff=settings.synchronous_off,
        AutoPickupOff=False,
        SyncNavpoints=settings.sync_nav_points,
        VisionFOV=VISION_DEGREES,
    )
