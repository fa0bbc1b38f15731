"""Going for the item that is worth most for the way, and arriving as it appears."""

from agent.memory import Memory, TripGoal, is_armor, is_health
from agent.skills.basic_combat import is_loaded
from agent.skills.travel import carry_on, fetch
from bridge.game.constants import ITEMS, RUN_SPEED, WEAPONS
from bridge.game.weapons_and_items import ItemKind, Weapon
from bridge.jit import compiled
from bridge.navigation.atlas import Atlas, KnownItem, nearest_node, route_length
from bridge.world import NO_ITEM, Action, Observation, Self

TRIP_OVERHEAD = 400.0  # added to each distance, so that near, cheap items do not always win
RETHINK_PERIOD = 2.0
LONGEST_WAIT = 0.5
FIRST_WEAPON_WORTH = 150.0
SPARE_WEAPON_WORTH = 30.0
AMMO_WORTH = 10.0
DENIAL_WORTH = 30.0  # of armour that it does not need, but that the enemy then cannot have
DOUBLE_DAMAGE_WORTH = 120.0


@compiled
def fetch_best_item(
    purpose: TripGoal, memory: Memory, atlas: Atlas, observation: Observation, action: Action
) -> bool:
    """False if nothing that serves `purpose` is worth a trip. COLLECT takes items of every kind."""
    if memory.errand.purpose != purpose or observation.time >= memory.rethink_time:
        memory.rethink_time = observation.time + RETHINK_PERIOD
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
    me, now = observation.me, observation.time
    here = nearest_node(atlas, me.position, me.z)
    best, best_value = NO_ITEM, 0.0
    for index in range(atlas.item_count):
        item = atlas.items[index]
        way = route_length(atlas, here, item.node)
        in_time = time_due(memory, atlas, index) <= now + way / RUN_SPEED + LONGEST_WAIT
        if in_time and memory.item_shunned_until[index] <= now and _is_wanted(purpose, item, me):
            value = _worth(item, me) / (way + TRIP_OVERHEAD)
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
def _worth(item: KnownItem, me: Self) -> float:
    """In points of health."""
    figures = ITEMS[item.kind]
    if is_health(item.kind):
        return min(figures.amount, figures.limit - me.health)
    if is_armor(item.kind):
        return max(DENIAL_WORTH, min(figures.amount, figures.limit - me.armor))
    if item.kind == ItemKind.WEAPON and not is_loaded(me, item.weapon):
        return FIRST_WEAPON_WORTH if me.weapon <= Weapon.ASSAULT_RIFLE else SPARE_WEAPON_WORTH
    if item.weapon != Weapon.NONE and me.owns[item.weapon]:
        return AMMO_WORTH if me.ammo[item.weapon] < WEAPONS[item.weapon].start_ammo else 0.0
    return DOUBLE_DAMAGE_WORTH if item.kind == ItemKind.DOUBLE_DAMAGE else 0.0
