"""A place as five numbers, from where a bot stands and faces."""

import numpy as np
from numpy.typing import NDArray

from bridge.jit import inlined
from bridge.space.geometry import TINY, Vector, length
from bridge.world import Self

Numbers = NDArray[np.float32]

FAR = 4000.0
HIGH = 500.0
LONG_AGO = 10.0
PLACE = ("known", "ahead", "right", "distance", "height")
PLACE_SIZE = len(PLACE)


@inlined
def write_place(me: Self, known: bool, position: Vector, z: float, out: Numbers, at: int) -> None:
    offset = (position - me.position) * me.facing.conjugate() if known else 0j
    apart = length(offset) + TINY
    out[at], out[at + 1], out[at + 2] = known, clipped(offset.real / apart), clipped(offset.imag / apart)
    out[at + 3], out[at + 4] = clipped(apart / FAR) if known else 1.0, clipped((z - me.z) / HIGH) * known


@inlined
def clipped(value: float) -> float:
    return min(1.0, max(-1.0, value))
