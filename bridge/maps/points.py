"""The points file: navigation points as a server names them, of which the starts and item spots count."""

from pathlib import Path
from typing import Any, Literal, NamedTuple

from bridge.errors import InputError
from bridge.game.capacities import MAX_ITEMS, MAX_STARTS
from bridge.maps.check import LEAST_STARTS
from bridge.maps.model import Point
from bridge.support.files import Model, check_format, read_json, validate

POINTS_FORMAT = 1
START_NAME = "PlayerStart"
ITEM_SPOT_NAME = "InventorySpot"


class PointsFile(Model):
    format: Literal[1] = 1
    map: str = ""
    navpoints: dict[str, Point]
    # Not used: the graph and the sight lines come from the mesh.
    links: Any = None
    visible: Any = None


class Points(NamedTuple):
    starts: list[Point]
    item_spots: list[Point]


def read_points(path: Path) -> Points:
    content = read_json(path)
    check_format(content, POINTS_FORMAT, path)
    navpoints = validate(PointsFile, content, path).navpoints

    def named(word: str, least: int, most: int) -> list[Point]:
        found = sorted({point for name, point in navpoints.items() if word.lower() in name.lower()})
        if not least <= len(found) <= most:
            raise InputError(
                f"{path}: navpoints: {len(found)} have {word!r} in their name. Give from {least} to {most}."
            )
        return found

    return Points(named(START_NAME, LEAST_STARTS, MAX_STARTS), named(ITEM_SPOT_NAME, 0, MAX_ITEMS))
