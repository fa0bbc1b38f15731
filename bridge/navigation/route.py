"""Following a route through the navigation graph, from one decision to the next."""

import math

from bridge.jit import compiled
from bridge.navigation.atlas import NO_LINK, NO_NODE, Atlas, nearest_link, next_node, route_length
from bridge.records import Record
from bridge.space.geometry import Vector, length, nearest_on_segment, squared

CUT_CORNER = 60.0  # this near the next leg, a node counts as passed
GOAL_MOVED = 40.0


class Route(Record):
    planned: bool
    goal: Vector
    last_node: int
    waypoint: int  # the node to run to now; NO_NODE when the goal itself is next


@compiled
def leads_to(route: Route, goal: Vector) -> bool:
    return route.planned and squared(route.goal - goal) < GOAL_MOVED**2


@compiled
def plan(route: Route, atlas: Atlas, here: Vector, z: float, goal: Vector, goal_z: float) -> None:
    """Join the graph at the link nearest here and leave it at the link nearest the goal.

    Where the two are the same link, or the graph has no route, the way is straight.
    """
    route.planned, route.goal, route.waypoint = True, goal, NO_NODE
    first, last = nearest_link(atlas, here, z), nearest_link(atlas, goal, goal_z)
    if first in (NO_LINK, last):
        return
    way_in, way_out = atlas.links[first], atlas.links[last]
    shortest = math.inf
    for entry in (way_in.start, way_in.end):
        to_entry = length(atlas.nodes[entry].position - here)
        if entry == way_in.start and not way_in.two_way and to_entry > CUT_CORNER:
            continue
        for way_off in (way_out.start, way_out.end):
            to_goal = length(goal - atlas.nodes[way_off].position)
            if way_off == way_out.end and not way_out.two_way and to_goal > CUT_CORNER:
                continue
            total = to_entry + route_length(atlas, entry, way_off) + to_goal
            if total < shortest:
                shortest, route.waypoint, route.last_node = total, entry, way_off


@compiled
def after_waypoint(route: Route, atlas: Atlas) -> int:
    return NO_NODE if route.waypoint == NO_NODE else next_node(atlas, route.waypoint, route.last_node)


@compiled
def advance(route: Route, atlas: Atlas, here: Vector) -> None:
    """Drop the waypoints that have been passed."""
    while route.waypoint != NO_NODE:
        following = after_waypoint(route, atlas)
        leg_end = route.goal if following == NO_NODE else atlas.nodes[following].position
        on_leg = nearest_on_segment(here, atlas.nodes[route.waypoint].position, leg_end)
        if squared(on_leg - here) > CUT_CORNER**2:
            return
        route.waypoint = following
