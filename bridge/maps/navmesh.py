"""Reading Pogamut's `.navmesh`: `v x y z` is a vertex, `p i j k ...` a convex polygon of vertices."""

import math
from pathlib import Path

import numpy as np
import shapely
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components
from shapely import Polygon

from bridge.errors import InputError
from bridge.game.capacities import MAX_COORDINATE
from bridge.maps.flatten import Shapes
from bridge.maps.model import Point
from bridge.support.files import read_lines

MOST_POLYGONS = 20_000
MOST_LINES = 200_000
LEAST_AREA = 1e-6
# Growing the mesh must not take it beyond the edge of the world.
FARTHEST_VERTEX = MAX_COORDINATE - 1000


def read_navmesh(path: Path) -> list[Shapes]:
    """The mesh's connected parts, each an array of polygons with heights."""
    vertices: list[Point] = []
    corners_by_line: dict[int, list[int]] = {}
    for number, line in enumerate(read_lines(path, MOST_LINES), start=1):
        match line.partition("#")[0].lower().split():
            case []:
                pass
            case ["v", *fields]:
                vertices.append(_vertex(fields, f"{path}, line {number}"))
            case ["p", *fields]:
                corners_by_line[number] = _corners(fields, f"{path}, line {number}")
            case _:
                raise InputError(
                    f"{path}, line {number}: expected 'v X Y Z' or 'p I J K ...', not {line.strip()!r:.60}. "
                    "Is it a navmesh in Pogamut's text form?"
                )
    if len(corners_by_line) > MOST_POLYGONS:
        raise InputError(f"{path}: more than the limit of {MOST_POLYGONS} polygons. Choose a smaller map.")
    rims = [_rim(corners, vertices, f"{path}, line {number}") for number, corners in corners_by_line.items()]
    polygons = np.array([Polygon(rim) for rim in rims], dtype=object)
    # A polygon with no area still joins its neighbours.
    has_area = shapely.area(polygons) > LEAST_AREA
    if not has_area.any():
        raise InputError(f"{path}: it has no polygons ('p' lines) to stand on. Is the file cut short?")
    part_of = _parts(rims)
    return [polygons[has_area & (part_of == part)] for part in np.unique(part_of[has_area])]


def _vertex(fields: list[str], where: str) -> Point:
    try:
        x, y, z = map(float, fields)
    except ValueError as error:
        raise InputError(
            f"{where}: a vertex is three numbers, as in 'v 10.5 -20 0', not {' '.join(fields)!r:.60}. "
            "Correct that line."
        ) from error
    if not all(math.isfinite(value) and abs(value) <= FARTHEST_VERTEX for value in (x, y, z)):
        raise InputError(f"{where}: this vertex lies outside the game's world. Correct that line.")
    return x, y, z


def _corners(fields: list[str], where: str) -> list[int]:
    try:
        first, second, third, *more = map(int, fields)
    except ValueError as error:
        raise InputError(
            f"{where}: a polygon is three or more vertex numbers, as in 'p 0 1 2', "
            f"not {' '.join(fields)!r:.60}. Correct that line."
        ) from error
    return [first, second, third, *more]


def _rim(corners: list[int], vertices: list[Point], where: str) -> list[Point]:
    for corner in corners:
        if not 0 <= corner < len(vertices):
            raise InputError(
                f"{where}: there is no vertex {corner}; the {len(vertices)} vertices count from 0. "
                "Correct that line."
            )
    rim = [vertices[corner] for corner in corners]
    outline = shapely.multipoints(rim).convex_hull
    if outline.area > LEAST_AREA and not Polygon(rim).is_valid:
        raise InputError(f"{where}: this polygon crosses itself. List its vertices in order around it.")
    return rim


def _parts(rims: list[list[Point]]) -> np.ndarray:
    """For each polygon, the number of the part that it belongs to. Neighbours share an edge."""
    first_with_edge: dict[frozenset[Point], int] = {}
    neighbours = [
        (index, first_with_edge.setdefault(frozenset(edge), index))
        for index, rim in enumerate(rims)
        for edge in zip(rim, [*rim[1:], rim[0]], strict=True)
    ]
    ones, others = np.array(neighbours).T
    touching = csr_array((np.ones(len(ones)), (ones, others)), shape=(len(rims), len(rims)))
    _, part_of = connected_components(touching, directed=False)
    return part_of
