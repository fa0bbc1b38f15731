"""A technique as compiled code reads it."""

import functools
import math
from typing import TYPE_CHECKING, Annotated

from agent.technique.parameters import PARAMETERS, Technique
from bridge.game.weapons_and_items import WEAPON_COUNT, Fire, Weapon
from bridge.records import Array, Record, new, table
from bridge.support.enum_names import name_of

PREFERENCE_COUNT = 17


class Preference(Record):
    """A weapon and a fire mode to use from `nearest` up to `farthest`."""

    weapon: Weapon
    fire: Fire
    nearest: float
    farthest: float


def prefer(
    weapon: Weapon, fire: Fire = Fire.PRIMARY, nearest: float = 0, farthest: float = math.inf
) -> Preference:
    return new(Preference, weapon=weapon, fire=fire, nearest=nearest, farthest=farthest)


if TYPE_CHECKING:

    class _Numbers(Technique, Record): ...

else:
    _Numbers = type("_Numbers", (Record,), {"__annotations__": dict.fromkeys(PARAMETERS, float)})


class TechniqueRecord(_Numbers):
    """Every parameter by its name, and tables made from them."""

    preferences: Annotated[Array[Preference], PREFERENCE_COUNT]  # the best first
    worth_keeping: int  # this many of them are better than a change of weapon under fire
    range_of: Annotated[Array[float], WEAPON_COUNT]
    liking_of: Annotated[Array[float], WEAPON_COUNT]


@functools.lru_cache(maxsize=256)
def technique_record(technique: Technique) -> TechniqueRecord:
    numbers = dict(technique)
    ranked = sorted((use for use in _ways_to_fire(technique) if use[0] > 0), key=lambda use: -use[0])
    last_resorts = [prefer(each) for each in (Weapon.FLAK_CANNON, Weapon.BIO_RIFLE, Weapon.ROCKET_LAUNCHER)]
    preferences = [prefer(Weapon.SUPER_SHOCK_RIFLE), *(way for _, way in ranked), *last_resorts]
    return new(
        TechniqueRecord,
        **numbers,
        preferences=table(preferences + preferences[-1:] * (PREFERENCE_COUNT - len(preferences))),
        worth_keeping=1 + sum(rank >= technique.keep_rank for rank, _ in ranked),
        range_of=[numbers.get(f"{name_of(each)}_range", technique.assault_rifle_range) for each in Weapon],
        liking_of=[numbers.get(f"{name_of(each)}_liking", 1.0) for each in Weapon],
    )


def _ways_to_fire(own: Technique) -> list[tuple[float, Preference]]:
    """Each with its rank."""
    flak, rockets, safe = Weapon.FLAK_CANNON, Weapon.ROCKET_LAUNCHER, own.splash_distance
    return [
        (own.close_flak_rank, prefer(flak, farthest=own.close_flak_reach)),
        (own.link_beam_rank, prefer(Weapon.LINK_GUN, Fire.ALTERNATE, farthest=own.link_beam_reach)),
        (own.fast_minigun_rank, prefer(Weapon.MINIGUN, farthest=own.fast_minigun_reach)),
        (own.slow_minigun_rank, prefer(Weapon.MINIGUN, Fire.ALTERNATE)),
        (own.shock_beam_rank, prefer(Weapon.SHOCK_RIFLE)),
        (own.far_flak_rank, prefer(flak, farthest=own.far_flak_reach)),
        (own.rocket_rank, prefer(rockets, nearest=safe, farthest=own.rocket_reach)),
        (own.lightning_rank, prefer(Weapon.LIGHTNING_GUN)),
        (own.sniper_rank, prefer(Weapon.SNIPER_RIFLE)),
        (own.link_bolt_rank, prefer(Weapon.LINK_GUN)),
        (own.bio_rank, prefer(Weapon.BIO_RIFLE, farthest=own.bio_reach)),
        (own.assault_rank, prefer(Weapon.ASSAULT_RIFLE)),
        (own.flak_shell_rank, prefer(flak, Fire.ALTERNATE, nearest=safe, farthest=own.flak_shell_reach)),
    ]
