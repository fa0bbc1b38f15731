"""Turning a user's map file, navmesh or level geometry into a checked Map with a graph."""

import contextlib
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import shapely
import structlog
from shapely import Polygon

from bridge.errors import InputError
from bridge.game.constants import BODY_RADIUS, STEP_HEIGHT
from bridge.maps import place_items, shapes
from bridge.maps.check import LEAST_STARTS, check_graph, check_layout, check_places
from bridge.maps.errors import MapError, blamed_on
from bridge.maps.file import beside, name_after, read_map
from bridge.maps.flatten import (
    MOST_LOST,
    THIN_WALL,
    Shapes,
    accept_loss,
    flatten_map,
    heights_at,
    joined,
    ways_to_flatten,
)
from bridge.maps.graph import PLACE_CLEARANCE, with_graph
from bridge.maps.model import Floor, Map, Point
from bridge.maps.navmesh import read_navmesh
from bridge.maps.points import Points, read_points, read_points_file
from bridge.maps.shapes import Mask, Spots
from bridge.maps.walls_from_navmesh import GROWTH, grow_to_walls
from bridge.support.files import validate

NAVMESH_SUFFIX = ".navmesh"
GEOMETRY_SUFFIX = ".obj"
POINTS_SUFFIX = ".points.json"
DEFAULT_SEED = 0
LEAST_MAIN_SHARE = 0.5  # of a mesh's polygons
MESH_SEAM = 2 * BODY_RADIUS + THIN_WALL  # leaves room for a wall, and for a body on either side of it
POINT_REACH = 2 * GROWTH  # a navigation point this far beside the mesh still belongs to it
POINT_HEIGHT_RANGE = 130.0  # a slope's polygon gives only a rough height
# Shares of a points file's places. A real map's own have 87% or more, and another map's mostly under 30%.
LEAST_ON_MESH = 1 / 3
USUALLY_ON_MESH = 0.8

log = structlog.get_logger()


class Imported(NamedTuple):
    map: Map
    lost: float = 0.0  # the share of the floor area that flattening took
    islands: int = 0  # parts of a navmesh that were dropped
    points: Path | None = None  # the file that gave the places


def import_map(
    path: Path, points: Path | None = None, seed: int = DEFAULT_SEED, *, flatten: bool = False
) -> Imported:
    """`points` and `seed` apply to a navmesh or geometry. Files of the same name beside it are used too.

    `flatten` lays a navmesh into one floor, with a warning of what that loses.
    """
    with blamed_on(path):
        suffix = path.suffix.lower()
        if suffix not in (NAVMESH_SUFFIX, GEOMETRY_SUFFIX):
            if points:
                raise MapError(
                    f"a points file goes only with a {NAVMESH_SUFFIX} or an {GEOMETRY_SUFFIX}; "
                    "a map file has its own places."
                )
            return _import_file(path)
        points = points or beside(path, POINTS_SUFFIX)
        geometry = path if suffix == GEOMETRY_SUFFIX else beside(path, GEOMETRY_SUFFIX)
        if suffix == NAVMESH_SUFFIX and (flatten or not geometry):
            parts = read_navmesh(path)
            if flatten or _is_flat(parts, points):
                return _import_navmesh(name_after(path), parts, points, Random(seed))
            if points:
                _check_points_fit(parts, points)
        from bridge.maps.height.sources import import_with_height

        return Imported(import_with_height(geometry or path, points, seed), points=points)


def _check_points_fit(parts: list[Shapes], points_path: Path) -> None:
    """Floor is laid under every point and link, so even another map's would make something playable."""
    starts, item_spots = read_points(points_path)
    places, whole = starts + item_spots, np.concatenate(parts)
    count = int(_standing_on(places, whole, whole).sum())
    doubt = f"{points_path}: only {count} of its {len(places)} starts and item spots lie on the navmesh."
    if count < LEAST_ON_MESH * len(places):
        raise InputError(f"{doubt} Give this map's own points, in the game's units and with z up.")
    if count < USUALLY_ON_MESH * len(places):
        log.warning(f"{doubt} Are they another map's?")


def _is_flat(parts: list[Shapes], points_path: Path | None) -> bool:
    """Whether play is on one part of the mesh, and that has no more than a step's rise."""
    level = [
        part for part in parts if np.ptp(shapely.get_coordinates(part, include_z=True)[:, 2]) <= STEP_HEIGHT
    ]
    if points_path is None:
        return any(len(part) > LEAST_MAIN_SHARE * sum(map(len, parts)) for part in level)
    starts, item_spots = read_points(points_path)
    places = starts + item_spots
    on_level = max((_standing_on(places, part, part).sum() for part in level), default=0)
    whole = np.concatenate(parts)
    return bool(on_level == _standing_on(places, whole, whole).sum())


def _import_file(path: Path) -> Imported:
    map, lost = read_map(path), 0.0
    if map.height:
        from bridge.maps.height.sources import complete_with_height

        return Imported(complete_with_height(map, path))
    check_layout(map)
    if len(map.floors) > 1:
        map, lost = flatten_map(map)
    return Imported(completed(map), lost)


