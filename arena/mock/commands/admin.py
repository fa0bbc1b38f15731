"""The commands that a bot can give about itself and a control connection about anyone."""

import functools

from arena import match
from arena.mock.commands.traces import place_in
from arena.mock.game import MockGame
from arena.mock.messages import class_descriptions
from arena.mock.messages.batches import ORIGIN
from arena.mock.messages.events import deliver_news
from arena.mock.messages.handshake import game_info
from arena.mock.nav_points import flat
from arena.mock.players import PASSES_PER_BATCH, MockPlayer
from arena.mock.teams import chat_line, pick_team, tell_team
from arena.mock.variants import Variant
from arena.players.apply_orders import obey
from arena.rules.flags import drop_flag
from bridge.game.constants import MAX_ADRENALINE, MAX_HEALTH, RADIANS_PER_UNIT, TICK
from bridge.game.teams import Mode
from bridge.game.weapons_and_items import ItemKind
from bridge.gamebots.class_names import item_of
from bridge.gamebots.codec import Command, Message, cast_bool, cast_float, facing_of, message
from bridge.gamebots.signal_text import read_signal
from bridge.orders import Orders
from bridge.records import new

LEAST_SPEED_MULTIPLIER = 0.1
MOST_SPEED_MULTIPLIER = 2.0
LEAST_VISION_TIME = 0.05
LEAST_VISION_TIME_FROM_CONTROL = 0.1
MOST_VISION_TIME = 2.0
VISION_DEGREES = 85.0


def configure(game: MockGame, player: MockPlayer, command: Command, *, from_control: bool) -> None:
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


def announce_settings(game: MockGame, player: MockPlayer) -> None:
    changed = _settings_of(player)
    player.send(changed)
    for connection in game.controllers:
        connection.send(changed)


def place(game: MockGame, player: MockPlayer, command: Command, location_key: str, rotation_key: str) -> None:
    """Give a dead player a body. A location of zero is no location, and a blocked one fails in silence."""
    location = place_in(command, location_key)
    if location == ORIGIN:
        match.spawn(game.world, game.level, player.slot)
    else:
        facing = facing_of(command.rotator(rotation_key).yaw)
        match.spawn_at(game.world, game.level, player.slot, flat(location), facing, location[2])


def kill(game: MockGame, player: MockPlayer) -> None:
    player.corpse = player.location
    match.kill(game.world, game.level, player.slot)


def kick(game: MockGame, player: MockPlayer) -> None:
    if player.connection is not None:
        player.send(message("FIN"))
        player.connection.close()
    else:
        kill(game, player)
        deliver_news(game)
        game.remove(player)


def respawn(game: MockGame, player: MockPlayer, command: Command) -> None:
    kill(game, player)
    if player.connection is None:  # a native bot cannot be placed
        match.spawn(game.world, game.level, player.slot)
    else:
        place(game, player, command, "StartLocation", "StartRotation")


def describe_class(player: MockPlayer, pickup_class: str) -> None:
    item = kind, _ = item_of(pickup_class)
    if kind != ItemKind.OTHER:
        player.described.add(item)
        player.send(class_descriptions.describe(item))


def add_inventory(game: MockGame, player: MockPlayer, pickup_class: str) -> None:
    item = kind, _ = item_of(pickup_class)
    if item not in player.described:
        describe_class(player, pickup_class)
    if kind != ItemKind.OTHER and Variant.INSTAGIB not in game.variants:  # which destroys any pickup
        game.give(player, item)


def change_attributes(player: MockPlayer, command: Command) -> None:
    if player.body.alive and 0 < (health := command.integer("Health")) <= MAX_HEALTH:
        player.body.health = health
    if 0 < (adrenaline := command.integer("Adrenaline")) <= MAX_ADRENALINE:
        player.body.adrenaline = adrenaline


def pause(game: MockGame, command: Command) -> None:
    set_pause(
        game,
        everything=command.flag("PauseAll") if command.has("PauseAll") else game.paused,
        bots=command.flag("PauseBots") if command.has("PauseBots") else game.bots_paused,
    )


def set_pause(game: MockGame, *, everything: bool, bots: bool) -> None:
    """Only the first pause and the last resumption are announced."""
    was_paused = game.paused or game.bots_paused
    game.paused, game.bots_paused = everything, bots
    if (everything or bots) != was_paused:
        game.broadcast(message("RESUMED" if was_paused else "PAUSED"), game_info(game))


def chat(game: MockGame, command: Command, sender: MockPlayer | None) -> None:
    """MESSAGE, from a bot or else from a control connection. A deathmatch has no team to hear the rest."""
    text = command.text("Text")
    if not text:
        return
    sender_id = sender.id if sender else game.layout.id_of("ControlConnection")
    name = sender.name if sender else sender_id
    line = functools.partial(chat_line, sender_id=sender_id, name=name, from_control=sender is None)
    if command.has("Id"):
        if listener := game.player_with_id(command.text("Id")):
            listener.tell(line("VMT", text=f"Private:{text}"))
    elif command.flag("Global"):
        for listener in game.remote_players():
            if listener is not sender:
                listener.tell(line("VMS", text=text))
    elif game.mode != Mode.DM:
        team = command.integer("TeamIndex")
        tell_team(game.players, team, line("VMT", text=text), sender)
        if sender and sender.team == team and (signal := read_signal(text)) is not None:
            obey(game.world, game.level, sender.slot, new(Orders, signal=signal))  # for mates with no socket


def change_team(game: MockGame, player: MockPlayer, command: Command) -> Message | None:
    """CHANGETEAM. The player stays alive and in its place. Returns what it was answered, if anything."""
    if game.mode == Mode.DM or not command.has("Team"):
        return None
    team = pick_team(command.integer("Team"), game.players)
    if changes := team != player.team:
        drop_flag(game.world, player.slot)
        player.team = player.body.team = team
    player.send(answer := message("TEAMCHANGE", Success=changes, DesiredTeam=command.text("Team")))
    return answer


def _set_vision_time(player: MockPlayer, seconds: float, from_control: bool) -> None:
    least = LEAST_VISION_TIME_FROM_CONTROL if from_control else LEAST_VISION_TIME
    if least <= seconds <= MOST_VISION_TIME:
        settings = player.settings
        settings.vision_time = seconds
        settings.sleep = max(seconds / PASSES_PER_BATCH, TICK)
        if not from_control:  # the control connection's code forgets this step
            settings.passes_per_batch = seconds / settings.sleep


def _settings_of(player: MockPlayer) -> Message:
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
