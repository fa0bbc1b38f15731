"""A map as the server names it: nav points, their links, and the items that stand on them."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import cast

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from arena.mock.messages.class_descriptions import ItemClass, bare, pickup_class
from bridge.game.constants import BODY_HEIGHT
from bridge.game.teams import TEAM_NAMES
from bridge.game.weapons_and_items import ItemKind
from bridge.gamebots.codec import Triple
from bridge.maps.model import Door, Height, LinkKind, Map
from bridge.records import is_a
from bridge.space.columns import Columns, is_open_between
from bridge.space.geometry import share_to_crossing
from bridge.space.walls import NO_WALL, Walls, first_wall

ON_NODE = 1.0  # an item or a start this near to a node stands on it
IN_DOORWAY = 60.0  # a node this near to a door's middle marks it
# Pogamut corrects the graphs of some stock maps by their points' names, which must not be found in a copy
FIRST_NUMBER_WITH_HEIGHT = 10000
CARRYING_ROLES = ("LiftCenter", "JumpPad", "Teleporter")


def flat(point: Triple) -> complex:
    return complex(point[0], point[1])


def lifted(position: complex, z: float) -> Triple:
    return position.real, position.imag, float(z)


def level_name(world_map: Map) -> str:
    """It starts every id, and Pogamut accepts only these characters there."""
    return re.sub(r"[^A-Za-z0-9_-]", "_", world_map.name)


def _crosses(door: Door, start: Triple, end: Triple) -> bool:
    share = share_to_crossing(flat(start), flat(end), *map(flat, door.jambs))
    rise = start[2] + (end[2] - start[2]) * share - door.position[2]
    return share < 1 and -BODY_HEIGHT < rise < door.height


@dataclass(eq=False)
class NavPoint:
    id: str
    location: Triple
    neighbours: list[int] = field(default_factory=list)
    item: int | None = None
    is_start: bool = False
    role: str = ""  # LiftCenter, LiftExit, Door, JumpPad, Teleporter or JumpSpot
    mover: str = ""  # the id of its lift or door
    is_base: bool = False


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
        self._first_number = FIRST_NUMBER_WITH_HEIGHT if world_map.height else 0
        self.points = [NavPoint(self._point_id("PathNode", n), at) for n, at in enumerate(world_map.nodes)]
        for start, end in world_map.links:
            self.points[start].neighbours.append(end)
        self.link_kinds: dict[tuple[int, int], LinkKind] = {}  # of those that are not walks
        self.lift_centres: dict[int, NavPoint] = {}  # by the lift's index in the map
        self.door_points: list[NavPoint] = []
        self._doors = world_map.height.doors if world_map.height else ()
        if world_map.height:
            self._give_roles(world_map.height)
            self._mark_doors(world_map.height)

        self.items: list[PlacedItem] = []
        for index, item in enumerate(world_map.items):
            point = self._claim(item.position, self._point_id("InventorySpot", index))
            point.item = index
            kind = (item.kind, item.weapon)
            base = "xWeaponBase" if item.kind == ItemKind.WEAPON else bare(pickup_class(kind))
            self.items.append(PlacedItem(self.id_of(f"{base}{index}"), kind, item.position, point.id))
        for index, player_start in enumerate(world_map.starts):
            self._claim(player_start.position, self._point_id("PlayerStart", index)).is_start = True
        for colour, place in zip(TEAM_NAMES, world_map.bases or (), strict=False):
            # Only its name marks a base, and Pogamut looks for these words in it.
            self._claim(place, self._point_id(f"x{colour.title()}FlagBase", 0)).is_base = True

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

    def passes_door(self, start: NavPoint, end: NavPoint) -> bool:
        return "Door" in (start.role, end.role) or any(
            _crosses(door, start.location, end.location) for door in self._doors
        )

    def _point_id(self, class_name: str, index: int) -> str:
        return self.id_of(f"{class_name}{self._first_number + index}")

    def _give_roles(self, height: Height) -> None:
        self.link_kinds = {(start, end): kind for start, end, kind in height.link_kinds}
        lifts = {lift.position: index for index, lift in enumerate(height.lifts)}
        for (start, end), kind in sorted(self.link_kinds.items(), key=lambda link: link[1]):
            point = self.points[start]
            if kind is LinkKind.JUMP:
                self._give_role(end, "JumpSpot")
            elif kind is LinkKind.LIFT and point.location in lifts:
                self.lift_centres[lifts[point.location]] = point
            elif kind is LinkKind.PAD:
                self._give_role(start, "JumpPad")
            elif kind is LinkKind.TELEPORTER:
                self._give_role(start, "Teleporter")
                self._give_role(end, "Teleporter")
        for lift, centre in self.lift_centres.items():
            for neighbour in centre.neighbours:
                self._give_role(neighbour, "LiftExit", self.id_of(f"Mover{lift}"))
        for lift, centre in self.lift_centres.items():
            self._give_role(self.points.index(centre), "LiftCenter", self.id_of(f"Mover{lift}"))

    def _mark_doors(self, height: Height) -> None:
        for number, door in enumerate(height.doors, start=len(height.lifts)):
            plain = [n for n, point in enumerate(self.points) if not point.role]
            near = {n: math.dist(self.points[n].location, door.position) for n in plain}
            index = min(near, key=near.__getitem__, default=None)
            if index is None or near[index] > IN_DOORWAY:
                index = self._add_in_doorway(door)
            self._give_role(index, "Door", self.id_of(f"Mover{number}"))
            self.door_points.append(self.points[index])

    def _add_in_doorway(self, door: Door) -> int:
        """It is linked to the ends of the shortest link through the door."""
        through = [
            (math.dist(point.location, self.points[end].location), start, end)
            for start, point in enumerate(self.points)
            for end in point.neighbours
            if _crosses(door, point.location, self.points[end].location)
        ]
        ends = min(through)[1:] if through else (self._nearest_in_sight(door.position),)
        return self._add(NavPoint("", door.position), ends)

    def _add(self, point: NavPoint, neighbours: Iterable[int | None]) -> int:
        for neighbour in neighbours:
            if neighbour is not None:
                point.neighbours.append(neighbour)
                self.points[neighbour].neighbours.append(len(self.points))
        self.points.append(point)
        return len(self.points) - 1

    def _give_role(self, index: int, role: str, mover: str = "") -> None:
        point = self.points[index]
        point.id, point.role, point.mover = self._point_id(role, index), role, mover

    def _claim(self, place: Triple, point_id: str) -> NavPoint:
        """The plain point at `place`. In the game every item and start has its own, so one may be added."""
        for point in self.points:
            if (
                point.item is None
                and not (point.is_start or point.is_base or point.role)
                and math.dist(point.location, place) <= ON_NODE
            ):
                point.id = point_id
                return point
        return self.points[self._add(NavPoint(point_id, place), [self._nearest_in_sight(place)])]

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
