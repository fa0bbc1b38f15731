"""Questions about space: traces, rays, reachability and paths.

On a flat map the floor is endless, walls have no top and there is no ceiling.
"""

import cmath
import math
from collections.abc import Iterator
from types import MappingProxyType
from typing import NamedTuple

from arena.mock.game import MockGame
from arena.mock.messages.batches import ORIGIN, UP
from arena.mock.messages.class_descriptions import NONE
from arena.mock.messages.events import WORLD_GEOMETRY
from arena.mock.nav_points import flat, lifted
from arena.mock.players import AutoTrace, MockPlayer
from arena.physics.doors import no_door_between, share_before_door
from arena.state import DoorRecord, HeightLevel, has_height
from bridge.game.capacities import MAX_COORDINATE
from bridge.game.constants import BODY_HALF_HEIGHT, BODY_RADIUS, EYE_HEIGHT
from bridge.gamebots.codec import Command, Message, Triple, message
from bridge.space.columns import Face, first_solid, walk_straight
from bridge.space.geometry import TINY, TO_THE_RIGHT, cross, dot, nearest_on_segment, unit
from bridge.space.walls import NO_WALL, first_wall, normal_against

LONGEST_PATH = 16
MAX_RAYS = 1024  # the real server has no limit
REACH_HEIGHT = 2 * BODY_HALF_HEIGHT  # above or below the centre of a standing body
SHOULDER = BODY_RADIUS - 1  # a body that touches a wall can still run along it
DEFAULT_RAYS = MappingProxyType(
    {
        "StraightAhead": AutoTrace(yaw=0, pitch=0, length=250),
        "45toLeft": AutoTrace(yaw=-math.pi / 4, pitch=0, length=200),
        "45toRight": AutoTrace(yaw=math.pi / 4, pitch=0, length=200),
    }
)


class TraceHit(NamedTuple):
    share: float  # of the way
    id: str
    normal: Triple


MISS = TraceHit(math.inf, NONE, ORIGIN)


def place_in(command: Command, key: str) -> Triple:
    """Kept inside the game's world, which bounds the work of every trace."""
    x, y, z = map(_bounded, command.vector(key))
    return x, y, z


def trace(game: MockGame, start: Triple, end: Triple, hits_players: bool = False) -> TraceHit:
    hits = [MISS, *_world_hits(game, start, end)]
    if hits_players:
        hits += (_body_hit(player, start, end) for player in game.players if player.body.alive)
    return min(hits)


def is_in_sight(game: MockGame, player: MockPlayer, place: Triple) -> bool:
    """Whichever way the player faces."""
    body = player.body
    eye = body.z + EYE_HEIGHT - 2 * body.crouch
    return game.layout.is_open(body.position, flat(place), eye, place[2]) and no_door_between(
        game.world, game.level, body.position, eye, flat(place), place[2]
    )


def answer_trace(game: MockGame, command: Command, default_start: Triple | None) -> Iterator[Message]:
    """TRACE or FTRACE. One that lacks an end gets no answer."""
    start = place_in(command, "From") if command.has("From") else default_start
    if start is None or not command.has("To"):
        return
    end = place_in(command, "To")
    fast = command.kind == "FTRACE"
    hit = trace(game, start, end, hits_players=not fast and command.flag("TraceActors"))
    answer = message("FTR", Id=command.text("Id"), From=start, To=end, Result=hit != MISS)
    if not fast:
        where = _point_of(hit, start, end)
        answer = message("TRC", **answer.fields, HitId=hit.id, HitLocation=where, HitNormal=hit.normal)
    yield answer


def add_ray(player: MockPlayer, command: Command) -> None:
    ray_id = command.text("Id")
    if ray_id == "Default":
        player.rays = dict(DEFAULT_RAYS)
        return
    player.rays.pop(ray_id, None)
    if len(player.rays) < MAX_RAYS:
        x, y, z = command.vector("Direction")
        player.rays[ray_id] = AutoTrace(
            yaw=math.atan2(y, x),
            pitch=math.atan2(z, math.hypot(x, y)),
            length=_bounded(command.number("Length")),
            fast=command.flag("FastTrace"),
            hits_players=command.flag("TraceActors"),
            follows_floor=command.flag("FloorCorrection"),
        )


def remove_ray(player: MockPlayer, ray_id: str) -> None:
    if ray_id == "All":
        player.rays.clear()
    player.rays.pop(ray_id, None)


def cast_rays(game: MockGame, player: MockPlayer) -> Iterator[Message]:
    start = x, y, z = player.location
    where = normal = ORIGIN  # a fast ray repeats those of the ray before it
    for ray_id, ray in player.rays.items():
        along = player.body.facing * cmath.rect(ray.length * math.cos(ray.pitch), ray.yaw)
        rise = 0.0 if ray.follows_floor else ray.length * math.sin(ray.pitch)
        end = (x + along.real, y + along.imag, z + rise)
        hit = trace(game, start, end, ray.hits_players and not ray.fast)
        if not ray.fast:
            where, normal = _point_of(hit, start, end), hit.normal
        yield message(
            "ATR",
            Id=ray_id,
            From=start,
            To=end,
            FastTrace=ray.fast,
            FloorCorrection=ray.follows_floor,
            Result=hit != MISS,
            HitNormal=normal,
            HitLocation=where,
            TraceActors=ray.hits_players,
            HitId=NONE if ray.fast else hit.id,
        )


