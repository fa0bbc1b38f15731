"""Keeping a bot that leaves the links away from deadly ledges.

Its rays tell on which sides the floor falls away, and the graph whether there is safe ground down there.
What rays miss, such as lava that is level with the floor, it learns by being hurt.
"""

import math
from typing import Annotated

from bridge.game.constants import LEDGE_RAY_REACH, LEDGE_RAYS
from bridge.jit import compiled
from bridge.navigation.atlas import NO_NODE, HeightAtlas
from bridge.navigation.flight import DEEPEST_DROP
from bridge.navigation.paths import Pathfinder, nearest_walk
from bridge.navigation.squares import row_of_squares
from bridge.records import Array, Record
from bridge.space.geometry import Vector, angle_between, dot, heading, nearest_on_segment, squared, unit
from bridge.world import NOBODY, EventKind, Observation

MAX_FALLS = 16
LOOK_AHEAD = 150.0  # a little more than it runs between two decisions
BETWEEN_RAYS = math.tau / LEDGE_RAYS
ON_A_LINK = 40.0
WIDEST_LANDING = 150.0  # beside a link far below
WIDEST_TURN = -0.1  # its cosine
HELD_UP = 150.0
LEDGE_RANGE = 450.0
DANGEROUS_SPEED = -700.0


class Falls(Record):
    footing: Vector  # where it last stood
    was_at_a_ledge: bool  # there, and turned away from it
    falling_fast: bool  # at the last decision
    count: int  # ever; the oldest are overwritten
    places: Annotated[Array[Vector], MAX_FALLS]


@compiled
def note_falls(falls: Falls, observation: Observation) -> None:
    """Remember where it stood before a fall that hurt, or before a death that nobody caused."""
    for event in observation.events[: observation.event_count]:
        landed_hard = event.what == EventKind.HURT and event.player == NOBODY and falls.falling_fast
        if landed_hard or (event.what == EventKind.DIED and event.killer == NOBODY):
            falls.places[falls.count % MAX_FALLS] = falls.footing
            falls.count += 1
            break
    falls.falling_fast = observation.me.z_velocity < DANGEROUS_SPEED
    if observation.me.z_velocity == 0:
        falls.footing, falls.was_at_a_ledge = observation.me.position, False


@compiled
def safe_course(
    falls: Falls, finder: Pathfinder, atlas: HeightAtlas, observation: Observation, course: Vector
) -> Vector:
    """`course`, or if that is not safe, the nearest to it that is."""
    me = observation.me
    if me.z_velocity != 0:  # the rays reach no floor
        return unit(falls.footing - me.position) if falls.was_at_a_ledge else course
    for place in falls.places[: min(falls.count, MAX_FALLS)]:
        if squared(place - me.position) < LEDGE_RANGE**2:
            return _along_links(finder, atlas, observation, course)
    if not leads_off_a_ledge(atlas, observation, course):
        return course
    falls.was_at_a_ledge, ledges = True, observation.ledges
    best, nearest = 0j, WIDEST_TURN
    for ray in range(LEDGE_RAYS):
        way = me.facing * heading(ray * BETWEEN_RAYS)
        is_clear = not (ledges[ray - 1] or ledges[ray] or ledges[(ray + 1) % LEDGE_RAYS])
        if is_clear and dot(way, course) > nearest:
            best, nearest = way, dot(way, course)
    is_held_up = squared(me.velocity) < HELD_UP**2  # a wall stops a ray too
    return best if best != 0 and not is_held_up else _along_links(finder, atlas, observation, course)


@compiled
def leads_off_a_ledge(atlas: HeightAtlas, observation: Observation, course: Vector) -> bool:
    """Whether the floor falls away on that side, to where no link is.

    The rays beside the course count too, since one that passes over the corner of a pit meets floor.
    """
    me = observation.me
    nearest = round(angle_between(me.facing, course) / BETWEEN_RAYS)
    for ray in range(nearest - 1, nearest + 2):
        if observation.ledges[ray % LEDGE_RAYS]:
            reach = me.facing * heading(ray * BETWEEN_RAYS) * LEDGE_RAY_REACH
            if not _has_link_below(atlas, me.position + reach, me.z):
                return True
    return False


@compiled
def _has_link_below(atlas: HeightAtlas, position: Vector, z: float) -> bool:
    """The lower a link, the farther aside it may be: one that is level could be a bridge."""
    for row in range(3):
        for listed in row_of_squares(atlas.squares, position, row):
            node = atlas.squares.nodes[listed]
            one = atlas.nodes[node]
            if atlas.reachable[node] and -DEEPEST_DROP < one.z - z < LOOK_AHEAD:
                for end in atlas.walks[atlas.first_walk[node] : atlas.first_walk[node + 1]]:
                    other = atlas.nodes[end]
                    leeway = min(WIDEST_LANDING, ON_A_LINK + max(0.0, z - (one.z + other.z) / 2))
                    if (
                        squared(nearest_on_segment(position, one.position, other.position) - position)
                        < leeway**2
                    ):
                        return True
    return False


@compiled
def _along_links(finder: Pathfinder, atlas: HeightAtlas, observation: Observation, course: Vector) -> Vector:
    me, now = observation.me, observation.time
    start, end, apart = nearest_walk(finder, atlas, me.position + course * LOOK_AHEAD, me.z, False, now)
    if apart <= ON_A_LINK or start == NO_NODE:
        return course
    start, end, _ = nearest_walk(finder, atlas, me.position, me.z, False, now)
    one, other = atlas.nodes[start].position, atlas.nodes[end].position
    along = unit(other - one) * (LOOK_AHEAD if dot(other - one, course) >= 0 else -LOOK_AHEAD)
    onward = nearest_on_segment(me.position + along, one, other) - me.position
    if squared(onward) < (LOOK_AHEAD / 3) ** 2:  # the link ends here
        onward = nearest_on_segment(me.position - along, one, other) - me.position
    return unit(onward)
