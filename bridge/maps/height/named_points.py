"""What a points file says of a map. A point's class is in its name, in any letter case."""

import cmath
import itertools
import math
import re

import numpy as np

from bridge.game.capacities import MAX_DEVICES
from bridge.game.constants import STEP_HEIGHT
from bridge.maps.errors import MapError
from bridge.maps.height.devices import feet_of, point_over
from bridge.maps.height.editing import Numbers
from bridge.maps.height.ground import NOWHERE, Ground, walk
from bridge.maps.height.known_links import KnownLink
from bridge.maps.model import Door, JumpPad, Lift, Point, Teleporter
from bridge.maps.points import PointsFile, key_of

FARTHEST_EXIT = 450.0  # one that is farther from its lift is reached by jumping off it, or not at all
LEAST_RIDE = 100.0
LEAST_THROW = 150.0
FARTHEST_GUESSED_THROW = 600.0  # across the floor
HIGHEST_GUESSED_THROW = 900.0
WIDEST_DOOR = 500.0
DOOR_IN_THE_WALL = 70.0  # a body's axis keeps clear of the jambs
DOOR_DIRECTIONS = 8
DROP_TO_FLOOR = 100.0  # a teleporter's centre may be well above its floor
MAP_PREFIX = re.compile(r"^\w+-[^.]*\.")  # as in a server's DM-Rankin.PathNode13


