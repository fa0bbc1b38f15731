"""One of our maps as a Quake III map: its walls and starts, and no items."""

import hashlib
import re
from pathlib import Path
from typing import NamedTuple

from bridge.maps.model import Map, Point
from bridge.quake3.aas import aas_bytes
from bridge.quake3.bsp import bsp_bytes
from bridge.quake3.layout import FEET, floor_plan
from bridge.support.files import write_atomically

_MOST_ROAMING_GOALS = 200  # the game's bots know of 256 items at most


class ExportedMap(NamedTuple):
    name: str  # it changes with the content, so that a client never has a stale copy
    bsp: bytes
    aas: bytes

    def save(self, game_folder: Path) -> None:
        folder = game_folder / "maps"
        folder.mkdir(parents=True, exist_ok=True)
        write_atomically(folder / f"{self.name}.bsp", self.bsp)
        write_atomically(folder / f"{self.name}.aas", self.aas)


def export_map(game_map: Map) -> ExportedMap:
    plan = floor_plan(game_map)
    starts = [
        {"classname": "info_player_deathmatch", "origin": _origin(start.position), "angle": -start.yaw % 360}
        for start in game_map.starts
    ]
    # With nothing to pick up, the game's bots would stand still. They roam to where items and starts are.
    places = [thing.position for things in (game_map.starts, game_map.items) for thing in things]
    goals = [
        {"classname": "item_botroam", "origin": _origin(place), "weight": 100}
        for place in places[:_MOST_ROAMING_GOALS]
    ]
    bsp = bsp_bytes(plan, plain_name(game_map.name), [*starts, *goals])
    return ExportedMap(f"smith_{hashlib.sha256(bsp).hexdigest()[:10]}", bsp, aas_bytes(plan))


def plain_name(name: str) -> str:
    """What the engine can take as a name, and cannot mistake for a command."""
    return re.sub(r"[^A-Za-z0-9_.-]+", " ", name).strip()[:30] or "Smith"


def _origin(position: Point) -> str:
    x, y, _ = position
    return f"{x:.1f} {-y:.1f} {FEET + 1:.1f}"
