"""Lifts, doors, jump pads and teleporters, from a server's graph and from what the traces hit."""

import cmath
import math
from collections.abc import Iterator, Sequence

import numpy as np
import shapely

from bridge.game.capacities import MAX_DEVICES
from bridge.game.constants import BODY_HALF_HEIGHT, BODY_HEIGHT, STEP_HEIGHT
from bridge.maps.height.devices import feet_of, point_over
from bridge.maps.height.editing import HEADROOM, Numbers, columns_in_box, open_spans
from bridge.maps.height.ground import NOWHERE, Ground
from bridge.maps.model import Door, JumpPad, Lift, LinkKind, Map, Point, Teleporter
from bridge.maps.shapes import Indices
from bridge.space.columns import Columns, Face, column_at, first_solid, span_below
from bridge.survey.movers import Mover
from bridge.survey.spans import CELL

DROP_TO_FLOOR = 100.0  # a device's centre may be well above its floor
FARTHEST_EXIT = 450.0
MOST_EXITS = 16
LIFT_RADII = (40.0, 80.0)
MOVER_REACH = 500.0  # from its navigation point to its farthest edge
OVER_THE_HIGHEST_HIT = 128.0  # where the next level trace would have been
DOOR_HEIGHTS = (100.0, 2000.0)
DOOR_ANGLES = 36


def links_of_kind(routes: Map, kind: LinkKind) -> dict[int, list[int]]:
    """Their ends, by the node that they leave."""
    ends: dict[int, list[int]] = {}
    for start, end, found in routes.height.link_kinds if routes.height else ():
        if found is kind and (start in ends or len(ends) < MAX_DEVICES):
            ends.setdefault(start, []).append(end)
    return ends


def find_lifts(routes: Map, movers: Sequence[Mover], ground: Ground) -> Iterator[Lift]:
    """Each rests level with its lowest exit, wherever it was during the survey."""
    for centre in links_of_kind(routes, LinkKind.LIFT):
        x, y, _ = place = routes.nodes[centre]
        linked = sorted({end for link in routes.links if centre in link for end in link} - {centre})
        exits = [_on_the_floor(ground, routes.nodes[node]) for node in linked]
        exits = [each for each in exits if math.dist(each[:2], (x, y)) <= FARTHEST_EXIT]
        heights = sorted(z for _, _, z in exits)
        if not exits or heights[-1] - heights[0] <= 2 * STEP_HEIGHT:
            continue
        own = (each for each in movers if not each.is_door and math.dist(each.marker[:2], (x, y)) < CELL)
        mover = next(own, Mover(place, is_door=False))
        room = min(math.dist(each[:2], (x, y)) for each in exits) - 2 * STEP_HEIGHT
        exits.sort(key=lambda each: each[2])
        yield Lift(
            position=(round(x), round(y), heights[0]),
            exits=(*exits[:-1][: MOST_EXITS - 1], exits[-1]),
            radius=round(np.clip(room, *LIFT_RADII)),
            move_time=mover.move_time,
            open_time=mover.open_time,
        )


def find_pads(routes: Map, ground: Ground) -> Iterator[JumpPad]:
    """A pad throws to the highest point that it has a link to."""
    for start, ends in links_of_kind(routes, LinkKind.PAD).items():
        target = max((routes.nodes[end] for end in ends), key=lambda point: point[2])
        yield JumpPad(
            position=_on_the_floor(ground, routes.nodes[start]), target=_on_the_floor(ground, target)
        )


def find_teleporters(routes: Map, ground: Ground) -> Iterator[Teleporter]:
    """One with several partners leads to the first."""
    for start, (end, *_) in links_of_kind(routes, LinkKind.TELEPORTER).items():
        position, target = (_on_the_floor(ground, routes.nodes[node]) for node in (start, end))
        yield Teleporter(position=position, target=target)


def clear_movers(sight: Columns, hits: Numbers, lifts: Sequence[Lift], doors: Sequence[Mover]) -> None:
    """Open the space in which traces hit a lift or a door. Any other mover stays as it stood."""
    markers = np.array([*(lift.position for lift in lifts), *(door.marker for door in doors)]).reshape(-1, 3)
    if not (len(hits) and len(markers)):
        return
    tops = np.array([*(lift.top for lift in lifts), *(door.marker[2] for door in doors)])
    rise = np.maximum(np.maximum(markers[:, 2] - hits[:, 2:], hits[:, 2:] - tops), 0)
    level = np.linalg.norm(hits[:, None, :2] - markers[:, :2], axis=2)
    owners = np.hypot(level, rise).argmin(axis=1)
    for index, marker in enumerate(markers):
        own = hits[(owners == index) & (level[:, index] <= MOVER_REACH)]
        if not len(own):
            continue
        floor, top = marker[2] - BODY_HALF_HEIGHT, tops[index] - BODY_HALF_HEIGHT + HEADROOM
        if index >= len(lifts):
            beside = [span_below(sight, each, marker[2]) for each in _columns_over(sight, own, 2 * CELL)]
            ceilings = [high for low, high in beside if high > marker[2]]
            top = min(own[:, 2].max() + OVER_THE_HIGHEST_HIT, float(np.median(ceilings or [math.inf])))
        found = _columns_over(sight, own, CELL / 2 + 2)
        open_spans(sight, found, np.full(len(found), floor), np.full(len(found), top))


def fit_door(sight: Columns, mover: Mover) -> Door | None:
    """Across the narrowest place near its point. None if that is no doorway."""
    x, y, z = mover.marker
    floor, ceiling = span_below(sight, column_at(sight, complex(x, y)), z)
    if ceiling - floor < BODY_HEIGHT or ceiling < z:
        return None
    widths = []
    for shift in (0j, *(CELL / 2 * 1j**quarter for quarter in range(4))):
        for angle in range(DOOR_ANGLES):
            middle, way = complex(x, y) + shift, cmath.rect(MOVER_REACH, math.pi * angle / DOOR_ANGLES)
            (one, face), (other, far_face) = (
                first_solid(sight, middle, z, middle + each, z) for each in (way, -way)
            )
            if Face.NOTHING not in (face, far_face) and min(one, other) > 0:
                widths.append((round((one + other) * MOVER_REACH), middle + way * one, middle - way * other))
    if not widths:
        return None
    _, *jambs = min(widths, key=lambda width: width[0])
    first, second = (point_over(np.array([jamb.real, jamb.imag, floor])) for jamb in jambs)
    if first == second:
        return None
    height = float(np.clip(ceiling - floor, *DOOR_HEIGHTS))
    return Door(jambs=(first, second), height=height, move_time=mover.move_time, open_time=mover.open_time)


def _columns_over(columns: Columns, places: Numbers, margin: float) -> Indices:
    hull = shapely.MultiPoint(places[:, :2]).convex_hull.buffer(margin)
    found, centres = columns_in_box(columns, places.min(axis=0) - margin, places.max(axis=0) + margin)
    return np.asarray(found[shapely.intersects_xy(hull, centres.real, centres.imag)])


def _on_the_floor(ground: Ground, point: Point) -> Point:
    """It keeps its place, and takes the height of the floor there."""
    (found,) = ground.nearest(feet_of(point), DROP_TO_FLOOR)
    x, y, z = feet_of(point)
    return point_over(np.array([x, y, z if found == NOWHERE else ground.places[found, 2]]))
