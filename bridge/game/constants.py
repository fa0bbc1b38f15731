"""The figures of UT2004 (version 3369) and GameBots2004, in Unreal units and game seconds.

docs/architecture.md says which of them are uncertain and what the arena leaves out.
"""

import math

from bridge.game.weapons_and_items import WEAPON_COUNT, Fire, ItemKind, Weapon
from bridge.records import Record, new, new_array

# Time and angles
GAME_SECONDS_PER_SECOND = 1.1  # at game speed 1
TICK = 0.05  # one step of the server
TICK_RATE = round(GAME_SECONDS_PER_SECOND / TICK)  # in a real second
DEFAULT_BATCH_PERIOD = 0.25
UNITS_PER_TURN = 65536
RADIANS_PER_UNIT = math.tau / UNITS_PER_TURN

# The body: an upright cylinder, located by its centre
BODY_RADIUS = 25.0
BODY_HALF_HEIGHT = 44.0
BODY_HEIGHT = 2 * BODY_HALF_HEIGHT
STEP_HEIGHT = 35.0  # the most that it climbs without jumping
EYE_HEIGHT = 38.0  # above the centre
CROUCH = 15.0  # how much lower the centre of a crouching body is. Its top is lower by twice that
BODY_MASS = 100.0

# Movement
RUN_SPEED = 440.0
WALK_SHARE = 0.4
ACCELERATION = 2048.0
AIR_CONTROL = 0.35
GROUND_FRICTION = 8.0
GRAVITY = 950.0
JUMP_SPEED = 340.0
DOUBLE_JUMP_SPEED = 365.0
BOT_DOUBLE_JUMP_SPEED = 415.0  # what GameBots' JUMP sets the second time, at full force
DOUBLE_JUMP_DELAY = 0.4
TERMINAL_SPEED = 2500.0
SAFE_FALL_SPEED = 1320.0  # for a bot
DODGE_SPEED = 660.0
DODGE_LIFT = 210.0
DODGE_INTERVAL = 1.0
TURN_RATE = 60000 * RADIANS_PER_UNIT
OWN_KNOCK_BACK_SHARE = 0.6
KNOCK_BACK_LIFT = 0.4  # a push lifts a standing body by this share of its strength

# Lifts, doors, jump pads, teleporters and lava
LIFT_MOVE_TIME = 1.0  # of a door too
LIFT_OPEN_TIME = 4.0
DOOR_HEIGHT = 256.0
DOOR_TRIGGER_RANGE = 250.0  # from a body's centre to the slab
DEVICE_TOUCH_RANGE = 50.0  # from a body's centre to that of a pad or a teleporter
LAVA_DAMAGE = 40  # a second

# Sight: players are seen in a wide field, everything else in a narrow cone
PLAYER_SIGHT_RANGE = 12000.0
PLAYER_SIGHT_COSINE = -0.3
ITEM_SIGHT_RANGE = 5000.0
CONE_COSINE = math.cos(math.radians(85 / 2))
ALL_ROUND_RANGE = 300.0  # nearer than this, the cone is a full circle
LIFT_NEAR_RANGE = 500.0  # a lift's centre this near is reported whichever way one faces
SPOT_TOUCH_RANGE = 120.0  # an item spot this near is reported whatever lies between

# Hearing: a sound's own radius is the game's default, and the server tells of each at most once a second
HEARING_RANGE = 2000.0
SOUND_PERIOD = 1.0

# The rays that a bot has cast on a map with height, evenly around it and slanting down from its centre
LEDGE_RAYS = 8
LEDGE_RAY_REACH = 240.0  # across the floor
LEDGE_RAY_DROP = 56.0  # so it meets a level floor at four fifths of its reach

# Health and armour
FULL_HEALTH = 100
MAX_HEALTH = 199
MAX_ARMOR = 150
MAX_SMALL_ARMOR = 50
FULL_ABSORPTION_ABOVE = 100
LARGE_ARMOR_ABSORPTION = 0.75
SMALL_ARMOR_ABSORPTION = 0.5
SPAWN_PROTECTION = 2.0  # the game's own bots only
MAX_ADRENALINE = 100

