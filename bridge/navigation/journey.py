"""Following a path on a map with height: walks, drops, jumps, lifts, pads and teleporters.

A leg is the link into the waypoint. Everything is judged from Observations alone.
"""

from typing import Annotated

from bridge.game.constants import STEP_HEIGHT
from bridge.jit import compiled
from bridge.maps.model import LinkKind
from bridge.navigation.atlas import NO_LINK, NO_NODE, HeightAtlas
from bridge.navigation.leaping import JumpState, fly, is_poised, run_off_the_edge, take_off
from bridge.navigation.paths import (
    Pathfinder,
    best_ends,
    distance_to_link,
    find_path,
    link_between,
    note_failure,
    way_onto,
)
from bridge.orders import Move, Orders
from bridge.records import Array, Record
from bridge.space.geometry import Vector, heading, length, nearest_on_segment, squared, unit
from bridge.world import Observation, Self

MAX_PATH = 128  # a longer way is planned again from its end
LOOK_AHEAD = 3  # waypoints that one decision can pass
ON_THE_LEG = 35.0
AT_TAKE_OFF = 40.0
PAST_TAKE_OFF = 14.0  # a body stops a little short of where it is sent
RETRY_TIME = 1.5
RETRY_SHIFT = 18.0
RETRY_TURN = 2.4  # radians, so that no two tries begin at one spot
OFF_THE_LEG = 220.0
SAME_FLOOR = 70.0
BELOW_THE_LEG = 45.0  # a little more than a step
ON_THE_LIFT = 90.0
LIFT_QUEUE = 170.0  # it waits no nearer than this for a lift that is up
GOAL_MOVED = 60.0
OFF_THE_GRAPH = 40.0
LONGEST_LEG = 9.0  # seconds, a wait for a lift included


class Journey(Record):
    planned: bool
    goal: Vector
    goal_z: float
    planned_goal: Vector  # where the goal was then
    planned_z: float
    leaves_the_graph: bool  # on the way to the goal
    count: int
    path: Annotated[Array[int], MAX_PATH]
    kinds: Annotated[Array[int], MAX_PATH]  # of the link into each node of the path
    at: int  # the waypoint's place in `path`; `count` when the goal itself is next
    leg_time: float  # when this leg began
    jump: JumpState  # on this leg
    failed_jumps: int
    retry_until: float  # till then it takes off from another spot than the last time
    waiting: bool  # for a lift
    last_z: float  # at the last decision
    last_time: float
    finder: Pathfinder


@compiled
def end_journey(journey: Journey) -> None:
    journey.planned = journey.waiting = False


@compiled
def is_committed(journey: Journey, atlas: HeightAtlas, me: Self, now: float) -> bool:
    """Whether it is in the middle of a leap or a ride."""
    if not journey.planned or now > journey.leg_time + LONGEST_LEG:
        return False
    kind = _kind_into(journey, journey.at)
    if kind == LinkKind.LIFT:
        return squared(atlas.nodes[journey.path[journey.at - 1]].position - me.position) < ON_THE_LIFT**2
    return me.z_velocity != 0 and (
        kind != LinkKind.WALK or _kind_into(journey, journey.at + 1) != LinkKind.WALK
    )


@compiled
def note_setback(journey: Journey, atlas: HeightAtlas, now: float) -> None:
    """Count it against this leg's link, and plan afresh."""
    joining = journey.at == 0 < journey.count
    link = way_onto(journey.path[0]) if joining else _link_into(journey, atlas, journey.at)
    if journey.planned and link != NO_LINK:
        note_failure(journey.finder, link, now)
        if _kind_into(journey, journey.at) == LinkKind.JUMP:
            journey.failed_jumps, journey.retry_until = journey.failed_jumps + 1, now + RETRY_TIME
    end_journey(journey)


