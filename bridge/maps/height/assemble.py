"""From columns, devices and places to a whole Map with height."""

import math
from random import Random

import numpy as np
import shapely
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from bridge.game.constants import BODY_HALF_HEIGHT, STEP_HEIGHT
from bridge.gamebots.class_names import item_of
from bridge.maps.check import LEAST_STARTS
from bridge.maps.errors import MapError
from bridge.maps.flatten import Shapes
from bridge.maps.height import devices, rasterize
from bridge.maps.height.devices import feet_of, point_over
from bridge.maps.height.editing import Numbers, add_floors, copy_of
from bridge.maps.height.ground import NOWHERE, Ground, walk
from bridge.maps.height.known_links import follow_links, lay_floor_under
from bridge.maps.height.named_points import NamedPoints
from bridge.maps.height.routes import BESIDE_DEVICE, Routes, make_routes
from bridge.maps.height.sight import infer_sight
from bridge.maps.model import Height, Item, LinkKind, Map, Point, Start
from bridge.maps.place_items import VIEW_RANGE, VIEWS, deal_items, spread_places
from bridge.maps.points import ITEM_SPOT_NAME, START_NAME, PointsFile, key_of
from bridge.maps.shapes import Mask
from bridge.navigation.atlas import EXTRA_COSTS
from bridge.space.columns import Columns, ground_for_body, pack
from bridge.support.files import validate

SIGHT_CELL = 8.0  # of level geometry
WALKING_CELL = 16.0
LONGEST_ROUND_TRIP = 9000.0  # from the middle of a map to a place that Smith chooses, and back


def from_navmesh(name: str, parts: list[Shapes], file: PointsFile | None, random: Random) -> Map:
    points = NamedPoints(file or PointsFile(navpoints={}))
    rims = [shapely.get_coordinates(polygon, include_z=True)[:-1] for part in parts for polygon in part]
    triangles = np.array([rim[[0, index - 1, index]] for rim in rims for index in range(2, len(rim))])
    walking = rasterize.columns_over_floors(triangles, np.array([*points.points.values()]).reshape(-1, 3))
    lay_floor_under(walking, points.standing())
    height = Height.model_construct(source="navmesh_and_points" if file else "navmesh")
    return _from_points(name, walking, None, height, file, random)


def from_geometry(name: str, triangles: Numbers, file: PointsFile | None, random: Random) -> Map:
    walking = rasterize.room_for_a_body(rasterize.columns_between(triangles, WALKING_CELL))
    sight = rasterize.columns_between(triangles, SIGHT_CELL)
    return _from_points(name, walking, sight, Height.model_construct(source="geometry"), file, random)


def from_rooms(map: Map, height: Height) -> Map:
    """An author is told of whatever is out of reach, where an import would leave it out."""
    sight = rasterize.columns_in_rooms(height.rooms)
    for lift in height.lifts:
        devices.open_shaft(sight, lift)
    walking = rasterize.room_for_a_body(sight)
    for lift in height.lifts:
        devices.open_shaft(walking, lift)
    _check_devices(Ground(walking), height)
    places = {f"starts[{index}]": start.position for index, start in enumerate(map.starts)}
    places |= {f"items[{index}]": item.position for index, item in enumerate(map.items)}
    places |= {f"bases[{index}]": base for index, base in enumerate(map.bases or ())}
    places |= {f"height.doors[{index}]": door.position for index, door in enumerate(height.doors)}
    feet = np.array([feet_of(point) for point in places.values()]).reshape(-1, 3)
    routes = make_routes(walking, height, [], feet)
    for (field, point), found in zip(places.items(), routes.ground.nearest(feet), strict=True):
        if found == NOWHERE or not routes.main[found]:
            raise MapError(
                f"{field}: {point} is not on a floor that can be reached and left again. Its z is that of "
                f"a body's centre, {BODY_HALF_HEIGHT:g} over the floor. Move it, or make a way there."
            )
    return finished(map, height.model_copy(update={"rooms": ()}), walking, sight, routes)


def _check_devices(ground: Ground, height: Height) -> None:
    """The graph would leave out, without a word, a device that begins or ends off the floors."""
    ends = {
        f"lifts[{index}].exits[{number}]": point
        for index, lift in enumerate(height.lifts)
        for number, point in enumerate(lift.exits)
    }
    for index, pad in enumerate(height.pads):
        ends |= {f"pads[{index}].position": pad.position, f"pads[{index}].target": pad.target}
    ends |= {f"teleporters[{index}].position": each.position for index, each in enumerate(height.teleporters)}
    for field, point in ends.items():
        if ground.nearest(feet_of(point))[0] == NOWHERE:
            raise MapError(
                f"height.{field}: {point} is not on a floor. Move it into a room, "
                f"{BODY_HALF_HEIGHT:g} over the floor."
            )


