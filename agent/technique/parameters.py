"""The parameters of a bot's technique, each with its default, its range and its unit. Nothing is compiled.

A bot file names only those that differ from their defaults, and the stock bots play with the defaults. So a
default never changes, and that of a new parameter must leave every round as it was.
"""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from pydantic import Field, SerializerFunctionWrapHandler, model_serializer

from bridge.game.constants import HEARING_RANGE
from bridge.support.files import Model


class TechniqueParameter(NamedTuple):
    default: float
    least: float
    most: float
    unit: str
    meaning: str


def _parameter(default: float, least: float, most: float, unit: str, meaning: str) -> Any:
    declared = TechniqueParameter(float(default), least, most, unit, meaning)
    field: Any = Field(declared.default, ge=least, le=most, strict=True, description=meaning)
    field.metadata.append(declared)
    return field


def _rank(default: float, use: str) -> Any:
    return _parameter(default, 0, 14, "rank", f"How much it likes {use}.")


def _reach(default: float, use: str) -> Any:
    return _parameter(default, 100, 2000, "units", f"How far it uses {use}.")


def _range(default: float, weapon: str) -> Any:
    return _parameter(default, 50, 1600, "units", f"The distance at which it strafes with the {weapon}.")


def _liking(weapon: str) -> Any:
    return _parameter(1, 0, 3, "times", f"Scales the worth of the {weapon} as an item.")


def _worth(default: float, most: float, item: str) -> Any:
    return _parameter(default, 0, most, "health", f"The worth of {item}.")


