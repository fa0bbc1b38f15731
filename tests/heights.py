"""Small maps with height."""

import functools

from arena.rounds import PreparedMap
from bridge.maps.height.assemble import from_rooms
from bridge.maps.load import load_map
from bridge.maps.model import Map


def room(left, top, right, bottom, z=0, ceiling=2500, **more):
    outline = [(left, top), (right, top), (right, bottom), (left, bottom)]
    return {"outline": outline, "z": z, "ceiling": ceiling, **more}


def authored(rooms, starts, items=(), **devices):
    """The content of a map file."""
    return {
        "format": 2,
        "name": "DM-Height",
        "starts": [{"position": start} for start in starts],
        "items": [{"kind": "health_vial", "position": item} for item in items],
        "height": {"rooms": rooms, **devices},
    }


def built(rooms, starts, items=(), **devices):
    map = Map.model_validate(authored(rooms, starts, items, **devices))
    return from_rooms(map, map.height)


STARTS = [(100, 300, 44), (300, 300, 44)]
HALL = room(0, 0, 1000, 600)
# A shelf beside the hall, its height, and the only way onto it
WAYS_UP = {
    "jump": (120, {}),
    "lift": (400, {"lifts": [{"position": (940, 300, 44), "exits": [(740, 300, 44), (1150, 300, 444)]}]}),
    "pad": (400, {"pads": [{"position": (600, 300, 44), "target": (1300, 300, 444), "flight_time": 1.6}]}),
    "teleporter": (400, {"teleporters": [{"position": (600, 100, 44), "target": (1300, 100, 444)}]}),
}


@functools.cache
def shelf(way):
    """The map, and the place of the item on its shelf."""
    z, devices = WAYS_UP[way]
    prize = (1500, 300, z + 44)
    return PreparedMap(built([HALL, room(1000, 0, 1600, 600, z)], STARTS, [prize], **devices)), prize


@functools.cache
def gallery():
    return PreparedMap(load_map("gallery"))
