"""What a survey finds: footholds on a square lattice, and what lies beside each."""

from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from bridge.game.constants import BODY_RADIUS
from bridge.space.geometry import Vector

SPACING = 2 * BODY_RADIUS  # so that every passage which a body fits through holds a row of footholds
ORIGIN = 13.37 + 21.61j  # walls stand at round coordinates, and a trace along a wall's face is unreliable
DIRECTIONS = (1 + 0j, 1j, -1 + 0j, -1j)

Column: TypeAlias = complex  # a point of the lattice, in whole steps


class Border(NamedTuple):
    """Where the floor ends, on the way to the next column."""

    share: float  # of the way
    normal: Vector = 0j  # of the wall; zero where the share is a guess, as at a ledge


LEDGE = Border(0.5)


@dataclass(eq=False)
class Foothold:
    """A column has one for each floor that it passes through."""

    column: Column
    z: float
    sides: "dict[Vector, Foothold | Border]" = field(default_factory=dict, repr=False)  # by direction

    def neighbours(self) -> "list[Foothold]":
        return [side for side in self.sides.values() if isinstance(side, Foothold)]


def place_of(column: Column) -> Vector:
    return ORIGIN + SPACING * column


def column_at(place: Vector) -> Column:
    steps = (place - ORIGIN) / SPACING
    return complex(round(steps.real), round(steps.imag))
