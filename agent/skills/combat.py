"""How the actions beyond Small's four fight. They fire on the run, with the server's aim."""

import math

from agent.memory import Memory, TripGoal
from agent.skills.attention import watch_for_enemy
from agent.skills.basic_combat import (
    draw_weapon,
    first_choice,
    is_armed,
    is_loaded,
    shoot_enemy,
)
from agent.skills.best_item import is_major, time_due
from agent.skills.evasion import dodge_incoming
from agent.skills.strafing import circle_enemy
from agent.skills.travel import carry_on, fetch, has_arrived
from agent.technique.record import TechniqueRecord
from bridge.jit import compiled
from bridge.navigation.atlas import Atlas
from bridge.space.geometry import length
from bridge.world import NO_ITEM, Action, Observation, Self

ALARM_TURN = 170.0


@compiled
def fire_at_will(memory: Memory, observation: Observation, action: Action) -> bool:
    """Shoot the enemy in view, and say so. With none in view, draw the best weapon and watch for one."""
    me, enemy, technique = observation.me, memory.enemy, memory.technique
    dodge_incoming(memory, observation, action)
    if not is_armed(me):
        return False
    if not enemy.visible:
        best = technique.preferences[first_choice(technique.preferences, me, technique.usual_range)]
        draw_weapon(memory, observation, best.weapon, action)
        watch_for_enemy(memory, observation, action)
        return False
    choice = _choice_in_a_fight(technique, me, length(enemy.position - me.position))
    shoot_enemy(memory, observation, technique.preferences[choice], action)
    return True


@compiled
def _choice_in_a_fight(technique: TechniqueRecord, me: Self, distance: float) -> int:
    """A change of weapon costs two thirds of a second, so the one in hand is kept if it will do."""
    for index in range(technique.worth_keeping):
        preference = technique.preferences[index]
        suits = preference.nearest <= distance < preference.farthest
        if preference.weapon == me.weapon and suits and is_loaded(me, me.weapon):
            return index
    return first_choice(technique.preferences, me, distance)


@compiled
def hold_ground(memory: Memory, observation: Observation, action: Action) -> bool:
    """Fight the enemy in view at the weapon's range, or turn to an unseen one that has just hit."""
    if fire_at_will(memory, observation, action):
        circle_enemy(memory, observation, memory.technique.range_of[observation.me.weapon], action)
        return True
    if observation.time - memory.hurt_time < memory.technique.alarm_time and is_armed(observation.me):
        action.turn, action.right = ALARM_TURN, 1.0
        return True
    return False


@compiled
def wait_for_pickup(memory: Memory, atlas: Atlas, observation: Observation, action: Action) -> bool:
    """Go to the major pickup that is due first, and look round there. False if the map has none."""
    if memory.errand.purpose != TripGoal.CAMP:
        item = _first_due(memory, atlas, observation.time)
        if item == NO_ITEM:
            return False
        if has_arrived(observation.me, atlas.items[item].position, atlas.items[item].z):
            memory.errand.purpose, action.turn = TripGoal.NONE, memory.technique.look_round_turn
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
