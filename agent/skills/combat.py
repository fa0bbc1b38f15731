"""The technique of the actions beyond Small's four. They fire on the run, with the server's aim."""

import math

from agent.memory import Memory, TripGoal
from agent.skills.basic_combat import (
    USUAL_RANGE,
    draw_weapon,
    first_choice,
    is_armed,
    is_loaded,
    prefer,
    shoot_enemy,
)
from agent.skills.best_item import is_major, time_due
from agent.skills.strafing import circle_enemy
from agent.skills.travel import carry_on, fetch, has_arrived
from bridge.game.weapons_and_items import Fire, Weapon
from bridge.jit import compiled
from bridge.navigation.atlas import Atlas
from bridge.records import table
from bridge.space.geometry import length
from bridge.world import NO_ITEM, Action, Observation, Self

# By the damage that each does in a second to a target that strafes.
PREFERENCES = table(
    [
        prefer(Weapon.SUPER_SHOCK_RIFLE),
        prefer(Weapon.FLAK_CANNON, farthest=400),
        prefer(Weapon.LINK_GUN, Fire.ALTERNATE, farthest=1050),
        prefer(Weapon.MINIGUN, farthest=1100),
        prefer(Weapon.MINIGUN, Fire.ALTERNATE),
        prefer(Weapon.SHOCK_RIFLE),
        prefer(Weapon.FLAK_CANNON, farthest=900),
        prefer(Weapon.ROCKET_LAUNCHER, nearest=220, farthest=900),
        prefer(Weapon.LIGHTNING_GUN),
        prefer(Weapon.SNIPER_RIFLE),
        prefer(Weapon.LINK_GUN),
        prefer(Weapon.BIO_RIFLE, farthest=600),
        prefer(Weapon.ASSAULT_RIFLE),
        prefer(Weapon.FLAK_CANNON),
        prefer(Weapon.BIO_RIFLE),
        prefer(Weapon.ROCKET_LAUNCHER),
    ]
)
WORTH_KEEPING = 9  # this many of the preferences are better than a change of weapon under fire

CLOSE_RANGE = 250.0
ROCKET_RANGE = 450.0
MIDDLE_RANGE = 600.0
ALARM_TIME = 0.3
ALARM_TURN = 170.0
LOOK_ROUND_TURN = 80.0


@compiled
def fire_at_will(memory: Memory, observation: Observation, action: Action) -> bool:
    """Shoot the enemy in view, and say so. With none in view, take the best weapon in hand."""
    me, enemy = observation.me, memory.enemy
    if not is_armed(me):
        return False
    if not enemy.visible:
        draw_weapon(
            memory, observation, PREFERENCES[first_choice(PREFERENCES, me, USUAL_RANGE)].weapon, action
        )
        return False
    shoot_enemy(
        memory, observation, PREFERENCES[_choice_in_a_fight(me, length(enemy.position - me.position))], action
    )
    return True


@compiled
def _choice_in_a_fight(me: Self, distance: float) -> int:
    """A change of weapon costs two thirds of a second, so the one in hand is kept if it will do."""
    for index in range(WORTH_KEEPING):
        preference = PREFERENCES[index]
        suits = preference.nearest <= distance < preference.farthest
        if preference.weapon == me.weapon and suits and is_loaded(me, me.weapon):
            return index
    return first_choice(PREFERENCES, me, distance)


@compiled
def hold_ground(memory: Memory, observation: Observation, action: Action) -> bool:
    """Fight the enemy in view at the weapon's range, or turn to an unseen one that has just hit."""
    if fire_at_will(memory, observation, action):
        circle_enemy(memory, observation, _best_range(observation.me.weapon), action)
        return True
    if observation.time - memory.hurt_time < ALARM_TIME and is_armed(observation.me):
        action.turn, action.right = ALARM_TURN, 1.0
        return True
    return False


@compiled
def _best_range(weapon: Weapon) -> float:
    if weapon == Weapon.FLAK_CANNON:
        return CLOSE_RANGE
    return ROCKET_RANGE if weapon == Weapon.ROCKET_LAUNCHER else MIDDLE_RANGE


@compiled
def wait_for_pickup(memory: Memory, atlas: Atlas, observation: Observation, action: Action) -> bool:
    """Go to the major pickup that is due first, and look round there. False if the map has none."""
    if memory.errand.purpose != TripGoal.CAMP:
        item = _first_due(memory, atlas, observation.time)
        if item == NO_ITEM:
            return False
        if has_arrived(observation.me, atlas.items[item].position, atlas.items[item].z):
            memory.errand.purpose, action.turn = TripGoal.NONE, LOOK_ROUND_TURN
            return True
        fetch(memory, atlas, observation, TripGoal.CAMP, item)
    carry_on(memory, action)
    return True


@compiled
def _first_due(memory: Memory, atlas: Atlas, now: float) -> int:
    first, soonest = NO_ITEM, math.inf
    for index in range(atlas.item_count):
        due = time_due(memory, atlas, index)
        if is_major(atlas.items[index].kind) and due < soonest and memory.item_shunned_until[index] <= now:
            first, soonest = index, due
    return first
