"""Going for the item that is worth most for the way, and arriving as it appears."""

from agent.memory import Memory, TripGoal, is_armor, is_health
from agent.skills.basic_combat import is_loaded
from agent.skills.travel import carry_on, fetch
from agent.technique.record import TechniqueRecord
from bridge.game.constants import ITEMS, RUN_SPEED, WEAPONS
from bridge.game.weapons_and_items import ItemKind, Weapon
from bridge.jit import compiled
from bridge.navigation.atlas import Atlas, KnownItem, nearest_node, route_length
from bridge.world import NO_ITEM, Action, Observation, Self


@compiled
def fetch_best_item(
    purpose: TripGoal, memory: Memory, atlas: Atlas, observation: Observation, action: Action
) -> bool:
    """False if nothing that serves `purpose` is worth a trip. COLLECT and BEST_ITEM take any kind."""
    if memory.errand.purpose != purpose or observation.time >= memory.rethink_time:
        memory.rethink_time = observation.time + memory.technique.rethink_period
        item = _best_item(purpose, memory, atlas, observation)
        if item == NO_ITEM:
            return False
        if memory.errand.purpose != purpose or memory.errand.index != item:
            fetch(memory, atlas, observation, purpose, item)
    carry_on(memory, action)
    return True


@compiled
def time_due(memory: Memory, atlas: Atlas, item: int) -> float:
    return max(memory.item_due[item], ITEMS[atlas.items[item].kind].first_appearance)


@compiled
def is_major(kind: ItemKind) -> bool:
    return ItemKind.HEALTH_KEG <= kind <= ItemKind.DOUBLE_DAMAGE


@compiled
def _best_item(purpose: TripGoal, memory: Memory, atlas: Atlas, observation: Observation) -> int:
    """It counts an item that will be back by the time it gets there."""
    me, now, technique = observation.me, observation.time, memory.technique
    here = nearest_node(atlas, me.position, me.z)
    best, best_value = NO_ITEM, 0.0
    for index in range(atlas.item_count):
        item = atlas.items[index]
        way = route_length(atlas, here, item.node)
        in_time = time_due(memory, atlas, index) <= now + way / RUN_SPEED + technique.longest_wait
        if in_time and memory.item_shunned_until[index] <= now and _is_wanted(purpose, item, me):
            value = _worth(technique, item, me) / (way + technique.trip_overhead)
            if value > best_value:
                best, best_value = index, value
    return best


@compiled
def _is_wanted(purpose: TripGoal, item: KnownItem, me: Self) -> bool:
    if purpose == TripGoal.BEST_HEALTH:
        return is_health(item.kind)
    if purpose == TripGoal.ARMOR:
        return is_major(item.kind)
    if purpose == TripGoal.WEAPON:
        return item.kind == ItemKind.WEAPON and item.weapon > Weapon.ASSAULT_RIFLE
    if purpose == TripGoal.AMMO:
        return item.weapon != Weapon.NONE and bool(me.owns[item.weapon])
    return True


@compiled
def _worth(technique: TechniqueRecord, item: KnownItem, me: Self) -> float:
    """In points of health."""
    figures = ITEMS[item.kind]
    if is_health(item.kind):
        return technique.health_liking * min(figures.amount, figures.limit - me.health)
    if is_armor(item.kind):
        gain = min(figures.amount, figures.limit - me.armor)
        return technique.armor_liking * max(technique.armor_denial_worth, gain)
    if item.weapon == Weapon.NONE:
        return technique.double_damage_worth if item.kind == ItemKind.DOUBLE_DAMAGE else 0.0
    is_short = me.owns[item.weapon] and me.ammo[item.weapon] < WEAPONS[item.weapon].start_ammo
    worth = technique.ammo_worth if is_short else 0.0
    if item.kind == ItemKind.WEAPON and not is_loaded(me, item.weapon):
        is_first = me.weapon <= Weapon.ASSAULT_RIFLE
        worth = technique.first_weapon_worth if is_first else technique.spare_weapon_worth
    elif item.kind == ItemKind.WEAPON:
        worth = max(worth, technique.weapon_denial_worth)
    return technique.liking_of[item.weapon] * worth
