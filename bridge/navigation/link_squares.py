"""A flat map's links, listed by the squares of a grid that they come near."""

import math
from typing import Annotated

import numpy as np

from bridge.jit import inlined
from bridge.records import Array, Record
from bridge.space.geometry import Vector, scaled

NEAR_LINK = 120.0  # nearly every place that a bot goes to is this near to one
SIDE = 48  # squares
MAX_LISTINGS = 1 << 18


class LinkSquares(Record):
    origin: Vector
    squares_per_unit: float
    first_listing: Annotated[Array[int], SIDE**2 + 1]  # by square, row after row
    listings: Annotated[Array[np.int32], MAX_LISTINGS]  # indices of links, rising within a square


def list_links(squares: LinkSquares, ends: np.ndarray) -> None:
    """`ends` is links x 2 x 2: each link's two ends, as x and y. If they are too many, none is listed."""
    low, high = ends.min(axis=1) - NEAR_LINK - 1, ends.max(axis=1) + NEAR_LINK + 1
    origin = low.min(axis=0)
    scale = (SIDE - 1) / (high - origin).max()
    first, last = (((corner - origin) * scale).astype(int) for corner in (low, high))
    if (last - first + 1).prod(axis=1).sum() > MAX_LISTINGS:
        return
    steps = np.arange(SIDE)[:, None]
    in_column, in_row = ((first[:, axis] <= steps) & (steps <= last[:, axis]) for axis in range(2))
    square, link = np.nonzero((in_row[:, None] & in_column).reshape(SIDE**2, -1))
    squares.origin, squares.squares_per_unit = complex(*origin), scale
    squares.listings[: len(link)] = link
    squares.first_listing[:] = np.searchsorted(square, np.arange(SIDE**2 + 1))


@inlined
def listings_near(squares: LinkSquares, position: Vector) -> range:
    """A part of `squares.listings` that holds every link within NEAR_LINK, or else none."""
    place = scaled(position - squares.origin, squares.squares_per_unit)
    if not (0 <= place.real < SIDE and 0 <= place.imag < SIDE):
        return range(0)
    square = math.floor(place.imag) * SIDE + math.floor(place.real)
    return range(squares.first_listing[square], squares.first_listing[square + 1])
