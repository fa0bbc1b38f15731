"""The weapons and items that there are. In files each goes by its name in lower case."""

from enum import IntEnum


class Weapon(IntEnum):
    NONE = 0
    SHIELD_GUN = 1
    ASSAULT_RIFLE = 2
    BIO_RIFLE = 3
    SHOCK_RIFLE = 4
    LINK_GUN = 5
    MINIGUN = 6
    FLAK_CANNON = 7
    ROCKET_LAUNCHER = 8
    LIGHTNING_GUN = 9
    SNIPER_RIFLE = 10
    SUPER_SHOCK_RIFLE = 11  # instagib's, which lies on no map


WEAPON_COUNT = len(Weapon)
ALL_WEAPONS = tuple(weapon for weapon in Weapon if weapon is not Weapon.NONE)


class Fire(IntEnum):
    HOLD = 0
    PRIMARY = 1
    ALTERNATE = 2


class ItemKind(IntEnum):
    OTHER = 0  # on a live server, anything that Smith has no use for
    WEAPON = 1
    AMMO = 2
    HEALTH_VIAL = 3
    HEALTH_PACK = 4
    HEALTH_KEG = 5
    SMALL_ARMOR = 6
    LARGE_ARMOR = 7
    DOUBLE_DAMAGE = 8
    ADRENALINE = 9
