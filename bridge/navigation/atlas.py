"""The Atlas: what a bot knows of a map, which is no more than a server's handshake and a survey tell.

It holds the navigation graph with every shortest route worked out, and the items. It knows the
walls only of a Map that has floors, and only the grid looks at them.
"""

import math
from typing import Annotated, cast

import numpy as np

from bridge.game.capacities import MAX_ITEMS, MAX_LINKS, MAX_NODES
from bridge.game.weapons_and_items import ItemKind, Weapon
from bridge.jit import by_layout, compiled, inlined
from bridge.maps.model import LinkKind, Map
from bridge.navigation.flight import DEEPEST_DROP
from bridge.navigation.link_squares import NEAR_LINK, LinkSquares, list_links, listings_near
from bridge.navigation.squares import NEARBY, Squares, row_of_squares, sort_into_squares
from bridge.records import Array, Record, new
from bridge.space.columns import Columns, unpack
from bridge.space.floors import Floors, lay_floors
from bridge.space.geometry import Vector, nearest_on_segment, squared
from bridge.world import Base

NO_NODE = -1
NO_LINK = -1
HEIGHT_WEIGHT = 3.0  # a point on the floor above is farther away than it looks
FARTHEST_FROM_NODE = 100.0  # an import puts a node at every item that a body can get to
# For the time and the risk, as units of running
EXTRA_COSTS = {
    LinkKind.WALK: 0.0,
    LinkKind.DROP: 150.0,
    LinkKind.JUMP: 500.0,
    LinkKind.LIFT: 500.0,
    LinkKind.PAD: 200.0,
    LinkKind.TELEPORTER: 100.0,
}
LIFT_DOWN_COST = 1500.0  # the lift may be up, or carry the body up again
HARMFUL_FALL_COST = 4000.0

LinkKinds = dict[tuple[int, int], LinkKind]  # of the links that are not walks


class Node(Record):
    position: Vector
    z: float


class Link(Record):
    start: int
    end: int
    two_way: bool
    middle: Vector
    half_length: float


class KnownItem(Record):
    kind: ItemKind
    weapon: Weapon
    position: Vector
    z: float
    node: int


class Atlas(Record):
    node_count: int
    nodes: Annotated[Array[Node], MAX_NODES]
    link_count: int
    links: Annotated[Array[Link], MAX_LINKS]
    link_squares: LinkSquares
    item_count: int
    items: Annotated[Array[KnownItem], MAX_ITEMS]
    bases: Annotated[Array[Base], 2]  # by team, if the map has any
    floors: Floors
    # Square tables of `node_count` a side, packed so that a small map stays in the processor's cache.
    route_lengths: Annotated[Array[np.float32], MAX_NODES**2]
    next_nodes: Annotated[Array[np.int16], MAX_NODES**2]


class Exit(Record):
    """A link, seen from the node that it leaves."""

    end: int
    kind: LinkKind
    cost: float


class HeightAtlas(Atlas):
    """Of a map with height. An item that no route leads to is listed as of no use."""

    sight: Columns  # in place of `floors`, unless it is a server's map
    squares: Squares
    reachable: Annotated[Array[bool], MAX_NODES]  # from every start
    on_lift: Annotated[Array[bool], MAX_NODES]
    first_exit: Annotated[Array[int], MAX_NODES + 1]  # by node
    exits: Annotated[Array[Exit], MAX_LINKS]
    # Where a body can join or leave the graph: by node, the far ends of its two-way walks, or else itself
    first_walk: Annotated[Array[int], MAX_NODES + 1]
    walks: Annotated[Array[int], MAX_LINKS + MAX_NODES]


