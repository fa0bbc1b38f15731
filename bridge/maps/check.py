"""Whether a map's geometry makes sense. Each check raises a MapError for the first fault that it finds."""

import numpy as np
import shapely
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components
from shapely import Polygon

from bridge.game.constants import BODY_HALF_HEIGHT, BODY_RADIUS
from bridge.maps import shapes
from bridge.maps.errors import MapError
from bridge.maps.model import Floor, Map, Point

LEAST_STARTS = 2
SAME_SPOT = 1.0
OR_LEAVE_OUT = "or leave out 'nodes' and 'links' to have them made"


def check_layout(map: Map) -> None:
    """The floors are sound, and everything stands on one. There may be several, and no graph."""
    if not map.floors:
        raise MapError("floors: there is none, so there is nowhere to play. Add one with an 'outline'.")
    for index, floor in enumerate(map.floors):
        _check_floor(floor, f"floors[{index}]")
    if len(map.starts) < LEAST_STARTS:
        raise MapError(
            f"starts: a map needs at least {LEAST_STARTS}, and this has {len(map.starts)}. Add more."
        )
    if bool(map.nodes) != bool(map.links):
        raise MapError(f"{'links' if map.nodes else 'nodes'}: this is missing. Add it, {OR_LEAVE_OUT}.")
    nodes = {f"nodes[{index}]": node for index, node in enumerate(map.nodes)}
    for field, point in (_places(map) | nodes).items():
        _check_on_a_floor(point, map.floors, field)


def check_places(map: Map) -> None:
    """On a map of one floor, a body fits on every start and item and can walk from each to the others."""
    (floor,) = map.floors
    places = _places(map)
    spots = shapes.spots_of(places.values())
    parts = shapes.pieces(shapes.walkable(shapes.polygon_of(floor)))
    main = max((shapes.spots_inside(part, spots) for part in parts), key=np.sum, default=None)
    fields = list(places)
    for index, (field, (x, y, _)) in enumerate(places.items()):
        if not shapely.intersects_xy(parts, x, y).any():
            raise MapError(f"{field}: ({x:g}, {y:g}) is too near a wall. Keep it {BODY_RADIUS:g} units away.")
        if main is None or not main[index]:
            raise MapError(
                f"{field}: ({x:g}, {y:g}) cannot be reached from the rest of the map. "
                f"Move it, or make the way there more than {2 * BODY_RADIUS:g} units wide."
            )
        twins = np.flatnonzero(np.linalg.norm(spots[:index] - spots[index], axis=1) < SAME_SPOT)
        if len(twins):
            raise MapError(f"{field}: it stands on the same spot as {fields[twins[0]]}. Move one of them.")


def check_graph(map: Map) -> None:
    """On a map of one floor, a body can follow every link, and they lead to and from each start and item."""
    (floor,) = map.floors
    walkable = shapes.walkable(shapes.polygon_of(floor))
    nodes = shapes.spots_of(map.nodes)
    sources, targets = np.array(map.links, dtype=np.intp).reshape(-1, 2).T
    for index in np.flatnonzero(~shapes.lines_inside(walkable, nodes[sources], nodes[targets])):
        raise MapError(
            f"links[{index}]: {list(map.links[index])} goes through a wall, or within {BODY_RADIUS:g} units "
            f"of one. Remove it, {OR_LEAVE_OUT}."
        )
    places = _places(map)
    spots = shapes.spots_of(places.values())
    nearest = np.linalg.norm(spots[:, None] - nodes, axis=2).argmin(axis=1)
    linked = csr_array((np.ones(len(sources)), (sources, targets)), shape=(len(nodes), len(nodes)))
    _, part_of_node = connected_components(linked, connection="strong")
    parts = part_of_node[nearest]
    reached = shapes.lines_inside(walkable, spots, nodes[nearest]) & (parts == np.bincount(parts).argmax())
    for index in np.flatnonzero(~reached):
        raise MapError(
            f"{list(places)[index]}: it cannot be reached and left again along the links, each of which goes "
            f"one way. Give it a node with links both ways, {OR_LEAVE_OUT}."
        )


def _places(map: Map) -> dict[str, Point]:
    starts = {f"starts[{index}]": start.position for index, start in enumerate(map.starts)}
    items = {f"items[{index}]": item.position for index, item in enumerate(map.items)}
    return starts | items | {f"bases[{index}]": base for index, base in enumerate(map.bases or ())}


def _check_floor(floor: Floor, field: str) -> None:
    outline = _ring(floor.outline, f"{field}.outline")
    for index, corners in enumerate(floor.holes):
        if not outline.contains(_ring(corners, f"{field}.holes[{index}]")):
            raise MapError(
                f"{field}.holes[{index}]: it is not wholly inside the outline. "
                "Move it in, or cut its shape out of the outline."
            )
    space = shapes.polygon_of(floor)
    if not space.is_valid:
        raise MapError(
            f"{field}.holes: they overlap or touch each other or the outline{_where_invalid(space)}. "
            "Join them into one ring, or move them apart."
        )


def _ring(corners: tuple[tuple[float, float], ...], field: str) -> Polygon:
    if len(set(corners)) < 3:
        raise MapError(f"{field}: it encloses nothing. Give at least three different corners.")
    polygon = Polygon(corners)
    if not polygon.is_valid:
        raise MapError(
            f"{field}: it crosses itself{_where_invalid(polygon)}. List the corners in order around it."
        )
    return polygon


def _where_invalid(polygon: Polygon) -> str:
    _, _, place = shapely.is_valid_reason(polygon).removesuffix("]").partition("[")
    return f" at ({', '.join(f'{float(number):.0f}' for number in place.split())})" if place else ""


def _check_on_a_floor(point: Point, floors: tuple[Floor, ...], field: str) -> None:
    if any(shapes.stands_on(point, floor) for floor in floors):
        return
    x, y, z = point
    heights = [floor.z for floor in floors if shapely.intersects_xy(shapes.polygon_of(floor), x, y)]
    if not heights:
        raise MapError(f"{field}: ({x:g}, {y:g}) is inside a wall or outside the map. Move it onto a floor.")
    nearest = min(heights, key=lambda height: abs(height - z))
    raise MapError(
        f"{field}: z {z:g} is off the floor, which is at z {nearest:g} there. "
        f"Use z {nearest + BODY_HALF_HEIGHT:g}, the centre of a standing body."
    )
