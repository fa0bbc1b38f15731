"""What the points and links of a server show that a navmesh does not: more floor, drops and jumps."""

import math
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from bridge.game.constants import STEP_HEIGHT
from bridge.maps.height.editing import Numbers, lay_floor
from bridge.maps.height.ground import NOWHERE, Ground, can_walk, walk
from bridge.maps.height.leaps import Passage, has_room, leap_over, make_room
from bridge.space.columns import Columns

PATH_RADIUS = 35.0
GENTLE_SLOPE = 0.25
STEEPEST_SLOPE = 1.0
ON_THE_MESH = 45.0
DEEPEST_KNOWN_DROP = 2000.0  # it costs half of a new body's health


class KnownLink(NamedTuple):
    start: Numbers
    end: Numbers
    both_ways: bool  # known to be passable back as well
    jumps: bool  # an end is a jump spot


def lay_floor_under(walking: Columns, places: Numbers) -> None:
    """A navigation point stands on a floor, even where the navmesh has none."""
    for place in places[Ground(walking).nearest(places, ON_THE_MESH) == NOWHERE]:
        lay_floor(walking, place, place, PATH_RADIUS)


def follow_links(walking: Columns, links: list[KnownLink], inferred: bool) -> list[Passage]:
    """The drops and jumps among `links`. An `inferred` map gets the floor and the air that they need."""
    ground = Ground(walking)
    ends = ground.nearest(np.array([(link.start, link.end) for link in links])).reshape(-1, 2)
    placed = [
        (link._replace(start=ground.places[one], end=ground.places[other]), *ground.part[[one, other]])
        for link, (one, other) in zip(links, ends, strict=True)
        if NOWHERE not in (one, other)
    ]
    placed.sort(key=lambda each: (each[0].jumps, math.dist(each[0].start, each[0].end)))
    joined = DisjointSet(ground.part[ends.ravel()].tolist())
    for link, one, other in placed if inferred else ():
        apart = not joined.connected(one, other)
        if not can_walk(walking, link.start, link.end) and _lay_missing_floor(walking, link, apart):
            joined.merge(one, other)
    leaps = []
    for link, _, _ in placed:
        leap = None if can_walk(walking, link.start, link.end) else _leap_along(walking, link)
        if leap and inferred:
            make_room(walking, leap)
        if leap and has_room(walking, leap):
            leaps.append(leap)
    return leaps


def _lay_missing_floor(walking: Columns, link: KnownLink, apart: bool) -> bool:
    """Only a link that must be a walk gets a steep ramp. Says whether the link can now be walked."""
    edge, far_edge = walk(walking, link.start, link.end), walk(walking, link.end, link.start)
    gap = (far_edge - edge) @ _course(link)
    if link.jumps and (not apart or _leap_along(walking, link)):
        return False
    slope = STEEPEST_SLOPE if (link.both_ways or apart) and not link.jumps else GENTLE_SLOPE
    if gap <= 0 or abs(far_edge[2] - edge[2]) > STEP_HEIGHT + slope * gap:
        return False
    lay_floor(walking, edge, far_edge, PATH_RADIUS)
    return can_walk(walking, link.start, link.end)


def _leap_along(walking: Columns, link: KnownLink) -> Passage | None:
    course = _course(link)
    edge, far_edge = walk(walking, link.start, link.end), walk(walking, link.end, link.start)
    if (far_edge - edge) @ course < 0:  # the upper floor overhangs the lower
        if far_edge[2] < edge[2]:
            far_edge = walk(walking, link.end, edge + course * walking.cell)
        else:
            edge = walk(walking, link.start, far_edge - course * 2 * walking.cell)
    return leap_over(walking, edge, far_edge, course, DEEPEST_KNOWN_DROP)


def _course(link: KnownLink) -> Numbers:
    level = (link.end - link.start) * (1, 1, 0)
    course: Numbers = level / (np.linalg.norm(level) or 1)
    return course
