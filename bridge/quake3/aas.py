"""The .aas file, by which the game's bots find their way: boxes to stand in, and the steps between them."""

import struct

import numpy as np
import shapely

from bridge.quake3.layout import CEILING, FEET, HALF_WIDTH, HEAD, Tile, standing_room, tiled
from bridge.quake3.lumps import Lump, X, Y, Z, along, packed

_HEADING = struct.pack("<4s2i", b"EAAS", 4, 0)  # the version with a plain header; no checksum of the .bsp
_STANDING, _CROUCHING = 2, 4
_CROUCHED_HEAD = 16.0
_ON_THE_GROUND = 1
_WALK = 2
_SOLID = 0  # in the tree, where a positive number is a node and a negative one an area
_ONLY_CLUSTER = 1
_STEP_START, _STEP_END = 0.1, 5.0  # how far past a border, as in the steps that the engine works out itself
_LOWEST, _HIGHEST = FEET, CEILING - HEAD
_NEIGHBOURS = ((1, 0), (-1, 0), (0, 1), (0, -1))


def aas_bytes(plan: shapely.Polygon) -> bytes:
    return bytes(_Navigation(plan))


class _Navigation:
    def __init__(self, plan: shapely.Polygon) -> None:
        self._xs, self._ys, self._tiles = tiled(standing_room(plan))
        places = [place for place, tile in self._tiles.items() if tile.open]
        self._area_at = {place: number for number, place in enumerate(places, start=1)}
        self._planes, self._nodes = Lump("4fi"), Lump("3i")
        self._areas, self._settings, self._steps = Lump("3i9f"), Lump("7i"), Lump("3i6fiH2x")
        for table in (self._nodes, self._areas, self._settings, self._steps):
            table.add_blank()  # the engine counts these from 1
        for place in places:
            self._add_area(*place)
        self._add_tree()

    def __bytes__(self) -> bytes:
        bodies, portals, clusters = Lump("2i6f"), Lump("5i"), Lump("4i")
        for posture, head in ((_STANDING, HEAD), (_CROUCHING, _CROUCHED_HEAD)):
            bodies.add(posture, 0, -HALF_WIDTH, -HALF_WIDTH, -FEET, HALF_WIDTH, HALF_WIDTH, head)
        portals.add_blank()
        clusters.add_blank()
        clusters.add(len(self._area_at), len(self._area_at), 0, 0)
        # The areas' outlines serve only to work out steps and clusters, which are given here.
        vertices = edges = edge_index = faces = face_index = portal_index = b""
        return packed(
            _HEADING,
            [
                *(bodies, vertices, self._planes, edges, edge_index, faces, face_index, self._areas),
                *(self._settings, self._steps, self._nodes, portals, portal_index, clusters),
            ],
        )

    def _add_area(self, column: int, row: int) -> None:
        tile, number, first_step = self._tiles[column, row], self._area_at[column, row], len(self._steps)
        low, high = np.array([tile.west, tile.south, _LOWEST]), np.array([tile.east, tile.north, _HIGHEST])
        self._areas.add(number, 0, 0, *low, *high, *(low + high) / 2)
        for east, north in _NEIGHBOURS:
            if neighbour := self._area_at.get((column + east, row + north)):
                self._add_step(tile, np.array([east, north]), neighbour)
        steps = (len(self._steps) - first_step, first_step)
        self._settings.add(0, _ON_THE_GROUND, _STANDING | _CROUCHING, _ONLY_CLUSTER, number - 1, *steps)

    def _add_step(self, tile: Tile, way: np.ndarray, neighbour: int) -> None:
        low, high = np.array([tile.west, tile.south]), np.array([tile.east, tile.north])
        border = (low + high + way * (high - low)) / 2
        start, end = border + _STEP_START * way, border + _STEP_END * way
        self._steps.add(neighbour, 0, 0, *start, _LOWEST, *end, _LOWEST + 0.125, _WALK, 1)

    def _add_tree(self) -> None:
        """Six nodes shut out what lies beyond the room, and the rest halve it down to its tiles."""
        limits = {Z: (_LOWEST, _HIGHEST), X: (self._xs[0], self._xs[-1]), Y: (self._ys[0], self._ys[-1])}
        for axis, (low, high) in limits.items():
            self._nodes.add(self._plane(axis, low), len(self._nodes) + 1, _SOLID)
            self._nodes.add(self._plane(axis, high), _SOLID, len(self._nodes) + 1)
        columns, rows = range(len(self._xs) - 1), range(len(self._ys) - 1)
        inner = self._nodes.add_blank()
        self._nodes.fill(inner, self._plane(X, self._xs[0]), self._branch(columns, rows), _SOLID)

    def _branch(self, columns: range, rows: range) -> int:
        if len(columns) == len(rows) == 1:
            return -self._area_at.get((columns.start, rows.start), _SOLID)
        if len(columns) >= len(rows):
            half = len(columns) // 2
            plane = self._plane(X, self._xs[columns[half]])
            front, back = self._branch(columns[half:], rows), self._branch(columns[:half], rows)
        else:
            half = len(rows) // 2
            plane = self._plane(Y, self._ys[rows[half]])
            front, back = self._branch(columns, rows[half:]), self._branch(columns, rows[:half])
        return self._nodes.add(plane, front, back)

    def _plane(self, axis: int, at: float) -> int:
        """The engine expects each plane's reverse to follow it."""
        number = self._planes.add(*along(axis), at, axis)
        self._planes.add(*along(axis, -1), -at, axis)
        return number
