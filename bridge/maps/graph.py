"""Making a navigation graph for one floor. The same floor and places always give the same graph.

Bots know no walls, only this graph. Its nodes are the starts and item spots, a spot off each corner, and
enough others to leave no part of the floor far from one. A link is made only where it shortens a way.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra
from scipy.spatial import KDTree
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from bridge.game.capacities import MAX_NODES
from bridge.game.constants import BODY_RADIUS
from bridge.jit import entry_point
from bridge.maps import shapes
from bridge.maps.cache import cached
from bridge.maps.errors import MapError
from bridge.maps.model import Map
from bridge.maps.shapes import Indices, Spots

LINK_CLEARANCE = 40.0
CORNER_CLEARANCE = 70.0  # bots turn a little before they reach a node
CORNER_TOLERANCE = 20.0  # a smaller bump in a wall gets no node
LEAST_SPACING = 120.0
MOST_SPACING = 330.0
LONGEST_LINK = 620.0
STRETCH = 1.12  # a way may be this much longer than the shortest
STRETCH_ALLOWANCE = 20.0
SQUEEZE_COST = 6.0  # per unit of a link that lacks LINK_CLEARANCE
SPARE_NODE_COST = 150.0
SAMPLE_STEP = 40.0
PLACE_CLEARANCE = LINK_CLEARANCE + 5  # a node here can have links with their full clearance
REPAIR_SPACINGS = (200.0, 140.0, 90.0)
MOST_AWKWARD_SHARE = 0.03
MOST_CANDIDATES = 2 * MAX_NODES  # the table of ways grows with the square of this
SPARE_HORIZON = 2 * LONGEST_LINK  # on a large floor, the dearest way that spare nodes are tried for
LARGE_FLOOR = 250  # nodes
SEARCHES_AT_ONCE = 128
PAIRS_AT_ONCE = 4096
TOO_LARGE = f"the floor is too large or intricate for {MAX_NODES} nodes. Make it smaller or simpler."


class Graph(NamedTuple):
    nodes: Spots
    links: Indices  # one row for each two-way link


def with_graph(map: Map) -> Map:
    """`map`, which has one floor, with a new graph."""
    return cached(lambda: _with_new_graph(map), map.model_dump_json())


def _with_new_graph(map: Map) -> Map:
    (floor,) = map.floors
    places = [start.position for start in map.starts] + [item.position for item in map.items]
    places += map.bases or ()
    graph = make_graph(shapes.polygon_of(floor), shapes.spots_of(places))
    nodes = tuple(shapes.standing_at(x, y, floor) for x, y in graph.nodes)
    links = sorted(link for one, other in graph.links.tolist() for link in ((one, other), (other, one)))
    return map.model_copy(update={"nodes": nodes, "links": tuple(links)})


def make_graph(space: Polygon, places: Spots) -> Graph:
    """A graph whose first nodes are `places`, which must differ and lie in one walkable part of `space`."""
    reach = next(
        part for part in shapes.pieces(shapes.walkable(space)) if shapes.spots_inside(part, places).any()
    )
    if reach.area > MAX_NODES * MOST_SPACING**2:
        raise MapError(TOO_LARGE)
    shapely.prepare(reach)
    roomy = shapes.clear_of_walls(space, PLACE_CLEARANCE) & reach
    nodes = _spread(reach, places, _corners(space, CORNER_CLEARANCE, CORNER_TOLERANCE), LEAST_SPACING)
    fillers = shapes.grid_inside(roomy, SAMPLE_STEP)
    roomiest_first = np.argsort(-shapes.wall_distances(space, fillers).round(), kind="stable")
    nodes = _spread(reach, nodes, fillers[roomiest_first], MOST_SPACING)
    spares = _spare_nodes(space, reach)
    graph = _link(space, reach, nodes, spares, len(places))

    for spacing in () if roomy.is_empty else REPAIR_SPACINGS:
        stranded = _badly_served(reach, graph)
        if not len(stranded):
            break
        more = _spread(reach, nodes, shapes.moved_into(roomy, stranded).round(), spacing)
        if len(more) > len(nodes):
            nodes, graph = more, _link(space, reach, more, spares, len(places))
    if len(graph.nodes) > MAX_NODES:
        raise MapError(TOO_LARGE)
    return graph


def _badly_served(reach: BaseGeometry, graph: Graph) -> Spots:
    """Spots from which a bot could not run straight to the ends of the nearest link.

    A few may miss one end, since a body slides past a corner. None may miss both: that link is behind a wall.
    """
    all_over = shapes.grid_inside(reach, SAMPLE_STEP)
    by_walls = shapely.get_coordinates(
        reach.buffer(-1, join_style="mitre").simplify(1).segmentize(SAMPLE_STEP)
    )
    spots = np.concatenate([all_over, by_walls[shapes.spots_inside(reach, by_walls)]])
    if not len(graph.links):
        return spots
    lines = np.asarray(shapely.linestrings(graph.nodes[graph.links]))
    nearest = graph.links[shapely.STRtree(lines).nearest(np.asarray(shapely.points(spots)))]
    one, other = (shapes.lines_inside(reach, spots, graph.nodes[ends]) for ends in nearest.T)
    stranded, awkward = spots[~(one | other)], all_over[~(one & other)[: len(all_over)]]
    return (
        np.concatenate([stranded, awkward]) if len(awkward) > MOST_AWKWARD_SHARE * len(all_over) else stranded
    )


def _corners(space: Polygon, clearance: float, tolerance: float) -> Spots:
    """A spot off each corner that juts into `space`."""
    inner = space.buffer(-clearance, join_style="mitre", mitre_limit=1.5).simplify(tolerance)
    found = [np.empty((0, 2))]
    for ring in shapely.get_rings(shapely.get_parts(shapely.orient_polygons(inner))):
        corners = shapely.get_coordinates(ring)[:-1]
        before, after = corners - np.roll(corners, 1, axis=0), np.roll(corners, -1, axis=0) - corners
        found.append(corners[before[:, 0] * after[:, 1] < before[:, 1] * after[:, 0]])
    return np.concatenate(found).round()


def _spread(reach: BaseGeometry, nodes: Spots, candidates: Spots, spacing: float) -> Spots:
    """`nodes`, and each candidate in turn that has no node within a straight walk of `spacing`."""
    waiting = shapes.spots_inside(reach, candidates)
    tree = KDTree(candidates)

    def serve_from(node: Spots) -> None:
        near = np.array(tree.query_ball_point(node, spacing), dtype=np.intp)
        near = near[waiting[near]]
        waiting[near] = ~shapes.lines_inside(reach, candidates[near], np.tile(node, (len(near), 1)))

    for node in nodes:
        serve_from(node)
    chosen = list(nodes)
    for index, candidate in enumerate(candidates):
        if waiting[index]:
            chosen.append(candidate)
            serve_from(candidate)
    return np.array(chosen)


def _spare_nodes(space: Polygon, reach: BaseGeometry) -> Spots:
    """Spots close to the walls, used only where a passage is too narrow for the ordinary nodes."""
    snug, tight = (_corners(space, room, tolerance=1) for room in (PLACE_CLEARANCE, BODY_RADIUS + 1))
    along_walls = space.buffer(-BODY_RADIUS - 1, join_style="mitre").simplify(1).segmentize(MOST_SPACING)
    spares = np.unique(np.concatenate([snug, tight, shapely.get_coordinates(along_walls).round()]), axis=0)
    return spares[shapes.spots_inside(reach, spares)]


def _possible_links(space: Polygon, reach: BaseGeometry, nodes: Spots, first_spare: int) -> csr_array:
    """The cost of every link that could be made."""
    pairs = KDTree(nodes).query_pairs(LONGEST_LINK, output_type="ndarray")
    pairs = pairs[(nodes[pairs[:, 0]] != nodes[pairs[:, 1]]).any(axis=1)]
    pairs = pairs[shapes.lines_inside(reach, nodes[pairs[:, 0]], nodes[pairs[:, 1]])]
    starts, ends = nodes[pairs[:, 0]], nodes[pairs[:, 1]]
    roomy = shapes.lines_inside(shapes.clear_of_walls(space, LINK_CLEARANCE), starts, ends)
    costs = np.linalg.norm(ends - starts, axis=1) * np.where(roomy, 1, SQUEEZE_COST)
    costs += (pairs >= first_spare).sum(axis=1) * SPARE_NODE_COST / 2
    one_way = csr_array((costs, (pairs[:, 0], pairs[:, 1])), shape=(len(nodes), len(nodes)))
    return csr_array(one_way + one_way.T)


def _link(space: Polygon, reach: BaseGeometry, needed: Spots, spares: Spots, place_count: int) -> Graph:
    """A greedy spanner: nearest pairs first, two nodes get their best way unless they have a good one."""
    nodes = np.concatenate([needed, spares])
    if len(nodes) > MOST_CANDIDATES:
        raise MapError(TOO_LARGE)
    costs = _possible_links(space, reach, nodes, len(needed))
    if len(needed) > LARGE_FLOOR:
        useful = _without_idle_spares(costs, len(needed))
        nodes, costs = nodes[useful], costs[useful][:, useful]
    best, previous = dijkstra(costs, indices=np.arange(len(needed)), return_predecessors=True)
    good_enough = best * STRETCH + STRETCH_ALLOWANCE
    firsts, seconds = np.triu_indices(len(needed), k=1)
    order = np.argsort(best[firsts, seconds], kind="stable")

    ways, cost_of = np.full(costs.shape, np.inf), dict(costs.todok().items())
    np.fill_diagonal(ways, 0)
    links = set()
    for first, second in _poorly_joined(firsts[order], seconds[order], ways, good_enough):
        node = second
        while node != first:
            before = int(previous[first, node])
            links.add((min(node, before), max(node, before)))
            _shorten_ways(ways, node, before, cost_of[node, before])
            node = before
    joined = np.isfinite(ways[0])
    kept = joined | (np.arange(len(nodes)) < place_count)
    ends = np.array([link for link in sorted(links) if joined[link[0]]], dtype=np.intp).reshape(-1, 2)
    return Graph(nodes[kept], (np.cumsum(kept) - 1)[ends])


def _poorly_joined(
    firsts: Indices, seconds: Indices, ways: NDArray[np.float64], good_enough: NDArray[np.float64]
) -> Iterator[tuple[int, int]]:
    """The pairs in turn that have no good way yet. `ways` may shorten meanwhile."""
    for start in range(0, len(firsts), PAIRS_AT_ONCE):
        pairs = firsts[start : start + PAIRS_AT_ONCE], seconds[start : start + PAIRS_AT_ONCE]
        for first, second in np.column_stack(pairs)[ways[pairs] > good_enough[pairs]].tolist():
            if ways[first, second] > good_enough[first, second]:
                yield first, second


def _without_idle_spares(costs: csr_array, count: int) -> Indices:
    """The first `count` nodes, and the spares on a best way between two that are near each other.

    Short searches find those, which spares a large floor one long search from each node over all of them.
    """
    useful = np.arange(costs.shape[0]) < count
    for sources in np.array_split(np.arange(count), count // SEARCHES_AT_ONCE + 1):
        _, previous = dijkstra(costs, indices=sources, limit=SPARE_HORIZON, return_predecessors=True)
        searches, steps = np.nonzero(previous[:, :count] >= count)
        while len(steps):
            steps = previous[searches, steps].astype(np.intp)
            searches, steps = searches[steps >= count], steps[steps >= count]
            useful[steps] = True
    kept = np.flatnonzero(useful)
    is_joined = connected_components(costs[kept][:, kept])[0] == 1
    return kept if is_joined else np.arange(costs.shape[0])


def _shorten_ways(ways: NDArray[np.float64], one: int, other: int, cost: float) -> None:
    """Bring the table of shortest ways up to date with a new link."""
    near_one = np.flatnonzero(ways[one] + cost < ways[other])
    near_other = np.flatnonzero(ways[other] + cost < ways[one])
    _shorten_between(ways, near_one, ways[one, near_one] + cost, near_other, ways[other, near_other])


@entry_point
def _shorten_between(
    ways: NDArray[np.float64],
    starts: Indices,
    before: NDArray[np.float64],
    ends: Indices,
    after: NDArray[np.float64],
) -> None:
    for row in range(len(starts)):
        for column in range(len(ends)):
            start, end, through = starts[row], ends[column], before[row] + after[column]
            if through < ways[start, end]:
                ways[start, end] = ways[end, start] = through
