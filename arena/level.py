"""A Map as the arena plays it."""

import math

from arena.players.item_visibility import list_visible_spots, number_footholds
from arena.state import DoorRecord, HeightLevel, LavaRecord, Level, LiftRecord, Spot, StartRecord, Thrower
from bridge.errors import InputError
from bridge.game.constants import BODY_HALF_HEIGHT
from bridge.maps.errors import blamed_on
from bridge.maps.model import Height, Map
from bridge.records import new
from bridge.space.columns import unpack
from bridge.space.walls import lay_walls
from bridge.world import Base


def build_level(game_map: Map) -> Level:
    if len(game_map.floors) != 1 and not game_map.height:
        raise InputError(
            f"Map {game_map.name!r}: floors: the arena needs one floor, and this map has "
            f"{len(game_map.floors)}. Make one with `smith map import`."
        )
    if len(game_map.starts) < 2:
        raise InputError(f"Map {game_map.name!r}: starts: a match needs at least two. Add some.")
    if game_map.height:
        with blamed_on(f"Map {game_map.name!r}"):
            level: Level = _with_height(game_map.height)
    else:
        level = new(Level, floor_z=game_map.floors[0].z)
        lay_walls(level.walls, game_map.floors[0])
    level.start_count, level.spot_count = len(game_map.starts), len(game_map.items)
    for index, start in enumerate(game_map.starts):
        x, y, z = start.position
        yaw = math.radians(start.yaw)
        level.starts[index] = new(
            StartRecord,
            position=complex(x, y),
            z=z,
            facing=complex(math.cos(yaw), math.sin(yaw)),
            team=game_map.team_at(start.position),
        )
    for team, (x, y, z) in enumerate(game_map.bases or ()):
        level.bases[team] = new(Base, position=complex(x, y), z=z)
    for index, item in enumerate(game_map.items):
        x, y, z = item.position
        level.spots[index] = new(Spot, kind=item.kind, weapon=item.weapon, position=complex(x, y), z=z)
    if not game_map.height:
        list_visible_spots(level)
    return level


def _with_height(height: Height) -> HeightLevel:
    level = new(HeightLevel, kill_z=height.kill_z, lift_count=len(height.lifts), lava_count=len(height.lava))
    unpack(height.walking, level.walking)
    unpack(height.sight, level.sight)
    number_footholds(level)
    for index, lift in enumerate(height.lifts):
        x, y, z = lift.position
        level.lifts[index] = new(
            LiftRecord,
            position=complex(x, y),
            bottom=z - BODY_HALF_HEIGHT,
            top=lift.top - BODY_HALF_HEIGHT,
            **lift.model_dump(include={"radius", "move_time", "open_time"}),
        )
    level.door_count = len(height.doors)
    for index, door in enumerate(height.doors):
        start, end = (complex(x, y) for x, y, _ in door.jambs)
        bottom = min(z for _, _, z in door.jambs) - BODY_HALF_HEIGHT
        level.doors[index] = new(
            DoorRecord,
            start=start,
            end=end,
            bottom=bottom,
            top=bottom + door.height,
            **door.model_dump(include={"move_time", "open_time"}),
        )
    throwers = [(pad.position, pad.target, pad.flight_time) for pad in height.pads]
    throwers += [(each.position, each.target, 0.0) for each in height.teleporters]
    level.thrower_count = len(throwers)
    for index, ((x, y, z), (to_x, to_y, to_z), seconds) in enumerate(throwers):
        level.throwers[index] = new(
            Thrower,
            position=complex(x, y),
            z=z,
            target=complex(to_x, to_y),
            target_z=to_z,
            flight_time=seconds,
        )
    for index, lava in enumerate(height.lava):
        xs, ys, (low_z, high_z) = map(sorted, zip(*lava.corners, strict=True))
        low, high = map(complex, xs, ys)
        level.lava[index] = new(
            LavaRecord, low=low, low_z=low_z, high=high, high_z=high_z, damage=lava.damage
        )
    return level
