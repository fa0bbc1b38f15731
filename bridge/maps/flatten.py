"""Laying floors at several heights into one plane, without joining those that a body could not step between.

Where two such floors overlap or touch, one gives way and a seam of wall is left between them.
"""

import numpy as np
import shapely
import structlog
from numpy.typing import NDArray
from shapely import LineString, Polygon
from shapely.geometry.base import BaseGeometry

from bridge.game.constants import BODY_RADIUS, STEP_HEIGHT
from bridge.maps import shapes
from bridge.maps.errors import MapError
from bridge.maps.model import Map, Point

Shapes = NDArray[np.object_]

THIN_WALL = 8.0
DOORWAY_WIDTH = 200.0
CRACK_WIDTH = 0.5  # cutting neighbours separately leaves rounding errors between them
MOST_LOST = 0.2
LEAST_LOSS_NOTED = 0.001

log = structlog.get_logger()


def heights_at(patches: Shapes, spots: Shapes) -> NDArray[np.float64]:
    """The height of each patch's rim where it is nearest to the spot beside it."""
    rims = shapely.get_exterior_ring(patches)
    nearest = shapely.line_interpolate_point(rims, shapely.line_locate_point(rims, spots))
    return np.asarray(shapely.get_z(nearest))


def ways_to_flatten(patches: Shapes, seam: float) -> list[Shapes]:
    """What is left of `patches` (polygons with heights) if the upper, or else the lower, gives way."""
    widened = shapely.buffer(patches, seam, join_style="mitre", mitre_limit=1.5)
    ones, others = shapely.STRtree(patches).query(widened, predicate="intersects")
    meeting = (ones != others) & shapely.intersects(patches[ones], widened[others])
    ones, others = ones[meeting], others[meeting]
    here = shapely.centroid(shapely.intersection(patches[ones], widened[others]))
    there = shapely.centroid(shapely.intersection(patches[others], widened[ones]))
    rise = heights_at(patches[ones], here) - heights_at(patches[others], there)
    # Two parts of one ramp differ in height by up to the distance between them.
    climbable = STEP_HEIGHT + np.minimum(shapely.distance(here, there), seam - THIN_WALL)

    ways = []
    for gives_way in (rise > climbable, rise < -climbable):
        left = shapely.force_2d(patches)
        for loser, winner in zip(ones[gives_way], others[gives_way], strict=True):
            left[loser] = left[loser].difference(widened[winner])
        ways.append(left)
    return ways


def joined(parts: list[BaseGeometry]) -> Polygon:
    """The largest connected area that `parts` make."""
    closed = shapely.union_all(parts).buffer(CRACK_WIDTH, join_style="mitre")
    return shapes.largest_piece(closed.buffer(-CRACK_WIDTH, join_style="mitre"))


def accept_loss(name: str, lost: float, what: str = "floor area", **details: object) -> None:
    """Warn of the share that flattening loses, or refuse the map."""
    if lost > MOST_LOST:
        raise MapError(
            f"the arena has one floor, and flattening the stacked floors of {name} would lose {lost:.0%} "
            f"of its {what} (the limit is {MOST_LOST:.0%}). Choose a flatter map, or play it on a server."
        )
    if lost >= LEAST_LOSS_NOTED:
        log.warning(f"Flattened {name} for the arena: {lost:.1%} of its {what} is lost", **details)


def flatten_map(map: Map) -> tuple[Map, float]:
    """`map` on one floor and with no graph, and the share of its area that is lost."""
    patches = np.array([shapely.force_3d(shapes.polygon_of(floor), floor.z) for floor in map.floors])
    space, parts = max(
        ((_walkable_whole(map, parts), parts) for parts in ways_to_flatten(patches, THIN_WALL)),
        key=lambda way: way[0].area,
    )
    walkable = shapes.largest_piece(shapes.walkable(space))

    def survives(point: Point) -> bool:
        x, y, _ = point
        return _part_under(point, map, parts) is not None and bool(shapely.intersects_xy(walkable, x, y))

    starts = tuple(start for start in map.starts if survives(start.position))
    items = tuple(item for item in map.items if survives(item.position))
    lost = max(0.0, 1 - space.area / _area_of_all_levels(map))
    accept_loss(
        map.name, lost, starts_lost=len(map.starts) - len(starts), items_lost=len(map.items) - len(items)
    )
    floor = shapes.floor_of(space, map.floors[int(shapely.area(parts).argmax())].z)
    return Map(name=map.name, floors=(floor,), starts=starts, items=items), lost


def _area_of_all_levels(map: Map) -> float:
    """Floors at one height may overlap, as rooms and corridors drawn separately do; that counts once."""
    return sum(
        shapely.union_all([shapes.polygon_of(floor) for floor in map.floors if floor.z == z]).area
        for z in sorted({floor.z for floor in map.floors})
    )


def _part_under(point: Point, map: Map, parts: Shapes) -> int | None:
    x, y, _ = point
    for index, floor in enumerate(map.floors):
        if shapes.stands_at_height(point, floor.z) and shapely.intersects_xy(parts[index], x, y):
            return index
    return None


def _walkable_whole(map: Map, parts: Shapes) -> Polygon:
    """`parts` and their doorways, less whatever lies behind a gap too narrow for a body."""
    space = joined([*parts, *_doorways(map, parts)])
    cut_off = shapes.pieces(shapes.walkable(space))
    if len(cut_off) > 1:
        reach = max(cut_off, key=lambda piece: piece.area)
        space = shapes.largest_piece(space.intersection(reach.buffer(BODY_RADIUS, join_style="mitre")))
    return shapes.largest_piece(space.simplify(CRACK_WIDTH / 10))


def _doorways(map: Map, parts: Shapes) -> list[BaseGeometry]:
    """A link from one floor to another stands for stairs or a lift, so it opens the seam between them."""
    part_of_node = [_part_under(node, map, parts) for node in map.nodes]
    doorways = []
    for source, target in map.links:
        one, other = part_of_node[source], part_of_node[target]
        if one is not None and other is not None and one != other:
            way = LineString(shapes.spots_of([map.nodes[source], map.nodes[target]]))
            both = shapely.union_all([shapes.polygon_of(map.floors[index]) for index in (one, other)])
            seam = parts[one].buffer(2 * THIN_WALL).intersection(parts[other].buffer(2 * THIN_WALL))
            doorways.append(way.buffer(DOORWAY_WIDTH / 2, cap_style="flat") & seam & both)
    return doorways
