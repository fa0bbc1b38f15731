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


class Behaviour(IntEnum):
    """A rule's action."""

    ENGAGE = 0
    HEAL = 1
    RETREAT = 2
    COLLECT = 3


class Stock(IntEnum):
    HUNTER = 0
    VETERAN = 1
    IDLE = 2
