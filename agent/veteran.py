"""`veteran`: a stock bot that strafes, keeps its weapon's range, retreats when losing and times armour."""

import math

from agent.behaviours import USUAL_RANGE, fetch_nearest, retreat
from agent.errands import carry_on, fetch, roam
from agent.fighting import draw_weapon, first_choice, is_armed, is_loaded, prefer, pursue, shoot_enemy
from agent.memory import Memory, Purpose, is_armor, is_health
from bridge.atlas import Atlas, KnownItem, nearest_node, route_length
from bridge.dice import between, roll
from bridge.figures import FULL_HEALTH, ITEMS, RUN_SPEED, WEAPONS
from bridge.geometry import angle_between, length
from bridge.jit import compiled
from bridge.kinds import WEAPON_COUNT, Fire, ItemKind, Weapon
from bridge.records import Record, table
from bridge.world import NO_ITEM, Action, Observation, Self

PREFERENCES = table(
    [
        prefer(Weapon.FLAK_CANNON, farthest=600),
        prefer(Weapon.MINIGUN, farthest=500),
        prefer(Weapon.LINK_GUN, Fire.ALTERNATE, farthest=1000),
        prefer(Weapon.MINIGUN, Fire.ALTERNATE),
        prefer(Weapon.SHOCK_RIFLE),
        prefer(Weapon.ROCKET_LAUNCHER, nearest=250, farthest=1000),
        prefer(Weapon.LIGHTNING_GUN),
        prefer(Weapon.SNIPER_RIFLE),
        prefer(Weapon.FLAK_CANNON),
        prefer(Weapon.LINK_GUN),
        prefer(Weapon.ROCKET_LAUNCHER, nearest=250),
        prefer(Weapon.BIO_RIFLE),
        prefer(Weapon.ASSAULT_RIFLE),
        prefer(Weapon.ROCKET_LAUNCHER),
    ]
)
_RANGES = {
    Weapon.FLAK_CANNON: 350.0,
    Weapon.MINIGUN: 600.0,
    Weapon.ROCKET_LAUNCHER: 550.0,
    Weapon.BIO_RIFLE: 450.0,
}
BEST_RANGE = tuple(_RANGES.get(Weapon(weapon), USUAL_RANGE) for weapon in range(WEAPON_COUNT))
RANGE_TOLERANCE = 400.0  # this far off its range, it closes or opens as fast as it strafes
MOST_BACKING = 0.5  # it cannot see the wall behind it

SHORTEST_STRAFE = 0.6
LONGEST_STRAFE = 1.6
BLOCKED_SPEED = 150.0
TURNABOUT_TIME = 0.3  # it is slow for this long after changing side, blocked or not
FOLLOW_THROUGH = 1.0
SHAKE_OFF_TIME = 1.5
LOSING_BELOW = 40  # health and armour together
NEARLY_DEAD = 70  # damage done to the enemy
ALARM_TIME = 0.3
ALARM_TURN = 170.0
TRIP_OVERHEAD = 400.0  # keeps a trifle at its feet from always outbidding a prize farther off
RETHINK_PERIOD = 2.0
LONGEST_WAIT = 0.5
FIRST_WEAPON_WORTH = 150.0
SPARE_WEAPON_WORTH = 30.0
AMMO_WORTH = 10.0
DENIAL_WORTH = 30.0  # of armour that it does not need, but that the enemy then cannot have
DOUBLE_DAMAGE_WORTH = 120.0


class Footwork(Record):
    side: float  # 1 strafes to the right, -1 to the left
    strafing: bool
    turned_time: float
    switch_time: float
    rethink_time: float


@compiled
def play_veteran(
    footwork: Footwork, memory: Memory, atlas: Atlas, observation: Observation, action: Action
) -> None:
    me, enemy, now = observation.me, memory.enemy, observation.time
    armed = is_armed(me)
    if footwork.strafing and not enemy.visible:
        _change_side(footwork, memory, now + TURNABOUT_TIME)  # that side led behind cover
    footwork.strafing = False
    if enemy.visible and armed:
        _fight(footwork, memory, atlas, observation, action)
        return
    if armed:
        weapon = PREFERENCES[first_choice(PREFERENCES, me, USUAL_RANGE)].weapon
        draw_weapon(memory, observation, weapon, action)
    # At the edge of cover the enemy comes and goes. A new plan each time would leave it dithering there.
    just_seen = now - enemy.seen_time < FOLLOW_THROUGH
    if just_seen and memory.errand.purpose != Purpose.NONE:
        carry_on(memory, action)
    elif _is_losing(memory, me):
        _recover(footwork, memory, atlas, observation, action)
    elif armed and not just_seen and now - memory.hurt_time < ALARM_TIME:
        action.turn, action.right = ALARM_TURN, 1.0
    elif not (armed and (just_seen or _is_well_equipped(me)) and pursue(memory, observation, action)):
        _stock_up(footwork, memory, atlas, observation, action)


