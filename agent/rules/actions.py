"""What a rule can tell a bot to do. Each returns whether it found anything to do.

Of Small's four only `engage` fires, with the hunter's technique. The others fire whichever way they run.
"""

from collections.abc import Callable

from agent.memory import Memory, TripGoal
from agent.plugins.declaring import action
from agent.rules.registry import Registry
from agent.skills.attention import go_to_noise
from agent.skills.basic_combat import USUAL_RANGE, draw_weapon, fight, hunter_preference, is_armed, pursue
from agent.skills.best_item import fetch_best_item
from agent.skills.combat import fire_at_will, hold_ground, wait_for_pickup
from agent.skills.cover import run_for_cover
from agent.skills.high_ground import is_above_enemy, take_high_ground
from agent.skills.nearest_item import fetch_nearest
from agent.skills.shock_combo import try_combo
from agent.skills.strafing import circle_enemy
from agent.skills.travel import roam
from agent.teams import actions as team_actions
from agent.vocabulary import Behaviour
from bridge.game.weapons_and_items import Weapon
from bridge.jit import compiled
from bridge.navigation.atlas import Atlas
from bridge.space.geometry import length
from bridge.world import Action, Observation

actions: Registry[Callable[[Memory, Atlas, Observation, Action], bool]] = Registry(Behaviour)


@action
def engage(memory: Memory, atlas: Atlas, observation: Observation, action: Action) -> bool:
    """Fires at the enemy, and runs at it or stands. Pursues one that is out of view."""
    if not is_armed(observation.me):
        return False
    if memory.enemy.visible:
        fight(memory, observation, action)
        return True
    return pursue(memory, observation, action)


@action
def heal(memory: Memory, atlas: Atlas, observation: Observation, action: Action) -> bool:
    """Goes to the nearest health. It does not fire."""
    return fetch_nearest(TripGoal.NEAREST_HEALTH, memory, atlas, observation, action)


@action
def retreat(memory: Memory, atlas: Atlas, observation: Observation, action: Action) -> bool:
    """Runs out of the enemy's sight. It does not fire."""
    return run_for_cover(memory, atlas, observation, action)


@action
def collect(memory: Memory, atlas: Atlas, observation: Observation, action: Action) -> bool:
    """Fetches the nearest armour or weapon that it lacks. It does not fire.

    The game does not select a weapon that is picked up, so this does.
    """
    me = observation.me
    if me.weapon <= Weapon.ASSAULT_RIFLE and is_armed(me):
        draw_weapon(memory, observation, hunter_preference(me, USUAL_RANGE).weapon, action)
    return fetch_nearest(TripGoal.COLLECT, memory, atlas, observation, action)


@action
def strafe(memory: Memory, atlas: Atlas, observation: Observation, action: Action) -> bool:
    """Fires at the enemy, moving from side to side at its weapon's range."""
    return hold_ground(memory, observation, action) or pursue(memory, observation, action)


@action
def charge(memory: Memory, atlas: Atlas, observation: Observation, action: Action) -> bool:
    """Fires at the enemy, and zigzags up to it."""
    if not fire_at_will(memory, observation, action):
        return pursue(memory, observation, action)
    circle_enemy(memory, observation, memory.technique.charge_range, action)
    return True


@action
def fall_back(memory: Memory, atlas: Atlas, observation: Observation, action: Action) -> bool:
    """Runs out of the enemy's sight. It fires at an enemy in view on the way."""
    fire_at_will(memory, observation, action)
    return run_for_cover(memory, atlas, observation, action)


@action
def camp(memory: Memory, atlas: Atlas, observation: Observation, action: Action) -> bool:
    """Waits where armour, a keg or double damage is due. Strafes and fires at an enemy."""
    return hold_ground(memory, observation, action) or wait_for_pickup(memory, atlas, observation, action)


@action
def fetch_health(memory: Memory, atlas: Atlas, observation: Observation, action: Action) -> bool:
    """Fetches the health that is worth most. It fires at an enemy in view on the way."""
    return _fetch_while_firing(TripGoal.BEST_HEALTH, memory, atlas, observation, action)


@action
def fetch_armor(memory: Memory, atlas: Atlas, observation: Observation, action: Action) -> bool:
    """Fetches armour, a keg or double damage. It fires at an enemy in view on the way."""
    return _fetch_while_firing(TripGoal.ARMOR, memory, atlas, observation, action)


@action
def fetch_weapon(memory: Memory, atlas: Atlas, observation: Observation, action: Action) -> bool:
    """Fetches a weapon that it lacks or has nearly emptied. It fires at an enemy in view on the way."""
    return _fetch_while_firing(TripGoal.WEAPON, memory, atlas, observation, action)


@action
def fetch_ammo(memory: Memory, atlas: Atlas, observation: Observation, action: Action) -> bool:
    """Fetches ammunition for its weapons. It fires at an enemy in view on the way."""
    return _fetch_while_firing(TripGoal.AMMO, memory, atlas, observation, action)


@action
def fetch_best(memory: Memory, atlas: Atlas, observation: Observation, action: Action) -> bool:
    """Fetches whatever item is worth most for the way. It fires at an enemy in view on the way."""
    return _fetch_while_firing(TripGoal.BEST_ITEM, memory, atlas, observation, action)


@action
def investigate(memory: Memory, atlas: Atlas, observation: Observation, action: Action) -> bool:
    """Goes to where it last heard another player. Strafes and fires at an enemy."""
    return hold_ground(memory, observation, action) or go_to_noise(memory, observation, action)


@action
def hold_high_ground(memory: Memory, atlas: Atlas, observation: Observation, action: Action) -> bool:
    """Goes to a high place and waits. It fires at an enemy, and strafes on the spot above one."""
    me, enemy = observation.me, memory.enemy
    if fire_at_will(memory, observation, action) and is_above_enemy(memory, me):
        circle_enemy(memory, observation, length(enemy.position - me.position), action)
        return True
    return take_high_ground(memory, atlas, observation, action)


@action
def shock_combo(memory: Memory, atlas: Atlas, observation: Observation, action: Action) -> bool:
    """Stands, fires a shock ball, and bursts it with the beam beside the enemy. Failing that, it strafes."""
    if try_combo(memory, observation, action):
        return True
    return hold_ground(memory, observation, action) or pursue(memory, observation, action)


@compiled
def _fetch_while_firing(
    purpose: TripGoal, memory: Memory, atlas: Atlas, observation: Observation, action: Action
) -> bool:
    fire_at_will(memory, observation, action)
    return fetch_best_item(purpose, memory, atlas, observation, action)


actions.register_declared(globals() | vars(team_actions))
_act = actions.dispatcher()


@compiled
def behave(
    behaviour: Behaviour, memory: Memory, atlas: Atlas, observation: Observation, action: Action
) -> None:
    """A behaviour that finds nothing to do roams."""
    if not _act(behaviour, memory, atlas, observation, action):
        roam(memory, atlas, observation, action)
