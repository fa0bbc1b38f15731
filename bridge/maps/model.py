"""A Map: floors, a navigation graph, starts and items."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from bridge.game.capacities import (
    MAX_COORDINATE,
    MAX_ITEMS,
    MAX_LINKS,
    MAX_MAP_NAME,
    MAX_NODES,
    MAX_STARTS,
    MAX_WALLS,
)
from bridge.game.weapons_and_items import ItemKind, Weapon
from bridge.support.enum_names import by_name
from bridge.support.files import Model

MAP_FORMAT = 1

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


class Map(Model):
    """A map made from a server's handshake has no floors: the server does not tell them."""

    format: Literal[1] = 1
    name: Annotated[str, Field(min_length=1, max_length=MAX_MAP_NAME)]
    floors: tuple[Floor, ...] = ()
    nodes: Annotated[tuple[Point, ...], Field(max_length=MAX_NODES)] = ()
    links: Annotated[tuple[tuple[int, int], ...], Field(max_length=MAX_LINKS)] = ()  # one way: from, to
    starts: Annotated[tuple[Start, ...], Field(max_length=MAX_STARTS)] = ()
    items: Annotated[tuple[Item, ...], Field(max_length=MAX_ITEMS)] = ()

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
