"""The floors of a map with height, as its pictures draw them."""

import functools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bridge.game.constants import STEP_HEIGHT
from bridge.maps.model import Floor, Map, PackedColumns
from bridge.records import new
from bridge.space.columns import Columns, spans_of, unpack

TERRACE_HEIGHT = 128.0
MOST_TERRACES = 12


class Storeys(NamedTuple):
    floors: NDArray[np.float64]  # z by storey from the lowest, y and x; NaN where there is none
    rims: NDArray[np.bool_]  # whether a wall or a ledge is beside each
    corners: NDArray[np.float64]  # the least x and y, and the greatest

    @property
    def z_range(self) -> tuple[float, float]:
        return float(np.nanmin(self.floors)), float(np.nanmax(self.floors)) + 1


class Terrace(NamedTuple):
    """All the ground from `z` up to the next terrace."""

    z: float
    floors: tuple[Floor, ...]


def storeys_of(map: Map) -> Storeys:
    assert map.height is not None
    return _storeys(map.height.walking)


def footprint(map: Map) -> tuple[Floor, ...]:
    """All the ground seen from above. Nothing for a map without height."""
    return _outlines(storeys_of(map), np.isfinite(storeys_of(map).floors[0])) if map.height else ()


def terraces(map: Map) -> list[Terrace]:
    """From the lowest. None for a map without height."""
    if not map.height:
        return []
    storeys = storeys_of(map)
    low, high = storeys.z_range
    rise = max(TERRACE_HEIGHT, (high - low) / (MOST_TERRACES - 1))
    bands = np.rint((storeys.floors - low) / rise)
    found = np.unique(bands[np.isfinite(bands)]).tolist()
    return [
        Terrace(low + (band - 0.5) * rise, _outlines(storeys, (bands == band).any(axis=0))) for band in found
    ]


@functools.lru_cache(maxsize=1)
def _storeys(walking: PackedColumns | None) -> Storeys:
    columns = unpack(walking, new(Columns))
    spans = spans_of(columns).transpose(2, 0, 1, 3)
    is_open = spans[..., 1] > spans[..., 0]
    slots, ys, xs = np.nonzero(is_open)
    window = np.s_[: slots.max() + 1, ys.min() : ys.max() + 1, xs.min() : xs.max() + 1]
    floors = np.where(is_open[window], spans[..., 0][window], np.nan)
    padded, rims = (
        np.pad(floors, ((0, 0), (1, 1), (1, 1)), constant_values=np.nan),
        np.zeros(floors.shape, bool),
    )
    for beside in (padded[:, 2:, 1:-1], padded[:, :-2, 1:-1], padded[:, 1:-1, 2:], padded[:, 1:-1, :-2]):
        rims |= np.array([~(np.abs(beside - storey) <= STEP_HEIGHT).any(axis=0) for storey in floors])
    corners = np.array([(xs.min(), ys.min()), (xs.max() + 1, ys.max() + 1)]) * columns.cell
    return Storeys(floors, rims, corners + np.array([columns.origin.real, columns.origin.imag]))


def _outlines(storeys: Storeys, covered: NDArray[np.bool_]) -> tuple[Floor, ...]:
    import shapely

    from bridge.maps.shapes import floor_of, pieces

    (left, top), (right, _) = storeys.corners
    cell = (right - left) / covered.shape[1]
    ys, xs = np.nonzero(np.diff(covered, axis=1, prepend=False, append=False))
    x, y = left + xs * cell, top + ys[::2] * cell
    runs = shapely.union_all(shapely.box(x[::2], y, x[1::2], y + cell))
    return tuple(floor_of(piece, 0.0) for piece in pieces(runs.simplify(0.9 * cell)))
