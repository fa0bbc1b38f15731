"""What stays the same throughout a match: its title and its map."""

from pathlib import Path
from typing import Literal

from agent.bots import CHAMPION_FILE
from bridge.game.constants import (
    BODY_HEIGHT,
    BODY_RADIUS,
    FULL_HEALTH,
    GAME_SECONDS_PER_SECOND,
    MAX_ARMOR,
    PLAYER_SIGHT_COSINE,
    TICK,
)
from bridge.game.weapons_and_items import Weapon
from bridge.maps.model import LinkKind, Map
from bridge.maps.storeys import footprint, terraces
from bridge.support.enum_names import name_of
from evolution.rounds.round import GameRules
from smith.web.protocol import Message
from smith.web.teams import SIGNAL_SECONDS

Mode = Literal["replay", "challenge", "server", "mock"]


def scene(mode: Mode, title: str, detail: str, game_map: Map | None, **more: object) -> Message:
    return {
        "type": "scene",
        "mode": mode,
        "game": "dm",  # or tdm or ctf
        "title": title,
        "detail": detail,
        "map": None if game_map is None else _plan(game_map),
        "figures": {
            "tick": TICK,
            "bodyRadius": BODY_RADIUS,
            "sightCosine": PLAYER_SIGHT_COSINE,
            "fullHealth": FULL_HEALTH,
            "fullArmor": MAX_ARMOR,
            "signalSeconds": SIGNAL_SECONDS,
        },
        **more,
    }


def game_words(game_map: Map, rules: GameRules) -> str:
    """The map and the weapons."""
    if rules.only_weapon is not Weapon.NONE:
        return f"{game_map.title} · only the {name_of(rules.only_weapon).replace('_', ' ')}"
    return f"{game_map.title} · all weapons"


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
    floors = game_map.floors or footprint(game_map)
    links = () if floors else {tuple(sorted(link)) for link in game_map.links}
    height, levels = game_map.height, [z for _, _, z in game_map.nodes] or [0.0]
    return {
        "hasHeight": height is not None or max(levels) - min(levels) > BODY_HEIGHT,
        "floors": [[floor.outline, *floor.holes] for floor in floors],
        "nodes": [] if floors else [(x, y) for x, y, _ in game_map.nodes],
        "links": sorted(links),
        "bases": [{"x": x, "y": y} for x, y, _ in game_map.bases or ()],
        "items": [
            {"kind": name_of(item.kind), "weapon": name_of(item.weapon), "x": x, "y": y, "z": z}
            for item in game_map.items
            for x, y, z in [item.position]
        ],
        "terraces": [
            {
                "z": terrace.z,
                "rings": [ring for floor in terrace.floors for ring in (floor.outline, *floor.holes)],
            }
            for terrace in terraces(game_map)
        ],
        "devices": [
            {"kind": name_of(kind), "from": game_map.nodes[start][:2], "to": game_map.nodes[end][:2]}
            for start, end, kind in (height.link_kinds if height else ())
            if kind >= LinkKind.LIFT
        ],
        "doors": [door.jambs for door in (height.doors if height else ())],
        "lava": [lava.corners for lava in (height.lava if height else ())],
    }
