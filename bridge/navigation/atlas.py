"""The Atlas: what a bot knows of a map, which is no more than a server's handshake and a survey tell.

It holds the navigation graph with every shortest route worked out, and the items. It knows the
walls only of a Map that has floors, and only the grid looks at them.
"""

import math
from typing import Annotated

import numpy as np

from bridge.game.capacities import MAX_ITEMS, MAX_LINKS, MAX_NODES
from bridge.game.weapons_and_items import ItemKind, Weapon
from bridge.jit import compiled
from bridge.maps.model import Map
from bridge.records import Array, Record, new
from bridge.space.floors import Floors, lay_floors
from bridge.space.geometry import Vector, nearest_on_segment, squared

NO_NODE = -1
NO_LINK = -1
HEIGHT_WEIGHT = 3.0  # a point on the floor above is farther away than it looks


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
    item_count: int
    items: Annotated[Array[KnownItem], MAX_ITEMS]
    floors: Floors
    # Square tables of `node_count` a side, packed so that a small map stays in the processor's cache.
    route_lengths: Annotated[Array[np.float32], MAX_NODES**2]
    next_nodes: Annotated[Array[np.int16], MAX_NODES**2]


def build_atlas(game_map: Map) -> Atlas:
    atlas = new(Atlas, node_count=len(game_map.nodes))
    lay_floors(atlas.floors, game_map.floors)
    if not game_map.nodes:
        return atlas
    points = np.array(game_map.nodes)
    for index, (x, y, z) in enumerate(game_map.nodes):
        atlas.nodes[index] = new(Node, position=complex(x, y), z=z)
    links = {(start, end) for start, end in game_map.links if start != end}
    _add_links(atlas, points, links)
    _add_routes(atlas, points, links)
    atlas.item_count = len(game_map.items)
    for index, item in enumerate(game_map.items):
        x, y, z = item.position
        node = np.linalg.norm((points - item.position) * (1, 1, HEIGHT_WEIGHT), axis=1).argmin()
        atlas.items[index] = new(
            KnownItem, kind=item.kind, weapon=item.weapon, position=complex(x, y), z=z, node=node
        )
    return atlas


def _add_links(atlas: Atlas, points: np.ndarray, links: set[tuple[int, int]]) -> None:
    kept = sorted((start, end) for start, end in links if start < end or (end, start) not in links)
    places = [complex(x, y) for x, y, _ in points]
    atlas.link_count = len(kept)
    for index, (start, end) in enumerate(kept):
        middle, half = (places[start] + places[end]) / 2, abs(places[end] - places[start]) / 2
        atlas.links[index] = new(
            Link, start=start, end=end, two_way=(end, start) in links, middle=middle, half_length=half
        )


def _add_routes(atlas: Atlas, points: np.ndarray, links: set[tuple[int, int]]) -> None:
    from scipy.sparse import csgraph, csr_array

    count = len(points)
    starts, ends = np.array(sorted(links), dtype=np.int32).reshape(-1, 2).T
    lengths = np.maximum(np.linalg.norm(points[starts] - points[ends], axis=1), 1.0)
    # Searched backwards from each goal, a node's predecessor is its next step towards that goal.
    backwards = csr_array((lengths, (ends, starts)), shape=(count, count))
    to_goal, steps = csgraph.dijkstra(backwards, return_predecessors=True)
    atlas.route_lengths[: count**2] = to_goal.T.ravel()
    atlas.next_nodes[: count**2] = np.maximum(steps.T.ravel(), NO_NODE)


@compiled
def route_length(atlas: Atlas, start: int, goal: int) -> float:
    """Infinite if there is no route."""
    return float(atlas.route_lengths[start * atlas.node_count + goal])


@compiled
def next_node(atlas: Atlas, start: int, goal: int) -> int:
    """NO_NODE at the goal, or if there is no route."""
    return int(atlas.next_nodes[start * atlas.node_count + goal])


@compiled
def nearest_node(atlas: Atlas, position: Vector, z: float) -> int:
    """Quick, but the node may lie behind a wall."""
    nearest, least = NO_NODE, math.inf
    for index in range(atlas.node_count):
        node = atlas.nodes[index]
        apart = squared(node.position - position) + (HEIGHT_WEIGHT * (node.z - z)) ** 2
        if apart < least:
            nearest, least = index, apart
    return nearest


@compiled
def nearest_link(atlas: Atlas, position: Vector, z: float) -> int:
    """Links run through open space, so the nearest one is nearly always on this side of any wall."""
    nearest, least = NO_LINK, math.inf
    for index in range(atlas.link_count):
        link = atlas.links[index]
        if squared(link.middle - position) > (least + link.half_length) ** 2:
            continue
        start, end = atlas.nodes[link.start], atlas.nodes[link.end]
        rise = max(min(start.z, end.z) - z, z - max(start.z, end.z), 0.0)
        level = squared(nearest_on_segment(position, start.position, end.position) - position)
        apart = math.sqrt(level + (HEIGHT_WEIGHT * rise) ** 2)
        if apart < least:
            nearest, least = index, apart
    return nearest
