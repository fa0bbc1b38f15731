"""Going for the nearest item that is of use, as `hunter` and Small's actions do."""

import math

from agent.memory import Memory, TripGoal, is_armor, is_available, is_health
from agent.skills.basic_combat import is_loaded
from agent.skills.travel import carry_on, fetch
from bridge.game.constants import ITEMS
from bridge.game.weapons_and_items import ItemKind
from bridge.jit import compiled
from bridge.navigation.atlas import NO_NODE, Atlas, KnownItem, nearest_node, route_length
from bridge.world import NO_ITEM, Action, Observation, Self


@compiled
def fetch_nearest(
    purpose: TripGoal, memory: Memory, atlas: Atlas, observation: Observation, action: Action
) -> bool:
    """Go for the nearest item, by path, that serves `purpose` and is believed present."""
    errand = memory.errand
    if errand.purpose != purpose or not serves(purpose, atlas.items[errand.index], observation.me):
        item = _nearest_item(purpose, memory, atlas, observation)
        if item == NO_ITEM:
            return False
        fetch(memory, atlas, observation, purpose, item)
    carry_on(memory, action)
    return True


@compiled
def _nearest_item(purpose: TripGoal, memory: Memory, atlas: Atlas, observation: Observation) -> int:
    me, here = observation.me, NO_NODE
    nearest, least = NO_ITEM, math.inf
    for index in range(atlas.item_count):
        if is_available(memory, index, observation.time) and serves(purpose, atlas.items[index], me):
            here = nearest_node(atlas, me.position, me.z) if here == NO_NODE else here
            way = route_length(atlas, here, atlas.items[index].node)
            if way < least:
                nearest, least = index, way
    return nearest


@compiled
def serves(purpose: TripGoal, item: KnownItem, me: Self) -> bool:
    if purpose == TripGoal.NEAREST_HEALTH:
        return is_health(item.kind) and me.health < ITEMS[item.kind].limit
    if item.kind == ItemKind.WEAPON:
        return not is_loaded(me, item.weapon)
    return is_armor(item.kind) and me.armor < ITEMS[item.kind].limit
