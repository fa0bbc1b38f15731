"""`agent.bots.Limits`, for compiled code."""

from typing import Annotated

from bridge.game.weapons_and_items import WEAPON_COUNT
from bridge.records import Array, Record


class LimitsRecord(Record):
    low_health: int
    low_armor: int
    low_ammo: int
    enemy_near: int
    enemy_hurt: int
    pickup_due: int
    good_weapons: Annotated[Array[bool], WEAPON_COUNT]
