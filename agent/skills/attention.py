"""Minding an enemy that is out of view: facing where it may come from, and following its sounds."""

from agent.memory import Memory, TripGoal
from agent.skills.travel import has_arrived
from bridge.jit import compiled
from bridge.world import NOBODY, Action, Observation, face, go_to

BEHIND = -1000.0


@compiled
def watch_for_enemy(memory: Memory, observation: Observation, action: Action) -> None:
    """Whichever way it runs."""
    technique, enemy, noise = memory.technique, memory.enemy, memory.noise
    me, now = observation.me, observation.time
    seen = enemy.player != NOBODY and now - enemy.seen_time < technique.watch_time
    if now - noise.time < technique.watch_time and not (seen and enemy.seen_time >= noise.time):
        face(action, noise.position, noise.z)
    elif now - memory.hurt_time < technique.look_back_time and memory.hurt_time > enemy.seen_time:
        face(action, me.position + me.facing * BEHIND, me.z)
    elif seen:
        face(action, enemy.position, enemy.z)


@compiled
def go_to_noise(memory: Memory, observation: Observation, action: Action) -> bool:
    """False once it has been there, and after as long as it would pursue."""
    noise = memory.noise
    noise.visited |= has_arrived(observation.me, noise.position, noise.z)
    if noise.visited or observation.time - noise.time > memory.technique.pursuit_time:
        return False
    go_to(action, noise.position, noise.z)
    memory.errand.purpose = TripGoal.NONE
    return True
