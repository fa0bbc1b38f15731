"""Inferring where sight passes from where bodies walk. docs/results.md says how its figures were chosen."""

import numpy as np

from bridge.game.constants import BODY_HALF_HEIGHT, BODY_HEIGHT, STEP_HEIGHT
from bridge.jit import entry_point
from bridge.maps.height.editing import (
    Numbers,
    add_floors,
    close_span,
    columns_along,
    copy_of,
    empty_like,
    open_span,
    open_spans,
)
from bridge.maps.height.ground import NOWHERE, Ground
from bridge.maps.shapes import Indices
from bridge.space.columns import NO_COLUMN, Columns, column_at, span_below

GROWTH = 40.0  # from where a body's axis can be to the wall
LEAST_CEILING = 700.0
CEILING_PER_CLEARANCE = 3.0  # a wide room is a high one
SLAB = 140.0
WIDEST_LEDGE_GAP = 80.0
LINK_RADIUS = 55.0
POINT_RADIUS = 70.0


def infer_sight(walking: Columns, lines: list[tuple[Numbers, Numbers]]) -> Columns:
    """`lines` are known to be open, as links are. One of no length stands for a point."""
    ground = Ground(_grown(walking))
    floors = ground.places[:, 2]
    above = _floors_above(ground)
    ceilings = np.minimum(floors + LEAST_CEILING + CEILING_PER_CLEARANCE * ground.clearance, above - SLAB)
    rooms = empty_like(walking)
    open_spans(rooms, ground.column, floors, ceilings)
    sight = copy_of(rooms)
    edges = (ground.beside == NOWHERE).any(axis=1)
    _open_ledges(rooms, sight, ground.places[edges], WIDEST_LEDGE_GAP)
    for start, end in lines:
        radius = POINT_RADIUS if start is end else LINK_RADIUS
        found, feet, apart = columns_along(sight, start, end, radius)
        reach = np.sqrt(radius**2 - apart**2)
        open_spans(sight, found, feet + BODY_HALF_HEIGHT - reach, feet + BODY_HALF_HEIGHT + reach)
    bodies = Ground(walking)
    tops = np.minimum(
        bodies.ceilings, np.maximum(_floors_above(bodies) - SLAB, bodies.places[:, 2] + BODY_HEIGHT)
    )
    open_spans(sight, bodies.column, bodies.places[:, 2], tops)
    _fill_up_to_floors(sight, ground.column, floors)
    return sight


def _floors_above(ground: Ground) -> Numbers:
    return np.append(np.where(np.diff(ground.column) == 0, ground.places[1:, 2], np.inf), np.inf)


def _grown(walking: Columns) -> Columns:
    ground, grown = Ground(walking), copy_of(walking)
    edges = (ground.beside == NOWHERE).any(axis=1)
    reach = range(-int(GROWTH / walking.cell), int(GROWTH / walking.cell) + 1)
    for offset in sorted((complex(x, y) for x in reach for y in reach), key=abs):
        if 0 < abs(offset) * walking.cell <= GROWTH + walking.cell / 4:
            found = ground.column[edges] + int(offset.imag * walking.width + offset.real)
            inside = (found >= 0) & (found < walking.width * walking.depth)
            add_floors(grown, found[inside], ground.places[edges, 2][inside])
    return grown


@entry_point
def _open_ledges(rooms: Columns, sight: Columns, edges: Numbers, widest: float) -> None:
    """A narrow gap between a floor and a lower room is taken for a ledge, and not for a wall."""
    for index in range(len(edges)):
        edge, z = complex(edges[index, 0], edges[index, 1]), edges[index, 2]
        _, own_ceiling = span_below(rooms, column_at(rooms, edge), z)
        for side in (1 + 0j, 1j, -1 + 0j, -1j):
            for cells in range(1, int(widest / rooms.cell) + 2):
                column = column_at(rooms, edge + side * (cells * rooms.cell))
                floor, ceiling = span_below(rooms, column, z + STEP_HEIGHT)
                if column == NO_COLUMN or floor > z - 2 * STEP_HEIGHT:
                    break
                if ceiling > z:
                    for gap in range(1, cells + 1):
                        between = column_at(rooms, edge + side * (gap * rooms.cell))
                        open_span(sight, between, z, min(ceiling, own_ceiling))
                    break


@entry_point
def _fill_up_to_floors(sight: Columns, found: Indices, floors: Numbers) -> None:
    """The space around a link dips into the floor, where a bot's rays would take it for a ledge."""
    for index in range(len(found)):
        column, z = found[index], floors[index]
        lower, ceiling = span_below(sight, column, z)
        if z - 2 * STEP_HEIGHT < lower < z < ceiling:
            close_span(sight, column, lower - 1, z)
