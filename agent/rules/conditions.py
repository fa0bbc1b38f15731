"""What a rule can ask. A condition sees the Observation and what the bot remembers, and nothing more."""

from collections.abc import Callable
from typing import Annotated

from agent.memory import Memory
from agent.rules.registry import Registry
from agent.skills.best_item import is_major, time_due
from agent.vocabulary import Condition
from bridge.game.constants import WEAPONS
from bridge.game.weapons_and_items import WEAPON_COUNT
from bridge.navigation.atlas import Atlas
from bridge.records import Array, Record
from bridge.space.geometry import squared
from bridge.world import NOBODY, Observation

UNDER_FIRE_TIME = 1.0


class LimitsRecord(Record):
    """`agent.bots.Limits`, for compiled code."""

    low_health: int
    low_armor: int
    low_ammo: int
    enemy_near: int
    enemy_hurt: int
    pickup_due: int
    good_weapons: Annotated[Array[bool], WEAPON_COUNT]


conditions: Registry[Callable[[LimitsRecord, Memory, Atlas, Observation], bool]] = Registry(Condition)


@conditions.register
def low_health(limits: LimitsRecord, memory: Memory, atlas: Atlas, observation: Observation) -> bool:
    return observation.me.health < limits.low_health


@conditions.register
def low_armor(limits: LimitsRecord, memory: Memory, atlas: Atlas, observation: Observation) -> bool:
    return observation.me.armor < limits.low_armor


@conditions.register
def good_weapon(limits: LimitsRecord, memory: Memory, atlas: Atlas, observation: Observation) -> bool:
    return bool(limits.good_weapons[observation.me.weapon])


@conditions.register
def enemy_visible(limits: LimitsRecord, memory: Memory, atlas: Atlas, observation: Observation) -> bool:
    return observation.player_count > 0


@conditions.register
def low_ammo(limits: LimitsRecord, memory: Memory, atlas: Atlas, observation: Observation) -> bool:
    me = observation.me
    return 100 * me.ammo[me.weapon] < limits.low_ammo * WEAPONS[me.weapon].start_ammo


@conditions.register
def enemy_near(limits: LimitsRecord, memory: Memory, atlas: Atlas, observation: Observation) -> bool:
    enemy = memory.enemy
    return enemy.visible and squared(enemy.position - observation.me.position) < limits.enemy_near**2


@conditions.register
def enemy_armed(limits: LimitsRecord, memory: Memory, atlas: Atlas, observation: Observation) -> bool:
    return memory.enemy.player != NOBODY and bool(limits.good_weapons[memory.enemy.weapon])


@conditions.register
def enemy_hurt(limits: LimitsRecord, memory: Memory, atlas: Atlas, observation: Observation) -> bool:
    return memory.enemy.player != NOBODY and memory.enemy.damage_taken >= limits.enemy_hurt


@conditions.register
def under_fire(limits: LimitsRecord, memory: Memory, atlas: Atlas, observation: Observation) -> bool:
    return observation.time - memory.hurt_time < UNDER_FIRE_TIME


@conditions.register
def ahead(limits: LimitsRecord, memory: Memory, atlas: Atlas, observation: Observation) -> bool:
    return memory.lead > 0


@conditions.register
def pickup_due(limits: LimitsRecord, memory: Memory, atlas: Atlas, observation: Observation) -> bool:
    for index in range(atlas.item_count):
        soon = time_due(memory, atlas, index) <= observation.time + limits.pickup_due
        if soon and is_major(atlas.items[index].kind):
            return True
    return False


holds = conditions.dispatcher()
