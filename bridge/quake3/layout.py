"""A flat map with square corners, cut into rectangles, in the engine's coordinates.

One of our units is one of the engine's, and the floor is at height 0. The engine's +y is our -y.
"""

import itertools
from typing import NamedTuple

import shapely

from bridge.errors import InputError
from bridge.maps.model import Map

HALF_WIDTH = 15.0  # of a player's box
FEET = 24.0  # how far a player's origin is above its feet
HEAD = 32.0  # ... and below the top of its head
EYES = 26.0  # ... and below its eyes
CEILING = 256.0
MAX_TILES = 2500
MAX_REACH = 32_000.0  # from the origin


class Tile(NamedTuple):
    west: float
    south: float
    east: float
    north: float
    open: bool


class Tiling(NamedTuple):
    """A shape's bounds, cut along the line of every edge. Each tile is wholly inside it or outside."""

    xs: list[float]
    ys: list[float]
    tiles: dict[tuple[int, int], Tile]  # by column and row


def floor_plan(game_map: Map) -> shapely.Polygon:
    """A map that cannot be exported is refused here."""
    cure = "Quake III takes one floor whose walls all run along the x or y axis, such as the map columns."
    if len(game_map.floors) != 1:
        raise InputError(f"The map {game_map.name} has {len(game_map.floors)} floors. {cure}")
    (floor,) = game_map.floors
    rings = [[(x, -y) for x, y in ring] for ring in (floor.outline, *floor.holes)]
    for ring in rings:
        if any(
            x != next_x and y != next_y for (x, y), (next_x, next_y) in itertools.pairwise(ring + ring[:1])
        ):
            raise InputError(f"The map {game_map.name} has slanting walls. {cure}")
    xs, ys = map(set, zip(*itertools.chain(*rings), strict=True))
    if len(xs) * len(ys) > MAX_TILES or max(map(abs, xs | ys)) > MAX_REACH:
        raise InputError(f"The map {game_map.name} is too large or intricate for Quake III. Simplify it.")
    if len(game_map.starts) < 2:
        raise InputError(f"The map {game_map.name} needs two starts or more. Add some.")
    outline, *holes = rings
    return shapely.Polygon(outline, holes)


def standing_room(plan: shapely.Polygon) -> shapely.Geometry:
    """Where a player's origin can be."""
    return plan.buffer(-HALF_WIDTH, join_style="mitre")


def tiled(shape: shapely.Geometry) -> Tiling:
    xs, ys = (sorted(set(values)) for values in shapely.get_coordinates(shape).round(3).T.tolist())
    tiles = {
        (column, row): Tile(
            west, south, east, north, bool(shapely.contains_xy(shape, (west + east) / 2, (south + north) / 2))
        )
        for column, (west, east) in enumerate(itertools.pairwise(xs))
        for row, (south, north) in enumerate(itertools.pairwise(ys))
    }
    return Tiling(xs, ys, tiles)
