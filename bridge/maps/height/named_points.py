"""What a points file says of a map. A point's class is in its name, in any letter case."""

import math

import numpy as np

from bridge.game.capacities import MAX_DEVICES
from bridge.game.constants import STEP_HEIGHT
from bridge.maps.errors import MapError
from bridge.maps.height.devices import feet_of, point_over
from bridge.maps.height.editing import Numbers
from bridge.maps.height.ground import NOWHERE, Ground
from bridge.maps.height.known_links import KnownLink
from bridge.maps.model import JumpPad, Lift, Point, Teleporter
from bridge.maps.points import PointsFile, key_of

FARTHEST_EXIT = 450.0  # one that is farther from its lift is reached by jumping off it, or not at all
LEAST_RIDE = 100.0
LEAST_THROW = 150.0
DROP_TO_FLOOR = 100.0  # a teleporter's centre may be well above its floor


class NamedPoints:
    def __init__(self, file: PointsFile) -> None:
        self.points = file.navpoints
        self._directed = {(key_of(start), key_of(end)) for start, end in file.directed_links}
        pairs = [(key_of(start), key_of(end)) for start, end in file.named_links]
        self._links = sorted({*self._directed, *pairs, *((end, start) for start, end in pairs)})
        for word in ("LiftCenter", "JumpPad", "Teleporter"):
            if len(self.named(word)) > MAX_DEVICES:
                raise MapError(f"its points have more than the limit of {MAX_DEVICES} of the class {word}.")

    def named(self, word: str) -> list[str]:
        return sorted(name for name in self.points if _is(name, word))

    def standing(self) -> Numbers:
        """The points that stand on a floor which does not move."""
        fixed = [point for name, point in sorted(self.points.items()) if not _is(name, "LiftCenter")]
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
            if targets:
                ends = self.points[name], max(targets, key=lambda point: point[2])
                position, target = (_on_the_floor(ground, end) for end in ends)
                pads.append(JumpPad(position=position, target=target))
        return tuple(pads)

    def teleporters(self, ground: Ground) -> tuple[Teleporter, ...]:
        """One with several partners leads to the last by name."""
        partners = {
            start: end for start, end in self._links if _is(start, "Teleporter") and _is(end, "Teleporter")
        }
        return tuple(
            Teleporter(
                position=_on_the_floor(ground, self.points[start]),
                target=_on_the_floor(ground, self.points[end]),
            )
            for start, end in partners.items()
        )

    def _is_thrown(self, start: str, end: str) -> bool:
        rise = self.points[end][2] - self.points[start][2]
        return _is(start, "JumpPad") and ((start, end) in self._directed or rise > LEAST_THROW)

    def _apart(self, one: str, other: str) -> float:
        return math.dist(self.points[one][:2], self.points[other][:2])


def _is(name: str, word: str) -> bool:
    return word.lower() in name.lower()


def _on_the_floor(ground: Ground, point: Point) -> Point:
    (found,) = ground.nearest(feet_of(point), DROP_TO_FLOOR)
    return point if found == NOWHERE else point_over(ground.places[found])
