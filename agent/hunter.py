"""`hunter`: the example HunterBot of Pogamut, the challenger in the Agent Smith paper."""

from agent.errands import carry_on, fetch, roam
from agent.fighting import fight, is_armed, is_loaded, pursue
from agent.foraging import fetch_nearest
from agent.memory import Memory, Purpose, is_armor, is_available
from bridge.atlas import Atlas, KnownItem
from bridge.dice import pick
from bridge.figures import FULL_HEALTH
from bridge.jit import compiled
from bridge.kinds import ItemKind
from bridge.world import NO_ITEM, Action, Observation, Self

ALARM_TIME = 0.5
ALARM_TURN = 176.0
HEAL_BELOW = 75


@compiled
def hunt(memory: Memory, atlas: Atlas, observation: Observation, action: Action) -> None:
    """The first of these that applies: engage, turn when hit, pursue, heal, collect."""
    me = observation.me
    armed = is_armed(me)
    if memory.enemy.visible and armed:
        fight(memory, observation, action)
    elif observation.time - memory.hurt_time < ALARM_TIME:
        action.turn = ALARM_TURN
        memory.errand.purpose = Purpose.NONE
    elif armed and pursue(memory, observation, action):
        return
    elif me.health >= HEAL_BELOW or not fetch_nearest(Purpose.HEAL, memory, atlas, observation, action):
        _collect_at_random(memory, atlas, observation, action)


@compiled
def _collect_at_random(memory: Memory, atlas: Atlas, observation: Observation, action: Action) -> None:
    """It finishes any trip to an item first. The next is any that interests it, however far."""
    if memory.errand.purpose == Purpose.NONE or memory.errand.index == NO_ITEM:
        chosen, candidates = NO_ITEM, 0
        for index in range(atlas.item_count):
            if is_available(memory, index, observation.time) and _interests(
                atlas.items[index], observation.me
            ):
                candidates += 1
                if pick(memory.dice, candidates) == 0:
                    chosen = index
        if chosen == NO_ITEM:
            roam(memory, atlas, observation, action)
            return
        fetch(memory, atlas, observation, Purpose.COLLECT, chosen)
    carry_on(memory, action)


@compiled
def _interests(item: KnownItem, me: Self) -> bool:
    if item.kind == ItemKind.WEAPON:
        return not is_loaded(me, item.weapon)
    if item.kind == ItemKind.HEALTH_PACK:
        return me.health < FULL_HEALTH
    return is_armor(item.kind) or item.kind == ItemKind.DOUBLE_DAMAGE
