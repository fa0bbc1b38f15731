"""A trail as a picture on its map. As in the game, y runs down the page."""

import base64
import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from PIL import Image

from bridge.game.weapons_and_items import ItemKind
from bridge.maps.model import Floor, LinkKind, Map
from bridge.maps.storeys import footprint, terraces
from bridge.support.enum_names import name_of
from smith.report.positions import Trail

SIZE = 560  # the picture's longer side
MARGIN = 14
CELLS = 140  # of heat, along that side
BLUR_CELLS = 1.8
MOST_DEATHS_DRAWN = 2000
# Red, green, blue and opacity, from never to most often.
RAMP = ((255, 236, 160, 0), (255, 217, 102, 190), (253, 150, 60, 230), (222, 60, 48, 245), (128, 14, 58, 255))

_ITEM_GROUPS = {
    "weapon": (ItemKind.WEAPON,),
    "health": (ItemKind.HEALTH_PACK, ItemKind.HEALTH_KEG),
    "armour": (ItemKind.SMALL_ARMOR, ItemKind.LARGE_ARMOR),
}


class PickupMark(NamedTuple):
    place: complex
    group: str
    name: str


class DeviceMark(NamedTuple):
    """A link by a lift, a jump pad or a teleporter."""

    start: complex
    end: complex
    kind: str


@dataclass(frozen=True)
class HeatMap:
    width: float
    height: float
    floor: str  # an SVG path
    heat: str  # a PNG of SIZE by SIZE, as a data address
    pickups: list[PickupMark]
    deaths: list[complex]
    terraces: tuple[str, ...] = ()  # of a map with height, as SVG paths, from the lowest
    devices: tuple[DeviceMark, ...] = ()
    bases: tuple[complex, ...] = ()  # red's and blue's, in capture the flag


class _Projection:
    def __init__(self, floors: Sequence[Floor]) -> None:
        corners = np.array([corner for floor in floors for corner in floor.outline])
        self._origin = complex(*corners.min(axis=0))
        extent = np.ptp(corners, axis=0)
        self._scale = (SIZE - 2 * MARGIN) / extent.max()
        self.width, self.height = (extent * self._scale + 2 * MARGIN).round(1).tolist()

    def __call__(self, places: list[complex] | np.ndarray) -> np.ndarray:
        placed: np.ndarray = (np.asarray(places) - self._origin) * self._scale + complex(MARGIN, MARGIN)
        return placed.round(1)


def heat_map(trail: Trail) -> HeatMap:
    floors = trail.map.floors or footprint(trail.map)
    project, bases = _Projection(floors), None if trail.side is None else trail.map.bases

    def path_of(floors: Sequence[Floor]) -> str:
        rings = [ring for floor in floors for ring in (floor.outline, *floor.holes)]
        outlines = [project([complex(*corner) for corner in ring]).tolist() for ring in rings]
        return "".join(f"M{' '.join(f'{at.real},{at.imag}' for at in outline)}Z" for outline in outlines)

    return HeatMap(
        width=project.width,
        height=project.height,
        floor=path_of(floors),
        heat=_data_address(_heat(project(trail.places))),
        pickups=_pickups(trail.map, project),
        deaths=project(trail.deaths[:MOST_DEATHS_DRAWN]).tolist(),
        terraces=tuple(path_of(terrace.floors) for terrace in terraces(trail.map)),
        devices=tuple(_devices(trail.map, project)),
        bases=tuple(project([complex(x, y) for x, y, _ in bases or ()]).tolist()),
    )


def _devices(game_map: Map, project: _Projection) -> Iterator[DeviceMark]:
    for *link, kind in game_map.height.link_kinds if game_map.height else ():
        if kind >= LinkKind.LIFT:
            start, end = project([complex(*game_map.nodes[node][:2]) for node in link]).tolist()
            yield DeviceMark(start, end, name_of(kind))


def _pickups(game_map: Map, project: _Projection) -> list[PickupMark]:
    pickups = []
    for group, kinds in _ITEM_GROUPS.items():
        for item in (item for item in game_map.items if item.kind in kinds):
            x, y, _ = item.position
            name = name_of(item.weapon if item.kind is ItemKind.WEAPON else item.kind)
            pickups.append(PickupMark(project([complex(x, y)]).item(), group, name.replace("_", " ")))
    return pickups


def _heat(places: np.ndarray) -> np.ndarray:
    """From 0 to 1. The square root keeps the routes visible beside a spot where the bot stood."""
    counts, _, _ = np.histogram2d(places.imag, places.real, bins=CELLS, range=[(0, SIZE), (0, SIZE)])
    cells = np.arange(CELLS)
    blur = np.exp(-0.5 * ((cells[:, None] - cells) / BLUR_CELLS) ** 2)
    smooth = blur @ counts @ blur
    heat: np.ndarray = np.sqrt(smooth / smooth.max())
    return heat


def _data_address(heat: np.ndarray) -> str:
    stops = np.linspace(0, 1, len(RAMP))
    channels = [np.interp(heat, stops, channel) for channel in zip(*RAMP, strict=True)]
    file = io.BytesIO()
    Image.fromarray(np.dstack(channels).astype(np.uint8)).save(file, "png")
    return f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"
