"""Ways in which a real server may be set up or built, beyond a plain deathmatch."""

from collections.abc import Collection
from enum import StrEnum

from bridge.errors import InputError
from bridge.game.weapons_and_items import Weapon
from bridge.gamebots.class_names import INVENTORY_CLASSES
from bridge.support.files import suggest

REDEEMER_CLASS = "XWeapons.Redeemer"


class Variant(StrEnum):
    INSTAGIB = "instagib"  # no pickups, and all have the super shock rifle alone
    TEAMS = "teams"  # a team deathmatch, unless another mode with teams is chosen
    LOCKERS = "lockers"  # the map's weapons are in weapon lockers
    WILDCARDS = "wildcards"  # armour, kegs and double damage come back as one another, or as health
    REDEEMER = "redeemer"  # the rocket launcher has the Redeemer's name, so clients do not know it
    MISSED_CLOSES = "missed-closes"  # a connection that ends without QUIT keeps its place


def parse_variants(text: str) -> frozenset[Variant]:
    """From a list with commas."""
    names, known = [name.strip().lower() for name in text.split(",")], [str(each) for each in Variant]
    for name in names:
        if name not in known:
            raise InputError(f"--variant: there is no variant {name!r}. {suggest(name, known)}")
    return frozenset(map(Variant, names))


def renamed_classes(variants: Collection[Variant]) -> dict[bytes, bytes]:
    """What to replace in all that the server writes."""
    if Variant.REDEEMER not in variants:
        return {}
    return {INVENTORY_CLASSES[Weapon.ROCKET_LAUNCHER].encode(): REDEEMER_CLASS.encode()}
