"""The .bsp file: what players collide with and see. The whole room is one leaf, evenly lit."""

import itertools
import math
import struct
from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np
import shapely

from bridge.quake3.layout import CEILING, tiled
from bridge.quake3.lumps import Lump, X, Y, Z, along, packed

Corner = tuple[float, float, float]

_HEADING = struct.pack("<4si", b"IBSP", 46)
_THICKNESS = 64.0
_SOLID = 1
_NO_FOG = -1
_FLAT_SURFACE = 1
_LIT_BY_VERTEX = -3
_TEXTURE_SIZE = 128.0  # in units
_TWO_TRIANGLES = (0, 1, 2, 0, 2, 3)
_LIGHT_SPACING = (512, 512, 512)  # of the samples that light the players
_LIGHT_SAMPLE = bytes([110] * 3 + [70] * 3 + [0, 0])  # ambient and directed colours; from above
_SURFACE_LIGHT = (60, 60, 60, 255)


class _Material(IntEnum):
    FLOOR = 0
    WALL = 1
    DARK_WALL = 2  # every other one, so that corners show


_TEXTURES = {
    _Material.FLOOR: b"textures/base_floor/clang_floor",
    _Material.WALL: b"textures/base_wall/concrete",
    _Material.DARK_WALL: b"textures/base_wall/concrete_dark",
}


class _Box(NamedTuple):
    low: Corner
    high: Corner


class _Face(NamedTuple):
    corners: Sequence[Corner]  # clockwise, as seen from the open side
    material: _Material


def bsp_bytes(plan: shapely.Polygon, title: str, entities: Sequence[Mapping[str, object]]) -> bytes:
    west, south, east, north = plan.buffer(_THICKNESS, join_style="mitre").bounds
    whole = _Box((west, south, -_THICKNESS), (east, north, CEILING + _THICKNESS))
    materials, nodes, leaves, models = Lump("64s2i"), Lump("9i"), Lump("12i"), Lump("6f4i")
    for texture in _TEXTURES.values():
        materials.add(texture, 0, _SOLID)
    planes, brushes, sides = _brush_tables(_solids(plan, whole))
    vertices, indices, surfaces = _surface_tables(_faces(plan))

    bounds = (*map(math.floor, whole.low), *map(math.ceil, whole.high))
    room = leaves.add(0, 0, *bounds, 0, len(surfaces), 0, len(brushes))
    beyond = leaves.add(-1, -1, *bounds, 0, 0, 0, 0)
    nodes.add(planes.add(*along(Z), -2 * _THICKNESS), ~room, ~beyond, *bounds)
    models.add(*whole.low, *whole.high, 0, len(surfaces), 0, len(brushes))

    world = {"classname": "worldspawn", "message": title, "gridsize": " ".join(map(str, _LIGHT_SPACING))}
    fogs = light_maps = visibility = b""
    return packed(
        _HEADING,
        [
            *(_entity_text([world, *entities]), materials, planes, nodes, leaves),
            *(_all_of(surfaces), _all_of(brushes), models, brushes, sides, vertices, indices, fogs),
            *(surfaces, light_maps, _light_samples(whole), visibility),
        ],
    )


def _solids(plan: shapely.Polygon, whole: _Box) -> Iterator[_Box]:
    (west, south, bottom), (east, north, top) = whole
    yield _Box(whole.low, (east, north, 0.0))
    yield _Box((west, south, CEILING), whole.high)
    walls = shapely.box(west, south, east, north).difference(plan)
    # Neighbours in a column are joined, since every trace tests every box.
    for (_, is_wall), run in itertools.groupby(tiled(walls).tiles.values(), lambda t: (t.west, t.open)):
        if is_wall:
            tiles = list(run)
            yield _Box((tiles[0].west, tiles[0].south, bottom), (tiles[-1].east, tiles[-1].north, top))


def _brush_tables(boxes: Iterator[_Box]) -> tuple[Lump, Lump, Lump]:
    planes, brushes, sides = Lump("4f"), Lump("3i"), Lump("2i")
    for box in boxes:
        first = len(sides)
        for axis in (X, Y, Z):  # the engine takes a brush's bounds from its sides, in this order
            sides.add(planes.add(*along(axis, -1), -box.low[axis]), _Material.WALL)
            sides.add(planes.add(*along(axis), box.high[axis]), _Material.WALL)
        brushes.add(first, len(sides) - first, _Material.WALL)
    return planes, brushes, sides


def _faces(plan: shapely.Polygon) -> Iterator[_Face]:
    west, south, east, north = plan.bounds
    corners = [(west, south), (west, north), (east, north), (east, south)]
    yield _Face([(x, y, 0.0) for x, y in corners], _Material.FLOOR)
    yield _Face([(x, y, CEILING) for x, y in reversed(corners)], _Material.FLOOR)
    oriented = shapely.orient_polygons(shapely.remove_repeated_points(plan))  # open space is on the left
    for ring in shapely.get_rings(oriented):
        for (x, y), (next_x, next_y) in itertools.pairwise(ring.coords):
            wall = [(x, y, 0.0), (next_x, next_y, 0.0), (next_x, next_y, CEILING), (x, y, CEILING)]
            yield _Face(wall, _Material.WALL if x == next_x else _Material.DARK_WALL)


def _surface_tables(faces: Iterator[_Face]) -> tuple[Lump, Lump, Lump]:
    vertices, indices, surfaces = Lump("3f2f8x3f4B"), Lump("i"), Lump("8i52x3f8x")
    for index in _TWO_TRIANGLES:
        indices.add(index)
    for corners, material in faces:
        first, second, third, _ = np.array(corners)
        normal = np.cross(third - first, second - first)
        normal /= np.linalg.norm(normal)
        axis = int(np.abs(normal).argmax())
        vertex_span, index_span = (len(vertices), len(corners)), (0, len(indices))
        surfaces.add(material, _NO_FOG, _FLAT_SURFACE, *vertex_span, *index_span, _LIT_BY_VERTEX, *normal)
        for corner in corners:
            on_texture = np.delete(corner, axis) / _TEXTURE_SIZE
            vertices.add(*corner, *on_texture, *normal, *_SURFACE_LIGHT)
    return vertices, indices, surfaces


def _all_of(table: Lump) -> bytes:
    return np.arange(len(table), dtype="<i4").tobytes()


def _light_samples(whole: _Box) -> bytes:
    counts = np.floor(np.divide(whole.high, _LIGHT_SPACING)) - np.ceil(np.divide(whole.low, _LIGHT_SPACING))
    return _LIGHT_SAMPLE * int(np.prod(counts + 1))


def _entity_text(entities: Sequence[Mapping[str, object]]) -> bytes:
    blocks = ("".join(f'"{key}" "{value}"\n' for key, value in entity.items()) for entity in entities)
    return "".join(f"{{\n{block}}}\n" for block in blocks).encode() + b"\0"
