"""Seeing a projectile coming, and dodging it."""

from agent.memory import Memory
from bridge.game.constants import BODY_RADIUS, FIRE_MODES
from bridge.jit import compiled
from bridge.space.geometry import TINY, TO_THE_RIGHT, cross, dot, squared, unit
from bridge.support.rng import roll
from bridge.world import Action, Observation

NOTHING_INCOMING = -1
WARNING_TIME = 1.0
NEAR_MISS = 2 * BODY_RADIUS


@compiled
def first_incoming(observation: Observation) -> int:
    """The projectile in view that would soonest harm it where it stands. Its own fly away, so none counts."""
    me, first, soonest = observation.me, NOTHING_INCOMING, WARNING_TIME
    for index in range(observation.projectile_count):
        shot = observation.projectiles[index]
        offset = me.position - shot.position
        time = dot(offset, shot.velocity) / (squared(shot.velocity) + TINY)
        harms_within = NEAR_MISS + FIRE_MODES[shot.weapon, shot.fire].splash_radius
        if 0 < time < soonest and squared(offset - shot.velocity * time) < harms_within**2:
            first, soonest = index, time
    return first


@compiled
def dodge_incoming(memory: Memory, observation: Observation, action: Action) -> None:
    """Across the projectile's course, to the side of it that the bot is on."""
    if memory.technique.dodge_chance == 0:
        return
    me, index = observation.me, first_incoming(observation)
    if index != NOTHING_INCOMING and roll(memory.dice) < memory.technique.dodge_chance:
        shot = observation.projectiles[index]
        aside = unit(shot.velocity) * TO_THE_RIGHT
        action.dodge = aside if cross(shot.velocity, me.position - shot.position) >= 0 else -aside
