"""Judging a map's sight against lines that were measured on a server. No import reads such a file."""

import itertools
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple, Self

from pydantic import model_validator

from bridge.game.capacities import MAX_NODES
from bridge.game.constants import BODY_HALF_HEIGHT
from bridge.maps.model import Door, Map, Point
from bridge.records import new
from bridge.space.columns import Columns, Face, first_solid, unpack
from bridge.space.geometry import Vector, share_to_crossing
from bridge.space.walls import NO_WALL, build_walls, first_wall
from bridge.support.files import Model, check_format, read_json, validate

SIGHT_FORMAT = 1
SECOND_RAY = 50.0  # a pair is visible if the ray between the points is clear, or the same this much higher


class SightFile(Model):
    format: Literal[1] = 1
    map: str = ""
    navpoints: dict[str, Point]
    visible: tuple[str, ...]  # a row for each point, in their order
    links: object = None  # a points file can hold the lines too

    @model_validator(mode="after")
    def _is_square(self) -> Self:
        count = len(self.navpoints)
        if not 2 <= count <= MAX_NODES:
            raise ValueError(f"navpoints: give from 2 to {MAX_NODES}")
        if len(self.visible) != count or any(
            len(row) != count or set(row) - {"0", "1"} for row in self.visible
        ):
            raise ValueError(
                f"visible: give a row for each of the {count} points, each of {count} signs, 0 or 1"
            )
        return self


class SightScore(NamedTuple):
    """Shares from 0 to 1. Precision, recall and F1 are those of "visible"."""

    agreement: float
    precision: float
    recall: float
    f1: float


def read_sight(path: Path) -> SightFile:
    content = read_json(path)
    check_format(content, SIGHT_FORMAT, path)
    return validate(SightFile, content, path)


def score_sight(map: Map, measured: SightFile) -> SightScore:
    points = [(complex(x, y), z) for x, y, z in measured.navpoints.values()]
    pairs = list(itertools.combinations(range(len(points)), 2))
    ends = [(*points[one], *points[other]) for one, other in pairs]
    if map.height:
        columns = unpack(map.height.sight, new(Columns))
        doors = map.height.doors
        ours = [
            any(_is_open(columns, doors, a, z + up, b, b_z + up) for up in (0.0, SECOND_RAY))
            for a, z, b, b_z in ends
        ]
    else:
        walls = build_walls(map.floors[0])
        ours = [first_wall(walls, a, b)[0] == NO_WALL for a, _, b, _ in ends]
    theirs = [measured.visible[one][other] == "1" for one, other in pairs]
    both = sum(one and other for one, other in zip(ours, theirs, strict=True))
    return SightScore(
        agreement=1 - (sum(ours) + sum(theirs) - 2 * both) / len(pairs),
        precision=both / max(sum(ours), 1),
        recall=both / max(sum(theirs), 1),
        f1=2 * both / max(sum(ours) + sum(theirs), 1),
    )


def _is_open(
    columns: Columns, doors: Sequence[Door], start: Vector, z: float, end: Vector, end_z: float
) -> bool:
    """With every door down."""
    for door in doors:
        share = share_to_crossing(start, end, *(complex(x, y) for x, y, _ in door.jambs))
        if share < 1 and 0 <= z + (end_z - z) * share - door.position[2] + BODY_HALF_HEIGHT < door.height:
            return False
    return first_solid(columns, start, z, end, end_z)[1] == Face.NOTHING
