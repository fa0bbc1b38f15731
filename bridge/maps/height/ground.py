"""The ground of some columns: every place to stand, and the steps between them."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra
from scipy.spatial import KDTree

from bridge.game.constants import BODY_HEIGHT, STEP_HEIGHT
from bridge.jit import entry_point
from bridge.maps.height.editing import Numbers, keep_spans
from bridge.maps.shapes import Indices, Mask
from bridge.space.columns import MAX_SPANS, Columns, spans_of, walk_straight
from bridge.space.geometry import Vector, length

NOWHERE = -1
HEIGHT_WEIGHT = np.array([1, 1, 0.5])  # a navmesh's heights are rougher than its outline
NEAR = 70.0
FAR_FROM_EDGE = 1000.0


class Ground:
    """As the columns were when it was made. A foothold is a span that a body can stand in."""

    def __init__(self, columns: Columns) -> None:
        self.columns = columns
        spans = spans_of(columns)
        self._where = np.nonzero(spans[..., 1] >= spans[..., 0] + np.int16(BODY_HEIGHT))
        ys, xs, _ = self._where
        floors, ceilings = spans[self._where].T.astype(float)
        centres = columns.origin + columns.cell * (xs + 0.5 + 1j * (ys + 0.5))
        self.places: Numbers = np.column_stack([centres.real, centres.imag, floors])
        self.ceilings: Numbers = ceilings
        self.column: Indices = ys * columns.width + xs
        # The footholds beside each, towards +x, +y, -x and -y
        self.beside: Indices = np.full((len(xs), 4), NOWHERE)
        for side, stride in enumerate((1, columns.width)):
            first = np.searchsorted(self.column, self.column + stride)
            for slot in range(MAX_SPANS):
                other = np.minimum(first + slot, len(xs) - 1)
                one = np.flatnonzero(self.column[other] == self.column + stride)
                other = other[one]
                room = np.minimum(ceilings[one], ceilings[other]) - np.maximum(floors[one], floors[other])
                step = (np.abs(floors[one] - floors[other]) <= STEP_HEIGHT) & (room >= BODY_HEIGHT)
                self.beside[one[step], side], self.beside[other[step], side + 2] = other[step], one[step]
        ones, sides = np.nonzero(self.beside[:, :2] != NOWHERE)
        self.steps: tuple[Indices, Indices] = ones, self.beside[ones, sides]

    def graph(self, costs: Numbers | None = None, only: Mask | None = None) -> csr_array:
        """The steps, each one way, for searches that take them both ways."""
        ones, others = self.steps
        costs = np.full(len(ones), self.columns.cell) if costs is None else costs
        kept = slice(None) if only is None else only
        return csr_array((costs[kept], (ones[kept], others[kept])), shape=(len(self.places),) * 2)

    @cached_property
    def part(self) -> Indices:
        """For each foothold, a number that it shares with all that a body can walk to."""
        return np.asarray(connected_components(self.graph(), directed=False)[1], dtype=np.intp)

    @cached_property
    def clearance(self) -> Numbers:
        """How far each foothold is from a wall or a ledge."""
        edge = np.flatnonzero((self.beside == NOWHERE).any(axis=1))
        return np.minimum(dijkstra(self.graph(), directed=False, indices=edge, min_only=True), FAR_FROM_EDGE)

    @cached_property
    def _tree(self) -> KDTree:
        return KDTree(self.places * HEIGHT_WEIGHT, balanced_tree=False)

    def nearest(self, places: Numbers, within: float = NEAR) -> Indices:
        """The foothold of each of `places`, or NOWHERE."""
        apart, found = self._tree.query(places.reshape(-1, 3) * HEIGHT_WEIGHT, distance_upper_bound=within)
        return np.where(np.isfinite(apart), found, NOWHERE)

    def keep(self, footholds: Mask) -> None:
        """Make all the others solid in the columns."""
        kept = np.zeros(spans_of(self.columns).shape[:3], bool)
        kept[self._where] = footholds
        keep_spans(self.columns, kept)


def walk(columns: Columns, start: Numbers, end: Numbers) -> Numbers:
    """Where a body that walks straight from `start` towards `end` meets a wall or a ledge, or arrives."""
    position, z = walk_straight(columns, complex(start[0], start[1]), start[2], complex(end[0], end[1]))
    return np.array([position.real, position.imag, z])


def can_walk(columns: Columns, start: Numbers, end: Numbers, leeway: float = 0.0) -> bool:
    """Straight there, and also `leeway` to either side of the middle of the way."""
    one, other = complex(start[0], start[1]), complex(end[0], end[1])
    return _can_walk(columns, one, start[2], other, end[2], leeway)


@entry_point
def _can_walk(columns: Columns, start: Vector, z: float, end: Vector, end_z: float, leeway: float) -> bool:
    along = end - start
    for side in (0.0, leeway, -leeway):
        aside = along * (1j * side / max(length(along), 4 * leeway, 1.0))
        here, feet = start, z
        for goal in (start + along * 0.2 + aside, end - along * 0.2 + aside, end):
            here, feet = walk_straight(columns, here, feet, goal)
            if here != goal:
                return False
        if abs(feet - end_z) > STEP_HEIGHT:
            return False
    return True
