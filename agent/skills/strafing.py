"""Strafing: from side to side at uneven intervals, while closing to the range that suits the weapon."""

import math

from agent.memory import Memory, TripGoal
from bridge.jit import compiled
from bridge.space.geometry import angle_between, length
from bridge.support.rng import between, roll
from bridge.world import Action, Observation

RANGE_TOLERANCE = 400.0  # this far off its range, it closes or opens as fast as it strafes
MOST_BACKING = 0.5  # it cannot see the wall behind it
SHORTEST_STRAFE = 0.6
LONGEST_STRAFE = 1.6
BLOCKED_SPEED = 150.0
TURNABOUT_TIME = 0.3  # it is slow for this long after changing side, blocked or not


@compiled
def review_footwork(memory: Memory, now: float) -> None:
    if memory.footwork.strafing and not memory.enemy.visible:
        _change_side(memory, now + TURNABOUT_TIME)  # that side led behind cover
    memory.footwork.strafing = False


@compiled
def circle_enemy(memory: Memory, observation: Observation, best_range: float, action: Action) -> None:
    offset = memory.enemy.position - observation.me.position
    memory.errand.purpose = TripGoal.NONE
    action.turn = math.degrees(angle_between(observation.me.facing, offset))
    action.forward = min(1.0, max(-MOST_BACKING, (length(offset) - best_range) / RANGE_TOLERANCE))
    action.right = _side(memory, observation)


@compiled
def _side(memory: Memory, observation: Observation) -> float:
    """It changes side when the time is up, and when something is in the way."""
    footwork = memory.footwork
    if footwork.side == 0:
        footwork.side = 1.0 if roll(memory.dice) < 0.5 else -1.0
    blocked = (
        length(observation.me.velocity) < BLOCKED_SPEED
        and observation.time > footwork.turned_time + TURNABOUT_TIME
    )
    if blocked or observation.time >= footwork.switch_time:
        _change_side(memory, observation.time)
    footwork.strafing = True
    return footwork.side


@compiled
def _change_side(memory: Memory, now: float) -> None:
    footwork = memory.footwork
    footwork.side, footwork.turned_time = -footwork.side, now
    footwork.switch_time = now + between(memory.dice, SHORTEST_STRAFE, LONGEST_STRAFE)
