"""Finding a way over the graph of a map with height, round the links that a pilot has learnt to avoid."""

import math
from typing import Annotated

from bridge.game.capacities import MAX_NODES
from bridge.jit import compiled
from bridge.navigation.atlas import NO_LINK, NO_NODE, HeightAtlas, next_node, route_length
from bridge.navigation.squares import NEARBY, row_of_squares
from bridge.records import Array, Record
from bridge.space.geometry import TINY, Vector, dot, length, scaled, squared

HEIGHT_WEIGHT = 4.0
HEIGHT_TOLERANCE = 25.0  # the ground under a link is not quite straight
MAX_FAILED_LINKS = 16
FAILURES_TO_AVOID = 2
AVOID_TIME = 60.0
AVOID_COST = 5000.0  # a link that is the only way is still taken


class FailedLink(Record):
    link: int  # an index of `atlas.exits`, or a `way_onto`
    failures: int
    until: float


class Visit(Record):
    cost: float
    previous: int
    waiting: bool


class Pathfinder(Record):
    failed: Annotated[Array[FailedLink], MAX_FAILED_LINKS]
    avoids_until: float  # no link is avoided after this
    visits: Annotated[Array[Visit], MAX_NODES]


@compiled
def link_between(atlas: HeightAtlas, start: int, end: int) -> int:
    for link in range(atlas.first_exit[start], atlas.first_exit[start + 1]):
        if atlas.exits[link].end == end:
            return link
    return NO_LINK


@compiled
def way_onto(node: int) -> int:
    """What stands for a link, where a bot fails to get to the node at which it would join the graph."""
    return NO_LINK - 1 - node


@compiled
def distance_to_link(atlas: HeightAtlas, start: int, end: int, position: Vector, z: float) -> float:
    one, other = atlas.nodes[start], atlas.nodes[end]
    along, climb = other.position - one.position, other.z - one.z
    share = min(1.0, max(0.0, dot(position - one.position, along) / (squared(along) + TINY)))
    rise = abs(one.z + climb * share - z) - HEIGHT_TOLERANCE - abs(climb) * share * (1 - share)
    beside = one.position + scaled(along, share) - position
    return math.sqrt(squared(beside) + (HEIGHT_WEIGHT * max(0.0, rise)) ** 2)


@compiled
def nearest_walk(
    finder: Pathfinder, atlas: HeightAtlas, position: Vector, z: float, as_goal: bool, now: float
) -> tuple[int, int, float]:
    """The ends of the nearest of `atlas.walks`, and the distance to it.

    A goal's must be reachable. Any other must not begin at a node that the bot keeps failing to get to.
    """
    start, end, least = NO_NODE, NO_NODE, math.inf
    for row in range(4):  # the three rows of squares around it, and failing those, everywhere
        if row == 3 and least < NEARBY:
            break
        for listed in row_of_squares(atlas.squares, position, row) if row < 3 else range(atlas.node_count):
            node = atlas.squares.nodes[listed]
            one = atlas.nodes[node]
            is_near = squared(one.position - position) + (one.z - z) ** 2 < NEARBY**2
            if (is_near or row == 3) and (atlas.reachable[node] or not as_goal):
                for other in atlas.walks[atlas.first_walk[node] : atlas.first_walk[node + 1]]:
                    apart = distance_to_link(atlas, node, other, position, z)
                    if apart < least and (as_goal or not _is_avoided(finder, way_onto(node), now)):
                        start, end, least = node, other, apart
    return start, end, least


@compiled
def best_ends(
    finder: Pathfinder, atlas: HeightAtlas, here: Vector, z: float, goal: Vector, goal_z: float, now: float
) -> tuple[int, int, float]:
    """Where to join the graph and where to leave it, and how far from it the goal is.

    The nodes are NO_NODE if the way is straight, or there is none.
    """
    first, second, _ = nearest_walk(finder, atlas, here, z, False, now)
    last, other, off_the_graph = nearest_walk(finder, atlas, goal, goal_z, True, now)
    entry, way_off, shortest = NO_NODE, NO_NODE, math.inf
    if NO_NODE in (first, last) or (first, second) in ((last, other), (other, last)):
        return entry, way_off, off_the_graph
    for start in (first, second):
        for end in (last, other):
            total = length(atlas.nodes[start].position - here) + route_length(atlas, start, end)
            total += length(goal - atlas.nodes[end].position)
            total += AVOID_COST if _is_avoided(finder, way_onto(start), now) else 0.0
            if total < shortest:
                entry, way_off, shortest = start, end, total
    return entry, way_off, off_the_graph


@compiled
def note_failure(finder: Pathfinder, link: int, now: float) -> None:
    chosen = finder.failed[0]
    for failed in finder.failed:
        if failed.link == link and failed.until > now:
            chosen = failed
            break
        if failed.until < chosen.until:
            chosen = failed
    known = chosen.link == link and chosen.until > now
    chosen.link, chosen.failures, chosen.until = link, chosen.failures + 1 if known else 1, now + AVOID_TIME
    if chosen.failures >= FAILURES_TO_AVOID:
        finder.avoids_until = max(finder.avoids_until, chosen.until)


@compiled
def find_path(
    finder: Pathfinder, atlas: HeightAtlas, start: int, goal: int, now: float, path: Array[int]
) -> int:
    """Fill `path` with the nodes from `start` to `goal`, or as many as fit, and return their number."""
    count, node, avoids = 0, start, False
    while node != NO_NODE and count < len(path):
        path[count] = node
        count += 1
        following = next_node(atlas, node, goal)
        avoids |= following != NO_NODE and _is_avoided(finder, link_between(atlas, node, following), now)
        node = following
    if not avoids:
        return count
    _search(finder, atlas, start, goal, now)
    count, node = 0, goal
    while node != NO_NODE:
        count, node = count + 1, finder.visits[node].previous
    node = goal
    for index in range(count - 1, -1, -1):
        if index < len(path):
            path[index] = node
        node = finder.visits[node].previous
    return min(count, len(path))


@compiled
def _is_avoided(finder: Pathfinder, link: int, now: float) -> bool:
    if now >= finder.avoids_until:
        return False
    for failed in finder.failed:
        if failed.link == link and failed.failures >= FAILURES_TO_AVOID and failed.until > now:
            return True
    return False


@compiled
def _search(finder: Pathfinder, atlas: HeightAtlas, start: int, goal: int, now: float) -> None:
    """A*, with the atlas's own routes as its estimate."""
    visits = finder.visits[: atlas.node_count]
    for visit in visits:
        visit.cost, visit.previous, visit.waiting = math.inf, NO_NODE, False
    node, visits[start].cost = start, 0.0
    while node not in (goal, NO_NODE):
        visits[node].waiting = False
        for link in range(atlas.first_exit[node], atlas.first_exit[node + 1]):
            way = atlas.exits[link]
            cost = visits[node].cost + way.cost + (AVOID_COST if _is_avoided(finder, link, now) else 0.0)
            if cost < visits[way.end].cost:
                visits[way.end].cost, visits[way.end].previous, visits[way.end].waiting = cost, node, True
        node, least = NO_NODE, math.inf
        for index in range(len(visits)):
            if visits[index].waiting and visits[index].cost + route_length(atlas, index, goal) < least:
                node, least = index, visits[index].cost + route_length(atlas, index, goal)
