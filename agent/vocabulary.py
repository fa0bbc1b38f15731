"""The words that bots are written in. In files each goes by its name in lower case."""

from enum import IntEnum

MAX_RULES = 256

MAX_GRID_SIZE = 127
MAX_GRID_RULES = 4096
MAX_GRID_WEIGHTS = 1 << 21  # rules times cells

# A grid's cells: their values, which the distance between grids is made of, and their signs in a file.
HIDDEN, OPEN, OPPONENT = 0, 1, 50
CELL_SIGNS = {HIDDEN: "#", OPEN: ".", OPPONENT: "O"}


class Condition(IntEnum):
    LOW_HEALTH = 0
    LOW_ARMOR = 1
    GOOD_WEAPON = 2
    ENEMY_VISIBLE = 3
    LOW_AMMO = 4
    ENEMY_NEAR = 5
    ENEMY_ARMED = 6
    ENEMY_HURT = 7
    UNDER_FIRE = 8
    AHEAD = 9
    PICKUP_DUE = 10
    ENEMY_HEARD = 11
    INCOMING = 12
    ABOVE_ENEMY = 13
    MATE_VISIBLE = 14
    OUTNUMBERED = 15
    HAS_FLAG = 16
    MATE_HAS_FLAG = 17
    FLAG_TAKEN = 18
    ROLE_1 = 19
    ROLE_2 = 20
    ROLE_3 = 21
    ROLE_4 = 22
    SIGNAL_1 = 23
    SIGNAL_2 = 24
    SIGNAL_3 = 25


class Behaviour(IntEnum):
    """A rule's action."""

    ENGAGE = 0
    HEAL = 1
    RETREAT = 2
    COLLECT = 3
    STRAFE = 4
    CHARGE = 5
    FALL_BACK = 6
    CAMP = 7
    FETCH_HEALTH = 8
    FETCH_ARMOR = 9
    FETCH_WEAPON = 10
    FETCH_AMMO = 11
    FETCH_BEST = 12
    INVESTIGATE = 13
    HOLD_HIGH_GROUND = 14
    SHOCK_COMBO = 15
    FOLLOW_MATE = 16
    GO_TO_SIGNAL = 17
    CAPTURE_FLAG = 18
    GUARD_FLAG = 19
    RETURN_FLAG = 20
    ESCORT_CARRIER = 21


# Small's vocabulary
PAPER_CONDITIONS = (Condition.LOW_HEALTH, Condition.LOW_ARMOR, Condition.GOOD_WEAPON, Condition.ENEMY_VISIBLE)
PAPER_BEHAVIOURS = (Behaviour.ENGAGE, Behaviour.HEAL, Behaviour.RETREAT, Behaviour.COLLECT)

# All that mean something without a team
SOLO_CONDITIONS = tuple(each for each in Condition if each < Condition.MATE_VISIBLE)
SOLO_BEHAVIOURS = tuple(each for each in Behaviour if each < Behaviour.FOLLOW_MATE)

# By number, from 1
ROLE_CONDITIONS = (Condition.ROLE_1, Condition.ROLE_2, Condition.ROLE_3, Condition.ROLE_4)
SIGNAL_CONDITIONS = (Condition.SIGNAL_1, Condition.SIGNAL_2, Condition.SIGNAL_3)

# A policy's features and an environment's actions have the first so many. More would need a new version.
POLICY_CONDITIONS, POLICY_BEHAVIOURS = 11, 12


class Stock(IntEnum):
    HUNTER = 0
    VETERAN = 1
    IDLE = 2
