"""Surveying a map with height: from a server's graph and its traces to a Map that the arena plays."""

import itertools
from collections.abc import Sequence

import numpy as np

from bridge.game.capacities import MAX_DEVICES
from bridge.game.constants import BODY_HALF_HEIGHT, BODY_HEIGHT
from bridge.maps.height import assemble, rasterize
from bridge.maps.height.devices import (
    aimed,
    arc_of,
    build_landings,
    feet_of,
    make_room_for_flight,
    open_shaft,
)
from bridge.maps.height.editing import Numbers, columns_along, open_spans
from bridge.maps.height.ground import NOWHERE, Ground
from bridge.maps.height.known_links import KnownLink, follow_links, lay_floor_under
from bridge.maps.height.leaps import LANE, Passage
from bridge.maps.height.routes import make_routes
from bridge.maps.model import Height, JumpPad, LinkKind, Map, Point, Start
from bridge.navigation.flight import HIGHEST_JUMP
from bridge.space.columns import Columns
from bridge.survey import devices
from bridge.survey.movers import Mover

DEADLY_DEPTH = 300.0  # under the lowest navigation point


def fixed_points(routes: Map, movers: Sequence[Mover]) -> list[Point]:
    """The navigation points that no door or lift can cover."""
    markers = {mover.marker[:2] for mover in movers}
    markers |= {routes.nodes[centre][:2] for centre in devices.links_of_kind(routes, LinkKind.LIFT)}
    return [node for node in routes.nodes if node[:2] not in markers]


def map_with_height(routes: Map, movers: Sequence[Mover], sight: Columns, mover_hits: Numbers) -> Map:
    """`routes` is the server's graph, with its starts and items. `sight` is as the traces found it."""
    lifts = tuple(devices.find_lifts(routes, movers, Ground(sight)))
    door_movers = [mover for mover in movers if mover.is_door][:MAX_DEVICES]
    devices.clear_movers(sight, mover_hits, lifts, door_movers)
    doors = tuple(filter(None, (devices.fit_door(sight, mover) for mover in door_movers)))
    for lift in lifts:
        open_shaft(sight, lift)

    walking = rasterize.room_for_a_body(sight)
    standing = _feet(fixed_points(routes, movers))
    lay_floor_under(walking, standing)
    for lift in lifts:
        build_landings(walking, lift)
    leaps = _follow_the_servers_links(walking, routes)
    for lift in lifts:
        open_shaft(walking, lift)
    ground = Ground(walking)
    height = Height.model_construct(
        source="survey",
        lifts=lifts,
        doors=doors,
        pads=tuple(filter(None, (_flown(walking, pad) for pad in devices.find_pads(routes, ground)))),
        teleporters=tuple(devices.find_teleporters(routes, ground)),
        kill_z=float(round(standing[:, 2].min() - DEADLY_DEPTH)),
    )
    flights = [np.array([leap.start, leap.end]) for leap in leaps] + [*map(arc_of, height.pads)]
    _deepen_pits(walking, flights, standing, height.kill_z - BODY_HEIGHT)

    places = [each.position for group in (routes.starts, routes.items, doors) for each in group]
    made = make_routes(walking, height, leaps, _feet([*places, *(routes.bases or ())]))
    _fill_hidden_pits(walking, height.kill_z)
    bodies = made.ground
    open_spans(
        sight, bodies.column, bodies.places[:, 2] + BODY_HALF_HEIGHT, bodies.places[:, 2] + BODY_HEIGHT
    )
    starts = {start.position: assemble.settled(bodies, start.position) for start in routes.starts}
    placed = Map(
        name=routes.name,
        starts=tuple(
            Start(position=at, yaw=assemble.most_open_yaw(walking, at)) for at in starts.values() if at
        ),
        items=tuple(
            item.model_copy(update={"position": assemble.settled(bodies, item.position) or item.position})
            for item in routes.items
        ),
    )
    placed = placed.with_found_bases(assemble.settled(bodies, base) for base in routes.bases or ())
    unused = tuple(told for told, at in starts.items() if at is None)
    return assemble.finished(
        placed, height.model_copy(update={"unused_starts": unused}), walking, sight, made
    )


def _feet(points: Sequence[Point]) -> Numbers:
    return np.array([*map(feet_of, points)]).reshape(-1, 3)


def _follow_the_servers_links(walking: Columns, routes: Map) -> list[Passage]:
    """The drops and jumps. Where the columns are too coarse for a link between two floors, they give way."""
    kinds = {(start, end): kind for start, end, kind in routes.height.link_kinds} if routes.height else {}
    lifts, feet = devices.links_of_kind(routes, LinkKind.LIFT), _feet(routes.nodes)
    walks = {link for link in routes.links if link not in kinds}
    links = {
        (start, end): KnownLink(
            feet[start],
            feet[end],
            both_ways={(start, end), (end, start)} <= walks,
            jumps=(start, end) not in walks,
        )
        for start, end in routes.links
        if kinds.get((start, end), LinkKind.WALK) < LinkKind.LIFT and start not in lifts and end not in lifts
    }
    ground = Ground(walking)
    part = np.append(ground.part, NOWHERE)[ground.nearest(feet)]
    leaps = follow_links(walking, [*links.values()], inferred=False)
    ends = ground.nearest(np.array([(leap.start, leap.end) for leap in leaps])).reshape(-1, 2)
    joined = {*map(tuple, ground.part[ends].tolist())}
    missing = [
        link
        for (start, end), link in links.items()
        if part[start] != part[end] and (part[start], part[end]) not in joined
    ]
    return leaps + follow_links(walking, missing, inferred=True)


def _flown(walking: Columns, pad: JumpPad) -> JumpPad | None:
    if flown := aimed(walking, pad, inferred=False):
        return flown
    if flown := aimed(walking, pad, inferred=True):
        make_room_for_flight(walking, flown)
    return flown


def _deepen_pits(walking: Columns, flights: list[Numbers], standing: Numbers, deadly: float) -> None:
    """Ground with no way back gets walled off, up to its ceiling. Under a flight it must kill instead."""
    ground = Ground(walking)
    held = ground.nearest(standing)
    unvisited = ~np.isin(ground.part, ground.part[held[held != NOWHERE]])
    unvisited &= np.diff(ground.column, prepend=NOWHERE) != 0  # and has nothing under it
    for flight in flights:
        lane = [columns_along(walking, *leg, LANE)[0] for leg in itertools.pairwise(flight)]
        lowest = flight[:, 2].min()
        pit = unvisited & np.isin(ground.column, np.concatenate(lane))
        pit &= (ground.places[:, 2] < lowest - HIGHEST_JUMP) & (ground.ceilings > lowest)
        open_spans(walking, ground.column[pit], np.full(pit.sum(), deadly), ground.ceilings[pit])


def _fill_hidden_pits(walking: Columns, kill_z: float) -> None:
    """Those that no body can fall into, such as the void behind a crack, would only clutter every picture."""
    ground = Ground(walking)
    floors = ground.places[:, 2]
    safe = floors + BODY_HALF_HEIGHT > kill_z
    lowest_ledge = np.full(walking.width * walking.depth, np.inf)
    np.minimum.at(lowest_ledge, ground.column[safe], floors[safe])
    beside = lowest_ledge[ground.column[:, None] + (1, -1, walking.width, -walking.width)].min(axis=1)
    ground.keep(safe | np.isin(ground.part, ground.part[beside + BODY_HEIGHT <= ground.ceilings]))
