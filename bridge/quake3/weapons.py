"""Which of Quake III's weapons stands in for each of ours."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from bridge.errors import InputError
from bridge.game.weapons_and_items import Weapon
from bridge.support.enum_names import name_of


class Counterpart(NamedTuple):
    name: str
    number: int  # the game's


COUNTERPARTS: Mapping[Weapon, Counterpart] = MappingProxyType(
    {
        Weapon.ASSAULT_RIFLE: Counterpart("machine gun", 2),
        Weapon.FLAK_CANNON: Counterpart("shotgun", 3),
        Weapon.ROCKET_LAUNCHER: Counterpart("rocket launcher", 5),
        Weapon.LIGHTNING_GUN: Counterpart("lightning gun", 6),
        Weapon.SNIPER_RIFLE: Counterpart("railgun", 7),
        Weapon.LINK_GUN: Counterpart("plasma gun", 8),
    }
)


def counterpart(weapon: Weapon) -> Counterpart:
    if weapon not in COUNTERPARTS:
        choices = ", ".join(f"{name_of(ours)} (its {theirs.name})" for ours, theirs in COUNTERPARTS.items())
        raise InputError(
            f"game.only_weapon: in Quake III all hold one weapon, and it cannot be {name_of(weapon)!r}. "
            f"Choose from {choices}."
        )
    return COUNTERPARTS[weapon]
