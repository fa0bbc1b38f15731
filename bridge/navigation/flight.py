"""How long and how far a body flies. The pilot sizes its jumps by it, and an import its links."""

import math

from bridge.game.constants import (
    ACCELERATION,
    AIR_CONTROL,
    BOT_DOUBLE_JUMP_SPEED,
    DOUBLE_JUMP_DELAY,
    GRAVITY,
    JUMP_SPEED,
    RUN_SPEED,
)
from bridge.jit import compiled

HIGHEST_JUMP = 135.0  # onto a ledge, with a little to spare
FIRST_JUMP_RISE = (JUMP_SPEED - GRAVITY * DOUBLE_JUMP_DELAY / 2) * DOUBLE_JUMP_DELAY


@compiled
def time_to_land(z_velocity: float, rise: float) -> float:
    """Until it comes down to `rise` above where it is. Zero if it never gets that high."""
    spare = z_velocity**2 - 2 * GRAVITY * rise
    return max(0.0, (z_velocity + math.sqrt(spare)) / GRAVITY) if spare > 0 else 0.0


@compiled
def launch_speed(rise: float, seconds: float) -> float:
    """The upward speed with which it is `rise` higher after `seconds`."""
    return rise / seconds + GRAVITY * seconds / 2


@compiled
def jump_range(rise: float, double: bool) -> float:
    """How far a jump from a standstill carries, to a floor `rise` higher."""
    seconds = time_to_land(JUMP_SPEED, rise)
    if double:
        seconds = time_to_land(BOT_DOUBLE_JUMP_SPEED, rise - FIRST_JUMP_RISE)
        seconds += DOUBLE_JUMP_DELAY if seconds > 0 else 0.0
    gaining = min(seconds, RUN_SPEED / (AIR_CONTROL * ACCELERATION))
    return AIR_CONTROL * ACCELERATION * gaining**2 / 2 + RUN_SPEED * (seconds - gaining)