@compiled
def set_course(
    journey: Journey, atlas: HeightAtlas, me: Self, goal: Vector, goal_z: float, now: float
) -> None:
    """Plan, unless the present plan leads there and still holds."""
    if journey.planned:
        _advance(journey, atlas, me, now)
        if _has_strayed(journey, atlas, me, now):
            note_setback(journey, atlas, now)
    journey.goal, journey.goal_z = goal, goal_z
    moved = squared(journey.planned_goal - goal) + (journey.planned_z - goal_z) ** 2 > GOAL_MOVED**2
    if journey.planned and not moved and journey.at < MAX_PATH:
        return
    journey.planned, journey.planned_goal, journey.planned_z, journey.count = True, goal, goal_z, 0
    _begin_leg(journey, 0, now)
    entry, way_off, apart = best_ends(journey.finder, atlas, me.position, me.z, goal, goal_z, now)
    journey.leaves_the_graph = apart > OFF_THE_GRAPH
    if entry != NO_NODE:
        journey.count = find_path(journey.finder, atlas, entry, way_off, now, journey.path)
    for at in range(1, journey.count):
        journey.kinds[at] = atlas.exits[_link_into(journey, atlas, at)].kind


@compiled
def follow(journey: Journey, atlas: HeightAtlas, observation: Observation, orders: Orders) -> None:
    me, now = observation.me, observation.time
    _advance(journey, atlas, me, now)
    at, journey.waiting = journey.at, False
    kind, onward = _kind_into(journey, at), _kind_into(journey, at + 1)
    climb, period = me.z - journey.last_z, now - journey.last_time
    orders.move = Move.RUN
    orders.first, orders.first_z = _place(journey, atlas, at)
    orders.second, orders.second_z = _place(journey, atlas, at + 1 if onward <= LinkKind.DROP else at)
    if at < journey.count and atlas.on_lift[journey.path[at]] and kind == LinkKind.WALK:
        journey.waiting = _is_lift_up(observation, orders.first)
        if journey.waiting and squared(orders.first - me.position) < (2 * LIFT_QUEUE) ** 2:
            orders.first = orders.second = orders.first + unit(me.position - orders.first) * LIFT_QUEUE
    elif kind == LinkKind.LIFT and me.z_velocity == 0:
        if not _is_time_to_step_off(me.z - orders.first_z, climb):
            orders.first = orders.second = atlas.nodes[journey.path[at - 1]].position
    elif kind == LinkKind.DROP and me.z_velocity == 0 and me.z > orders.first_z + STEP_HEIGHT:
        orders.second = orders.first
        if not atlas.on_lift[journey.path[at]]:
            run_off_the_edge(me, atlas.nodes[journey.path[at - 1]].position, orders)
    elif kind == LinkKind.JUMP and not journey.jump.is_made and me.z_velocity == 0:
        take_off(journey.jump, me, now, period, orders)
    elif kind != LinkKind.WALK and me.z_velocity != 0:
        fly(journey.jump, me, now, period, orders)
    elif onward == LinkKind.JUMP:
        spot = _take_off_spot(journey, orders.first, now)
        orders.first = orders.second = spot + unit(spot - me.position) * PAST_TAKE_OFF


@compiled
def _take_off_spot(journey: Journey, node: Vector, now: float) -> Vector:
    return (
        node + RETRY_SHIFT * heading(RETRY_TURN * journey.failed_jumps) if now < journey.retry_until else node
    )


@compiled
def _is_time_to_step_off(over_exit: float, climb: float) -> bool:
    """On a lift that moved by `climb` since the last decision. It may not stop at this exit."""
    soon = over_exit + climb
    return max(over_exit, soon) >= -STEP_HEIGHT and min(over_exit, soon) <= 2 * SAME_FLOOR


@compiled
def _is_lift_up(observation: Observation, centre: Vector) -> bool:
    """One that is near and out of view is high overhead."""
    for lift in observation.lifts[: observation.lift_count]:
        if squared(lift.position - centre) < ON_THE_LIFT**2:
            return lift.z > observation.me.z + 2 * STEP_HEIGHT
    return squared(centre - observation.me.position) < (2 * LIFT_QUEUE) ** 2


@compiled
def _advance(journey: Journey, atlas: HeightAtlas, me: Self, now: float) -> None:
    """Drop the waypoints that have been passed."""
    ahead = journey.at
    while ahead < min(journey.count, journey.at + LOOK_AHEAD):
        if _has_passed(journey, atlas, me, ahead, now):
            _begin_leg(journey, ahead + 1, now)
        elif _kind_into(journey, ahead + 1) == LinkKind.JUMP:
            return
        ahead += 1


