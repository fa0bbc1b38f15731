"""Floors as shapely polygons, and the questions that making and checking a map asks of them."""

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from bridge.figures import BODY_RADIUS
from bridge.maps.model import Floor

Spots = NDArray[np.float64]  # one row for each spot: x, y
Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]

ROUNDING = 0.5  # lets a body stand exactly one radius from a wall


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


def lines_between(starts: Spots, ends: Spots) -> NDArray[np.object_]:
    return np.asarray(shapely.linestrings(np.stack([starts, ends], axis=1)))


def lines_inside(region: BaseGeometry, starts: Spots, ends: Spots) -> Mask:
    return shapely.covers(region, lines_between(starts, ends))


def spots_inside(region: BaseGeometry, spots: Spots) -> Mask:
    return shapely.intersects_xy(region, spots[:, 0], spots[:, 1])


def wall_distances(space: BaseGeometry, spots: Spots) -> NDArray[np.float64]:
    return np.asarray(shapely.distance(space.boundary, shapely.points(spots)))


def grid_inside(region: BaseGeometry, step: float) -> Spots:
    """The spots of a square grid, at whole coordinates, that lie in `region`."""
    left, top, right, bottom = region.bounds
    xs, ys = np.meshgrid(np.arange(left + step / 2, right, step), np.arange(top + step / 2, bottom, step))
    spots = np.column_stack([xs.ravel(), ys.ravel()]).round()
    return spots[spots_inside(region, spots)]
