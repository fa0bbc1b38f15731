"""Drops and jumps: whether a body can make one, and finding those that no link tells of."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bridge.game.constants import RUN_SPEED, STEP_HEIGHT
from bridge.jit import entry_point
from bridge.maps.height.editing import Numbers, clear_air
from bridge.maps.height.ground import NOWHERE, Ground, walk
from bridge.maps.model import LinkKind
from bridge.navigation.flight import (
    DEEPEST_DROP,
    HIGHEST_JUMP,
    RUN_UP,
    jump_range,
    running_jump_range,
    time_to_land,
)
from bridge.space.columns import NO_FLOOR, Columns, centre_of, column_at, ground_for_body, span_below
from bridge.space.geometry import Vector, length

WIDEST_INFERRED = 260.0
TAKE_OFF = 30.0  # from there to the edge
CLEAR_OF_A_LEDGE = 60.0  # a jump up begins this much farther back, since the ledge may overhang
RUN_OUT = 50.0  # from the far edge to the landing
LANE = 45.0  # to each side of a leap
OVER_AN_EDGE = 40.0  # a jump clears the higher of its ends by this much
SIDES = (1 + 0j, 1j, -1 + 0j, -1j)  # in the order of `Ground.beside`
SAMPLE_SPACING = 100.0


class Passage(NamedTuple):
    """A link that is no walk."""

    start: Numbers
    end: Numbers
    kind: LinkKind


def leap_over(
    columns: Columns, edge: Numbers, far_edge: Numbers, course: Numbers, deepest: float = DEEPEST_DROP
) -> Passage | None:
    """The drop or jump from one edge to another, along the unit vector `course`, if a body can make it."""
    rise, gap = far_edge[2] - edge[2], math.dist(edge[:2], far_edge[:2])
    if not -deepest <= rise <= HIGHEST_JUMP:
        return None
    start = walk(columns, edge, edge - course * TAKE_OFF)
    beyond = walk(columns, far_edge, far_edge + course * 2 * RUN_OUT)
    end = walk(columns, far_edge, (far_edge + beyond) / 2)  # on a narrow ledge, its middle
    if rise < -STEP_HEIGHT and gap <= 0.7 * RUN_SPEED * time_to_land(0.0, rise):
        return Passage(start, end, LinkKind.DROP)
    spare = jump_range(rise, True) - gap - 2 * TAKE_OFF
    if spare >= 0:
        back = min(spare / 2, CLEAR_OF_A_LEDGE) if rise > STEP_HEIGHT else 0.0
        return Passage(walk(columns, start, start - course * back), end, LinkKind.JUMP)
    start = walk(columns, start, start - course * RUN_UP)
    has_run_up = math.dist(start[:2], edge[:2]) > TAKE_OFF + RUN_UP - 1
    fits = gap + 3 * TAKE_OFF + RUN_UP <= running_jump_range(rise)
    return Passage(start, end, LinkKind.JUMP) if has_run_up and fits else None


def has_room(columns: Columns, leap: Passage) -> bool:
    start, end, kind = leap
    feet = max(start[2], end[2]) + (OVER_AN_EDGE if kind is LinkKind.JUMP else 0.0)
    starts = [start]
    if end[2] > start[2] + STEP_HEIGHT:  # a body never takes off from the very spot
        starts += [
            walk(columns, start, start + np.array([side.real, side.imag, 0]) * columns.cell) for side in SIDES
        ]
    return all(_is_clear(columns, complex(x, y), z, complex(*end[:2]), end[2], feet) for x, y, z in starts)


def make_room(columns: Columns, leap: Passage) -> None:
    start, end, _ = leap
    lowest, highest = sorted((start[2], end[2]))
    clear_air(columns, np.append(start[:2], highest), np.append(end[:2], highest), LANE, lowest)


def possible_leaps(ground: Ground, among: np.ndarray) -> Iterator[tuple[int, int, Numbers]]:
    """Footholds on two sides of a gap or a ledge, and the course between them, nearest first.

    Only a sample is given, and only of footholds that are `among` those marked.
    """
    edges, sides = np.nonzero((ground.beside == NOWHERE) & among[:, None])
    courses, places = np.array(SIDES)[sides], ground.places[edges]
    found = []
    for depth in (DEEPEST_DROP, HIGHEST_JUMP):
        landings = np.full((len(edges), 3), np.nan)
        _look_across(ground.columns, places, courses, depth, landings)
        seen = np.flatnonzero(np.isfinite(landings[:, 0]))
        found.append(np.column_stack([edges[seen], ground.nearest(landings[seen], 1.0), sides[seen]]))
    pairs = np.concatenate(found)
    pairs = pairs[(pairs[:, 1] != NOWHERE) & among[pairs[:, 1]]]
    pairs = np.concatenate([pairs, np.column_stack([pairs[:, 1], pairs[:, 0], (pairs[:, 2] + 2) % 4])])
    offsets = ground.places[pairs[:, 1]] - ground.places[pairs[:, 0]]
    effort = np.linalg.norm(offsets * (1, 1, 0.2), axis=1)
    pairs = pairs[np.argsort(effort, kind="stable")]
    keys = np.column_stack([ground.places[pairs[:, 0]] // SAMPLE_SPACING, ground.part[pairs[:, :2]]])
    for start, end, side in pairs[np.sort(np.unique(keys, axis=0, return_index=True)[1])].tolist():
        yield start, end, np.array([SIDES[side].real, SIDES[side].imag, 0.0])


@entry_point
def _look_across(
    columns: Columns, edges: Numbers, courses: np.ndarray, depth: float, landings: Numbers
) -> None:
    """From each edge, the first floor ahead that is no higher than a step and no lower than `depth`."""
    for index in range(len(edges)):
        edge, z = complex(edges[index, 0], edges[index, 1]), edges[index, 2]
        for cells in range(1, int(WIDEST_INFERRED / columns.cell) + 1):
            column = column_at(columns, edge + courses[index] * (cells * columns.cell))
            floor, _ = span_below(columns, column, z + HIGHEST_JUMP)
            if floor > z + STEP_HEIGHT:
                break
            if floor >= z - depth:
                centre = centre_of(columns, column)
                landings[index, 0], landings[index, 1], landings[index, 2] = centre.real, centre.imag, floor
                break


@entry_point
def _is_clear(columns: Columns, start: Vector, z: float, end: Vector, end_z: float, feet: float) -> bool:
    """Whether a body can rise to `feet`, pass at that height, and come down on the far floor."""
    count = math.ceil(2 * length(end - start) / columns.cell) + 1
    for index in range(count + 1):
        floor = ground_for_body(columns, start + (end - start) * (index / count), feet, STEP_HEIGHT)
        if floor == NO_FLOOR or (index == 0 and abs(floor - z) > STEP_HEIGHT):
            return False
    return abs(floor - end_z) <= STEP_HEIGHT
