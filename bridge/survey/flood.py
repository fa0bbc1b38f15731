"""Flooding the floor of a flat map with traces, outwards from its navigation points.

A trace that starts inside a solid is unreliable, so each starts where an earlier one has passed.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from scipy.spatial import KDTree

from bridge.errors import InputError
from bridge.maps.model import Point
from bridge.space.geometry import Vector
from bridge.survey.lattice import DIRECTIONS, LEDGE, SPACING, Border, Column, Foothold, column_at, place_of
from bridge.survey.probe import Hit, Progress, Segment, Trace, TraceCounter

MOST_RISE = 56.0  # between two footholds: stairs at 45 degrees, and a little more
TRACE_HEIGHT = MOST_RISE + 4
LEAST_UPRIGHT = 0.7  # the upward part of the normal of a slope that can be walked on
LONGEST_DROP = 200.0  # from a navigation point to its floor
OVERSHOOT = 1.0  # keeps footholds off the very face of a wall
FARTHEST_STRAY = 2500.0  # from any navigation point: open country has no walls to stop the flood
MOST_FOOTHOLDS = 500_000


class FloodStep(NamedTuple):
    start: Foothold
    direction: Vector

    @property
    def column(self) -> Column:
        return self.start.column + self.direction


class Flood:
    """`run` fills `footholds`, each with all four of its sides."""

    def __init__(self, trace: Trace, nodes: Sequence[Point], progress: Progress) -> None:
        self.footholds: list[Foothold] = []
        self.traces = 0
        self.meets_a_drop = False
        self._counter = TraceCounter(trace, progress)
        self._nodes = nodes
        self._near_nodes = KDTree([(x, y) for x, y, _ in nodes])
        self._progress = progress
        self._by_column: dict[Column, list[Foothold]] = defaultdict(list)
        self._untried: dict[Vector, list[Foothold]] = {direction: [] for direction in DIRECTIONS}

    def run(self) -> None:
        self._seed()
        while any(self._untried.values()):
            # Opposite directions take turns, so that no gap is traced from both of its ends.
            for directions in (DIRECTIONS[:2], DIRECTIONS[2:]):
                self._advance([step for direction in directions for step in self._take_steps(direction)])
        self._progress(self.traces, self.traces)

    def _seed(self) -> None:
        starts = [(column_at(complex(x, y)), z) for x, y, z in self._nodes]
        rays = [_level_ray(complex(x, y), place_of(column_at(complex(x, y))), z) for x, y, z in self._nodes]
        clear = [start for start, hit in zip(starts, self._ask(rays), strict=True) if hit is None]
        floors = self._ask([_plumb_line(column, z, LONGEST_DROP) for column, z in clear])
        for (column, _), hit in zip(clear, floors, strict=True):
            self._foothold_on(column, hit)

    def _take_steps(self, direction: Vector) -> list[FloodStep]:
        starts, self._untried[direction] = self._untried[direction], []
        return [FloodStep(start, direction) for start in starts if direction not in start.sides]

    def _advance(self, steps: list[FloodStep]) -> None:
        """A level trace to the next column and, where that is clear and new, one down to its floor."""
        rays = [
            _level_ray(place_of(step.start.column), place_of(step.column), step.start.z + TRACE_HEIGHT)
            for step in steps
        ]
        unknown = []
        for step, hit in zip(steps, self._ask(rays), strict=True):
            if hit is not None:
                step.start.sides[step.direction] = _wall(step, hit)
            elif known := self._foothold_near(step.column, step.start.z):
                _join(step, known)
            else:
                unknown.append(step)
        rays = [_plumb_line(step.column, step.start.z + TRACE_HEIGHT, 2 * TRACE_HEIGHT) for step in unknown]
        floors = dict(zip(unique := list(dict.fromkeys(rays)), self._ask(unique), strict=True))
        self.meets_a_drop |= None in floors.values()
        for step, ray in zip(unknown, rays, strict=True):
            _join(step, self._foothold_on(step.column, floors[ray]))

    def _foothold_near(self, column: Column, z: float) -> Foothold | None:
        return next((known for known in self._by_column[column] if abs(known.z - z) <= MOST_RISE), None)

    def _foothold_on(self, column: Column, floor: Hit | None) -> Foothold | None:
        if floor is None:
            return None
        (*_, z), (*_, upright), place = floor.place, floor.normal, place_of(column)
        stray, _ = self._near_nodes.query((place.real, place.imag))
        if upright < LEAST_UPRIGHT or stray > FARTHEST_STRAY:
            return None
        return self._foothold_near(column, z) or self._add(Foothold(column, z))

    def _add(self, foothold: Foothold) -> Foothold:
        if len(self.footholds) == MOST_FOOTHOLDS:
            raise InputError(
                f"The server's map is too large to survey: it has over {MOST_FOOTHOLDS:,} squares of "
                f"{SPACING:g} units. Run a smaller map."
            )
        self.footholds.append(foothold)
        self._by_column[foothold.column].append(foothold)
        for untried in self._untried.values():
            untried.append(foothold)
        return foothold

    def _ask(self, rays: Sequence[Segment]) -> list[Hit | None]:
        hits = self._counter(rays, sum(map(len, self._untried.values())))
        self.traces = self._counter.traces
        return hits


def _level_ray(start: Vector, end: Vector, z: float) -> Segment:
    end += OVERSHOOT * (end - start) / max(abs(end - start), OVERSHOOT)
    return Segment((start.real, start.imag, z), (end.real, end.imag, z))


def _plumb_line(column: Column, z: float, depth: float) -> Segment:
    place = place_of(column)
    return Segment((place.real, place.imag, z), (place.real, place.imag, z - depth))


def _wall(step: FloodStep, hit: Hit) -> Border:
    (x, y, _), (normal_x, normal_y, _) = hit
    share = abs(complex(x, y) - place_of(step.start.column)) / SPACING
    return Border(min(share, 1.0), complex(normal_x, normal_y))


def _join(step: FloodStep, reached: Foothold | None) -> None:
    """A way counts only if a body can take it in both directions."""
    start, direction = step
    if reached is None or abs(reached.z - start.z) > MOST_RISE or -direction in reached.sides:
        start.sides[direction] = LEDGE
    else:
        start.sides[direction], reached.sides[-direction] = reached, start
