"""The rays by which a bot on a server finds ledges, as `Observation.ledges` has them in the arena.

The server keeps them through every death, and turns them with the body, which never pitches.
"""

import math
from types import MappingProxyType

from bridge.game.constants import LEDGE_RAY_DROP, LEDGE_RAY_REACH, LEDGE_RAYS
from bridge.gamebots.codec import Message, message

LEDGE_RAY_IDS = MappingProxyType({f"Ledge{ray}": ray for ray in range(LEDGE_RAYS)})


def ask_for_ledge_rays() -> list[Message]:
    """From then on each batch has an ATR for each."""
    rays = [
        message(
            "ADDRAY",
            Id=ray_id,
            Direction=_direction(math.tau * ray / LEDGE_RAYS),
            Length=math.hypot(LEDGE_RAY_REACH, LEDGE_RAY_DROP),
            FastTrace=True,
            TraceActors=False,
            FloorCorrection=False,
        )
        for ray_id, ray in LEDGE_RAY_IDS.items()
    ]
    return [*rays, message("CONF", AutoTrace=True, DrawTraceLines=False)]


def _direction(yaw: float) -> tuple[float, float, float]:
    return LEDGE_RAY_REACH * math.cos(yaw), LEDGE_RAY_REACH * math.sin(yaw), -LEDGE_RAY_DROP
