"""Which links of a server's graph the pilot can travel, and how: on foot, by a leap or by a device."""

import contextlib
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntFlag

from bridge.game.capacities import MAX_LINKS
from bridge.game.constants import RUN_SPEED, STEP_HEIGHT
from bridge.gamebots.codec import GarbledError, Message
from bridge.maps.model import Height, LinkKind, Map, Point
from bridge.navigation.flight import running_jump_range, time_to_land


class Reach(IntFlag):
    """What a link asks of a body. The flags that are left out ask no more than running."""

    FLY = 2
    SWIM = 4
    JUMP = 8
    DOOR = 16
    SPECIAL = 32  # a lift or a teleporter
    LADDER = 64
    PROSCRIBED = 128
    FORCED = 256
    PLAYER_ONLY = 512


BARRED = Reach.FLY | Reach.SWIM | Reach.LADDER | Reach.PROSCRIBED | Reach.PLAYER_ONLY

ROLES = ("LiftCenter", "LiftJumpExit", "JumpPad", "Teleporter")
_LANDING_SLACK = 120.0  # a link's ends lie a little way back from the edges


@dataclass
class ToldPoint:
    position: Point
    is_start: bool
    carries: bool  # a jump pad or a teleporter: the body need only run onto it
    item_id: str
    links: list[Message] = field(default_factory=list)
    role: str = ""  # one of ROLES


def with_height(flat: Map, points: Mapping[str, ToldPoint]) -> Map | None:
    index_of = {key: index for index, key in enumerate(points)}
    places = {key: _at_rest(point, points) for key, point in points.items()}
    kinds: dict[tuple[int, int], LinkKind] = {}
    for key, point in points.items():
        for link in point.links:
            end = link.fields.get("Id", "")
            if end in points and end != key and len(kinds) < MAX_LINKS:
                with contextlib.suppress(GarbledError):  # reading the flat map has told of it
                    if (kind := _kind_of(link, point, points[end], places[key], places[end])) is not None:
                        kinds[index_of[key], index_of[end]] = kind
    special = tuple((*link, kind) for link, kind in kinds.items() if kind is not LinkKind.WALK)
    heights = [z for _, _, z in places.values()]
    if not special and max(heights) - min(heights) <= 2 * STEP_HEIGHT:
        return None
    height = Height(source="handshake", link_kinds=special)
    return flat.model_copy(
        update={"format": 2, "nodes": tuple(places.values()), "links": tuple(kinds), "height": height}
    )


def _at_rest(point: ToldPoint, points: Mapping[str, ToldPoint]) -> Point:
    """A lift's centre is told wherever the lift is just then. It counts as level with its lowest exit."""
    x, y, z = point.position
    if point.role != "LiftCenter":
        return x, y, z
    exits = (points.get(link.fields.get("Id", "")) for link in point.links)
    return x, y, min((each.position[2] for each in exits if each), default=z)


def _kind_of(link: Message, start: ToldPoint, end: ToldPoint, here: Point, there: Point) -> LinkKind | None:
    """None for a link that the pilot cannot travel."""
    reach, rise, way = link.integer("Flags"), there[2] - here[2], math.dist(here[:2], there[:2])
    if reach & BARRED:
        return None
    if start.role == "JumpPad":
        return LinkKind.PAD
    if start.role == "Teleporter" and reach & Reach.SPECIAL:
        return LinkKind.TELEPORTER
    if start.role == "LiftCenter":
        return (
            None if end.role == "LiftJumpExit" else LinkKind.LIFT if rise > 2 * STEP_HEIGHT else LinkKind.WALK
        )
    if end.role == "LiftCenter":
        return LinkKind.DROP if rise < -2 * STEP_HEIGHT else LinkKind.WALK
    if link.flag("OnlyTranslocator"):
        return None
    must_jump = link.flag("ForceDoubleJump") or "NeededJump" in link.fields
    if not (must_jump or reach & Reach.JUMP):
        return LinkKind.WALK
    falls = rise < -STEP_HEIGHT and not must_jump
    if falls and way <= RUN_SPEED * time_to_land(0.0, rise) + _LANDING_SLACK:
        return LinkKind.DROP
    if 0 < running_jump_range(rise) >= way - _LANDING_SLACK / 2:
        return LinkKind.JUMP
    return LinkKind.DROP if falls else None
