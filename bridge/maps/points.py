"""The points file: navigation points as a server names them, and perhaps their links and items."""

from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from bridge.errors import InputError
from bridge.game.capacities import MAX_ITEMS, MAX_LINKS, MAX_NODES, MAX_STARTS
from bridge.maps.check import LEAST_STARTS
from bridge.maps.model import Point
from bridge.support.files import Model, check_format, read_json, validate

POINTS_FORMAT = 1
START_NAME = "PlayerStart"
ITEM_SPOT_NAME = "InventorySpot"
BASE_NAMES = ("RedFlagBase", "BlueFlagBase")


NamedLinks = Annotated[tuple[tuple[str, str], ...], Field(max_length=MAX_LINKS)]


class PointItem(Model):
    navpoint: str
    type: str  # the game's class, such as XPickups.HealthPack


class PointsFile(Model):
    format: Literal[1] = 1
    map: str = ""
    navpoints: dict[str, Point]
    links: Any = (
        None  # pairs of names, each passable one way or both; or pairs of numbers, which are not used
    )
    directed_links: NamedLinks = ()
    items: Annotated[tuple[PointItem, ...], Field(max_length=MAX_ITEMS)] = ()
    visible: Any = None  # for judging a map, never for building one

    @property
    def named_links(self) -> list[tuple[str, str]]:
        pairs = self.links if isinstance(self.links, list) else []
        return [(pair[0], pair[1]) for pair in pairs if _is_pair_of_names(pair)]

    @property
    def bases(self) -> list[Point]:
        """The red flag's and the blue's, or none."""
        found = [
            [point for name, point in sorted(self.navpoints.items()) if word.lower() in name.lower()]
            for word in BASE_NAMES
        ]
        return [points[0] for points in found] if all(found) else []

    @model_validator(mode="after")
    def _names_are_known(self) -> Self:
        if len(self.navpoints) > MAX_NODES or len(self.named_links) > MAX_LINKS:
            raise ValueError(f"more than the limit of {MAX_NODES} points or {MAX_LINKS} links")
        for field, groups in (
            ("links", self.named_links),
            ("directed_links", self.directed_links),
            ("items", [(item.navpoint,) for item in self.items]),
        ):
            for name in (name for names in groups for name in names if key_of(name) not in self.navpoints):
                raise ValueError(f"{field}: {name!r:.60} is not one of the navpoints. Add it, or remove this")
        return self


def key_of(name: str) -> str:
    """A point's name as `navpoints` has it once the file is read."""
    return name.strip().lower()


def _is_pair_of_names(pair: object) -> bool:
    return isinstance(pair, list) and len(pair) == 2 and all(isinstance(name, str) for name in pair)


class Points(NamedTuple):
    starts: list[Point]
    item_spots: list[Point]


def read_points_file(path: Path) -> PointsFile:
    content = read_json(path)
    check_format(content, POINTS_FORMAT, path)
    return validate(PointsFile, content, path)


def read_points(path: Path) -> Points:
    navpoints = read_points_file(path).navpoints

    def named(word: str, least: int, most: int) -> list[Point]:
        found = sorted({point for name, point in navpoints.items() if word.lower() in name.lower()})
        if not least <= len(found) <= most:
            raise InputError(
                f"{path}: navpoints: {len(found)} have {word!r} in their name. Give from {least} to {most}."
            )
        return found

    return Points(named(START_NAME, LEAST_STARTS, MAX_STARTS), named(ITEM_SPOT_NAME, 0, MAX_ITEMS))
