"""Keeping a bot that steers away from ledges.

A handshake tells no ledges, only links. So it keeps near them, and nearer still where it has fallen.
"""

from typing import Annotated

from bridge.jit import compiled
from bridge.navigation.atlas import NO_NODE, HeightAtlas
from bridge.navigation.paths import Pathfinder, nearest_walk
from bridge.records import Array, Record
from bridge.space.geometry import Vector, dot, nearest_on_segment, squared, unit
from bridge.world import NOBODY, EventKind, Observation

MAX_FALLS = 16
LOOK_AHEAD = 150.0  # a little more than it runs between two decisions
LEEWAY = 130.0
LEEWAY_AT_A_LEDGE = 25.0
LEDGE_RANGE = 450.0
DANGEROUS_SPEED = -700.0


class Falls(Record):
    footing: Vector  # where it last stood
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
        falls.footing = observation.me.position


@compiled
def safe_course(
    falls: Falls, finder: Pathfinder, atlas: HeightAtlas, observation: Observation, course: Vector
) -> Vector:
    """`course`, or if that leaves the links behind, the nearest to it that does not."""
    me, now, leeway = observation.me, observation.time, LEEWAY
    for place in falls.places[: min(falls.count, MAX_FALLS)]:
        if squared(place - me.position) < LEDGE_RANGE**2:
            leeway = LEEWAY_AT_A_LEDGE
    ahead = me.position + course * LOOK_AHEAD
    start, end, apart = nearest_walk(finder, atlas, ahead, me.z, False, now)
    if apart <= leeway or start == NO_NODE:
        return course
    start, end, apart = nearest_walk(finder, atlas, me.position, me.z, False, now)
    if apart > LEEWAY == leeway:
        return course  # no link near it shows the way
    one, other = atlas.nodes[start].position, atlas.nodes[end].position
    along = unit(other - one) * (LOOK_AHEAD if dot(other - one, course) >= 0 else -LOOK_AHEAD)
    onward = nearest_on_segment(me.position + along, one, other) - me.position
    if squared(onward) < (LOOK_AHEAD / 3) ** 2:  # the link ends here
        onward = nearest_on_segment(me.position - along, one, other) - me.position
    return unit(onward)
