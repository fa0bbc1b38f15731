"""Geometry on the floor plan.

A point or a direction is a complex number, x + yj, so that adding, scaling and turning are plain
arithmetic: multiplying by a unit vector turns by its angle. Heights are separate fields named `z`.
As in the game, yaw grows from +x towards +y, and +y is to the right of a player who faces +x.
"""

import math
from typing import TypeAlias

from bridge.jit import compiled

Vector: TypeAlias = complex

TO_THE_RIGHT = 1j
TINY = 1e-9


@compiled
def dot(a: Vector, b: Vector) -> float:
    return a.real * b.real + a.imag * b.imag


@compiled
def cross(a: Vector, b: Vector) -> float:
    """Positive when `b` points to the right of `a`."""
    return a.real * b.imag - a.imag * b.real


@compiled
def squared(vector: Vector) -> float:
    return vector.real * vector.real + vector.imag * vector.imag


@compiled
def length(vector: Vector) -> float:
    return math.sqrt(vector.real * vector.real + vector.imag * vector.imag)


@compiled
def scaled(vector: Vector, factor: float) -> Vector:
    """For inner loops. Compiled, `vector * factor` is a product of two complex numbers, which is slower."""
    return complex(vector.real * factor, vector.imag * factor)


@compiled
def unit(vector: Vector) -> Vector:
    """The direction of `vector`, or zero if it has none."""
    size = math.sqrt(vector.real * vector.real + vector.imag * vector.imag)
    return scaled(vector, 1.0 / size) if size > TINY else 0j


@compiled
def heading(yaw: float) -> Vector:
    """The unit vector at `yaw` radians."""
    return complex(math.cos(yaw), math.sin(yaw))


@compiled
def angle_between(start: Vector, end: Vector) -> float:
    """The turn, in radians and positive to the right, from one direction to another."""
    return math.atan2(cross(start, end), dot(start, end))


@compiled
def nearest_on_segment(point: Vector, start: Vector, end: Vector) -> Vector:
    along = end - start
    share = dot(point - start, along) / (squared(along) + TINY)
    return start + scaled(along, min(1.0, max(0.0, share)))


@compiled
def share_to_crossing(start: Vector, end: Vector, one: Vector, other: Vector) -> float:
    """How far from `start` to `end` the segment from `one` to `other` is crossed. 1 if it is not."""
    across = cross(end - start, other - one) + TINY
    share = cross(one - start, other - one) / across
    return share if 0 <= share < 1 and 0 <= cross(one - start, end - start) / across <= 1 else 1.0
