"""`hunter`: the example HunterBot of Pogamut, the challenger in the Agent Smith paper."""

from agent.memory import Memory, TripGoal, is_armor, is_available
from agent.skills.basic_combat import fight, is_armed, is_loaded, pursue
from agent.skills.nearest_item import fetch_nearest
from agent.skills.travel import carry_on, fetch, roam
from agent.stock.flag_play import attack_flag
from bridge.game.constants import FULL_HEALTH
from bridge.game.teams import Mode
from bridge.game.weapons_and_items import ItemKind
from bridge.jit import compiled
from bridge.navigation.atlas import Atlas, KnownItem
from bridge.support.rng import pick
from bridge.world import NO_ITEM, Action, Observation, Self

ALARM_TIME = 0.5
ALARM_TURN = 176.0
HEAL_BELOW = 75


@compiled
def hunt(memory: Memory, atlas: Atlas, observation: Observation, action: Action) -> None:
    """The first of these that applies: engage, go for the flag, turn when hit, pursue, heal, collect."""
    me = observation.me
    armed = is_armed(me)
    if memory.enemy.visible and armed:
        fight(memory, observation, action)
        if observation.mode == Mode.CTF:
            attack_flag(memory, atlas, observation, action)
    elif observation.mode == Mode.CTF and attack_flag(memory, atlas, observation, action):
        return
    elif observation.time - memory.hurt_time < ALARM_TIME:
        action.turn = ALARM_TURN
        memory.errand.purpose = TripGoal.NONE
    elif armed and pursue(memory, observation, action):
        return
    elif me.health >= HEAL_BELOW or not fetch_nearest(
        TripGoal.NEAREST_HEALTH, memory, atlas, observation, action
    ):
        _collect_at_random(memory, atlas, observation, action)


@compiled
def _collect_at_random(memory: Memory, atlas: Atlas, observation: Observation, action: Action) -> None:
    """It finishes any trip to an item first. The next is any that interests it, however far."""
    if memory.errand.purpose == TripGoal.NONE or memory.errand.index == NO_ITEM:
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
        fetch(memory, atlas, observation, TripGoal.COLLECT, chosen)
    carry_on(memory, action)


@compiled
def _interests(item: KnownItem, me: Self) -> bool:
    if item.kind == ItemKind.WEAPON:
        return not is_loaded(me, item.weapon)
    if item.kind == ItemKind.HEALTH_PACK:
        return me.health < FULL_HEALTH
    return is_armor(item.kind) or item.kind == ItemKind.DOUBLE_DAMAGE
