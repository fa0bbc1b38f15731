"""A Map as the arena plays it."""

import math

from arena.players.item_visibility import list_visible_spots
from arena.state import Level, Spot, StartRecord
from bridge.errors import InputError
from bridge.maps.model import Map
from bridge.records import new
from bridge.space.walls import build_walls


def build_level(game_map: Map) -> Level:
    if len(game_map.floors) != 1:
        raise InputError(
            f"Map {game_map.name!r}: floors: the arena needs one floor, and this map has "
            f"{len(game_map.floors)}. Make one with `smith map import`."
        )
    if len(game_map.starts) < 2:
        raise InputError(f"Map {game_map.name!r}: starts: a match needs at least two. Add some.")
    (floor,) = game_map.floors
    level = new(
        Level,
        floor_z=floor.z,
        walls=build_walls(floor),
        start_count=len(game_map.starts),
        spot_count=len(game_map.items),
    )
    for index, start in enumerate(game_map.starts):
        x, y, _ = start.position
        yaw = math.radians(start.yaw)
        level.starts[index] = new(
            StartRecord, position=complex(x, y), facing=complex(math.cos(yaw), math.sin(yaw))
        )
    for index, item in enumerate(game_map.items):
        x, y, z = item.position
        level.spots[index] = new(Spot, kind=item.kind, weapon=item.weapon, position=complex(x, y), z=z)
    list_visible_spots(level)
    return level
