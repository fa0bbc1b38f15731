"""How Pogamut's HunterBot fights. `hunter` and every Smith bot share it, so only strategy sets them apart."""

from agent.memory import Memory, TripGoal
from agent.skills.travel import has_arrived
from agent.technique.parameters import USUAL_TECHNIQUE
from agent.technique.record import Preference, prefer
from bridge.game.constants import FIRE_MODES
from bridge.game.weapons_and_items import Fire, Weapon
from bridge.jit import compiled
from bridge.records import Array, table
from bridge.space.geometry import length
from bridge.support.rng import between
from bridge.world import NOBODY, Action, Observation, Self, go_to

NEAREST_STAND = 200.0
FARTHEST_STAND = 1000.0
USUAL_RANGE = USUAL_TECHNIQUE.usual_range

HUNTER_PREFERENCES = table(
    [
        prefer(Weapon.SUPER_SHOCK_RIFLE),
        prefer(Weapon.FLAK_CANNON, farthest=500),
        prefer(Weapon.LINK_GUN, farthest=500),
        prefer(Weapon.LINK_GUN, Fire.ALTERNATE, nearest=500, farthest=1000),
        prefer(Weapon.MINIGUN, nearest=500, farthest=1000),
        # Beyond 1000 the original zooms the lightning gun, which does no harm; this one fires it.
        prefer(Weapon.LIGHTNING_GUN),
        prefer(Weapon.SHOCK_RIFLE),
        prefer(Weapon.MINIGUN, Fire.ALTERNATE),
        prefer(Weapon.FLAK_CANNON),
        prefer(Weapon.ROCKET_LAUNCHER),
        prefer(Weapon.LINK_GUN),
        prefer(Weapon.ASSAULT_RIFLE),
        prefer(Weapon.BIO_RIFLE),
        prefer(Weapon.SNIPER_RIFLE),
    ]
)


@compiled
def is_loaded(me: Self, weapon: Weapon) -> bool:
    return me.owns[weapon] and me.ammo[weapon] >= FIRE_MODES[weapon, Fire.PRIMARY].cost


@compiled
def is_armed(me: Self) -> bool:
    """The shield gun does not count."""
    armed = False
    for preference in HUNTER_PREFERENCES:
        armed |= is_loaded(me, preference.weapon)
    return armed


@compiled
def first_choice(preferences: Array[Preference], me: Self, distance: float) -> int:
    """The first preference that is loaded and suits the distance, or failing that the last."""
    for index in range(len(preferences)):
        preference = preferences[index]
        if preference.nearest <= distance < preference.farthest and is_loaded(me, preference.weapon):
            return index
    return len(preferences) - 1


@compiled
def draw_weapon(memory: Memory, observation: Observation, weapon: Weapon, action: Action) -> None:
    """Change to `weapon`, unless it has only just changed."""
    me, now = observation.me, observation.time
    may_change = now - memory.weapon_change_time >= memory.technique.weapon_change_period
    if weapon != me.weapon and me.owns[weapon] and may_change:
        action.weapon, memory.weapon_change_time = weapon, now


@compiled
def shoot_enemy(memory: Memory, observation: Observation, preference: Preference, action: Action) -> None:
    """Until the preferred weapon is in hand, it fires the one that is."""
    draw_weapon(memory, observation, preference.weapon, action)
    action.fire = preference.fire if preference.weapon == observation.me.weapon else Fire.PRIMARY
    action.target = memory.enemy.player


@compiled
def hunter_preference(me: Self, distance: float) -> Preference:
    return HUNTER_PREFERENCES[first_choice(HUNTER_PREFERENCES, me, distance)]


@compiled
def fight(memory: Memory, observation: Observation, action: Action) -> None:
    """Shoot the enemy in view. Run at it if it is beyond a distance drawn afresh each time, else stand."""
    me, enemy = observation.me, memory.enemy
    distance = length(enemy.position - me.position)
    shoot_enemy(memory, observation, hunter_preference(me, distance), action)
    if distance > between(memory.dice, NEAREST_STAND, FARTHEST_STAND) or not is_loaded(me, me.weapon):
        go_to(action, enemy.position, enemy.z)
    memory.errand.purpose = TripGoal.NONE


@compiled
def pursue(memory: Memory, observation: Observation, action: Action) -> bool:
    """Head for where the enemy was last seen. False once there, or after too long: it is then forgotten."""
    enemy = memory.enemy
    is_too_late = observation.time - enemy.seen_time > memory.technique.pursuit_time
    if is_too_late or has_arrived(observation.me, enemy.position, enemy.z):
        enemy.player = NOBODY
    if enemy.player == NOBODY:
        return False
    go_to(action, enemy.position, enemy.z)
    memory.errand.purpose = TripGoal.NONE
    return True