class Technique(Model):
    # Of the ways to fire that suit the distance, it takes the highest in rank. Rank 0 is left out.
    close_flak_rank: float = _rank(12, "flak from close by")
    link_beam_rank: float = _rank(11, "the link gun's beam")
    fast_minigun_rank: float = _rank(10, "the minigun's fast fire")
    slow_minigun_rank: float = _rank(9, "the minigun's slow fire")
    shock_beam_rank: float = _rank(8, "the shock rifle's beam")
    far_flak_rank: float = _rank(7, "flak from farther off")
    rocket_rank: float = _rank(6, "rockets")
    lightning_rank: float = _rank(5, "the lightning gun")
    sniper_rank: float = _rank(4, "the sniper rifle")
    link_bolt_rank: float = _rank(3, "the link gun's bolts")
    bio_rank: float = _rank(2, "the bio rifle")
    assault_rank: float = _rank(1, "the assault rifle")
    flak_shell_rank: float = _rank(0, "the flak shell")
    close_flak_reach: float = _reach(400, "flak from close by")
    link_beam_reach: float = _reach(1050, "the link gun's beam")
    fast_minigun_reach: float = _reach(1100, "the minigun's fast fire")
    far_flak_reach: float = _reach(900, "flak from farther off")
    rocket_reach: float = _reach(900, "rockets")
    bio_reach: float = _reach(600, "the bio rifle")
    flak_shell_reach: float = _reach(700, "the flak shell")
    splash_distance: float = _parameter(220, 0, 500, "units", "Nearer, it avoids rockets and shells.")
    keep_rank: float = _parameter(5, 0, 14, "rank", "From this rank up, it keeps the weapon in hand.")
    weapon_change_period: float = _parameter(1, 0.25, 4, "s", "The least time between changes of weapon.")
    usual_range: float = _parameter(750, 100, 2000, "units", "The distance that it draws a weapon for.")

    # Footwork
    assault_rifle_range: float = _range(600, "assault rifle")
    bio_rifle_range: float = _range(600, "bio rifle")
    shock_rifle_range: float = _range(600, "shock rifle")
    link_gun_range: float = _range(600, "link gun")
    minigun_range: float = _range(600, "minigun")
    flak_cannon_range: float = _range(250, "flak cannon")
    rocket_launcher_range: float = _range(450, "rocket launcher")
    lightning_gun_range: float = _range(600, "lightning gun")
    sniper_rifle_range: float = _range(600, "sniper rifle")
    charge_range: float = _parameter(100, 0, 500, "units", "How near `charge` goes.")
    range_tolerance: float = _parameter(
        400, 20, 1000, "units", "This far off its range, it closes as fast as it strafes."
    )
    most_backing: float = _parameter(0.5, 0, 1, "times", "How fast it may back off, against its strafing.")
    shortest_strafe: float = _parameter(0.6, 0.1, 3, "s", "The least time before it changes side.")
    longest_strafe: float = _parameter(1.6, 0.1, 5, "s", "The most time before it changes side.")
    counter_strafe: float = _parameter(
        0, -1, 1, "chance", "At each decision, of strafing against the enemy's run. Below 0, along with it."
    )
    jump_chance: float = _parameter(0, 0, 1, "chance", "At each decision, of jumping while it strafes.")
    dodge_chance: float = _parameter(0, 0, 1, "chance", "At each decision, of dodging what is incoming.")

    # Attention
    watch_time: float = _parameter(0, 0, 6, "s", "How long it faces where it last saw or heard the enemy.")
    look_back_time: float = _parameter(0, 0, 1.5, "s", "How long it looks behind after a hit from nowhere.")
    alarm_time: float = _parameter(0.3, 0, 1.5, "s", "How long such a hit makes `strafe` or `camp` turn.")
    look_round_turn: float = _parameter(80, 0, 170, "degrees", "Its turn at each decision while it waits.")
    pursuit_time: float = _parameter(7.5, 0, 15, "s", "How long it pursues an enemy that is out of view.")
    threat_time: float = _parameter(7.5, 0, 15, "s", "How long it hides from an enemy that is out of view.")
    cover_worth: float = _parameter(4, 0, 10, "times", "The worth of cover, against that of a head start.")
    height_worth: float = _parameter(8, 0, 30, "times", "How far it runs for each unit of high ground.")
    pickup_hearing: float = _parameter(
        0, 0, HEARING_RANGE, "units", "Within this, it times an item by the sound of its being taken."
    )

    # Items. It fetches the one whose worth is greatest for the way.
    trip_overhead: float = _parameter(400, 50, 3000, "units", "What it adds to the way to every item.")
    rethink_period: float = _parameter(2, 0.25, 6, "s", "How often it looks for a better item to fetch.")
    longest_wait: float = _parameter(0.5, 0, 8, "s", "How early it may arrive for an item.")
    health_liking: float = _parameter(1, 0, 3, "times", "Scales the worth of health.")
    armor_liking: float = _parameter(1, 0, 3, "times", "Scales the worth of armour.")
    first_weapon_worth: float = _worth(150, 400, "a weapon while it holds nothing better than it began with")
    spare_weapon_worth: float = _worth(30, 200, "another weapon that it lacks")
    ammo_worth: float = _worth(10, 80, "ammunition that it is short of")
    double_damage_worth: float = _worth(120, 400, "double damage")
    armor_denial_worth: float = _worth(30, 200, "armour that it takes only so that the enemy cannot")
    weapon_denial_worth: float = _worth(0, 100, "a weapon that it takes only so that the enemy cannot")
    bio_rifle_liking: float = _liking("bio rifle")
    shock_rifle_liking: float = _liking("shock rifle")
    link_gun_liking: float = _liking("link gun")
    minigun_liking: float = _liking("minigun")
    flak_cannon_liking: float = _liking("flak cannon")
    rocket_launcher_liking: float = _liking("rocket launcher")
    lightning_gun_liking: float = _liking("lightning gun")
    sniper_rifle_liking: float = _liking("sniper rifle")

    def departures(self) -> dict[str, float]:
        """The values that are not defaults, the farthest first as a share of their ranges."""
        shares = {
            name: abs(value - PARAMETERS[name].default) / (PARAMETERS[name].most - PARAMETERS[name].least)
            for name, value in self
        }
        return {
            name: getattr(self, name) for name in sorted(shares, key=lambda n: -shares[n]) if shares[name]
        }

    @model_serializer(mode="wrap")
    def _write(self, usual: SerializerFunctionWrapHandler) -> Any:
        if self is USUAL_TECHNIQUE:
            return {}
        return {name: value for name, value in usual(self).items() if value != PARAMETERS[name].default}


PARAMETERS: Mapping[str, TechniqueParameter] = MappingProxyType(
    {name: field.metadata[-1] for name, field in Technique.model_fields.items()}
)
USUAL_TECHNIQUE = Technique()
