"""Sending and hearing signals. None has a meaning but the one that a team's rules give it."""

from agent.memory import Memory
from bridge.jit import compiled
from bridge.world import NOBODY, Action, Observation

SIGNAL_PERIOD = 1.0  # a member sends one signal no more often
HEARD_TIME = 5.0
ENEMY_NEWS_TIME = 2.0  # an enemy that was seen longer ago is not passed on


@compiled
def send(number: int, memory: Memory, observation: Observation, action: Action) -> None:
    me, enemy, now, signal = observation.me, memory.enemy, observation.time, action.signal
    if now - memory.team.sent_time[number] >= SIGNAL_PERIOD:
        memory.team.sent_time[number] = now
        signal.number, signal.position, signal.z = number, me.position, me.z
        signal.has_enemy = enemy.player != NOBODY and now - enemy.seen_time < ENEMY_NEWS_TIME
        signal.enemy_position, signal.enemy_z = enemy.position, enemy.z


@compiled
def has_heard(number: int, memory: Memory, observation: Observation) -> bool:
    return observation.time - memory.team.heard[number].time < HEARD_TIME