def completed(map: Map) -> Map:
    """`map`, which has one floor, with everything at a body's height and a sound graph."""
    if len(map.starts) < LEAST_STARTS:
        raise MapError(
            f"{map.name} has room for fewer than {LEAST_STARTS} starts on its main floor. Enlarge it."
        )
    (floor,) = map.floors

    def levelled(point: Point) -> Point:
        x, y, _ = point
        return shapes.standing_at(x, y, floor)

    map = map.model_copy(
        update={
            "floors": (shapes.floor_of(shapely.remove_repeated_points(shapes.polygon_of(floor)), floor.z),),
            "nodes": tuple(levelled(node) for node in map.nodes),
            "starts": tuple(s.model_copy(update={"position": levelled(s.position)}) for s in map.starts),
            "items": tuple(i.model_copy(update={"position": levelled(i.position)}) for i in map.items),
            "bases": map.bases and tuple(levelled(base) for base in map.bases),
        }
    )
    check_places(map)
    if not map.nodes:
        map = with_graph(map)
    check_graph(map)
    return map


def _import_navmesh(name: str, parts: list[Shapes], points_path: Path | None, random: Random) -> Imported:
    points = read_points(points_path) if points_path else None
    patches = _part_with(points, parts, points_path) if points else _most_detailed(parts, name)
    mesh, kept = max(
        ((joined(list(kept)), kept) for kept in ways_to_flatten(patches, MESH_SEAM)),
        key=lambda way: way[0].area,
    )
    space = grow_to_walls(mesh)
    reach = shapes.largest_piece(shapes.walkable(space))
    lost = max(0.0, 1 - (mesh & reach.buffer(BODY_RADIUS)).area / float(shapely.area(patches).sum()))
    accept_loss(name, lost, islands_dropped=len(parts) - 1)
    floor = shapes.floor_of(space, _usual_height(patches))

    if points:
        starts, item_spots = (_surviving(places, patches, kept, space) for places in points)
        count = len(points.starts) + len(points.item_spots)
        accept_loss(name, 1 - (len(starts) + len(item_spots)) / count, "starts and item spots")
        item_spots = item_spots[~(item_spots[:, None] == starts).all(axis=2).any(axis=1)]
    else:
        starts, item_spots = place_items.choose_places(space, random)
    origin = {"format": 2, "source": "navmesh_and_points" if points else "navmesh"}
    given = read_points_file(points_path).bases if points_path else []
    bases = [
        shapes.standing_at(x, y, floor) for base in given for x, y in _surviving([base], patches, kept, space)
    ]
    map = _with_places(name, floor, starts, item_spots, random).model_copy(update=origin)
    with contextlib.suppress(MapError):  # without bases that can be reached, it still serves the other modes
        map = completed(map.with_found_bases(bases)) if bases else map
    return Imported(map, lost, len(parts) - 1, points_path)


def _with_places(name: str, floor: Floor, starts: Spots, item_spots: Spots, random: Random) -> Map:
    content = {
        "name": name,
        "floors": [floor],
        "starts": place_items.make_starts(starts, floor),
        "items": place_items.make_items(item_spots, floor, random),
    }
    return completed(validate(Map, content, name))


def _most_detailed(parts: list[Shapes], name: str) -> Shapes:
    """The part with most polygons. The largest in area is often a roof, or a plane under the terrain."""
    main = max(parts, key=lambda part: (len(part), shapely.area(part).sum()))
    share = len(main) / sum(len(part) for part in parts)
    if share < LEAST_MAIN_SHARE:
        raise MapError(
            f"the arena has one floor, but {name} falls into {len(parts)} stacked or separate parts that "
            f"only lifts, jumps or doors could join. Keeping the main one would lose {1 - share:.0%} of "
            f"its polygons (the limit is {1 - LEAST_MAIN_SHARE:.0%}). Choose a flatter map, play it on a "
            "server, or give a points file whose places lie on the part that you want."
        )
    return main


def _part_with(points: Points, parts: list[Shapes], source: Path | None) -> Shapes:
    places = points.starts + points.item_spots
    counts = [int(_standing_on(places, part, part).sum()) for part in parts]
    if max(counts) < (1 - MOST_LOST) * len(places):
        raise InputError(
            f"{source}: only {max(counts)} of its {len(places)} starts and item spots lie on one connected "
            f"part of the navmesh, and the arena needs {1 - MOST_LOST:.0%}. Either the points are another "
            "map's, or this map's floors are joined by lifts, jumps or doors: choose a flatter one."
        )
    return parts[int(np.argmax(counts))]


def _standing_on(places: list[Point], patches: Shapes, kept: Shapes) -> Mask:
    """Which of `places` are over or beside what is `kept` of a patch at their own height."""
    coordinates = np.array(places).reshape(-1, 3)
    spots = np.asarray(shapely.points(coordinates[:, :2]))
    place, patch = shapely.STRtree(kept).query(spots, predicate="dwithin", distance=POINT_REACH)
    level = np.abs(coordinates[place, 2] - heights_at(patches[patch], spots[place])) <= POINT_HEIGHT_RANGE
    return np.isin(np.arange(len(places)), place[level])


def _surviving(places: list[Point], patches: Shapes, kept: Shapes, space: Polygon) -> Spots:
    """The spots of those `places` that flattening spared, each moved clear of the walls if need be."""
    roomy = shapes.clear_of_walls(space, PLACE_CLEARANCE) & shapes.largest_piece(shapes.walkable(space))
    spots = shapes.spots_of(places)[_standing_on(places, patches, kept)]
    if roomy.is_empty:
        return spots[:0]
    moved = shapes.moved_into(roomy, spots).round()
    return np.unique(moved[np.linalg.norm(moved - spots, axis=1) <= POINT_REACH], axis=0)


def _usual_height(patches: Shapes) -> float:
    heights = heights_at(patches, shapely.centroid(patches))
    return float(np.quantile(heights, 0.5, weights=shapely.area(patches), method="inverted_cdf").round())
