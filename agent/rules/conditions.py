"""What a rule can ask. A condition sees the Observation and what the bot remembers, and nothing more."""

from collections.abc import Callable

from agent.bots import Limits
from agent.memory import Memory
from agent.plugins.declaring import condition
from agent.plugins.words import Limit
from agent.rules.limits import LimitsRecord
from agent.rules.registry import Registry
from agent.skills.best_item import is_major, time_due
from agent.skills.evasion import NOTHING_INCOMING, first_incoming
from agent.skills.high_ground import is_above_enemy
from agent.teams import conditions as team_conditions
from agent.vocabulary import Condition
from bridge.game.constants import WEAPONS
from bridge.navigation.atlas import Atlas
from bridge.space.geometry import squared
from bridge.world import NOBODY, Observation

UNDER_FIRE_TIME = 1.0
HEARD_TIME = 2.0
_USUAL = Limits()


conditions: Registry[Callable[[LimitsRecord, Memory, Atlas, Observation], bool]] = Registry(Condition)


@condition(low_health=Limit(default=_USUAL.low_health, least=10, most=150, step=10))
def low_health(limits: LimitsRecord, memory: Memory, atlas: Atlas, observation: Observation) -> bool:
    """Its health is below {low_health}."""
    return observation.me.health < limits.low_health


@condition(low_armor=Limit(default=_USUAL.low_armor, least=5, most=150, step=15))
def low_armor(limits: LimitsRecord, memory: Memory, atlas: Atlas, observation: Observation) -> bool:
    """Its armour is below {low_armor}."""
    return observation.me.armor < limits.low_armor


@condition
def good_weapon(limits: LimitsRecord, memory: Memory, atlas: Atlas, observation: Observation) -> bool:
    """It holds one of these: {good_weapons}."""
    return bool(limits.good_weapons[observation.me.weapon])


@condition
def enemy_visible(limits: LimitsRecord, memory: Memory, atlas: Atlas, observation: Observation) -> bool:
    """An enemy is in view."""
    return observation.player_count > 0


@condition(low_ammo=Limit(default=_USUAL.low_ammo, least=10, most=150, step=10))
def low_ammo(limits: LimitsRecord, memory: Memory, atlas: Atlas, observation: Observation) -> bool:
    """Its weapon has under {low_ammo}% of the ammunition that it comes with."""
    me = observation.me
    return 100 * me.ammo[me.weapon] < limits.low_ammo * WEAPONS[me.weapon].start_ammo


@condition(enemy_near=Limit(default=_USUAL.enemy_near, least=200, most=2000, step=100))
def enemy_near(limits: LimitsRecord, memory: Memory, atlas: Atlas, observation: Observation) -> bool:
    """The enemy is in view, within {enemy_near} units."""
    enemy = memory.enemy
    return enemy.visible and squared(enemy.position - observation.me.position) < limits.enemy_near**2


@condition
def enemy_armed(limits: LimitsRecord, memory: Memory, atlas: Atlas, observation: Observation) -> bool:
    """The enemy was last seen with one of these: {good_weapons}."""
    return memory.enemy.player != NOBODY and bool(limits.good_weapons[memory.enemy.weapon])


@condition(enemy_hurt=Limit(default=_USUAL.enemy_hurt, least=10, most=200, step=10))
def enemy_hurt(limits: LimitsRecord, memory: Memory, atlas: Atlas, observation: Observation) -> bool:
    """It has dealt the enemy {enemy_hurt} damage since noticing it."""
    return memory.enemy.player != NOBODY and memory.enemy.damage_taken >= limits.enemy_hurt


@condition
def under_fire(limits: LimitsRecord, memory: Memory, atlas: Atlas, observation: Observation) -> bool:
    """It was hit within the last second."""
    return observation.time - memory.hurt_time < UNDER_FIRE_TIME


@condition
def ahead(limits: LimitsRecord, memory: Memory, atlas: Atlas, observation: Observation) -> bool:
    """It leads on score, as far as it knows."""
    return memory.lead > 0


@condition(pickup_due=Limit(default=_USUAL.pickup_due, least=0, most=30, step=2))
def pickup_due(limits: LimitsRecord, memory: Memory, atlas: Atlas, observation: Observation) -> bool:
    """Armour, a keg or double damage is there, or due in {pickup_due} s."""
    for index in range(atlas.item_count):
        soon = time_due(memory, atlas, index) <= observation.time + limits.pickup_due
        if soon and is_major(atlas.items[index].kind):
            return True
    return False


@condition
def enemy_heard(limits: LimitsRecord, memory: Memory, atlas: Atlas, observation: Observation) -> bool:
    """Within the last two seconds it has heard another player shoot or take an item."""
    return observation.time - memory.noise.time < HEARD_TIME


@condition
def incoming(limits: LimitsRecord, memory: Memory, atlas: Atlas, observation: Observation) -> bool:
    """A projectile in view would harm it within a second, if it stood still."""
    return first_incoming(observation) != NOTHING_INCOMING


@condition
def above_enemy(limits: LimitsRecord, memory: Memory, atlas: Atlas, observation: Observation) -> bool:
    """It is more than a body's height above where it last saw the enemy."""
    return is_above_enemy(memory, observation.me)


conditions.register_declared(globals() | vars(team_conditions))
holds = conditions.dispatcher()