def build_atlas(game_map: Map) -> Atlas:
    atlas = new(HeightAtlas if game_map.height else Atlas, node_count=len(game_map.nodes))
    lay_floors(atlas.floors, game_map.floors)
    for team, (x, y, z) in enumerate(game_map.bases or ()):
        atlas.bases[team] = new(Base, position=complex(x, y), z=z)
    if not game_map.nodes:
        return atlas
    points = np.array(game_map.nodes)
    for index, (x, y, z) in enumerate(game_map.nodes):
        atlas.nodes[index] = new(Node, position=complex(x, y), z=z)
    links = {(start, end) for start, end in game_map.links if start != end}
    _add_links(atlas, points, links)
    kinds = {(start, end): kind for start, end, kind in game_map.height.link_kinds} if game_map.height else {}
    costs = _add_routes(atlas, points, links, kinds)
    atlas.item_count = len(game_map.items)
    for index, item in enumerate(game_map.items):
        x, y, z = item.position
        node = np.linalg.norm((points - item.position) * (1, 1, HEIGHT_WEIGHT), axis=1).argmin()
        atlas.items[index] = new(
            KnownItem, kind=item.kind, weapon=item.weapon, position=complex(x, y), z=z, node=node
        )
    if game_map.height:
        if game_map.height.source != "handshake":
            unpack(game_map.height.sight, cast(HeightAtlas, atlas).sight)
        sort_into_squares(cast(HeightAtlas, atlas).squares, points)
        _add_exits(cast(HeightAtlas, atlas), sorted(links), kinds, costs)
        _mark_reachable(cast(HeightAtlas, atlas))
    elif links:
        kept = np.asarray(atlas.links[: atlas.link_count])
        list_links(atlas.link_squares, points[np.column_stack([kept["start"], kept["end"]]), :2])
    return atlas


def _add_exits(atlas: HeightAtlas, links: list[tuple[int, int]], kinds: LinkKinds, costs: np.ndarray) -> None:
    exits = np.asarray(atlas.exits[: len(links)])
    exits["end"], exits["cost"] = [end for _, end in links], costs
    exits["kind"] = [kinds.get(link, LinkKind.WALK) for link in links]
    atlas.first_exit[:] = np.searchsorted([start for start, _ in links], np.arange(MAX_NODES + 1))
    for (start, _), kind in kinds.items():
        atlas.on_lift[start] |= kind is LinkKind.LIFT
    devices = {start for (start, _), kind in kinds.items() if kind >= LinkKind.LIFT}
    walked = {link for link in links if link not in kinds and devices.isdisjoint(link)}
    walks = [(start, end) for start, end in walked if (end, start) in walked]
    alone = {start for start, _ in links} - {start for start, _ in walks} - devices
    walks = sorted(walks + [(node, node) for node in alone])
    atlas.walks[: len(walks)] = [end for _, end in walks]
    atlas.first_walk[:] = np.searchsorted([start for start, _ in walks], np.arange(MAX_NODES + 1))


def _mark_reachable(atlas: HeightAtlas) -> None:
    count = atlas.node_count
    routes = np.isfinite(np.asarray(atlas.route_lengths[: count**2])).reshape(count, count)
    atlas.reachable[:count] = routes[(routes & routes.T).sum(axis=1).argmax()]
    for item in atlas.items[: atlas.item_count]:
        node = atlas.nodes[item.node]
        apart = math.hypot(abs(node.position - item.position), node.z - item.z)
        if not atlas.reachable[item.node] or apart > FARTHEST_FROM_NODE:
            item.kind, item.weapon = ItemKind.OTHER, Weapon.NONE


def _add_links(atlas: Atlas, points: np.ndarray, links: set[tuple[int, int]]) -> None:
    kept = sorted((start, end) for start, end in links if start < end or (end, start) not in links)
    places = [complex(x, y) for x, y, _ in points]
    atlas.link_count = len(kept)
    for index, (start, end) in enumerate(kept):
        middle, half = (places[start] + places[end]) / 2, abs(places[end] - places[start]) / 2
        atlas.links[index] = new(
            Link, start=start, end=end, two_way=(end, start) in links, middle=middle, half_length=half
        )


