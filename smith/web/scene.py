"""What stays the same throughout a match: its title and its map."""

from pathlib import Path
from typing import Literal

from agent.bots import CHAMPION_FILE
from bridge.game.constants import (
    BODY_RADIUS,
    FULL_HEALTH,
    GAME_SECONDS_PER_SECOND,
    MAX_ARMOR,
    PLAYER_SIGHT_COSINE,
    TICK,
)
from bridge.maps.model import Map
from bridge.support.enum_names import name_of
from smith.web.protocol import Message

Mode = Literal["replay", "challenge", "server", "mock"]


def scene(mode: Mode, title: str, detail: str, game_map: Map | None, **more: object) -> Message:
    return {
        "type": "scene",
        "mode": mode,
        "title": title,
        "detail": detail,
        "map": None if game_map is None else _plan(game_map),
        "figures": {
            "tick": TICK,
            "bodyRadius": BODY_RADIUS,
            "sightCosine": PLAYER_SIGHT_COSINE,
            "fullHealth": FULL_HEALTH,
            "fullArmor": MAX_ARMOR,
        },
        **more,
    }


def short_name(bot_name: str) -> str:
    """What to call a bot that the user named by a path. A champion goes by its run."""
    path = Path(bot_name.strip())
    if path.name == CHAMPION_FILE or path.name in ("", ".."):
        path = path.resolve().parent if path.name == CHAMPION_FILE else path.resolve()
    return path.name.removesuffix(".json") or bot_name


class TickClock:
    """Turns real time into ticks, at the game's own pace."""

    def __init__(self) -> None:
        self._owed = 0.0

    def ticks_in(self, seconds: float) -> int:
        whole, self._owed = divmod(self._owed + seconds * GAME_SECONDS_PER_SECOND / TICK, 1)
        return int(whole)


def _plan(game_map: Map) -> Message:
    """The navigation graph stands in for walls that are not known."""
    links = () if game_map.floors else {tuple(sorted(link)) for link in game_map.links}
    return {
        "floors": [[floor.outline, *floor.holes] for floor in game_map.floors],
        "nodes": [] if game_map.floors else [(x, y) for x, y, _ in game_map.nodes],
        "links": sorted(links),
        "items": [
            {"kind": name_of(item.kind), "weapon": name_of(item.weapon), "x": x, "y": y}
            for item in game_map.items
            for x, y, _ in [item.position]
        ],
    }