def _from_points(
    name: str,
    walking: Columns,
    sight: Columns | None,
    height: Height,
    file: PointsFile | None,
    random: Random,
) -> Map:
    """Without `sight` the map is inferred, and its points and links may change its space."""
    points, inferred = NamedPoints(file or PointsFile(navpoints={})), sight is None
    ground = Ground(walking)
    lifts = points.lifts(ground)
    for lift in lifts:
        devices.build_landings(walking, lift)
    leaps = follow_links(walking, points.links(), inferred)
    for lift in lifts:
        devices.open_shaft(walking, lift)
    pads = tuple(filter(None, (devices.aimed(walking, pad, inferred) for pad in points.pads(ground))))
    whole = Ground(walking)
    found_devices = {"pads": pads, "teleporters": points.teleporters(ground), "doors": points.doors(whole)}
    height = height.model_copy(update={"lifts": lifts, **found_devices})
    routes = make_routes(walking, height, leaps, points.standing())
    if sight is None:
        sight = infer_sight(_with_all_floors(walking, whole, points.standing()), points.lines())
    for lift in lifts:
        devices.open_shaft(sight, lift)

    ground = routes.ground
    if file:
        wanted = [points.points[each] for each in points.named(START_NAME)]
        starts = [settled(ground, point) for point in wanted]
        unused = tuple(point for point, start in zip(wanted, starts, strict=True) if start is None)
        if len(wanted) - len(unused) < LEAST_STARTS:
            raise MapError(
                f"only {len(wanted) - len(unused)} of the {len(wanted)} starts in its points file stand on "
                f"floors that lead to each other, and it needs {LEAST_STARTS}. Are all its files one map's?"
            )
        known = {key_of(item.navpoint): item_of(item.type) for item in file.items}
        spots = {
            each: settled(ground, points.points[each]) or points.points[each]
            for each in sorted({*points.named(ITEM_SPOT_NAME), *known})
        }
        items = [
            Item(kind=kind, weapon=weapon, position=spots.pop(each)) for each, (kind, weapon) in known.items()
        ]
        free = list(spots.values())
    elif not routes.links:
        raise MapError("it has no floor large enough to play on. Is it in the game's units?")
    else:
        nodes = np.array([*map(feet_of, routes.nodes)]).reshape(-1, 3)
        area = routes.main.sum() * walking.cell**2
        found = ground.nearest(nodes)
        roomy = nodes[_central(routes, routes.main[found]) & (ground.clearance[found] >= walking.cell)]
        start_spots, item_spots = spread_places(roomy, area, random)
        starts, free = [*map(point_over, start_spots)], [*map(point_over, item_spots)]
        items, unused = [], ()
    content = {
        "name": name,
        "starts": [Start(position=start, yaw=most_open_yaw(walking, start)) for start in starts if start],
        "items": [*items, *deal_items(free, random)],
    }
    bases = [settled(ground, base) for base in file.bases] if file else []
    placed = validate(Map, content, name).with_found_bases(bases)
    height = height.model_copy(update={"items_by_lot": bool(free), "unused_starts": unused})
    return finished(placed, height, walking, sight, routes)


def _with_all_floors(walking: Columns, whole: Ground, places: Numbers) -> Columns:
    """With the floors of `whole` that hold a place. Sight passes over those that no body gets to."""
    held, floors = whole.nearest(places), copy_of(walking)
    wanted = np.isin(whole.part, whole.part[held[held != NOWHERE]])
    add_floors(floors, whole.column[wanted], whole.places[wanted, 2])
    return floors


def _central(routes: Routes, in_play: Mask) -> Mask:
    """The nodes `in_play` that are a short trip from the most central. A navmesh covers scenery too."""
    (starts, ends), points = np.array([*routes.links], np.int32).reshape(-1, 2).T, np.array(routes.nodes)
    costs = np.linalg.norm(points[starts] - points[ends], axis=1) + 1
    costs += [EXTRA_COSTS[kind] for kind in routes.links.values()]
    ways = dijkstra(csr_array((costs, (starts, ends)), shape=(len(points),) * 2))
    near = ways + ways.T < LONGEST_ROUND_TRIP
    return np.asarray(near[(near & in_play).sum(axis=1).argmax()] & in_play)


def settled(ground: Ground, point: Point) -> Point | None:
    """The nearest place to stand, which is on the very spot if a body fits there."""
    x, y, _ = point
    (found,) = ground.nearest(feet_of(point))
    if found == NOWHERE:
        return None
    feet = ground.places[found]
    floor = ground_for_body(ground.columns, complex(round(x), round(y)), feet[2], STEP_HEIGHT)
    return point_over(np.array([x, y, floor]) if floor >= feet[2] - STEP_HEIGHT else feet)


def most_open_yaw(walking: Columns, point: Point) -> float:
    feet = feet_of(point)

    def openness(yaw: float) -> float:
        course = np.array([math.cos(math.radians(yaw)), math.sin(math.radians(yaw)), 0])
        return round(math.dist(feet, walk(walking, feet, feet + course * VIEW_RANGE)))

    return max((view * 360 / VIEWS for view in range(VIEWS)), key=openness)


def finished(map: Map, height: Height, walking: Columns, sight: Columns, routes: Routes) -> Map:
    if len(map.starts) < LEAST_STARTS:
        raise MapError(
            f"{map.name} has room for fewer than {LEAST_STARTS} starts on floors that lead to each other."
        )
    links = sorted(routes.links.items())
    made = {
        "link_kinds": tuple((*link, kind) for link, kind in links if kind is not LinkKind.WALK),
        "teleporters": tuple(
            each.model_copy(update={"target": _arrival(routes.ground, each.target)})
            for each in height.teleporters
        ),
        "walking": pack(walking),
        "sight": pack(sight),
    }
    return Map(
        format=2,
        name=map.name,
        nodes=routes.nodes,
        links=tuple(link for link, _ in links),
        starts=map.starts,
        items=map.items,
        bases=map.bases,
        height=Height(**dict(height) | made),
    )


def _arrival(ground: Ground, target: Point) -> Point:
    """Clear of any teleporter that leads back."""
    (found,) = ground.nearest(feet_of(target), BESIDE_DEVICE)
    return target if found == NOWHERE else point_over(ground.places[found])