# Pickups
PICKUP_RADIUS = 30.0  # 24 to 42, by class
PICKUP_HALF_HEIGHT = 30.0
DROPPED_WEAPON_LIFETIME = 16.0

# Weapons and aim
PUT_DOWN_TIME = 0.33
SPREAD_RESET_TIME = 0.5
MAX_SHOT_YAW = math.radians(45)  # from the view
MAX_SKILL = 7


class ItemFigures(Record):
    amount: int
    limit: int
    respawn: float
    first_appearance: float


class WeaponFigures(Record):
    start_ammo: int
    max_ammo: int
    box_ammo: int
    bring_up_time: float
    rating: float  # the game takes the best rated loaded weapon when one runs dry


class FireFigures(Record):
    damage: float  # a fraction is the chance of one point more
    interval: float
    aim_error: float  # in angle units, before skill and circumstances
    cost: int
    spin_up: float
    reach: float  # of an instant shot
    spread: float  # the worst error, in radians
    spread_growth: float  # with each shot of a burst
    max_spread: float
    speed: float  # of a projectile; zero for an instant shot
    acceleration: float
    top_speed: float
    pellets: int
    bounces: int  # at most
    splash_radius: float
    momentum: float
    falls: bool  # the server aims its arc


ITEMS = new_array(ItemFigures, len(ItemKind))
WEAPONS = new_array(WeaponFigures, WEAPON_COUNT)
FIRE_MODES = new_array(FireFigures, WEAPON_COUNT, len(Fire))


def _item(kind: ItemKind, amount: int, limit: int, respawn: float, first: float) -> None:
    ITEMS[kind] = new(ItemFigures, amount=amount, limit=limit, respawn=respawn, first_appearance=first)


def _weapon(weapon: Weapon, start: int, most: int, box: int, bring_up: float, rating: float) -> None:
    WEAPONS[weapon] = new(
        WeaponFigures, start_ammo=start, max_ammo=most, box_ammo=box, bring_up_time=bring_up, rating=rating
    )


def _alternate(weapon: Weapon, damage: float, interval: float, aim: float, **more: float) -> None:
    figures = {"cost": 1, "pellets": 1, "max_spread": more.get("spread", 0), **more}
    FIRE_MODES[weapon, Fire.ALTERNATE] = new(
        FireFigures, damage=damage, interval=interval, aim_error=aim, **figures
    )


def _primary(weapon: Weapon, damage: float, interval: float, aim: float, **more: float) -> None:
    """The alternate trigger fires the primary mode unless the table goes on to give it its own."""
    _alternate(weapon, damage, interval, aim, **more)
    FIRE_MODES[weapon, Fire.PRIMARY] = FIRE_MODES[weapon, Fire.ALTERNATE]


# fmt: off
#                               gives  up to           respawn  first appears
_item(ItemKind.OTHER,           0,     0,              30,      0)
_item(ItemKind.WEAPON,          0,     0,              30,      0)
_item(ItemKind.AMMO,            0,     0,              30,      0)
_item(ItemKind.HEALTH_VIAL,     5,     MAX_HEALTH,     30,      0)
_item(ItemKind.HEALTH_PACK,     25,    FULL_HEALTH,    30,      0)
_item(ItemKind.HEALTH_KEG,      100,   MAX_HEALTH,     60,      30)
_item(ItemKind.SMALL_ARMOR,     50,    MAX_ARMOR,      30,      30)
_item(ItemKind.LARGE_ARMOR,     100,   MAX_ARMOR,      60,      30)
_item(ItemKind.DOUBLE_DAMAGE,   30,    0,              90,      30)  # seconds
_item(ItemKind.ADRENALINE,      2,     MAX_ADRENALINE, 30,      0)