def answer_reach(game: MockGame, player: MockPlayer, command: Command) -> Iterator[Message]:
    """An unknown target gets no answer."""
    goal: Triple | None = place_in(command, "Location")
    if target := command.text("Target"):
        other = game.player_with_id(target)
        goal = other.location if other else game.layout.locations.get(target)
    if goal is not None:
        yield message(
            "RCH",
            Id=command.text("Id"),
            Reachable=can_run(game, player, goal),
            From=player.location,
            To=goal if target else None,
        )


def answer_path(game: MockGame, player: MockPlayer, command: Command) -> Iterator[Message]:
    goal = place_in(command, "Location") if command.has("Location") else None
    if target := command.text("Target"):
        goal = next((point.location for point in game.layout.points if point.id == target), None)
    yield message("SPTH", MessageId=command.text("Id"))
    if goal is not None and player.body.alive:
        for point in game.layout.route(player.location, goal)[:LONGEST_PATH]:
            yield message("IPTH", RouteId=point.id, Location=point.location)
    yield message("EPTH")


def _bounded(coordinate: float) -> float:
    return max(-MAX_COORDINATE, min(coordinate, MAX_COORDINATE))


def can_run(game: MockGame, player: MockPlayer, goal: Triple) -> bool:
    start = player.body.position
    if has_height(game.level):
        end, feet = walk_straight(game.level.walking, start, player.body.z - BODY_HALF_HEIGHT, flat(goal))
        arrives = end == flat(goal) and abs(goal[2] - feet - BODY_HALF_HEIGHT) <= REACH_HEIGHT
        return arrives and no_door_between(game.world, game.level, start, player.body.z, end, goal[2])
    if abs(goal[2] - game.level.floor_z - BODY_HALF_HEIGHT) > REACH_HEIGHT:
        return False
    aside = unit(flat(goal) - start) * TO_THE_RIGHT * SHOULDER
    return all(game.layout.is_open(start + shift, flat(goal) + shift) for shift in (0j, aside, -aside))


def _point_of(hit: TraceHit, start: Triple, end: Triple) -> Triple:
    if hit == MISS:
        return ORIGIN
    x, y, z = (near + (far - near) * hit.share for near, far in zip(start, end, strict=True))
    return x, y, z


def _world_hits(game: MockGame, start: Triple, end: Triple) -> Iterator[TraceHit]:
    world, walls = game.layout.id_of(WORLD_GEOMETRY), game.level.walls
    if has_height(game.level):
        share, face = first_solid(game.level.sight, flat(start), float(start[2]), flat(end), float(end[2]))
        if face != Face.NOTHING:
            axis = (Face.ACROSS_X, Face.ACROSS_Y, Face.LEVEL).index(face)
            x, y, z = (
                math.copysign(1, start[axis] - end[axis]) if each == axis else 0.0 for each in range(3)
            )
            yield TraceHit(share, world, (x, y, z))
        if game.layout.door_points:
            yield from _door_hit(game, game.level, start, end)
        return
    wall, share = first_wall(walls, flat(start), flat(end))
    if wall != NO_WALL:
        yield TraceHit(share, world, lifted(normal_against(walls.segments[wall], flat(end) - flat(start)), 0))
    above, below = start[2] - game.level.floor_z, game.level.floor_z - end[2]
    if above >= 0 and below > 0:
        yield TraceHit(above / (above + below), world, UP)


def _door_hit(game: MockGame, level: HeightLevel, start: Triple, end: Triple) -> Iterator[TraceHit]:
    share = share_before_door(game.world, level, flat(start), start[2], flat(end), end[2])
    if share < 1:
        place = _point_of(TraceHit(share, NONE, ORIGIN), start, end)
        doors = zip(level.doors, game.layout.door_points, strict=False)
        door, point = min(doors, key=lambda each: _distance_to(each[0], place))
        normal = unit(door.end - door.start) * TO_THE_RIGHT
        facing_us = -normal if dot(normal, flat(end) - flat(start)) > 0 else normal
        yield TraceHit(share, point.mover, lifted(facing_us, 0))


def _distance_to(door: DoorRecord, place: Triple) -> float:
    beside = abs(nearest_on_segment(flat(place), door.start, door.end) - flat(place))
    return beside + max(0.0, door.bottom - place[2], place[2] - door.top)


def _body_hit(player: MockPlayer, start: Triple, end: Triple) -> TraceHit:
    """Where the line enters the side of a body. One that starts inside passes out freely."""
    line, to_centre = flat(end) - flat(start), player.body.position - flat(start)
    way = unit(line)
    aside = cross(way, to_centre)
    if abs(line) < TINY or abs(aside) > BODY_RADIUS:
        return MISS
    share = (dot(way, to_centre) - math.sqrt(BODY_RADIUS**2 - aside**2)) / abs(line)
    rise = start[2] + (end[2] - start[2]) * share - player.location[2]
    if not 0 <= share <= 1 or abs(rise) > BODY_HALF_HEIGHT - player.body.crouch:
        return MISS
    return TraceHit(share, player.id, lifted(unit(line * share - to_centre), 0))
