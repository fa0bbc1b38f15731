"""What a bot has done in a round, counted from its own Observations, on a server as in the arena."""

from typing import Annotated, Any

import numpy as np

from agent.bots import Bot
from agent.vocabulary import MAX_RULES
from bridge.game.constants import FIRE_MODES
from bridge.game.weapons_and_items import Fire, ItemKind, Weapon
from bridge.jit import compiled
from bridge.navigation.atlas import Atlas
from bridge.records import Array, Record
from bridge.space.geometry import Vector, length
from bridge.support.enum_names import name_of
from bridge.world import EventKind, Observation, is_harmless

FASTEST = 1500.0  # units a second. A longer way between two looks was a teleporter's
_KINDS = tuple(map(name_of, ItemKind))


class Activity(Record):
    shots: int  # by the ammunition spent
    hits: int
    distance: float
    pickups: Annotated[Array[int], len(ItemKind)]
    seconds_by_rule: Annotated[Array[float], MAX_RULES]

    # At the last look
    time: float
    position: Vector
    weapon: Weapon  # NONE before the first
    ammo: int


@compiled
def note_activity(activity: Activity, atlas: Atlas, observation: Observation, rule: int, fire: Fire) -> None:
    """`rule` and `fire` are those of the last decision."""
    me, elapsed = observation.me, observation.time - activity.time
    has_spawned = False
    for event in observation.events[: observation.event_count]:
        has_spawned |= event.what == EventKind.SPAWNED
    for event in observation.events[: observation.event_count]:
        if event.what == EventKind.HIT and event.player != me.player:
            activity.hits += not is_harmless(event, observation)
        if event.what == EventKind.PICKED_UP and 0 <= event.index < atlas.item_count:
            activity.pickups[atlas.items[event.index].kind] += 1
        elif event.what == EventKind.PICKED_UP and not has_spawned:  # a server tells of the first weapons too
            activity.pickups[ItemKind.WEAPON.value] += 1
    if rule >= 0:
        activity.seconds_by_rule[rule] += elapsed
    if activity.weapon != Weapon.NONE and not has_spawned:
        way, spent = length(me.position - activity.position), activity.ammo - me.ammo[activity.weapon]
        activity.distance += way if way <= FASTEST * elapsed else 0.0
        if spent > 0:
            cost = FIRE_MODES[activity.weapon, max(fire, Fire.PRIMARY.value)].cost
            activity.shots += max(1, spent // max(1, cost))
    activity.time, activity.position = observation.time, me.position
    activity.weapon, activity.ammo = me.weapon, me.ammo[me.weapon]


def activity_counts(activity: Activity, bot: Bot) -> dict[str, Any]:
    """As fields of a Performance."""
    seconds: dict[str, float] = {}
    rules = bot.strategy.rules if bot.strategy else ()
    for rule, spent in zip(rules, np.asarray(activity.seconds_by_rule[: len(rules)]).tolist(), strict=True):
        if spent:
            action = name_of(rule.do)
            seconds[action] = round(seconds.get(action, 0.0) + spent, 2)
    return {
        "shots": int(activity.shots),
        "hits": int(activity.hits),
        "pickups": dict(zip(_KINDS, np.asarray(activity.pickups).tolist(), strict=True)),
        "distance": round(float(activity.distance), 1),
        "action_seconds": seconds,
    }
