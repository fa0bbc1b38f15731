"""`veteran`: a stock bot that strafes, keeps its weapon's range, retreats when losing and times armour."""

from agent.memory import Memory, TripGoal
from agent.skills.basic_combat import (
    USUAL_RANGE,
    draw_weapon,
    first_choice,
    is_armed,
    is_loaded,
    pursue,
    shoot_enemy,
)
from agent.skills.best_item import fetch_best_item
from agent.skills.cover import run_for_cover
from agent.skills.nearest_item import fetch_nearest
from agent.skills.strafing import circle_enemy
from agent.skills.travel import carry_on, roam
from agent.stock.flag_play import play_for_flags
from agent.technique.record import prefer
from bridge.game.constants import FULL_HEALTH
from bridge.game.teams import Mode
from bridge.game.weapons_and_items import WEAPON_COUNT, Fire, Weapon
from bridge.jit import compiled
from bridge.navigation.atlas import Atlas
from bridge.records import table
from bridge.space.geometry import length
from bridge.world import Action, Observation, Self

PREFERENCES = table(
    [
        prefer(Weapon.SUPER_SHOCK_RIFLE),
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

FOLLOW_THROUGH = 1.0
SHAKE_OFF_TIME = 1.5
LOSING_BELOW = 40  # health and armour together
NEARLY_DEAD = 70  # damage done to the enemy
ALARM_TIME = 0.3
ALARM_TURN = 170.0


@compiled
def play_veteran(memory: Memory, atlas: Atlas, observation: Observation, action: Action) -> None:
    me, enemy, now = observation.me, memory.enemy, observation.time
    armed = is_armed(me)
    if enemy.visible and armed:
        _fight(memory, atlas, observation, action)
        if observation.mode == Mode.CTF:
            play_for_flags(memory, atlas, observation, action)
        return
    if armed:
        weapon = PREFERENCES[first_choice(PREFERENCES, me, USUAL_RANGE)].weapon
        draw_weapon(memory, observation, weapon, action)
    if observation.mode == Mode.CTF and play_for_flags(memory, atlas, observation, action):
        return
    # At the edge of cover the enemy comes and goes. A new plan each time would leave it dithering there.
    just_seen = now - enemy.seen_time < FOLLOW_THROUGH
    if just_seen and memory.errand.purpose != TripGoal.NONE:
        carry_on(memory, action)
    elif _is_losing(memory, me):
        _recover(memory, atlas, observation, action)
    elif armed and not just_seen and now - memory.hurt_time < ALARM_TIME:
        action.turn, action.right = ALARM_TURN, 1.0
    elif not (armed and (just_seen or _is_well_equipped(me)) and pursue(memory, observation, action)):
        _stock_up(memory, atlas, observation, action)


@compiled
def _recover(memory: Memory, atlas: Atlas, observation: Observation, action: Action) -> None:
    """Get well clear of the enemy, then find health."""
    chased = observation.time - memory.enemy.seen_time < SHAKE_OFF_TIME
    if (
        chased
        and memory.errand.purpose != TripGoal.NEAREST_HEALTH
        and run_for_cover(memory, atlas, observation, action)
    ):
        return
    if not fetch_nearest(TripGoal.NEAREST_HEALTH, memory, atlas, observation, action):
        _stock_up(memory, atlas, observation, action)


@compiled
def _is_losing(memory: Memory, me: Self) -> bool:
    return me.health + me.armor < LOSING_BELOW and memory.enemy.damage_taken < NEARLY_DEAD


@compiled
def _is_well_equipped(me: Self) -> bool:
    has_good_weapon = me.weapon > Weapon.ASSAULT_RIFLE and is_loaded(me, me.weapon)
    return has_good_weapon and me.health + me.armor >= FULL_HEALTH


@compiled
def _fight(memory: Memory, atlas: Atlas, observation: Observation, action: Action) -> None:
    """It shoots whichever way it runs: to health or cover when losing, to a weapon when it has none."""
    me = observation.me
    offset = memory.enemy.position - me.position
    preference = PREFERENCES[first_choice(PREFERENCES, me, length(offset))]
    shoot_enemy(memory, observation, preference, action)
    if _is_losing(memory, me):
        if memory.errand.purpose == TripGoal.NEAREST_HEALTH:
            carry_on(memory, action)
        else:
            run_for_cover(memory, atlas, observation, action)
    elif preference.weapon == Weapon.ASSAULT_RIFLE:
        fetch_nearest(TripGoal.COLLECT, memory, atlas, observation, action)
    if not action.travel:
        circle_enemy(memory, observation, BEST_RANGE[me.weapon], action)


@compiled
def _stock_up(memory: Memory, atlas: Atlas, observation: Observation, action: Action) -> None:
    if not fetch_best_item(TripGoal.COLLECT, memory, atlas, observation, action):
        roam(memory, atlas, observation, action)