class NamedPoints:
    def __init__(self, file: PointsFile) -> None:
        self.points = file.navpoints
        self._directed = {(key_of(start), key_of(end)) for start, end in file.directed_links}
        pairs = [(key_of(start), key_of(end)) for start, end in file.named_links]
        self._links = sorted({*self._directed, *pairs, *((end, start) for start, end in pairs)})
        for word in ("LiftCenter", "JumpPad", "Teleporter", "Door"):
            if len(self.named(word)) > MAX_DEVICES:
                raise MapError(f"its points have more than the limit of {MAX_DEVICES} of the class {word}.")

    def named(self, word: str) -> list[str]:
        return sorted(name for name in self.points if _is(name, word))

    def standing(self) -> Numbers:
        """The points that stand on a floor which does not move. A teleporter may hang in the air."""
        loose = {*self.named("LiftCenter"), *self.named("Teleporter")}
        fixed = [point for name, point in sorted(self.points.items()) if name not in loose]
        return np.array([*map(feet_of, fixed)]).reshape(-1, 3)

    def links(self) -> list[KnownLink]:
        """Those that a body travels by itself."""
        return [
            KnownLink(
                feet_of(self.points[start]),
                feet_of(self.points[end]),
                both_ways={(start, end), (end, start)} <= self._directed,
                jumps=_is(start, "JumpSpot") or _is(end, "JumpSpot"),
            )
            for start, end in self._links
            if not (_is(start, "LiftCenter") or _is(end, "LiftCenter") or self._is_thrown(start, end))
            and not (_is(start, "Teleporter") and _is(end, "Teleporter"))
        ]

    def lines(self) -> list[tuple[Numbers, Numbers]]:
        """Every point, and every link that runs through open space."""
        feet = {name: feet_of(point) for name, point in self.points.items()}
        pairs = {
            tuple(sorted(link)) for link in self._links if not all(_is(end, "Teleporter") for end in link)
        }
        return [(feet[one], feet[other]) for one, other in sorted(pairs)] + [(at, at) for at in feet.values()]

    def lifts(self, ground: Ground) -> tuple[Lift, ...]:
        centres = self.named("LiftCenter")
        exits: dict[str, list[Point]] = {centre: [] for centre in centres}
        for name in self.named("LiftExit") if centres else ():
            linked = [centre for centre in centres if (centre, name) in self._links]
            centre = min(linked or centres, key=lambda centre: self._apart(centre, name))
            if self._apart(centre, name) <= FARTHEST_EXIT:
                exits[centre].append(_on_the_floor(ground, self.points[name]))
        lifts = []
        for centre, landings in exits.items():
            x, y, _ = self.points[centre]
            heights = [z for _, _, z in landings] or [0.0]
            if max(heights) - min(heights) >= LEAST_RIDE:
                position = float(round(x)), float(round(y)), min(heights)
                nearest = min(math.dist((x, y), landing[:2]) for landing in landings)
                radius = round(min(80.0, max(40.0, nearest - 2 * STEP_HEIGHT)))
                lifts.append(Lift(position=position, exits=tuple(landings[:16]), radius=radius))
        return tuple(lifts)

    def pads(self, ground: Ground) -> tuple[JumpPad, ...]:
        """A pad throws to the highest point that it has a link to."""
        pads = []
        for name in self.named("JumpPad"):
            targets = [
                self.points[end]
                for start, end in self._links
                if start == name and self._is_thrown(start, end)
            ]
            targets = targets or self._likely_targets(name)
            if targets:
                ends = self.points[name], max(targets, key=lambda point: point[2])
                position, target = (_on_the_floor(ground, end) for end in ends)
                pads.append(JumpPad(position=position, target=target))
        return tuple(pads)

    def teleporters(self, ground: Ground) -> tuple[Teleporter, ...]:
        """One with several partners leads to the last by name. Those with none known pair off by distance."""
        partners = {
            start: end for start, end in self._links if _is(start, "Teleporter") and _is(end, "Teleporter")
        }
        lone = (
            set(self.named("Teleporter")) - {*partners, *partners.values()} if not self._directed else set()
        )
        for one, other in sorted(
            itertools.combinations(sorted(lone), 2), key=lambda pair: self._apart(*pair)
        ):
            if partners.keys().isdisjoint((one, other)):
                partners |= {one: other, other: one}
        return tuple(
            Teleporter(
                position=_on_the_floor(ground, self.points[start]),
                target=_on_the_floor(ground, self.points[end]),
            )
            for start, end in partners.items()
        )

    def doors(self, ground: Ground) -> tuple[Door, ...]:
        """Each stands across the narrowest way through its point, of those that its links allow."""
        doors = []
        for name in self.named("Door"):
            feet, yaws = feet_of(_on_the_floor(ground, self.points[name])), self._door_yaws(name)
            courses = np.column_stack([np.cos(yaws), np.sin(yaws), np.zeros(len(yaws))])
            ways = [
                [walk(ground.columns, feet, feet + side * course * WIDEST_DOOR) for side in (-1, 1)]
                for course in courses
            ]
            narrowest = int(np.argmin([math.dist(*way) for way in ways]))
            (one, other), beyond = ways[narrowest], courses[narrowest] * DOOR_IN_THE_WALL
            if math.dist(one, other) < WIDEST_DOOR:
                doors.append(Door(jambs=(point_over(one - beyond), point_over(other + beyond))))
        return tuple(doors)

    def _door_yaws(self, door: str) -> Numbers:
        """Square to its links, of which the short ones count most. Without links, any direction."""
        here = complex(*self.points[door][:2])
        ways = [complex(*self.points[end][:2]) - here for start, end in self._links if start == door]
        axis = sum(way**2 / abs(way) ** 4 for way in ways if way)  # squared, opposite ways agree
        if not axis:
            return np.arange(DOOR_DIRECTIONS, dtype=float) * math.pi / DOOR_DIRECTIONS
        return np.array([cmath.phase(axis) / 2 + math.pi / 2])

    def _likely_targets(self, pad: str) -> list[Point]:
        """The nearest point high above it, where the file does not have the whole graph."""
        high = [
            name
            for name, (_, _, z) in self.points.items()
            if 2 * LEAST_THROW < z - self.points[pad][2] < HIGHEST_GUESSED_THROW
            and self._apart(pad, name) < FARTHEST_GUESSED_THROW
        ]
        nearest = min(high, key=lambda name: self._apart(pad, name), default=None)
        return [self.points[nearest]] if nearest and not self._directed else []

    def _is_thrown(self, start: str, end: str) -> bool:
        rise = self.points[end][2] - self.points[start][2]
        return _is(start, "JumpPad") and ((start, end) in self._directed or rise > LEAST_THROW)

    def _apart(self, one: str, other: str) -> float:
        return math.dist(self.points[one][:2], self.points[other][:2])


def _is(name: str, word: str) -> bool:
    return word.lower() in MAP_PREFIX.sub("", name).lower()


def _on_the_floor(ground: Ground, point: Point) -> Point:
    (found,) = ground.nearest(feet_of(point), DROP_TO_FLOOR)
    return point if found == NOWHERE else point_over(ground.places[found])
