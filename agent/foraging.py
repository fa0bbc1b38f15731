"""Going for the nearest item that is of use, as `hunter` and Small's actions do."""

import math

from agent.errands import carry_on, fetch
from agent.fighting import is_loaded
from agent.memory import Memory, Purpose, is_armor, is_available, is_health
from bridge.atlas import NO_NODE, Atlas, KnownItem, nearest_node, route_length
from bridge.figures import ITEMS
from bridge.jit import compiled
from bridge.kinds import ItemKind
from bridge.world import NO_ITEM, Action, Observation, Self


@compiled
def fetch_nearest(
    purpose: Purpose, memory: Memory, atlas: Atlas, observation: Observation, action: Action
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
def _nearest_item(purpose: Purpose, memory: Memory, atlas: Atlas, observation: Observation) -> int:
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
def serves(purpose: Purpose, item: KnownItem, me: Self) -> bool:
    if purpose == Purpose.HEAL:
        return is_health(item.kind) and me.health < ITEMS[item.kind].limit
    if item.kind == ItemKind.WEAPON:
        return not is_loaded(me, item.weapon)
    return is_armor(item.kind) and me.armor < ITEMS[item.kind].limit
