"""What a rule can tell a bot to do. Each returns whether it found anything to do.

Of Small's four only `engage` fires, with the hunter's technique. The others fire whichever way they run.
"""

from collections.abc import Callable

from agent.memory import Memory, TripGoal
from agent.rules.registry import Registry
from agent.skills.basic_combat import USUAL_RANGE, draw_weapon, fight, hunter_preference, is_armed, pursue
from agent.skills.best_item import fetch_best_item
from agent.skills.combat import fire_at_will, hold_ground, wait_for_pickup
from agent.skills.cover import run_for_cover
from agent.skills.nearest_item import fetch_nearest
from agent.skills.strafing import circle_enemy
from agent.skills.travel import roam
from agent.vocabulary import Behaviour
from bridge.game.weapons_and_items import Weapon
from bridge.jit import compiled
from bridge.navigation.atlas import Atlas
from bridge.world import Action, Observation

POINT_BLANK = 100.0

actions: Registry[Callable[[Memory, Atlas, Observation, Action], bool]] = Registry(Behaviour)


@actions.register
def engage(memory: Memory, atlas: Atlas, observation: Observation, action: Action) -> bool:
    """Fight the enemy in view, or hunt where it was last seen."""
    if not is_armed(observation.me):
        return False
    if memory.enemy.visible:
        fight(memory, observation, action)
        return True
    return pursue(memory, observation, action)


@actions.register
def heal(memory: Memory, atlas: Atlas, observation: Observation, action: Action) -> bool:
    return fetch_nearest(TripGoal.NEAREST_HEALTH, memory, atlas, observation, action)


@actions.register
def retreat(memory: Memory, atlas: Atlas, observation: Observation, action: Action) -> bool:
    return run_for_cover(memory, atlas, observation, action)


@actions.register
def collect(memory: Memory, atlas: Atlas, observation: Observation, action: Action) -> bool:
    """Fetch weapons and armour. The game does not select a weapon that is picked up, so this does."""
    me = observation.me
    if me.weapon <= Weapon.ASSAULT_RIFLE and is_armed(me):
        draw_weapon(memory, observation, hunter_preference(me, USUAL_RANGE).weapon, action)
    return fetch_nearest(TripGoal.COLLECT, memory, atlas, observation, action)


@actions.register
def strafe(memory: Memory, atlas: Atlas, observation: Observation, action: Action) -> bool:
    return hold_ground(memory, observation, action) or pursue(memory, observation, action)


@actions.register
def charge(memory: Memory, atlas: Atlas, observation: Observation, action: Action) -> bool:
    if not fire_at_will(memory, observation, action):
        return pursue(memory, observation, action)
    circle_enemy(memory, observation, POINT_BLANK, action)
    return True


@actions.register
def fall_back(memory: Memory, atlas: Atlas, observation: Observation, action: Action) -> bool:
    fire_at_will(memory, observation, action)
    return run_for_cover(memory, atlas, observation, action)


@actions.register
def camp(memory: Memory, atlas: Atlas, observation: Observation, action: Action) -> bool:
    return hold_ground(memory, observation, action) or wait_for_pickup(memory, atlas, observation, action)


@actions.register
def fetch_health(memory: Memory, atlas: Atlas, observation: Observation, action: Action) -> bool:
    return _fetch_while_firing(TripGoal.BEST_HEALTH, memory, atlas, observation, action)


@actions.register
def fetch_armor(memory: Memory, atlas: Atlas, observation: Observation, action: Action) -> bool:
    return _fetch_while_firing(TripGoal.ARMOR, memory, atlas, observation, action)


@actions.register
def fetch_weapon(memory: Memory, atlas: Atlas, observation: Observation, action: Action) -> bool:
    return _fetch_while_firing(TripGoal.WEAPON, memory, atlas, observation, action)


@actions.register
def fetch_ammo(memory: Memory, atlas: Atlas, observation: Observation, action: Action) -> bool:
    return _fetch_while_firing(TripGoal.AMMO, memory, atlas, observation, action)


@compiled
def _fetch_while_firing(
    purpose: TripGoal, memory: Memory, atlas: Atlas, observation: Observation, action: Action
) -> bool:
    fire_at_will(memory, observation, action)
    return fetch_best_item(purpose, memory, atlas, observation, action)


_act = actions.dispatcher()


@compiled
def behave(
    behaviour: Behaviour, memory: Memory, atlas: Atlas, observation: Observation, action: Action
) -> None:
    """A behaviour that finds nothing to do roams."""
    if not _act(behaviour, memory, atlas, observation, action):
        roam(memory, atlas, observation, action)
