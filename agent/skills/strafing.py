"""Strafing: from side to side at uneven intervals, while closing to the range that suits the weapon."""

import math

from agent.memory import Memory, TripGoal
from bridge.jit import compiled
from bridge.space.geometry import angle_between, cross, length
from bridge.support.rng import between, roll
from bridge.world import Action, Observation

BLOCKED_SPEED = 150.0
TURNABOUT_TIME = 0.3  # it is slow for this long after changing side, blocked or not


@compiled
def review_footwork(memory: Memory, now: float) -> None:
    if memory.footwork.strafing and not memory.enemy.visible:
        _change_side(memory, now + TURNABOUT_TIME)  # that side led behind cover
    memory.footwork.strafing = False


@compiled
def circle_enemy(memory: Memory, observation: Observation, best_range: float, action: Action) -> None:
    offset, technique = memory.enemy.position - observation.me.position, memory.technique
    memory.errand.purpose = TripGoal.NONE
    action.turn = math.degrees(angle_between(observation.me.facing, offset))
    closing = (length(offset) - best_range) / technique.range_tolerance
    action.forward = min(1.0, max(-technique.most_backing, closing))
    action.right = _side(memory, observation)
    action.jump = technique.jump_chance > 0 and roll(memory.dice) < technique.jump_chance


@compiled
def _side(memory: Memory, observation: Observation) -> float:
    """It changes side when the time is up, when something is in the way, and to answer the enemy's run."""
    footwork = memory.footwork
    if footwork.side == 0:
        footwork.side = 1.0 if roll(memory.dice) < 0.5 else -1.0
    blocked = (
        length(observation.me.velocity) < BLOCKED_SPEED
        and observation.time > footwork.turned_time + TURNABOUT_TIME
    )
    if blocked or observation.time >= footwork.switch_time or _answers_enemy(memory, observation):
        _change_side(memory, observation.time)
    footwork.strafing = True
    return footwork.side


@compiled
def _answers_enemy(memory: Memory, observation: Observation) -> bool:
    enemy, chance = memory.enemy, memory.technique.counter_strafe
    runs_along = cross(enemy.position - observation.me.position, enemy.velocity) * memory.footwork.side
    return runs_along * chance > 0 and roll(memory.dice) < abs(chance)


@compiled
def _change_side(memory: Memory, now: float) -> None:
    footwork, technique = memory.footwork, memory.technique
    footwork.side, footwork.turned_time = -footwork.side, now
    footwork.switch_time = now + between(memory.dice, technique.shortest_strafe, technique.longest_strafe)
