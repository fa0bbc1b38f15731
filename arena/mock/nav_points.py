"""A map as the server names it: nav points, their links, and the items that stand on them."""

import math
import re
from dataclasses import dataclass, field
from typing import cast

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from arena.mock.messages.class_descriptions import ItemClass, bare, pickup_class
from bridge.game.weapons_and_items import ItemKind
from bridge.gamebots.codec import Triple
from bridge.maps.model import Height, LinkKind, Map
from bridge.records import is_a
from bridge.space.columns import Columns, is_open_between
from bridge.space.walls import NO_WALL, Walls, first_wall

ON_NODE = 1.0  # an item or a start this near to a node stands on it
CARRYING_ROLES = ("LiftCenter", "JumpPad", "Teleporter")


def flat(point: Triple) -> complex:
    return complex(point[0], point[1])


def lifted(position: complex, z: float) -> Triple:
    return position.real, position.imag, float(z)


def level_name(world_map: Map) -> str:
    """It starts every id, and Pogamut accepts only these characters there."""
    return re.sub(r"[^A-Za-z0-9_-]", "_", world_map.name)


@dataclass
class NavPoint:
    id: str
    location: Triple
    neighbours: list[int] = field(default_factory=list)
    item: int | None = None
    is_start: bool = False
    role: str = ""  # LiftCenter, LiftExit, JumpPad, Teleporter or JumpSpot
    lift: int | None = None  # of a lift's centre or exit


@dataclass(frozen=True)
class PlacedItem:
    id: str
    item: ItemClass
    location: Triple
    nav_point: str


class Layout:
    """Nav points are in the order of the map's nodes, and items in the order of its items."""

    def __init__(self, world_map: Map, walls: Walls | Columns) -> None:
        self.name = level_name(world_map)
        self._walls = walls
        self.points = [NavPoint(self.id_of(f"PathNode{n}"), node) for n, node in enumerate(world_map.nodes)]
        for start, end in world_map.links:
            self.points[start].neighbours.append(end)
        self.link_kinds: dict[tuple[int, int], LinkKind] = {}  # of those that are not walks
        if world_map.height:
            self._give_roles(world_map.height)
        self.lift_centres = [point for point in self.points if point.role == "LiftCenter"]

        self.items: list[PlacedItem] = []
        for index, item in enumerate(world_map.items):
            point = self._claim(item.position, f"InventorySpot{index}")
            point.item = index
            kind = (item.kind, item.weapon)
            base = "xWeaponBase" if item.kind == ItemKind.WEAPON else bare(pickup_class(kind))
            self.items.append(PlacedItem(self.id_of(f"{base}{index}"), kind, item.position, point.id))
        for index, player_start in enumerate(world_map.starts):
            self._claim(player_start.position, f"PlayerStart{index}").is_start = True

        self.locations = {thing.id: thing.location for thing in self.points} | {
            thing.id: thing.location for thing in self.items
        }
        self._lengths = self._link_lengths()

    def id_of(self, object_name: str) -> str:
        return f"{self.name}.{object_name}"

    def is_open(self, start: complex, end: complex, z: float = 0.0, end_z: float = 0.0) -> bool:
        """The heights count only on a map with height."""
        if is_a(self._walls, Columns):
            return is_open_between(self._walls, start, float(z), end, float(end_z))
        wall, _ = first_wall(cast(Walls, self._walls), start, end)
        return wall == NO_WALL

    def route(self, start: Triple, goal: Triple) -> list[NavPoint]:
        """The shortest way from the point nearest `start` to that nearest `goal`; empty if there is none."""
        first, last = self._nearest_in_sight(start), self._nearest_in_sight(goal)
        if first is None or last is None:
            return []
        (distances,), (previous,) = dijkstra(self._lengths, indices=[first], return_predecessors=True)
        if math.isinf(distances[last]):
            return []
        backwards = [last]
        while backwards[-1] != first:
            backwards.append(int(previous[backwards[-1]]))
        return [self.points[index] for index in reversed(backwards)]

    def _give_roles(self, height: Height) -> None:
        self.link_kinds = {(start, end): kind for start, end, kind in height.link_kinds}
        lifts = {lift.position: index for index, lift in enumerate(height.lifts)}
        for (start, end), kind in sorted(self.link_kinds.items(), key=lambda link: link[1]):
            point = self.points[start]
            if kind is LinkKind.JUMP:
                self._give_role(end, "JumpSpot")
            elif kind is LinkKind.LIFT and point.location in lifts:
                self._give_role(start, "LiftCenter", lifts[point.location])
                for neighbour in point.neighbours:
                    self._give_role(neighbour, "LiftExit", point.lift)
            elif kind in (LinkKind.PAD, LinkKind.TELEPORTER):
                self._give_role(start, "JumpPad" if kind is LinkKind.PAD else "Teleporter")

    def _give_role(self, index: int, role: str, lift: int | None = None) -> None:
        point = self.points[index]
        point.id, point.role, point.lift = self.id_of(f"{role}{index}"), role, lift

    def _claim(self, place: Triple, object_name: str) -> NavPoint:
        """The plain point at `place`. In the game every item and start has its own, so one may be added."""
        for point in self.points:
            if (
                point.item is None
                and not (point.is_start or point.role)
                and math.dist(point.location, place) <= ON_NODE
            ):
                point.id = self.id_of(object_name)
                return point
        added = NavPoint(self.id_of(object_name), place)
        if (neighbour := self._nearest_in_sight(place)) is not None:
            added.neighbours.append(neighbour)
            self.points[neighbour].neighbours.append(len(self.points))
        self.points.append(added)
        return added

    def _nearest_in_sight(self, place: Triple) -> int | None:
        points = sorted(enumerate(self.points), key=lambda entry: math.dist(entry[1].location, place))
        usable = ((n, point.location) for n, point in points if point.role not in CARRYING_ROLES)
        return next((n for n, at in usable if self.is_open(flat(at), flat(place), at[2], place[2])), None)

    def _link_lengths(self) -> csr_array:
        lengths = np.zeros((len(self.points), len(self.points)))
        for index, point in enumerate(self.points):
            for other in point.neighbours:  # a length of zero would mean no link
                lengths[index, other] = max(ON_NODE, math.dist(point.location, self.points[other].location))
        return csr_array(lengths)
