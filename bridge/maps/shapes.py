"""Floors as shapely polygons, and the questions that making and checking a map asks of them."""

from collections.abc import Iterable

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from bridge.game.constants import BODY_HALF_HEIGHT, BODY_RADIUS
from bridge.maps.model import Floor, Point

Spots = NDArray[np.float64]  # one row for each spot: x, y
Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]

ROUNDING = 0.5  # lets a body stand exactly one radius from a wall
MOST_HEIGHT_ABOVE_FLOOR = 2 * BODY_HALF_HEIGHT
MOST_GRID_SPOTS = 250_000


def polygon_of(floor: Floor) -> Polygon:
    return Polygon(floor.outline, floor.holes)


def floor_of(polygon: Polygon, z: float) -> Floor:
    outline, *holes = (tuple((x, y) for x, y in ring.coords[:-1]) for ring in shapely.get_rings(polygon))
    return Floor(z=z, outline=outline, holes=tuple(holes))


def pieces(shape: BaseGeometry) -> list[Polygon]:
    return [part for part in shapely.get_parts(shape) if isinstance(part, Polygon) and not part.is_empty]


def largest_piece(shape: BaseGeometry) -> Polygon:
    return max(pieces(shape), key=lambda piece: piece.area, default=Polygon())


def clear_of_walls(space: BaseGeometry, clearance: float) -> BaseGeometry:
    """The part of `space` that is at least `clearance` from its walls."""
    inner = space.buffer(-clearance, quad_segs=8)
    shapely.prepare(inner)
    return inner


def walkable(space: BaseGeometry) -> BaseGeometry:
    """Where the centre of a body can be."""
    return clear_of_walls(space, BODY_RADIUS - ROUNDING)


def lines_inside(region: BaseGeometry, starts: Spots, ends: Spots) -> Mask:
    return np.asarray(shapely.covers(region, shapely.linestrings(np.stack([starts, ends], axis=1))))


def spots_inside(region: BaseGeometry, spots: Spots) -> Mask:
    return shapely.intersects_xy(region, spots[:, 0], spots[:, 1])


def wall_distances(space: BaseGeometry, spots: Spots) -> NDArray[np.float64]:
    return np.asarray(shapely.distance(space.boundary, shapely.points(spots)))


def grid_inside(region: BaseGeometry, step: float) -> Spots:
    """The spots of a square grid, at whole coordinates, that lie in `region`. A vast one gets fewer."""
    if region.is_empty:
        return np.empty((0, 2))
    left, top, right, bottom = region.bounds
    step = max(step, float(np.sqrt((right - left) * (bottom - top) / MOST_GRID_SPOTS)))
    xs, ys = np.meshgrid(np.arange(left + step / 2, right, step), np.arange(top + step / 2, bottom, step))
    spots = np.column_stack([xs.ravel(), ys.ravel()]).round()
    return spots[spots_inside(region, spots)]


def spots_of(points: Iterable[Point]) -> Spots:
    return np.array([(x, y) for x, y, _ in points], dtype=np.float64).reshape(-1, 2)


def standing_at(x: float, y: float, floor: Floor) -> Point:
    return float(x), float(y), floor.z + BODY_HALF_HEIGHT


def stands_at_height(point: Point, floor_z: float) -> bool:
    _, _, z = point
    return 0 <= z - floor_z <= MOST_HEIGHT_ABOVE_FLOOR


def stands_on(point: Point, floor: Floor) -> bool:
    x, y, _ = point
    return stands_at_height(point, floor.z) and bool(shapely.intersects_xy(polygon_of(floor), x, y))


def moved_into(region: BaseGeometry, spots: Spots) -> Spots:
    """For each of `spots`, the nearest spot of `region`."""
    ways = shapely.shortest_line(shapely.points(spots), region)
    return shapely.get_coordinates(shapely.get_point(ways, -1))
