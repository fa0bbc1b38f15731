"""Flooding all the open space of a map with traces: first every second column, then what lies between.

A level trace leads from a known span to the next column, and two upright ones give the span there.
So every trace starts in space that is known to be open. The flood goes on only where a navigation point
sees it, or did a few steps ago: a crack can lead into hollow scenery, or out of the level.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import shapely
from scipy.spatial import KDTree

from bridge.errors import InputError
from bridge.game.capacities import MAX_COLUMNS, MAX_HEIGHT
from bridge.maps.model import Point
from bridge.survey.probe import Hit, Segment, TraceCounter
from bridge.survey.spans import CEILING_SLACK, CELL, SIDES, Cell, OpenSpan, SpanGrid, place_of

RIM = 1000.0  # around the navigation points: open country has no walls to stop the flood
DEPTH = 500  # under the lowest of them. A pit that is deeper gets a floor there
REACH = 250  # over the highest. No level trace goes higher
SKY = 1500  # over the highest, where a trace finds no ceiling
RUNGS = {2: 256, 1: 128}  # by the stride in cells: the height between two level traces at a wall
SAME_HEIGHT = 20
LEAST_SPAN = 40  # nothing is traced from a lower one
MOST_UNSEEN = 4  # steps
VIEWPOINTS = 4  # the nearest navigation points, which are asked whether they see a span
MOST_CELLS = MAX_COLUMNS // 2


class SpanStep(NamedTuple):
    cell: Cell
    span: OpenSpan
    side: complex
    unseen: int  # steps since a span that a navigation point sees


class Arrival(NamedTuple):
    """A point that is known to be open."""

    cell: Cell
    z: int
    unseen: int = 0


class SpanFlood:
    """`run` fills `grid`. `places` are known to be open."""

    def __init__(self, ask: TraceCounter, places: Sequence[Point]) -> None:
        self.grid = SpanGrid()
        self._ask = ask
        self._places = places
        self._near_places = KDTree(places)
        heights = [round(z) for _, _, z in places]
        self._bottom = max(min(heights) - DEPTH, -int(MAX_HEIGHT))
        self._top, self._sky = max(heights) + REACH, min(max(heights) + SKY, int(MAX_HEIGHT))
        self._region = shapely.MultiPoint([place[:2] for place in places]).convex_hull.buffer(RIM)
        shapely.prepare(self._region)
        left, top, right, bottom = self._region.bounds
        if (right - left) * (bottom - top) > MOST_CELLS * CELL**2:
            side = CELL * math.sqrt(MOST_CELLS)
            raise InputError(
                f"The server's map is too large to survey: it covers {right - left:,.0f} by "
                f"{bottom - top:,.0f} units, and the limit is the area of {side:,.0f} by {side:,.0f}. "
                "Run a smaller map."
            )

    @property
    def found_floor(self) -> bool:
        return any(span.floor > self._bottom for spans in self.grid.spans.values() for span in spans)

    def run(self) -> None:
        self._flood([], stride=2)
        self.grid.fill_plain_squares()
        self._flood([Arrival(*point) for point in self.grid.points_passed()], stride=1)

    def _flood(self, reached: list[Arrival], stride: int) -> None:
        steps = [
            step
            for cell, spans in self.grid.spans.items()
            for span in spans
            for step in _steps(cell, span, 0)
        ]
        reached = reached + self._seeds(stride)
        while steps or reached:
            steps += self._find_spans(reached, len(steps))
            steps, reached = self._cross(steps, stride)

    def _seeds(self, stride: int) -> list[Arrival]:
        seeds, rays = [], []
        for x, y, z in self._places:
            cell = stride * complex(*(round((each / CELL - 0.5) / stride) for each in (x, y)))
            if self.grid.span_at(cell, z) is None:
                seeds.append(Arrival(cell, round(z)))
                rays.append(Segment((x, y, z), (*place_of(cell), round(z))))
        return [seed for seed, hit in zip(seeds, self._ask(rays), strict=True) if hit is None]

    def _find_spans(self, reached: list[Arrival], waiting: int) -> list[SpanStep]:
        """A column's points take turns, since one span mostly holds them all."""
        found: list[tuple[Arrival, OpenSpan]] = []
        reached = sorted(reached, key=lambda arrival: -arrival.unseen)
        while turn := {each.cell: each for each in reached if self.grid.span_at(each.cell, each.z) is None}:
            rays = [
                Segment((*place_of(cell), z), (*place_of(cell), end))
                for cell, z, _ in turn.values()
                for end in (self._bottom, self._sky)
            ]
            hits = self._ask(rays, waiting + len(rays))
            for arrival, below, above in zip(turn.values(), hits[::2], hits[1::2], strict=True):
                floor = round(below.place[2]) if below else self._bottom
                ceiling = round(above.place[2]) if above else self._sky
                span = OpenSpan(min(floor, arrival.z), max(ceiling, arrival.z))
                self.grid.add(arrival.cell, span)
                found.append((arrival, span))
        near = [(each.cell, span, each.unseen) for each, span in found if each.unseen <= MOST_UNSEEN]
        seen = self._seen([(each.cell, span) for each, span in found if each.unseen > MOST_UNSEEN])
        return [step for each in (*near, *seen) for step in _steps(*each)]

    def _seen(self, spans: list[tuple[Cell, OpenSpan]]) -> Iterator[tuple[Cell, OpenSpan, int]]:
        for rank in range(1, min(VIEWPOINTS, len(self._places)) + 1):
            rays = [self._look(rank, *each) for each in spans]
            hits = self._ask(rays)
            yield from ((*each, 0) for each, hit in zip(spans, hits, strict=True) if hit is None)
            spans = [each for each, hit in zip(spans, hits, strict=True) if hit is not None]

    def _look(self, rank: int, cell: Cell, span: OpenSpan) -> Segment:
        """From the navigation point that is nearest, next nearest and so on, as level as can be."""
        _, nearest = self._near_places.query((*place_of(cell), span.knee), k=[rank])
        eye = self._places[nearest.item()]
        return Segment(
            eye, (*place_of(cell), max(span.knee, min(round(eye[2]), span.ceiling - CEILING_SLACK)))
        )

    def _cross(self, steps: list[SpanStep], stride: int) -> tuple[list[SpanStep], list[Arrival]]:
        """The steps that may need more traces, and the points that the traces have reached."""
        asked: list[tuple[SpanStep, int]] = []
        for step in steps:
            for z in self._heights(step, stride):
                asked.append((step, z))
                for crossing in _crossings(step, stride):  # so that none is traced from both of its sides
                    self.grid.crossings[crossing].setdefault(z, None)
        ends = [Arrival(step.cell + stride * step.side, z, step.unseen + 1) for step, z in asked]
        rays = [
            Segment((*place_of(step.cell), z), (*place_of(end.cell), z))
            for (step, z), end in zip(asked, ends, strict=True)
        ]
        hits = self._ask(rays, len(rays))
        for (step, z), hit in zip(asked, hits, strict=True):
            if hit is not None:
                self._note_wall(step, z, hit, stride)
        again = list(dict.fromkeys(step for step, _ in asked))
        return again, [end for end, hit in zip(ends, hits, strict=True) if hit is None]

    def _heights(self, step: SpanStep, stride: int) -> list[int]:
        """A trace or two join two spans. Where one hits, or the next column is solid, there is one a rung."""
        cell, span, side, _ = step
        traces, there = self.grid.crossings[cell + side / 2], cell + stride * side
        beside = self.grid.spans.get(there, ())
        if not beside and not any(map(span.holds, traces)):
            return [span.knee] if shapely.intersects_xy(self._region, *place_of(there)) else []
        rung = RUNGS[stride]
        first = (span.knee + rung // 2) // rung * rung + rung + 1
        rungs = range(first, min(span.ceiling - CEILING_SLACK, self._top), rung)
        wanted = [
            z
            for z in (span.knee, *rungs)
            if not any(other.floor <= z <= other.ceiling + CEILING_SLACK for other in beside)
        ]
        for shared in filter(None, map(span.shared_with, beside)):
            wanted.append(shared.knee)
            if stride > 1:  # a wall over a doorway is as thin as any other
                wanted += [*filter(shared.holds, rungs)][-1:]
            else:
                wanted += filter(shared.holds, self.grid.hits_beside(cell + side / 2, side))
            if any(hit is not None and shared.holds(z) for z, hit in traces.items()):
                wanted += filter(shared.holds, rungs)
        return [z for z in dict.fromkeys(wanted) if all(abs(z - tried) > SAME_HEIGHT for tried in traces)]

    def _note_wall(self, step: SpanStep, z: int, hit: Hit, stride: int) -> None:
        cells = min(math.dist(hit.place[:2], place_of(step.cell)) / CELL, stride - 0.01)
        for index, crossing in enumerate(_crossings(step, stride)):
            traces = self.grid.crossings[crossing]
            if index == int(cells):
                traces[z] = step.cell + step.side * round(cells)
            elif index > cells and traces[z] is None:
                del traces[z]


def _steps(cell: Cell, span: OpenSpan, unseen: int) -> Iterator[SpanStep]:
    return (SpanStep(cell, span, side, unseen) for side in SIDES if span.ceiling - span.floor >= LEAST_SPAN)


def _crossings(step: SpanStep, stride: int) -> list[complex]:
    return [step.cell + step.side * (index + 0.5) for index in range(stride)]
