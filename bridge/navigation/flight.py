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
DEEPEST_DROP = 900.0  # any deeper hurts
RUN_UP = 65.0  # what a body runs from a standstill in the usual time between two decisions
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
def jump_time(rise: float, double: bool) -> float:
    """Until it lands on a floor `rise` higher. Zero if that is too high."""
    if not double:
        return time_to_land(JUMP_SPEED, rise)
    seconds = time_to_land(BOT_DOUBLE_JUMP_SPEED, rise - FIRST_JUMP_RISE)
    return DOUBLE_JUMP_DELAY + seconds if seconds > 0 else 0.0


@compiled
def air_range(seconds: float) -> float:
    """How far a body that is at rest in the air can steer in `seconds`."""
    gaining = min(max(seconds, 0.0), RUN_SPEED / (AIR_CONTROL * ACCELERATION))
    return AIR_CONTROL * ACCELERATION * gaining**2 / 2 + RUN_SPEED * max(0.0, seconds - gaining)


@compiled
def jump_range(rise: float, double: bool) -> float:
    """How far a jump from a standstill carries, to a floor `rise` higher."""
    return air_range(jump_time(rise, double))


def running_jump_range(rise: float) -> float:
    """How far a double jump carries from where its run-up begins. Zero if `rise` is too high."""
    seconds = jump_time(rise, True)
    return RUN_UP + RUN_SPEED * seconds if seconds else 0.0