@compiled
def _has_passed(journey: Journey, atlas: HeightAtlas, me: Self, at: int, now: float) -> bool:
    node, onward = atlas.nodes[journey.path[at]], _kind_into(journey, at + 1)
    end, end_z = _place(journey, atlas, at + 1)
    grounded, level = me.z_velocity == 0, abs(node.z - me.z) < SAME_FLOOR
    if onward == LinkKind.JUMP:
        near = AT_TAKE_OFF / 2 if now < journey.retry_until else AT_TAKE_OFF
        is_there = (
            grounded
            and level
            and squared(_take_off_spot(journey, node.position, now) - me.position) < near**2
        )
        return is_there and is_poised(me, end)
    if onward == LinkKind.LIFT:
        return me.z > node.z - SAME_FLOOR and squared(node.position - me.position) < (ON_THE_LIFT / 1.5) ** 2
    if onward == LinkKind.TELEPORTER:
        return squared(end - me.position) + (end_z - me.z) ** 2 < OFF_THE_LEG**2
    beside = squared(nearest_on_segment(me.position, node.position, end) - me.position)
    if onward == LinkKind.PAD:
        return me.z_velocity > 0 and me.z > node.z and beside < ON_THE_LIFT**2
    has_landed = grounded and me.z >= min(node.z, end_z) - STEP_HEIGHT
    if not has_landed and onward == LinkKind.WALK and _kind_into(journey, at) != LinkKind.WALK:
        return False
    return (
        beside < ON_THE_LEG**2 and min(node.z, end_z) - BELOW_THE_LEG < me.z < max(node.z, end_z) + SAME_FLOOR
    )


@compiled
def _has_strayed(journey: Journey, atlas: HeightAtlas, me: Self, now: float) -> bool:
    at = journey.at
    if me.z_velocity != 0:
        return False
    if now > journey.leg_time + LONGEST_LEG:
        return True
    _, z = _place(journey, atlas, at)
    if _link_into(journey, atlas, at) == NO_LINK:
        return abs(z - me.z) > OFF_THE_LEG + length(_place(journey, atlas, at)[0] - me.position) / 2
    kind = _kind_into(journey, at)
    if kind == LinkKind.PAD or (kind == LinkKind.JUMP and journey.jump.is_made):
        return not -STEP_HEIGHT <= me.z - z <= SAME_FLOOR or now > journey.leg_time + LONGEST_LEG / 3
    if kind == LinkKind.LIFT:
        centre = atlas.nodes[journey.path[at - 1]].position
        return abs(me.z - z) > SAME_FLOOR and squared(centre - me.position) > ON_THE_LIFT**2
    if kind == LinkKind.DROP:
        start, end = atlas.nodes[journey.path[at - 1]].position, atlas.nodes[journey.path[at]].position
        beside = squared(nearest_on_segment(me.position, start, end) - me.position)
        return me.z < z - 2 * SAME_FLOOR or beside > OFF_THE_LEG**2
    if kind != LinkKind.WALK:
        return False
    return distance_to_link(atlas, journey.path[at - 1], journey.path[at], me.position, me.z) > OFF_THE_LEG


@compiled
def _begin_leg(journey: Journey, at: int, now: float) -> None:
    journey.at, journey.leg_time = at, now
    journey.jump.is_made = journey.jump.has_run_up = False


@compiled
def _place(journey: Journey, atlas: HeightAtlas, at: int) -> tuple[Vector, float]:
    if at >= journey.count:
        return journey.goal, journey.goal_z
    return atlas.nodes[journey.path[at]].position, atlas.nodes[journey.path[at]].z


@compiled
def _link_into(journey: Journey, atlas: HeightAtlas, at: int) -> int:
    """NO_LINK for the way onto the graph and the way off it."""
    return link_between(atlas, journey.path[at - 1], journey.path[at]) if 0 < at < journey.count else NO_LINK


@compiled
def _kind_into(journey: Journey, at: int) -> int:
    return journey.kinds[at] if 0 < at < journey.count else LinkKind.WALK.value