#                    ammunition: start  most  box   bring up  rating
_weapon(Weapon.SHIELD_GUN,       100,   100,  0,    0.33,     0.35)
_weapon(Weapon.ASSAULT_RIFLE,    100,   200,  50,   0.33,     0.40)
_weapon(Weapon.BIO_RIFLE,        20,    50,   20,   0.33,     0.55)
_weapon(Weapon.SHOCK_RIFLE,      20,    50,   10,   0.33,     0.63)
_weapon(Weapon.LINK_GUN,         70,    220,  50,   0.33,     0.68)
_weapon(Weapon.MINIGUN,          150,   300,  50,   0.33,     0.71)
_weapon(Weapon.FLAK_CANNON,      15,    35,   10,   0.33,     0.75)
_weapon(Weapon.ROCKET_LAUNCHER,  12,    30,   9,    0.33,     0.78)
_weapon(Weapon.LIGHTNING_GUN,    15,    40,   10,   0.36,     0.69)
_weapon(Weapon.SNIPER_RIFLE,     15,    35,   10,   0.60,     0.69)
_weapon(Weapon.SUPER_SHOCK_RIFLE, 1,    1,    0,    0.33,     1.00)

#                               damage  interval  aim
_primary(Weapon.SHIELD_GUN,      40,    0.6,      600,  reach=112, cost=0)
_primary(Weapon.ASSAULT_RIFLE,   7,     0.16,     800,  reach=10000, spread=0.02, spread_growth=0.02,
                                                        max_spread=0.12)
_primary(Weapon.BIO_RIFLE,       39,    0.33,     600,  speed=2000, splash_radius=120)
_primary(Weapon.SHOCK_RIFLE,     45,    0.7,      700,  reach=17000, momentum=60000)
_alternate(Weapon.SHOCK_RIFLE,   45,    0.6,      600,  speed=1150, splash_radius=150, momentum=70000)
_primary(Weapon.LINK_GUN,        30,    0.2,      600,  speed=1000, acceleration=3000, top_speed=4000, cost=2)
_alternate(Weapon.LINK_GUN,      9,     0.12,     600,  reach=1100)
_primary(Weapon.MINIGUN,         7.25,  0.067,    900,  reach=10000, spread=0.08, spin_up=0.27)
_alternate(Weapon.MINIGUN,       14.5,  0.2,      900,  reach=10000, spread=0.03, spin_up=0.15)
_primary(Weapon.FLAK_CANNON,     13,    0.895,    600,  speed=2500, pellets=9, spread=0.066, bounces=2)
_alternate(Weapon.FLAK_CANNON,   90,    1.11,     600,  speed=1200, splash_radius=220, momentum=75000,
                                                        falls=True)
_primary(Weapon.ROCKET_LAUNCHER, 90,    0.9,      600,  speed=1350, splash_radius=220, momentum=50000)
_primary(Weapon.LIGHTNING_GUN,   70,    1.6,      850,  reach=17000)
_primary(Weapon.SNIPER_RIFLE,    60,    1.33,     850,  reach=17000)
_primary(Weapon.SUPER_SHOCK_RIFLE, 1000, 1.1,     700,  reach=17000, momentum=100000, cost=0)
# fmt: on

# A flak shard weakens once it has flown for a while.
SHARD_FULL_STRENGTH_TIME = 1.0
SHARD_DECAY = 5.0  # damage a second
SHARD_LEAST_DAMAGE = 5.0
SHARD_LIFETIME = 2.7
SHARD_BOUNCE_SPEED_SHARE = 0.65

# A flak shell bursts into shards, which fly on at up to this angle from its course.
SHELL_SHARDS = 6
SHELL_SCATTER = 16000 * RADIANS_PER_UNIT

# A shock beam that hits a shock ball bursts it. The ball grows once it has flown for a while.
COMBO_DAMAGE = 200.0
COMBO_RADIUS = 275.0
COMBO_MOMENTUM = 150000.0
COMBO_COST = 3  # of ammunition, beyond the beam's
NEW_BALL_RADIUS = 10.0
BALL_RADIUS = 20.0
BALL_GROWING_TIME = 0.4
