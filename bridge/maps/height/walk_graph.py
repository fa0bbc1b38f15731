"""Nodes all over the ground, and the walks between them. Whatever a body can walk to is linked."""

import itertools
import math
from collections import defaultdict

import numpy as np
from scipy.sparse.csgraph import connected_components, dijkstra
from scipy.spatial import KDTree

from bridge.maps.errors import MapError
from bridge.maps.height.ground import Ground, can_walk
from bridge.maps.shapes import Indices

SPACINGS = (300.0, 420.0, 600.0, 850.0, 1200.0)  # tried in turn, until there are few enough nodes
STOREY = 200.0
LEAST_PATCH = 5000.0  # square units: a smaller piece of a square gets no node of its own
ROOMY = 60.0
EDGE_COST = 4.0
LEEWAY = 18.0
STRETCH = 1.15
DETOUR = 1.4  # a way round that needs new nodes must beat the best of two links by this much


def walk_graph(ground: Ground, needed: Indices, most_nodes: int) -> set[tuple[int, int]]:
    """Links, each of them two-way, between footholds. All that are `needed` take part."""
    for spacing in SPACINGS:
        nodes = np.union1d(needed, _fillers(ground, needed, spacing))
        if len(nodes) > most_nodes:
            continue
        links = _Linker(ground).link(nodes, spacing)
        if len(set(nodes.tolist()).union(*links)) <= most_nodes:
            return links
    raise MapError(f"it is too large or intricate for {most_nodes} nodes. Choose a smaller map.")


def _fillers(ground: Ground, needed: Indices, spacing: float) -> Indices:
    """The roomiest foothold near the middle of each connected piece of each square of a grid."""
    squares, within = np.divmod(ground.places, (spacing, spacing, STOREY))
    ones, others = ground.steps
    _, patch = connected_components(ground.graph(only=(squares[ones] == squares[others]).all(axis=1)))
    off_centre = np.linalg.norm(within[:, :2] - spacing / 2, axis=1)
    order = np.lexsort((off_centre, -np.minimum(ground.clearance, ROOMY), patch))
    _, first, sizes = np.unique(patch[order], return_index=True, return_counts=True)
    wanted = sizes * ground.columns.cell**2 >= LEAST_PATCH
    wanted[patch[needed]] = False
    return np.asarray(order[first[wanted]])


class _Linker:
    def __init__(self, ground: Ground) -> None:
        self._ground = ground
        self._lengths: dict[int, dict[int, float]] = defaultdict(dict)  # of the links from each foothold

    def link(self, nodes: Indices, spacing: float) -> set[tuple[int, int]]:
        places = self._ground.places
        pairs = nodes[KDTree(places[nodes]).query_pairs(1.8 * spacing, output_type="ndarray")]
        lengths = np.linalg.norm(places[pairs[:, 0]] - places[pairs[:, 1]], axis=1)
        order = np.lexsort((pairs[:, 1], pairs[:, 0], lengths))
        for (one, other), length in zip(pairs[order].tolist(), lengths[order].tolist(), strict=True):
            if not self._has_way(one, other, length * STRETCH) and self._is_straight(one, other, LEEWAY):
                self._add(one, other)
        for path in self._paths_between_neighbours(nodes):
            if not self._has_way(path[0], path[-1], DETOUR * len(path) * self._ground.columns.cell):
                for one, other in itertools.pairwise(self._corners(path)):
                    self._add(one, other)
        return {(one, other) for one, others in self._lengths.items() for other in others if one < other}

    def _add(self, one: int, other: int) -> None:
        length = math.dist(self._ground.places[one], self._ground.places[other])
        self._lengths[one][other] = self._lengths[other][one] = length

    def _has_way(self, one: int, other: int, longest: float) -> bool:
        """Of at most three links."""
        to_other = self._lengths[other] | {other: 0.0}
        return other in self._lengths[one] or any(
            first + second + to_other[far] <= longest
            for near, first in self._lengths[one].items()
            for far, second in self._lengths[near].items()
            if far in to_other
        )

    def _is_straight(self, one: int, other: int, leeway: float) -> bool:
        start, end = self._ground.places[one], self._ground.places[other]
        columns = self._ground.columns
        return can_walk(columns, start, end, leeway) and can_walk(columns, end, start)

    def _paths_between_neighbours(self, nodes: Indices) -> list[list[int]]:
        """Each foothold goes with its nearest node. The best way across each border, shortest first."""
        ground = self._ground
        ones, others = ground.steps
        crowding = 1 - np.minimum(ground.clearance[ones] + ground.clearance[others], 2 * ROOMY) / (2 * ROOMY)
        graph = ground.graph(1 + EDGE_COST * crowding)
        cost, previous, owner = dijkstra(
            graph, directed=False, indices=nodes, min_only=True, return_predecessors=True
        )
        border = np.flatnonzero(owner[ones] != owner[others])
        border = border[np.argsort(cost[ones[border]] + cost[others[border]], kind="stable")]
        owners = np.sort(np.column_stack([owner[ones[border]], owner[others[border]]]), axis=1)

        def to_node(foothold: int) -> list[int]:
            path = [int(foothold)]
            while previous[path[-1]] >= 0:
                path.append(int(previous[path[-1]]))
            return path

        best = border[np.sort(np.unique(owners, axis=0, return_index=True)[1])]
        return [to_node(ones[step])[::-1] + to_node(others[step]) for step in best]

    def _corners(self, path: list[int]) -> list[int]:
        """As few footholds of `path` as leave straight walks between them, with leeway where possible."""
        corners, at = [path[0]], 0
        while at < len(path) - 1:
            ahead = range(len(path) - 1, at, -1)
            roomy, tight = (
                next((index for index in ahead if self._is_straight(path[at], path[index], leeway)), at + 1)
                for leeway in (LEEWAY, 0.0)
            )
            at = roomy if 2 * (roomy - at) >= tight - at else tight
            corners.append(path[at])
        return corners
