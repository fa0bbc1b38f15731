"""Importing a map with height from its files."""

from pathlib import Path
from random import Random

import structlog

from bridge.game.constants import BODY_HALF_HEIGHT, STEP_HEIGHT
from bridge.game.weapons_and_items import ItemKind
from bridge.gamebots.class_names import item_of
from bridge.maps.cache import cached
from bridge.maps.check import LEAST_STARTS
from bridge.maps.errors import MapError
from bridge.maps.file import name_after
from bridge.maps.height.assemble import from_geometry, from_navmesh, from_rooms
from bridge.maps.height.obj import geometry_files, read_geometry
from bridge.maps.model import Map
from bridge.maps.navmesh import read_navmesh
from bridge.maps.points import PointsFile, read_points, read_points_file
from bridge.records import new
from bridge.space.columns import Columns, ground_for_body, unpack

log = structlog.get_logger()


def import_with_height(source: Path, points: Path | None, seed: int) -> Map:
    """`source` is level geometry or a navmesh."""
    name, is_geometry = name_after(source), source.suffix.lower() == ".obj"
    file = None
    if points:
        read_points(points)  # it refuses too few starts, or too many places
        file = read_points_file(points)
        _warn_of_unused(file, points)

    def make() -> Map:
        if is_geometry:
            return from_geometry(name, read_geometry(source), file, Random(seed))
        return from_navmesh(name, read_navmesh(source), file, Random(seed))

    files = geometry_files(source) if is_geometry else [source]
    return cached(make, f"{name} {seed}", files + ([points] if points else []))


def _warn_of_unused(file: PointsFile, path: Path) -> None:
    if unknown := sorted({item.type for item in file.items if item_of(item.type)[0] is ItemKind.OTHER}):
        log.warning(
            f"{path}: items: the arena has no {', '.join(map(repr, unknown)):.200}, so those spots give "
            "nothing. A type is the game's class, such as XPickups.HealthPack."
        )
    if file.links and file.links != [*map(list, file.named_links)]:
        log.warning(f"{path}: links: whatever is not a pair of names in brackets is not used.")


def complete_with_height(map: Map, path: Path) -> Map:
    """A map file's own Map, checked. An author's rooms are made into columns and a graph."""
    height = map.height
    assert height is not None
    if len(map.starts) < LEAST_STARTS:
        raise MapError(f"starts: a map needs at least {LEAST_STARTS}, and this has {len(map.starts)}.")
    if bool(map.links) == bool(height.rooms):
        raise MapError("links: they are made from 'rooms', and must be given with columns. Correct that.")
    if height.rooms and height.source != "author":
        raise MapError("height.source: an import writes it, and it does not go with 'rooms'. Remove it.")
    if height.rooms:
        map = cached(lambda: from_rooms(map, height), map.name, [path])
    assert map.height is not None
    unpack(map.height.sight, new(Columns))
    walking = unpack(map.height.walking, new(Columns))
    places = {f"starts[{index}]": each.position for index, each in enumerate(map.starts)}
    places |= {
        f"height.teleporters[{index}].target": each.target
        for index, each in enumerate(map.height.teleporters)
    }
    for field, (x, y, z) in places.items():
        feet = z - BODY_HALF_HEIGHT
        if abs(ground_for_body(walking, complex(x, y), feet, STEP_HEIGHT) - feet) > STEP_HEIGHT:
            raise MapError(
                f"{field}: a body cannot stand at ({x:g}, {y:g}, {z:g}). Move it clear of the walls, "
                f"and give the z of a body's centre, {BODY_HALF_HEIGHT:g} over the floor."
            )
    return map
