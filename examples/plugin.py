"""A plug-in with a condition, two actions and a fitness.

smith evolve examples/plugin.toml --plugin examples/plugin.py
"""

from smith.plugin import (
    EventKind,
    Limit,
    Record,
    Vector,
    action,
    circle_enemy,
    condition,
    fire_at_will,
    fitness,
    go_to,
    has_arrived,
    length,
)


class LastKill(Record):
    """A word's own memory. It is all zeros as a round begins."""

    position: Vector
    z: float
    until: float


@condition(far=Limit(default=1200, least=400, most=3000, step=100))
def enemy_far(limits, memory, observation):
    """The enemy is in view, over {far} units away."""
    return memory.enemy.visible and length(memory.enemy.position - observation.me.position) > limits.far


@action(distance=Limit(default=900, least=200, most=2000, step=100))
def keep_distance(limits, memory, observation, action):
    """Fires at the enemy, and circles it {distance} units away."""
    if not fire_at_will(memory, observation, action):
        return False
    circle_enemy(memory, observation, limits.distance, action)
    return True


@action(patience=Limit(default=6, least=1, most=20))
def loot(own: LastKill, limits, memory, observation, action):
    """Fights, and for {patience} s after a kill runs for the weapon that was dropped."""
    for event in observation.events[: observation.event_count]:
        if event.what == EventKind.PLAYER_DIED:
            own.position, own.z = memory.enemy.position, memory.enemy.z
            own.until = observation.time + limits.patience
    if observation.time < own.until and not has_arrived(observation.me, own.position, own.z):
        go_to(action, own.position, own.z)
        return True
    own.until = 0.0
    return fire_at_will(memory, observation, action)


@fitness
def thrifty(result):
    """Its lead in kills, less one for every 500 shots."""
    return result.bot.kills - result.bot.deaths - result.bot.shots / 500
