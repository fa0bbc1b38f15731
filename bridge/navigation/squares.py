"""A graph's nodes sorted into the squares of a grid, so that those near a place are found at once."""

import math
from typing import Annotated

import numpy as np

from bridge.game.capacities import MAX_NODES
from bridge.jit import compiled
from bridge.records import Array, Record
from bridge.space.geometry import Vector

NEARBY = 380.0  # nearly every place is this near to a node
MAX_SIDE = 64  # squares


class Squares(Record):
    origin: Vector
    side: float  # at least NEARBY
    first_node: Annotated[Array[int], MAX_SIDE**2 + 1]  # by square, row after row
    nodes: Annotated[Array[int], MAX_NODES]


def sort_into_squares(squares: Squares, points: np.ndarray) -> None:
    places = points[:, :2] - points[:, :2].min(axis=0)
    squares.origin = complex(*points[:, :2].min(axis=0))
    squares.side = max(NEARBY, places.max() / (MAX_SIDE - 1))
    numbers = places // squares.side @ (1, MAX_SIDE)
    squares.nodes[: len(points)] = np.argsort(numbers, kind="stable")
    squares.first_node[:] = np.searchsorted(np.sort(numbers), np.arange(MAX_SIDE**2 + 1))


@compiled
def row_of_squares(squares: Squares, position: Vector, row: int) -> range:
    """A part of `squares.nodes`. Rows 0 to 2 together hold every node that is NEARBY."""
    place = (position - squares.origin) * (1 / max(squares.side, NEARBY))
    x, y = math.floor(place.real), math.floor(place.imag) + row - 1
    first, end = max(x - 1, 0), min(x + 2, MAX_SIDE)
    if first >= end or not 0 <= y < MAX_SIDE:
        return range(0)
    return range(squares.first_node[y * MAX_SIDE + first], squares.first_node[y * MAX_SIDE + end])
