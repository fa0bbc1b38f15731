"""Sorting footholds into a Map's floors.

A survey brings only level ground here. Stacked floors are served because a release offered that: each
height gets a floor that holds the footholds there and whatever continues them, as far as a grid reaches.
"""

import itertools
from collections import Counter
from collections.abc import Iterable, Sequence

import shapely
from shapely import Polygon

from bridge.errors import InputError
from bridge.game.capacities import MAX_WALLS
from bridge.maps import shapes
from bridge.maps.model import Floor
from bridge.survey.lattice import SPACING, Column, Foothold
from bridge.survey.outline import Sheet, polygons_of

LEVEL_RANGE = 48.0  # above and below a level. Two floors with room for a body between them never share one
CONTINUATION = round(3300 / SPACING)  # steps. The corner of a grid that is 3300 units wide
TOLERANCES = (0.5, 1.0, 2.0, 4.0, 8.0, 16.0)  # the first that leaves few enough walls is used
PRECISION = 0.125


def floors_of(footholds: Sequence[Foothold]) -> tuple[Floor, ...]:
    levels = _levels(footholds)
    if len({foothold.column for foothold in footholds}) == len(footholds):
        sheets = {levels[0]: _continued(footholds, 0)}  # nothing is stacked
    else:
        sheets = {z: _continued(own, CONTINUATION) for z, own in _by_level(footholds, levels).items()}
    return _simplified([(z, polygon) for z, sheet in sheets.items() for polygon in polygons_of(sheet)])


def main_floor(footholds: Sequence[Foothold]) -> tuple[Floor, Sheet]:
    """The commonest height with all that continues it, as one floor, and the footholds that it came from."""
    levels = _levels(footholds)
    sheet = _continued(_by_level(footholds, levels)[levels[0]], len(footholds))
    largest, *_ = _simplified([(levels[0], polygon) for polygon in polygons_of(sheet)[:1]])
    return largest, sheet


def _levels(footholds: Iterable[Foothold]) -> list[float]:
    """Heights such that every foothold is near one, the commonest first."""
    levels: list[float] = []
    for z, _ in Counter(round(foothold.z) for foothold in footholds).most_common():
        if all(abs(z - level) > LEVEL_RANGE for level in levels):
            levels.append(float(z))
    return levels


def _by_level(footholds: Iterable[Foothold], levels: Sequence[float]) -> dict[float, list[Foothold]]:
    own: dict[float, list[Foothold]] = {level: [] for level in levels}
    for foothold in footholds:
        own[min(levels, key=lambda level: abs(level - foothold.z))].append(foothold)
    return own


def _continued(own: Sequence[Foothold], steps: int) -> Sheet:
    """In each column, the foothold that is fewest steps from `own`."""
    sheet: dict[Column, Foothold] = {}
    reached: Iterable[Foothold] = own
    for _ in range(steps + 1):
        added = [new for new in reached if new.column not in sheet and sheet.setdefault(new.column, new)]
        if not added:
            break
        reached = itertools.chain.from_iterable(foothold.neighbours() for foothold in added)
    return sheet


def _simplified(floors: Sequence[tuple[float, Polygon]]) -> tuple[Floor, ...]:
    if not floors:
        raise InputError("The server's map has no floor with room to move on. Run another map.")
    for tolerance in TOLERANCES:
        rounded = [
            (z, shapely.set_precision(polygon.simplify(tolerance), PRECISION)) for z, polygon in floors
        ]
        parts = [(z, shapes.largest_piece(shape)) for z, shape in rounded]
        if sum(shapely.get_num_coordinates(part) for _, part in parts) <= MAX_WALLS:
            return tuple(shapes.floor_of(part, z) for z, part in parts)
    raise InputError(f"The server's map has more than the {MAX_WALLS} walls that bots can hold. Run another.")
