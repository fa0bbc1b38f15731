"""The seeded rules that put starts and items on a bare floor.

Only `Random.random` is drawn on: Python promises the same numbers from it in every version.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from random import Random

import numpy as np
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from bridge.game.weapons_and_items import ItemKind, Weapon
from bridge.maps import shapes
from bridge.maps.graph import CORNER_CLEARANCE
from bridge.maps.model import Floor, Item, Point, Start
from bridge.maps.shapes import Spots

AREA_PER_START, FEWEST_STARTS, MOST_STARTS = 400_000, 6, 16
AREA_PER_ITEM, FEWEST_ITEMS, MOST_ITEMS = 200_000, 16, 40
LEAST_SPACING = 120.0
SAMPLE_STEP = 50.0
OTHER_KINDS_SEEM_FARTHER = 3
VIEWS = 8
VIEW_STEP, VIEW_RANGE = 50.0, 2000.0

WEAPONS = (
    Weapon.SHOCK_RIFLE,
    Weapon.LINK_GUN,
    Weapon.MINIGUN,
    Weapon.FLAK_CANNON,
    Weapon.ROCKET_LAUNCHER,
    Weapon.LIGHTNING_GUN,
)
# In order of need, so that a map gets a fair mix however few its spots are.
FIRST_ITEMS = (
    ItemKind.WEAPON,
    ItemKind.HEALTH_PACK,
    ItemKind.WEAPON,
    ItemKind.SMALL_ARMOR,
    ItemKind.AMMO,
    ItemKind.WEAPON,
    ItemKind.LARGE_ARMOR,
    ItemKind.HEALTH_PACK,
    ItemKind.AMMO,
    ItemKind.HEALTH_VIAL,
    ItemKind.WEAPON,
    ItemKind.AMMO,
    ItemKind.HEALTH_VIAL,
)
FURTHER_ITEMS = (
    ItemKind.WEAPON,
    ItemKind.AMMO,
    ItemKind.HEALTH_VIAL,
    ItemKind.HEALTH_PACK,
    ItemKind.AMMO,
    ItemKind.HEALTH_VIAL,
)


def choose_places(space: Polygon, random: Random) -> tuple[Spots, Spots]:
    """Spots for starts and for items, spread over `space` in numbers that suit its area."""
    reach = shapes.largest_piece(shapes.walkable(space))
    candidates = shapes.grid_inside(shapes.clear_of_walls(space, CORNER_CLEARANCE) & reach, SAMPLE_STEP)
    return spread_places(candidates, space.area, random)


def spread_places(candidates: Spots, area: float, random: Random) -> tuple[Spots, Spots]:
    """Those of `candidates`, with or without heights, that are to be starts, and those for items."""
    start_count = min(max(round(area / AREA_PER_START), FEWEST_STARTS), MOST_STARTS)
    item_count = min(max(round(area / AREA_PER_ITEM), FEWEST_ITEMS), MOST_ITEMS)
    spread = _farthest_first(candidates, random)
    spots = np.array(list(itertools.islice(spread, start_count + item_count))).reshape(
        -1, candidates.shape[1]
    )
    return spots[:start_count], spots[start_count:]


def make_starts(spots: Spots, floor: Floor) -> tuple[Start, ...]:
    space = shapes.walkable(shapes.polygon_of(floor))
    return tuple(
        Start(position=shapes.standing_at(x, y, floor), yaw=_most_open_yaw(space, x, y)) for x, y in spots
    )


def make_items(spots: Spots, floor: Floor, random: Random) -> tuple[Item, ...]:
    return deal_items([shapes.standing_at(x, y, floor) for x, y in spots], random)


def deal_items(places: Sequence[Point], random: Random) -> tuple[Item, ...]:
    """An item for each place. Ammunition is for weapons that are there."""
    weapons = itertools.cycle(sorted(WEAPONS, key=lambda _: random.random()))
    kinds = itertools.chain(FIRST_ITEMS, itertools.cycle(FURTHER_ITEMS))
    free = [places[index] for index in np.argsort([random.random() for _ in places])]
    items: list[Item] = []
    for kind in itertools.islice(kinds, len(places)):
        weapon = Weapon.NONE
        if kind is ItemKind.WEAPON:
            weapon = next(weapons)
        elif kind is ItemKind.AMMO:
            placed = [item.weapon for item in items if item.kind is ItemKind.WEAPON]
            weapon = placed[sum(item.kind is ItemKind.AMMO for item in items) % len(placed)]
        position = free.pop(_loneliest(shapes.spots_of(free), kind, items))
        items.append(Item(kind=kind, weapon=weapon, position=position))
    return tuple(items)


def _loneliest(free: Spots, kind: ItemKind, items: list[Item]) -> int:
    """The free spot that is farthest from `items`, and above all from those of `kind`."""
    gaps = np.linalg.norm(free[:, None] - shapes.spots_of(item.position for item in items), axis=2)
    weights = [1 if item.kind is kind else OTHER_KINDS_SEEM_FARTHER for item in items]
    return int((gaps * weights).min(axis=1, initial=np.inf).argmax())


def _farthest_first(spots: Spots, random: Random) -> Iterator[Spots]:
    """A random spot, then always the one farthest from those before, while there is room."""
    gaps = np.full(len(spots), np.inf)
    chosen = int(random.random() * len(spots))
    while len(spots) and gaps[chosen] > LEAST_SPACING:
        yield spots[chosen]
        gaps = np.minimum(gaps, np.linalg.norm(spots - spots[chosen], axis=1))
        chosen = int(gaps.argmax())


def _most_open_yaw(space: BaseGeometry, x: float, y: float) -> float:
    distances = np.arange(VIEW_STEP, VIEW_RANGE, VIEW_STEP)[:, None]

    def openness(yaw: float) -> int:
        ahead = (x, y) + distances * (math.cos(math.radians(yaw)), math.sin(math.radians(yaw)))
        return int(shapes.lines_inside(space, np.tile((x, y), (len(ahead), 1)), ahead).sum())

    return max((view * 360 / VIEWS for view in range(VIEWS)), key=openness)
