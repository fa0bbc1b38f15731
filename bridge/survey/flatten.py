"""The survey of a flat map, as the arena needs it."""

import contextlib
import math
from collections.abc import Sequence
from typing import TypeVar

import numpy as np
import shapely

from bridge.game.constants import BODY_HALF_HEIGHT
from bridge.maps import shapes
from bridge.maps.check import SAME_SPOT
from bridge.maps.errors import MapError, blamed_on
from bridge.maps.graph import PLACE_CLEARANCE
from bridge.maps.importing import POINT_HEIGHT_RANGE, completed
from bridge.maps.model import Item, Map, Point, Start
from bridge.survey.lattice import DIRECTIONS, SPACING, Foothold, column_at, place_of
from bridge.survey.levels import main_floor

Place = TypeVar("Place", Start, Item)


def flattened(described: Map, footholds: Sequence[Foothold]) -> tuple[Map, float]:
    """The main floor with the starts and items on it, and the share of the map's area that is left out."""
    floor, sheet = main_floor(footholds)
    space = shapes.polygon_of(floor)

    def is_kept(point: Point) -> bool:
        x, y, z = point
        around = (sheet.get(column_at(complex(x, y)) + step) for step in (0, *DIRECTIONS))
        level = any(near and abs(z - BODY_HALF_HEIGHT - near.z) <= POINT_HEIGHT_RANGE for near in around)
        return level and bool(shapely.dwithin(space, shapely.Point(x, y), SPACING))

    has_graph = all(map(is_kept, described.nodes))
    copy = Map(
        name=described.name,
        floors=(floor,),
        nodes=described.nodes if has_graph else (),
        links=described.links if has_graph else (),
        starts=tuple(start for start in described.starts if is_kept(start.position)),
        items=tuple(item for item in described.items if is_kept(item.position)),
    )
    kept = shapes.spots_inside(space.buffer(SPACING / 2), _spots(list(sheet.values()))).sum()
    bases = [base if is_kept(base) else None for base in described.bases or ()]
    return copy.with_found_bases(bases), float(1 - kept / len(footholds))


def playable(copy: Map) -> Map:
    """With the server's graph if a body can follow it on this floor, and otherwise with a new one."""
    if copy.height:
        return copy
    with contextlib.suppress(MapError):
        return completed(copy)
    taken: list[Point] = []
    starts, items = _clear_of_walls(copy, copy.starts, taken), _clear_of_walls(copy, copy.items, taken)
    bases = _clear_of_walls(copy, [Start(position=base) for base in copy.bases], taken) if copy.bases else ()
    moved = Map(name=copy.name, floors=copy.floors, starts=starts, items=items)
    with blamed_on(f"The survey of {copy.name}"):
        return completed(moved.with_found_bases(base.position for base in bases))


def _spots(footholds: Sequence[Foothold]) -> shapes.Spots:
    places = np.array([place_of(foothold.column) for foothold in footholds])
    return np.column_stack([places.real, places.imag])


def _clear_of_walls(copy: Map, places: Sequence[Place], taken: list[Point]) -> tuple[Place, ...]:
    """Those that a short move brings to a free spot within reach, which is added to `taken`."""
    (floor,) = copy.floors
    space = shapes.polygon_of(floor)
    roomy = shapes.clear_of_walls(space, PLACE_CLEARANCE) & shapes.largest_piece(shapes.walkable(space))
    if roomy.is_empty:
        return ()
    spots = shapes.spots_of(place.position for place in places)
    kept = []
    for place, spot, (x, y) in zip(places, spots, shapes.moved_into(roomy, spots).round(), strict=True):
        position = shapes.standing_at(x, y, floor)
        is_free = all(math.dist(position, other) > SAME_SPOT for other in taken)
        if is_free and math.dist(spot, (x, y)) <= 2 * SPACING:
            taken.append(position)
            kept.append(place.model_copy(update={"position": position}))
    return tuple(kept)
