"""Telling harm by the map from harm by a player.

The server marks only falls and lava with CausedByWorld, and names whoever last hit the victim as the killer.
"""

import re

from bridge.gamebots.codec import Message
from bridge.gamebots.player_ids import NO_ID

_CORPSE_ID = re.compile(r"Pawn\d*$")  # a living body goes by its player's id
_OF_THE_MAP = frozenset(
    {
        "engine.crushed",
        "engine.fell",
        "engine.felllava",
        "engine.gibbed",
        "gameplay.burned",
        "gameplay.corroded",
        "gameplay.depressurized",
        "gameplay.drowned",
        "xgame.damtypeionvolume",
    }
)


def is_by_map(line: Message) -> bool:
    """Of DAM, HIT, DIE or KIL. A KIL tells its cause only if the victim was in view."""
    return line.flag("CausedByWorld") or line.fields.get("DamageType", "").lower() in _OF_THE_MAP


def instigator_of(damage: Message) -> str:
    """NO_ID if it was the map, out of view, or the dead body that had fired the projectile."""
    instigator = damage.fields.get("Instigator", NO_ID)
    return NO_ID if is_by_map(damage) or _CORPSE_ID.search(instigator) else instigator


def killer_of(death: Message) -> str:
    """NO_ID if it was the map."""
    killer = death.text("Killer")
    return NO_ID if is_by_map(death) else killer
