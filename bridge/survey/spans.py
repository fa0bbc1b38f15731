"""What a survey with height finds: the open spans of a grid of columns, and the traces between them."""

import itertools
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

import numpy as np

from bridge.game.constants import STEP_HEIGHT
from bridge.maps.height.editing import close_span, columns_around, open_spans
from bridge.space.columns import Columns, column_at

CELL = 25
SIDES = (1 + 0j, 1j, -1 + 0j, -1j)
KNEE_HEIGHT = 40  # of the lowest level trace: over any step, and under a body's centre
CEILING_SLACK = 24  # how far an interpolated ceiling may be out
LEAST_OPENING = 16
MOST_TWIST = 12  # of a floor that is taken to be plane

Cell: TypeAlias = complex  # a column of the grid, in whole steps


class OpenSpan(NamedTuple):
    floor: int
    ceiling: int

    def holds(self, z: float) -> bool:
        return self.floor <= z <= self.ceiling

    def shared_with(self, other: "OpenSpan") -> "OpenSpan | None":
        floor, ceiling = max(self.floor, other.floor), min(self.ceiling, other.ceiling)
        return OpenSpan(floor, ceiling) if ceiling - floor >= LEAST_OPENING else None

    @property
    def knee(self) -> int:
        return min(self.floor + KNEE_HEIGHT, (self.floor + self.ceiling) // 2)


def place_of(cell: Cell) -> tuple[int, int]:
    """Its middle, made odd: walls stand at even coordinates, and a trace along a face is unreliable."""
    return int(cell.real * CELL + CELL // 2) | 1, int(cell.imag * CELL + CELL // 2) | 1


class SpanGrid:
    def __init__(self) -> None:
        self.spans: dict[Cell, list[OpenSpan]] = {}
        # By the point between two cells and then by height: the cell nearer to what a trace hit, if it did
        self.crossings: defaultdict[complex, dict[int, Cell | None]] = defaultdict(dict)

    def span_at(self, cell: Cell, z: float) -> OpenSpan | None:
        return next((span for span in self.spans.get(cell, ()) if span.holds(z)), None)

    def add(self, cell: Cell, span: OpenSpan) -> None:
        self.spans.setdefault(cell, []).append(span)

    def hits_beside(self, crossing: complex, side: complex) -> list[int]:
        """The lowest and the highest z at which a trace hit in the next row, to the left or the right."""
        rows = (self.crossings.get(crossing + side * turn, {}) for turn in (1j, -1j))
        heights = sorted(z for traces in rows for z, hit in traces.items() if hit is not None)
        return heights[:1] + heights[-1:]

    def points_passed(self) -> list[tuple[Cell, int]]:
        """The cells on both sides of every clear trace, with its height."""
        return [
            (crossing + half * (1 if crossing.real % 1 else 1j), z)
            for crossing, traces in self.crossings.items()
            for z, hit in traces.items()
            if hit is None
            for half in (-0.5, 0.5)
        ]

    def fill_plain_squares(self) -> None:
        """Between four spans two cells apart that are alike and open to each other, nothing is traced."""
        for cell, spans in list(self.spans.items()):
            for span in spans:
                if corners := self._plain_square(cell, span):
                    self._fill(cell, corners)

    def columns(self) -> Columns:
        places = np.array([(*place_of(cell), 0) for cell in self.spans], float)
        columns = columns_around(places, CELL)

        def column_of(cell: Cell) -> int:
            return column_at(columns, complex(*place_of(cell)))

        found = np.repeat([*map(column_of, self.spans)], [*map(len, self.spans.values())])
        floors, ceilings = np.array([*itertools.chain(*self.spans.values())], float).T.copy()
        open_spans(columns, found, floors, ceilings)
        for cell, low, high in self._thin_walls():
            close_span(columns, column_of(cell), low, high)
        return columns

    def _plain_square(self, cell: Cell, first: OpenSpan) -> list[OpenSpan] | None:
        """Its corners, in the order of SIDES."""
        corners = [first]
        for side in SIDES:
            last, beyond = corners[-1], self.span_at(cell + 2 * side, corners[-1].knee)
            if (
                beyond is None
                or abs(beyond.floor - last.floor) > STEP_HEIGHT
                or abs(beyond.ceiling - last.ceiling) > 2 * CEILING_SLACK
                or not all(self._is_clear(cell + side * share, last) for share in (0.5, 1.5))
            ):
                return None
            corners.append(beyond)
            cell += 2 * side
        a, b, c, d, again = corners
        return (
            corners[:-1] if again == a and abs(a.floor + c.floor - b.floor - d.floor) <= MOST_TWIST else None
        )

    def _is_clear(self, crossing: complex, span: OpenSpan) -> bool:
        hits = [hit for z, hit in self.crossings[crossing].items() if span.holds(z)]
        return bool(hits) and all(hit is None for hit in hits)

    def _fill(self, cell: Cell, corners: list[OpenSpan]) -> None:
        middle, whole = cell + 1 + 1j, _mean(corners)
        self.add(middle, whole)
        for index, side in enumerate(SIDES):
            half = _mean([corners[index], corners[(index + 1) % len(SIDES)]])
            outwards = side * -1j
            if self.span_at(middle + outwards, half.knee) is None:
                self.add(middle + outwards, half)
            self.crossings[middle + outwards / 2][max(half.knee, whole.knee)] = None

    def _thin_walls(self) -> Iterator[tuple[Cell, float, float]]:
        """What a trace hit between two open spans. It reaches halfway to the next trace that was clear."""
        for crossing, traces in self.crossings.items():
            for z, cell in traces.items():
                if cell is None:
                    continue
                own, other = self.span_at(cell, z), self.span_at(2 * crossing - cell, z)
                if own and other:
                    clear = [at for at, hit in traces.items() if hit is None and own.holds(at)]
                    low = max(((at + z) / 2 for at in clear if at < z), default=own.floor)
                    high = min(((at + z) / 2 for at in clear if at > z), default=own.ceiling)
                    yield (
                        cell,
                        max(low, other.floor) if other.floor > own.knee else low,
                        min(high, other.ceiling),
                    )


def _mean(spans: list[OpenSpan]) -> OpenSpan:
    floors, ceilings = zip(*spans, strict=True)
    return OpenSpan(sum(floors) // len(spans), sum(ceilings) // len(spans))
