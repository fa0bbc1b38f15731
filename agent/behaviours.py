"""The four things that a Smith rule can tell a bot to do. Only `engage` fires."""

import math

from agent.errands import carry_on, fetch, roam, set_out
from agent.fighting import draw_weapon, fight, hunter_preference, is_armed, is_loaded, pursue
from agent.hiding import hiding_place
from agent.memory import Memory, Purpose, is_armor, is_available, is_health
from agent.vocabulary import Behaviour
from bridge.atlas import NO_NODE, Atlas, KnownItem, nearest_node, route_length
from bridge.figures import ITEMS
from bridge.geometry import squared
from bridge.jit import compiled
from bridge.kinds import ItemKind, Weapon
from bridge.world import NO_ITEM, NOBODY, Action, Observation, Self

THREAT_TIME = 7.5  # for how long an enemy out of view is still worth running from
USUAL_RANGE = 750.0


@compiled
def behave(
    behaviour: Behaviour, memory: Memory, atlas: Atlas, observation: Observation, action: Action
) -> None:
    """A behaviour that finds nothing to do roams."""
    if behaviour == Behaviour.ENGAGE:
        busy = engage(memory, observation, action)
    elif behaviour == Behaviour.HEAL:
        busy = fetch_nearest(Purpose.HEAL, memory, atlas, observation, action)
    elif behaviour == Behaviour.RETREAT:
        busy = retreat(memory, atlas, observation, action)
    else:
        busy = collect(memory, atlas, observation, action)
    if not busy:
        roam(memory, atlas, observation, action)


@compiled
def engage(memory: Memory, observation: Observation, action: Action) -> bool:
    """Fight the enemy in view, or hunt where it was last seen."""
    if not is_armed(observation.me):
        return False
    if memory.enemy.visible:
        fight(memory, observation, action)
        return True
    return pursue(memory, observation, action)


@compiled
def retreat(memory: Memory, atlas: Atlas, observation: Observation, action: Action) -> bool:
    """Run for cover, away from the enemy."""
    enemy, errand, me = memory.enemy, memory.errand, observation.me
    if enemy.player == NOBODY or observation.time - enemy.seen_time > THREAT_TIME:
        return False
    cut_off = enemy.visible and squared(errand.position - enemy.position) < squared(
        errand.position - me.position
    )
    if errand.purpose != Purpose.HIDE or cut_off:
        node = hiding_place(atlas, me, enemy.position, enemy.z)
        if node == NO_NODE:
            return False
        set_out(memory, observation, Purpose.HIDE, atlas.nodes[node].position, atlas.nodes[node].z)
    carry_on(memory, action)
    return True


@compiled
def collect(memory: Memory, atlas: Atlas, observation: Observation, action: Action) -> bool:
    """Fetch weapons and armour. The game does not select a weapon that is picked up, so this does."""
    me = observation.me
    if me.weapon <= Weapon.ASSAULT_RIFLE and is_armed(me):
        weapon = hunter_preference(me, USUAL_RANGE).weapon
        draw_weapon(memory, observation, weapon, action)
    return fetch_nearest(Purpose.COLLECT, memory, atlas, observation, action)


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
