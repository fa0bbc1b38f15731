"""An Observation as numbers from -1 to 1. They come from it and from the bot's Memory, and nothing else.

Their order is part of the environments' version, so a change here needs a new one.
"""

import math
from enum import IntEnum

from agent.grid.perception import perceive_map
from agent.memory import Memory, is_armor, is_available, is_health
from agent.mind import Mind
from agent.policies.places import LONG_AGO, PLACE, PLACE_SIZE, Numbers, clipped, write_place
from agent.policies.team_features import TEAM_NAMES, write_team
from agent.rules.matching import judge_situation
from agent.vocabulary import HIDDEN, OPEN, POLICY_CONDITIONS, Condition
from bridge.game.constants import FULL_HEALTH, LEDGE_RAYS, MAX_ARMOR, MAX_HEALTH, RUN_SPEED, WEAPONS
from bridge.game.weapons_and_items import ALL_WEAPONS, WEAPON_COUNT, ItemKind
from bridge.jit import compiled, entry_point, inlined
from bridge.navigation.atlas import Atlas
from bridge.space.geometry import squared
from bridge.support.enum_names import name_of
from bridge.world import NOBODY, Observation

GRID_SIDE, GRID_WIDTH = 15, 1500.0
FAST = 2 * RUN_SPEED
NO_NEED = -1


class Features(IntEnum):
    CONDITIONS = 0
    GRID = 1
    VECTOR = 2
    TEAM_VECTOR = 3


_NEEDS = ("health", "armor", "weapon")
_OWN = ("health", "armor", "ammo", "shooting", "speed_ahead", "speed_right", "speed_up")
VECTOR_NAMES = (
    *map(name_of, list(Condition)[:POLICY_CONDITIONS]),
    *_OWN,
    *(f"holds_{name_of(weapon)}" for weapon in ALL_WEAPONS),
    *(f"ledge_{ray}" for ray in range(LEDGE_RAYS)),
    *(f"{thing}_{part}" for thing in ("enemy", *(f"nearest_{need}" for need in _NEEDS)) for part in PLACE),
    "enemy_unseen_for",
    "enemy_damage",
)
TEAM_VECTOR_NAMES = (*VECTOR_NAMES, *TEAM_NAMES)
SHAPES = {
    Features.CONDITIONS: (POLICY_CONDITIONS,),
    Features.GRID: (GRID_SIDE, GRID_SIDE),
    Features.VECTOR: (len(VECTOR_NAMES),),
    Features.TEAM_VECTOR: (len(TEAM_VECTOR_NAMES),),
}
_WEAPONS_AT = VECTOR_NAMES.index("holds_shield_gun")
_LEDGES_AT = VECTOR_NAMES.index("ledge_0")
_ENEMY_AT = VECTOR_NAMES.index("enemy_known")
_ITEMS_AT = VECTOR_NAMES.index("nearest_health_known")
_NEED_COUNT, _TEAM_AT = len(_NEEDS), len(VECTOR_NAMES)


@entry_point
def write_features(features: int, mind: Mind, atlas: Atlas, observation: Observation, out: Numbers) -> None:
    """`out` is flat. The Mind has taken the Observation in."""
    if features == Features.GRID:
        grid = mind.grid_player.grid
        perceive_map(grid, atlas, observation)
        for index in range(GRID_SIDE**2):
            out[index] = -1.0 if grid.cells[index] == HIDDEN else 0.0 if grid.cells[index] == OPEN else 1.0
        return
    situation = judge_situation(mind.rule_set, mind.memory, atlas, observation)
    for condition in range(POLICY_CONDITIONS):
        out[condition] = situation >> condition & 1
    if features != Features.CONDITIONS:
        _write_self(observation, out)
        _write_enemy(mind.memory, observation, out)
        _write_items(mind.memory, atlas, observation, out)
    if features == Features.TEAM_VECTOR:
        write_team(situation, mind.memory.team, atlas, observation, out[_TEAM_AT:])


@compiled
def _write_self(observation: Observation, out: Numbers) -> None:
    me, at = observation.me, POLICY_CONDITIONS
    velocity = me.velocity * me.facing.conjugate()
    out[at], out[at + 1] = clipped(me.health / MAX_HEALTH), clipped(me.armor / MAX_ARMOR)
    out[at + 2], out[at + 3] = clipped(me.ammo[me.weapon] / max(1, WEAPONS[me.weapon].max_ammo)), me.shooting
    out[at + 4], out[at + 5] = clipped(velocity.real / FAST), clipped(velocity.imag / FAST)
    out[at + 6] = clipped(me.z_velocity / FAST)
    for weapon in range(1, WEAPON_COUNT):
        out[_WEAPONS_AT + weapon - 1] = me.weapon == weapon
    for ray in range(LEDGE_RAYS):
        out[_LEDGES_AT + ray] = observation.ledges[ray]


@compiled
def _write_enemy(memory: Memory, observation: Observation, out: Numbers) -> None:
    enemy, known = memory.enemy, memory.enemy.player != NOBODY
    write_place(observation.me, known, enemy.position, enemy.z, out, _ENEMY_AT)
    out[_TEAM_AT - 2] = clipped((observation.time - enemy.seen_time) / LONG_AGO) if known else 1.0
    out[_TEAM_AT - 1] = clipped(enemy.damage_taken / (2 * FULL_HEALTH)) if known else 0.0


@compiled
def _write_items(memory: Memory, atlas: Atlas, observation: Observation, out: Numbers) -> None:
    """For each need, the nearest item that it believes to be there."""
    me = observation.me
    for need in range(_NEED_COUNT):
        nearest, least = 0, math.inf
        for index in range(atlas.item_count):
            item = atlas.items[index]
            if _need_met_by(item.kind, me.owns[item.weapon]) == need:
                apart = squared(item.position - me.position) + (item.z - me.z) ** 2
                if apart < least and is_available(memory, index, observation.time):
                    nearest, least = index, apart
        item = atlas.items[nearest]
        write_place(me, least < math.inf, item.position, item.z, out, _ITEMS_AT + need * PLACE_SIZE)


@inlined
def _need_met_by(kind: ItemKind, is_owned: bool) -> int:
    if kind == ItemKind.WEAPON:
        return NO_NEED if is_owned else 2
    return 0 if is_health(kind) else 1 if is_armor(kind) else NO_NEED
