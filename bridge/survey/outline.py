"""From a sheet of footholds, at most one to a column, to the polygons of its floor.

Each square of the lattice is cut where the traces along its edges hit. Where two walls cross a square,
their normals give the corner in which they meet. Lengths are in steps of the lattice until the end.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple, TypeAlias

import shapely
from shapely import Polygon, affinity
from shapely.geometry.base import BaseGeometry

from bridge.maps.shapes import pieces
from bridge.space.geometry import Vector
from bridge.survey.lattice import DIRECTIONS, LEDGE, ORIGIN, SPACING, Border, Column, Foothold

CORNERS = (0j, 1 + 0j, 1 + 1j, 1j)  # of a square. DIRECTIONS leads from each to the next
THINNEST_WALL = 4.0 / SPACING
LEAST_BEND = 0.05  # the sine of the angle between two walls that are taken to meet
FARTHEST_CORNER = 1.5  # from the middle of its square
LEAST_AREA = 2.0  # of a floor

Sheet: TypeAlias = Mapping[Column, Foothold]


class Crossing(NamedTuple):
    """Where the floor's border crosses an edge of the lattice."""

    place: Vector
    normal: Vector


def polygons_of(sheet: Sheet) -> list[Polygon]:
    """In the map's units, the largest first."""
    squares = dict.fromkeys(column - corner for column in sheet for corner in CORNERS)
    whole = {square for square in squares if all(_joined_edges(sheet, square))}
    patches = [patch for square in squares if square not in whole for patch in _patches(sheet, square)]
    parts = [
        part for part in pieces(shapely.union_all([*_strips(whole), *patches])) if part.area >= LEAST_AREA
    ]
    to_map = (SPACING, 0, 0, SPACING, ORIGIN.real, ORIGIN.imag)
    return [affinity.affine_transform(part, to_map) for part in sorted(parts, key=lambda part: -part.area)]


def _strips(squares: set[Column]) -> Iterator[Polygon]:
    """Whole squares, joined along their rows, which leaves far fewer shapes to unite."""
    for first in sorted(squares, key=lambda square: (square.imag, square.real)):
        if first - 1 not in squares:
            end = first
            while end in squares:
                end += 1
            yield shapely.box(first.real, first.imag, end.real, end.imag + 1)


def _joined_edges(sheet: Sheet, square: Column) -> list[bool]:
    return [
        (start := sheet.get(square + corner)) is not None
        and start.sides[direction] is sheet.get(square + corner + direction)
        for corner, direction in zip(CORNERS, DIRECTIONS, strict=True)
    ]


def _patches(sheet: Sheet, square: Column) -> list[BaseGeometry]:
    """A patch for each run of corners that are joined to one another. No two of them touch."""
    joined = _joined_edges(sheet, square)
    frame = shapely.box(square.real, square.imag, square.real + 1, square.imag + 1)
    patches: list[BaseGeometry] = []
    for first, corner in enumerate(CORNERS):
        if square + corner not in sheet or joined[first - 1]:
            continue
        run, edge = [square + corner], first
        while joined[edge]:
            run.append(run[-1] + DIRECTIONS[edge])
            edge = (edge + 1) % len(CORNERS)
        entry = _crossing(sheet, run[0], -DIRECTIONS[first - 1])
        exit_ = _crossing(sheet, run[-1], DIRECTIONS[edge])
        ring = [entry.place, *run, exit_.place, *_corner_between(exit_, entry, square)]
        patch = shapely.make_valid(Polygon([(point.real, point.imag) for point in ring])) & frame
        for other in patches:
            patch -= other.buffer(THINNEST_WALL / 2, join_style="mitre")
        patches += pieces(patch)
    return patches


def _border(sheet: Sheet, column: Column, direction: Vector) -> Border:
    """A floor that goes on outside the sheet ends as at a ledge."""
    side = sheet[column].sides[direction]
    return side if isinstance(side, Border) else LEDGE


def _crossing(sheet: Sheet, column: Column, direction: Vector) -> Crossing:
    """Two floors that are not joined keep a wall between them, however thin the real one is."""
    share, normal = _border(sheet, column, direction)
    if column + direction in sheet:
        facing = _border(sheet, column + direction, -direction)
        room = 1 - THINNEST_WALL
        if facing.normal and not normal:  # the top of a wall that was traced from below
            share, normal = room - facing.share, -facing.normal
        elif bool(normal) == bool(facing.normal):
            share -= max(0.0, share + facing.share - room) / 2
    return Crossing(column + direction * min(max(share, THINNEST_WALL / 8), 1 - THINNEST_WALL / 8), normal)


def _corner_between(one: Crossing, other: Crossing, square: Column) -> list[Vector]:
    """Where their walls meet, if they do so near the square."""
    bend = (one.normal.conjugate() * other.normal).imag
    if abs(bend) < LEAST_BEND:
        return []
    along = (other.normal.conjugate() * (other.place - one.place)).real / bend
    corner = one.place + 1j * one.normal * along
    return [corner] if abs(corner - square - (0.5 + 0.5j)) <= FARTHEST_CORNER else []
