"""A Map: floors or a space with height, a navigation graph, starts, items and perhaps flag bases."""

import math
from collections.abc import Iterable
from enum import IntEnum
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import Field, SerializerFunctionWrapHandler, model_serializer, model_validator

from bridge.game.capacities import (
    MAX_COLUMNS,
    MAX_COORDINATE,
    MAX_DEVICES,
    MAX_HEIGHT,
    MAX_ITEMS,
    MAX_LINKS,
    MAX_MAP_NAME,
    MAX_NODES,
    MAX_ROOMS,
    MAX_STARTS,
    MAX_WALLS,
)
from bridge.game.constants import DOOR_HEIGHT, LAVA_DAMAGE, LIFT_MOVE_TIME, LIFT_OPEN_TIME
from bridge.game.weapons_and_items import ItemKind, Weapon
from bridge.support.enum_names import by_name
from bridge.support.files import Model

MAP_FORMAT = 2  # a flat map that is an author's and has no bases is still written as format 1

Coordinate = Annotated[float, Field(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]
Ring = Annotated[tuple[tuple[Coordinate, Coordinate], ...], Field(min_length=3)]
Point = tuple[Coordinate, Coordinate, Coordinate]  # where the centre of a standing body would be


class Floor(Model):
    """Open space at one height. Every edge is a wall; a ring does not repeat its first corner."""

    z: Coordinate = 0.0
    outline: Ring
    holes: tuple[Ring, ...] = ()


class Start(Model):
    position: Point
    yaw: float = 0.0  # degrees


class Item(Model):
    kind: Annotated[ItemKind, by_name(ItemKind, "item kind")]
    weapon: Annotated[Weapon, by_name(Weapon, "weapon")] = Weapon.NONE
    position: Point

    @model_validator(mode="after")
    def _weapon_goes_with_kind(self) -> Self:
        if (self.kind in (ItemKind.WEAPON, ItemKind.AMMO)) == (self.weapon is Weapon.NONE):
            raise ValueError("give a 'weapon' with the kinds 'weapon' and 'ammo', and with no other")
        return self


Altitude = Annotated[float, Field(ge=-MAX_HEIGHT, le=MAX_HEIGHT)]
Seconds = Annotated[float, Field(gt=0, le=60)]
InferredSource = Literal["navmesh", "navmesh_and_points"]
MapSource = Literal["author", "geometry", "survey", InferredSource, "handshake"]


class LinkKind(IntEnum):
    WALK = 0
    DROP = 1
    JUMP = 2
    LIFT = 3  # from a lift's centre to a landing above it
    PAD = 4
    TELEPORTER = 5


class Room(Model):
    """Open space between a floor and a ceiling. Rooms that touch or overlap are open to each other."""

    outline: Ring
    z: Altitude = 0.0  # of the floor, at the first corner
    slope: tuple[float, float] = (0.0, 0.0)  # how much the floor rises for each unit of x, and of y
    ceiling: Altitude


class Lift(Model):
    """It rises to its highest exit when a body steps on it, waits, and comes down again."""

    position: Point  # at rest
    exits: Annotated[tuple[Point, ...], Field(min_length=2, max_length=16)]
    radius: Annotated[float, Field(ge=40, le=500)] = 80.0
    move_time: Seconds = LIFT_MOVE_TIME
    open_time: Seconds = LIFT_OPEN_TIME

    @property
    def top(self) -> float:
        return max(z for _, _, z in self.exits)


class Door(Model):
    """A slab between two jambs. It rises when a body comes near, and comes down once none has for a while."""

    jambs: tuple[Point, Point]
    height: Annotated[float, Field(ge=100, le=2000)] = DOOR_HEIGHT
    move_time: Seconds = LIFT_MOVE_TIME
    open_time: Seconds = LIFT_OPEN_TIME

    @property
    def position(self) -> Point:
        x, y, z = (round((one + other) / 2) for one, other in zip(*self.jambs, strict=True))
        return x, y, z

    @model_validator(mode="after")
    def _has_width(self) -> Self:
        if self.jambs[0][:2] == self.jambs[1][:2]:
            raise ValueError("its two 'jambs' are at one place. Give the two sides of the doorway")
        return self


class JumpPad(Model):
    position: Point
    target: Point
    flight_time: Seconds = 1.5


class Teleporter(Model):
    position: Point
    target: Point


class Lava(Model):
    """A box, by two opposite corners, that hurts a body whose feet are in it."""

    corners: tuple[Point, Point]
    damage: Annotated[int, Field(ge=1, le=10000)] = LAVA_DAMAGE  # a second


class PackedColumns(Model):
    """`bridge.space.columns.Columns`, as a file holds them."""

    origin: tuple[Coordinate, Coordinate]
    cell: Annotated[float, Field(ge=4, le=100)]
    width: Annotated[int, Field(ge=3)]
    depth: Annotated[int, Field(ge=3)]
    spans: Annotated[str, Field(repr=False)]

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if self.width * self.depth > MAX_COLUMNS:
            raise ValueError(f"more than the limit of {MAX_COLUMNS:,} columns; import the map again")
        return self


class Height(Model):
    """What a map with height has in place of floors. An author gives `rooms`; an import makes columns."""

    source: MapSource = "author"
    items_by_lot: bool = False  # its source did not say which item stands where
    rooms: Annotated[tuple[Room, ...], Field(max_length=MAX_ROOMS)] = ()
    lifts: Annotated[tuple[Lift, ...], Field(max_length=MAX_DEVICES)] = ()
    doors: Annotated[tuple[Door, ...], Field(max_length=MAX_DEVICES)] = ()
    pads: Annotated[tuple[JumpPad, ...], Field(max_length=MAX_DEVICES)] = ()
    teleporters: Annotated[tuple[Teleporter, ...], Field(max_length=MAX_DEVICES)] = ()
    lava: Annotated[tuple[Lava, ...], Field(max_length=MAX_DEVICES)] = ()
    kill_z: Altitude = -MAX_HEIGHT  # a body whose centre is below it dies
    link_kinds: tuple[tuple[int, int, Annotated[LinkKind, by_name(LinkKind, "link kind")]], ...] = ()
    unused_starts: Annotated[tuple[Point, ...], Field(max_length=MAX_STARTS)] = ()  # no way leads off them
    walking: PackedColumns | None = None  # where a body's axis can be
    sight: PackedColumns | None = None  # where sight and shots pass

    @model_validator(mode="after")
    def _has_a_space(self) -> Self:
        needs_none = bool(self.rooms) or self.source == "handshake"  # which tells only the kinds of link
        if (self.walking is None, self.sight is None) != (needs_none, needs_none):
            raise ValueError("give either 'rooms', or the 'walking' and 'sight' that an import writes")
        return self


class Map(Model):
    """A map made from a server's handshake has no floors: the server does not tell them."""

    format: Literal[1, 2] = 1
    name: Annotated[str, Field(min_length=1, max_length=MAX_MAP_NAME)]
    floors: tuple[Floor, ...] = ()
    nodes: Annotated[tuple[Point, ...], Field(max_length=MAX_NODES)] = ()
    links: Annotated[tuple[tuple[int, int], ...], Field(max_length=MAX_LINKS)] = ()  # one way: from, to
    starts: Annotated[tuple[Start, ...], Field(max_length=MAX_STARTS)] = ()
    items: Annotated[tuple[Item, ...], Field(max_length=MAX_ITEMS)] = ()
    bases: tuple[Point, Point] | None = None  # of the red flag and the blue
    height: Height | None = None
    source: InferredSource | None = None  # of a flat map that was inferred. Any other's is in `height`

    @property
    def approximate(self) -> bool:
        """Whether its walls, ceilings and jumps were inferred."""
        return (self.height or self).source in get_args(InferredSource)

    @property
    def items_by_lot(self) -> bool:
        return self.height.items_by_lot if self.height else self.approximate

    @property
    def title(self) -> str:
        """Its name, with what a reader of any result on it must know."""
        notes = ["approximate"] * self.approximate + ["items dealt by lot"] * self.items_by_lot
        return f"{self.name} ({'; '.join(notes)})" if notes else self.name

    def team_at(self, point: Point) -> int:
        """Whose half of the map it is in: that of the nearer base. Without bases, all is red's."""
        return int(
            self.bases is not None and math.dist(point, self.bases[1]) < math.dist(point, self.bases[0])
        )

    def with_found_bases(self, bases: Iterable[Point | None]) -> Self:
        """Only if both were found, and each has a start. The other modes need none."""
        found = tuple(filter(None, bases))
        changed = self.model_copy(update={"bases": found})
        return changed if len(found) == 2 and changed._has_starts_for_both() else self

    def _has_starts_for_both(self) -> bool:
        return len({self.team_at(start.position) for start in self.starts}) == 2

    @model_validator(mode="after")
    def _bases_fit(self) -> Self:
        if self.bases and self.starts and not self._has_starts_for_both():
            raise ValueError("bases: a start belongs to the nearer one, and one has none. Add starts near it")
        return self

    @model_serializer(mode="wrap")
    def _flat_as_format_1(self, serialize: SerializerFunctionWrapHandler) -> dict[str, Any]:
        return {key: value for key, value in serialize(self).items() if value is not None}

    @model_validator(mode="after")
    def _height_fits(self) -> Self:
        if self.height is None:
            return self
        if self.format < 2 or self.floors:
            raise ValueError("height: it goes with 'format': 2, and takes the place of 'floors'")
        links = set(self.links)
        for index, (start, end, _) in enumerate(self.height.link_kinds):
            if (start, end) not in links:
                raise ValueError(f"height.link_kinds[{index}]: {[start, end]} is not one of the 'links'")
        return self

    @model_validator(mode="after")
    def _parts_fit_together(self) -> Self:
        for index, link in enumerate(self.links):
            if not all(0 <= node < len(self.nodes) for node in link):
                raise ValueError(
                    f"links[{index}]: {list(link)} names a node that is not there; "
                    f"the {len(self.nodes)} nodes count from 0"
                )
        walls = sum(len(ring) for floor in self.floors for ring in (floor.outline, *floor.holes))
        if walls > MAX_WALLS:
            raise ValueError(f"floors: {walls} walls is more than the limit of {MAX_WALLS}; simplify them")
        return self
