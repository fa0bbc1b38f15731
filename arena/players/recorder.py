"""Recording a player in the arena, frame by frame."""

from typing import Annotated

import numpy as np

from agent.bots import GRID_PERIOD
from agent.recordings.frames import Frame, close_frame
from arena.players.perception import sees_player
from arena.rounds import BotMatch, Seats, play_ticks
from arena.state import Body, Level, World
from bridge.game.capacities import MAX_PLAYERS
from bridge.game.constants import TICK
from bridge.game.weapons_and_items import Fire
from bridge.jit import compiled, entry_point
from bridge.navigation.atlas import Atlas
from bridge.orders import Move, Trigger
from bridge.records import Array, Record, new, new_array
from bridge.space.geometry import Vector

TICKS_PER_FRAME = round(GRID_PERIOD / TICK)


class Recorder(Record):
    """It follows one player. Frames are counted from each spawn, as that player's decisions are."""

    rolling: bool
    life: int  # the tick at which the player spawned for the frame under way
    frame: Frame
    course: Vector
    attack: bool


class Recorders(Record):
    by_player: Annotated[Array[Recorder], MAX_PLAYERS]


def record_frames(match: BotMatch, seconds: float, players: int = 1) -> np.ndarray:
    """Play on, and return an array of Frames of the first `players` players."""
    ticks = round(seconds / TICK)
    frames = np.asarray(new_array(Frame, players * (ticks // TICKS_PER_FRAME + 1)))
    level, atlas = match.stage.level, match.stage.atlas
    count = _record(match.world, level, atlas, match.seats, new(Recorders), players, ticks, frames)
    return frames[:count]


@entry_point
def _record(
    world: World,
    level: Level,
    atlas: Atlas,
    seats: Seats,
    recorders: Recorders,
    players: int,
    ticks: int,
    frames: np.ndarray,
) -> int:
    count = 0
    for _ in range(ticks):
        for player in range(players):
            if finish_frame(recorders.by_player[player], world, player):
                frames[count] = recorders.by_player[player].frame
                count += 1
            begin_frame(recorders.by_player[player], world, level, player)
        play_ticks(world, level, atlas, seats, 1)
        for player in range(players):
            attack = seats.by_player[player].mind.orders.trigger != Trigger.RELEASE
            note_intent(recorders.by_player[player], world.bodies[player], attack)
    return count


@compiled
def _is_frame_due(world: World, body: Body) -> bool:
    return body.alive and (world.tick - body.spawn_tick) % TICKS_PER_FRAME == 0


@entry_point
def finish_frame(camera: Recorder, world: World, player: int) -> bool:
    """Call before each tick. True if `camera.frame` is now whole. A frame cut short by death is dropped."""
    body = world.bodies[player]
    if not (camera.rolling and _is_frame_due(world, body) and camera.life == body.spawn_tick):
        return False
    close_frame(camera.frame, camera.course, camera.attack, body.facing)
    camera.rolling = False
    return True


@entry_point
def begin_frame(camera: Recorder, world: World, level: Level, player: int) -> None:
    """Call before each tick, after `finish_frame`."""
    body, frame = world.bodies[player], camera.frame
    if not _is_frame_due(world, body):
        return
    camera.rolling, camera.life = True, body.spawn_tick
    frame.position, frame.z, frame.facing, frame.opponent_count = body.position, body.z, body.facing, 0
    for index in range(world.player_limit):
        other = world.bodies[index]
        if index != player and other.alive and sees_player(level, body, other):
            frame.opponents[frame.opponent_count] = other.position
            frame.opponent_count += 1
    camera.course, camera.attack = 0j, False


@entry_point
def note_intent(camera: Recorder, body: Body, attack: bool) -> None:
    """Call after each tick. `attack` is whether the player meant to fire, reload or not."""
    camera.attack |= attack or body.firing != Fire.HOLD
    if camera.course == 0 and body.move != Move.STOP:
        camera.course = body.destination - body.position if body.move == Move.RUN else body.facing