def _add_routes(
    atlas: Atlas, points: np.ndarray, links: set[tuple[int, int]], kinds: LinkKinds
) -> np.ndarray:
    """Returns the cost of each link, in their sorted order."""
    from scipy.sparse import csgraph, csr_array

    count = len(points)
    starts, ends = np.array(sorted(links), dtype=np.int32).reshape(-1, 2).T
    lengths: np.ndarray = np.maximum(np.linalg.norm(points[starts] - points[ends], axis=1), 1.0)
    lifts = {start for (start, _), kind in kinds.items() if kind is LinkKind.LIFT}
    for index, link in enumerate(sorted(links) if kinds else ()):
        kind = kinds.get(link, LinkKind.WALK)
        lengths[index] = EXTRA_COSTS[kind] + (0 if kind is LinkKind.TELEPORTER else lengths[index])
        lengths[index] += LIFT_DOWN_COST * (kind is LinkKind.DROP and link[1] in lifts)
        if kind in (LinkKind.DROP, LinkKind.JUMP) and points[link[0], 2] - points[link[1], 2] > DEEPEST_DROP:
            lengths[index] += HARMFUL_FALL_COST
    # Searched backwards from each goal, a node's predecessor is its next step towards that goal.
    backwards = csr_array((lengths, (ends, starts)), shape=(count, count))
    to_goal, steps = csgraph.dijkstra(backwards, return_predecessors=True)
    atlas.route_lengths[: count**2] = to_goal.T.ravel()
    atlas.next_nodes[: count**2] = np.maximum(steps.T.ravel(), NO_NODE)
    return lengths


@compiled
def route_length(atlas: Atlas, start: int, goal: int) -> float:
    """Infinite if there is no route."""
    return float(atlas.route_lengths[start * atlas.node_count + goal])


@compiled
def next_node(atlas: Atlas, start: int, goal: int) -> int:
    """NO_NODE at the goal, or if there is no route."""
    return int(atlas.next_nodes[start * atlas.node_count + goal])


@compiled
def _nearest_of_all(atlas: Atlas, position: Vector, z: float) -> int:
    """Quick, but the node may lie behind a wall."""
    nearest, least = NO_NODE, math.inf
    for index in range(atlas.node_count):
        node = atlas.nodes[index]
        apart = squared(node.position - position) + (HEIGHT_WEIGHT * (node.z - z)) ** 2
        if apart < least:
            nearest, least = index, apart
    return nearest


def _nearest_in_squares(atlas: HeightAtlas, position: Vector, z: float) -> int:
    nearest, least = NO_NODE, NEARBY**2
    for row in range(3):
        for listed in row_of_squares(atlas.squares, position, row):
            index = atlas.squares.nodes[listed]
            node = atlas.nodes[index]
            apart = squared(node.position - position) + (HEIGHT_WEIGHT * (node.z - z)) ** 2
            if apart < least:
                nearest, least = index, apart
    return nearest if nearest != NO_NODE else _nearest_of_all(atlas, position, z)


nearest_node = by_layout(_nearest_of_all, HeightAtlas, _nearest_in_squares)


@compiled
def nearest_link(atlas: Atlas, position: Vector, z: float) -> int:
    """Links run through open space, so the nearest one is nearly always on this side of any wall."""
    nearest, least = NO_LINK, NEAR_LINK
    for listing in listings_near(atlas.link_squares, position):
        index = int(np.int64(atlas.link_squares.listings[np.uint64(listing)]))
        apart = _distance_to_link(atlas, atlas.links[np.uint64(index)], position, z)
        if apart < least:
            nearest, least = index, apart
    return nearest if nearest != NO_LINK else _nearest_link_of_all(atlas, position, z)


@compiled
def _nearest_link_of_all(atlas: Atlas, position: Vector, z: float) -> int:
    nearest, least = NO_LINK, math.inf
    for index in range(atlas.link_count):
        link = atlas.links[np.uint64(index)]
        if squared(link.middle - position) <= (least + link.half_length) ** 2:
            apart = _distance_to_link(atlas, link, position, z)
            if apart < least:
                nearest, least = index, apart
    return nearest


@inlined
def _distance_to_link(atlas: Atlas, link: Link, position: Vector, z: float) -> float:
    start, end = atlas.nodes[link.start], atlas.nodes[link.end]
    rise = max(min(start.z, end.z) - z, z - max(start.z, end.z), 0.0)
    level = squared(nearest_on_segment(position, start.position, end.position) - position)
    return math.sqrt(level + (HEIGHT_WEIGHT * rise) ** 2)


def _any_node(atlas: Atlas, node: int) -> bool:
    return True


def _marked_node(atlas: HeightAtlas, node: int) -> bool:
    return bool(atlas.reachable[node])


is_reachable = by_layout(_any_node, HeightAtlas, _marked_node)