@compiled
def _recover(
    footwork: Footwork, memory: Memory, atlas: Atlas, observation: Observation, action: Action
) -> None:
    """Get well clear of the enemy, then find health."""
    chased = observation.time - memory.enemy.seen_time < SHAKE_OFF_TIME
    if chased and memory.errand.purpose != Purpose.HEAL and retreat(memory, atlas, observation, action):
        return
    if not fetch_nearest(Purpose.HEAL, memory, atlas, observation, action):
        _stock_up(footwork, memory, atlas, observation, action)


@compiled
def _is_losing(memory: Memory, me: Self) -> bool:
    return me.health + me.armor < LOSING_BELOW and memory.enemy.damage_taken < NEARLY_DEAD


@compiled
def _is_well_equipped(me: Self) -> bool:
    has_good_weapon = me.weapon > Weapon.ASSAULT_RIFLE and is_loaded(me, me.weapon)
    return has_good_weapon and me.health + me.armor >= FULL_HEALTH


@compiled
def _fight(
    footwork: Footwork, memory: Memory, atlas: Atlas, observation: Observation, action: Action
) -> None:
    """It shoots whichever way it runs: to health or cover when losing, to a weapon when it has none."""
    me = observation.me
    offset = memory.enemy.position - me.position
    preference = PREFERENCES[first_choice(PREFERENCES, me, length(offset))]
    shoot_enemy(memory, observation, preference, action)
    if _is_losing(memory, me):
        if memory.errand.purpose == Purpose.HEAL:
            carry_on(memory, action)
        else:
            retreat(memory, atlas, observation, action)
    elif preference.weapon == Weapon.ASSAULT_RIFLE:
        fetch_nearest(Purpose.COLLECT, memory, atlas, observation, action)
    if not action.travel:
        memory.errand.purpose = Purpose.NONE
        action.turn = math.degrees(angle_between(me.facing, offset))
        too_far = (length(offset) - BEST_RANGE[me.weapon]) / RANGE_TOLERANCE
        action.forward = min(1.0, max(-MOST_BACKING, too_far))
        action.right = _strafe(footwork, memory, observation)


@compiled
def _strafe(footwork: Footwork, memory: Memory, observation: Observation) -> float:
    """It changes side at uneven intervals, and when something is in the way."""
    if footwork.side == 0:
        footwork.side = 1.0 if roll(memory.dice) < 0.5 else -1.0
    blocked = (
        length(observation.me.velocity) < BLOCKED_SPEED
        and observation.time > footwork.turned_time + TURNABOUT_TIME
    )
    if blocked or observation.time >= footwork.switch_time:
        _change_side(footwork, memory, observation.time)
    footwork.strafing = True
    return footwork.side


@compiled
def _change_side(footwork: Footwork, memory: Memory, now: float) -> None:
    footwork.side, footwork.turned_time = -footwork.side, now
    footwork.switch_time = now + between(memory.dice, SHORTEST_STRAFE, LONGEST_STRAFE)


@compiled
def _stock_up(
    footwork: Footwork, memory: Memory, atlas: Atlas, observation: Observation, action: Action
) -> None:
    if memory.errand.purpose != Purpose.COLLECT or observation.time >= footwork.rethink_time:
        footwork.rethink_time = observation.time + RETHINK_PERIOD
        item = _best_bargain(memory, atlas, observation)
        if item == NO_ITEM:
            roam(memory, atlas, observation, action)
            return
        if memory.errand.purpose != Purpose.COLLECT or memory.errand.index != item:
            fetch(memory, atlas, observation, Purpose.COLLECT, item)
    carry_on(memory, action)


@compiled
def _best_bargain(memory: Memory, atlas: Atlas, observation: Observation) -> int:
    """The item worth most for the way. It counts one that will be back by the time it gets there."""
    me, now = observation.me, observation.time
    here = nearest_node(atlas, me.position, me.z)
    best, best_bargain = NO_ITEM, 0.0
    for index in range(atlas.item_count):
        item = atlas.items[index]
        way = route_length(atlas, here, item.node)
        due = max(memory.item_due[index], ITEMS[item.kind].first_appearance)
        if due <= now + way / RUN_SPEED + LONGEST_WAIT and memory.item_shunned_until[index] <= now:
            bargain = _worth(item, me) / (way + TRIP_OVERHEAD)
            if bargain > best_bargain:
                best, best_bargain = index, bargain
    return best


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
