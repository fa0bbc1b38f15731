"""What the server says about classes: item descriptions (ITC), damage types and projectiles.

The figures are the arena's own, so a client that reads them learns what a weapon does here.
"""

from types import MappingProxyType
from typing import NamedTuple, TypeAlias

from arena.state import Hazard
from bridge.game.constants import FIRE_MODES, ITEMS, WEAPONS
from bridge.game.weapons_and_items import Fire, ItemKind, Weapon
from bridge.gamebots.class_names import AMMO_CLASSES, INVENTORY_CLASSES, LOCKER, PICKUP_CLASSES
from bridge.gamebots.codec import Message, Value, message

ItemClass: TypeAlias = tuple[ItemKind, Weapon]
Fields: TypeAlias = dict[str, Value]

NONE = "None"  # how a script writes a missing object
GRENADES = "XWeapons.GrenadeAmmo"
STARTING_WEAPONS = (Weapon.ASSAULT_RIFLE, Weapon.SHIELD_GUN)  # in the order that they are handed out


class FireClasses(NamedTuple):
    """The game's classes behind one way of firing."""

    fire: str
    damage: str
    projectile: str = NONE
    bullet: bool = False


class MapDamage(NamedTuple):
    name: str
    death: str


HAZARD_DAMAGE = MappingProxyType(
    {
        Hazard.FALL: MapDamage("Engine.Fell", "%o fell too far."),
        Hazard.LAVA: MapDamage("Engine.FellLava", "%o fell into lava."),
    }
)


def _mode(fire: str, damage: str, projectile: str = "", bullet: bool = False) -> FireClasses:
    shot = f"XWeapons.{projectile}" if projectile else NONE
    return FireClasses(f"XWeapons.{fire}", f"XWeapons.DamType{damage}", shot, bullet)


_PRIMARY = MappingProxyType(
    {
        Weapon.NONE: FireClasses(NONE, "Engine.DamageType"),
        Weapon.SHIELD_GUN: _mode("ShieldFire", "ShieldImpact"),
        Weapon.ASSAULT_RIFLE: _mode("AssaultFire", "AssaultBullet", bullet=True),
        Weapon.BIO_RIFLE: _mode("BioFire", "BioGlob", "BioGlob"),
        Weapon.SHOCK_RIFLE: _mode("ShockBeamFire", "ShockBeam"),
        Weapon.LINK_GUN: _mode("LinkAltFire", "LinkPlasma", "LinkProjectile"),
        Weapon.MINIGUN: _mode("MinigunFire", "MinigunBullet", bullet=True),
        Weapon.FLAK_CANNON: _mode("FlakFire", "FlakChunk", "FlakChunk", bullet=True),
        Weapon.ROCKET_LAUNCHER: _mode("RocketFire", "Rocket", "RocketProj"),
        Weapon.LIGHTNING_GUN: _mode("SniperFire", "SniperShot"),
        Weapon.SNIPER_RIFLE: FireClasses(
            "UTClassic.ClassicSniperFire", "UTClassic.DamTypeClassicSniper", bullet=True
        ),
        Weapon.SUPER_SHOCK_RIFLE: _mode("SuperShockBeamFire", "SuperShockBeam"),
    }
)
_ALTERNATE = MappingProxyType(
    {
        **_PRIMARY,  # as in the arena, where most alternate triggers fire the primary mode
        Weapon.SHOCK_RIFLE: _mode("ShockProjFire", "ShockBall", "ShockProjectile"),
        Weapon.LINK_GUN: _mode("LinkFire", "LinkShaft"),
        Weapon.FLAK_CANNON: _mode("FlakAltFire", "FlakShell", "FlakShell"),
        Weapon.MINIGUN: _mode("MinigunAltFire", "MinigunAlt", bullet=True),
    }
)
_CATEGORIES = MappingProxyType(
    {
        ItemKind.WEAPON: "Weapon",
        ItemKind.AMMO: "Ammo",
        ItemKind.HEALTH_VIAL: "Health",
        ItemKind.HEALTH_PACK: "Health",
        ItemKind.HEALTH_KEG: "Health",
        ItemKind.SMALL_ARMOR: "Shield",
        ItemKind.LARGE_ARMOR: "Shield",
        ItemKind.ADRENALINE: "Adrenaline",
    }
)


def mode_of(weapon: Weapon, fire: Fire) -> FireClasses:
    return (_ALTERNATE if fire == Fire.ALTERNATE else _PRIMARY)[weapon]


def pickup_class(item: ItemClass) -> str:
    """An item that the arena has no use for goes as the game's plainest pickup."""
    return PICKUP_CLASSES.get(item, "UnrealGame.KeyPickup")


def bare(class_name: str) -> str:
    """Without its package, as the game names an object of that class."""
    return class_name.rpartition(".")[2]


def weapon_name(weapon: Weapon) -> str:
    return "" if weapon == Weapon.NONE else Weapon(weapon).name.replace("_", " ").title()


def amount_of(item: ItemClass) -> int:
    """What the class holds, however much of it the taker has room for."""
    kind, weapon = item
    if kind == ItemKind.WEAPON:
        return int(WEAPONS[weapon].start_ammo)
    if kind == ItemKind.AMMO:
        return int(WEAPONS[weapon].box_ammo)
    return 0 if kind == ItemKind.DOUBLE_DAMAGE else int(ITEMS[kind].amount)


def secondary_ammo(weapon: Weapon, primary: int) -> int:
    """Both triggers share their rounds, but for the assault rifle's grenades, of which there are none."""
    return 0 if weapon == Weapon.ASSAULT_RIFLE else primary


def describe(item: ItemClass) -> Message:
    kind, weapon = item
    category = _CATEGORIES.get(kind, "Other")
    inventory, details = NONE, Fields()
    if kind == ItemKind.WEAPON:
        inventory, details = INVENTORY_CLASSES[weapon], _weapon_fields(weapon)
    elif kind == ItemKind.AMMO:
        inventory = AMMO_CLASSES[weapon]
        details = _prefixed("Pri", _ammo_fields(weapon, Fire.PRIMARY) | {"ProjType": NONE})
    if category not in ("Weapon", "Other"):
        details["Amount"] = amount_of(item)
    if category == "Health":
        details["SuperHeal"] = kind != ItemKind.HEALTH_PACK
    return message(
        "ITC", InventoryType=inventory, PickupType=pickup_class(item), ItemCategory=category, **details
    )


def describe_locker() -> Message:
    return message("ITC", InventoryType=NONE, PickupType=LOCKER, ItemCategory="Other")


def describe_translocator() -> Message:
    """Every server lists it, though nobody in a deathmatch has one."""
    return message(
        "ITC",
        InventoryType="XWeapons.Translauncher",
        PickupType="XWeapons.Transpickup",
        ItemCategory="Weapon",
        Melee=False,
        Sniping=False,
        UsesAltAmmo=False,
        **_prefixed("Pri", {"FireModeType": "XWeapons.TransFire", "AmmoType": NONE, "ProjType": NONE}),
        **_prefixed("Sec", {"FireModeType": "XWeapons.TransRecall", "AmmoType": NONE, "ProjType": NONE}),
    )


def _prefixed(prefix: str, fields: Fields) -> Fields:
    return {prefix + key: value for key, value in fields.items()}


def _weapon_fields(weapon: Weapon) -> Fields:
    fields: Fields = {
        "Melee": weapon == Weapon.SHIELD_GUN,
        "Sniping": weapon in (Weapon.SHOCK_RIFLE, Weapon.LIGHTNING_GUN, Weapon.SNIPER_RIFLE),
        "UsesAltAmmo": weapon == Weapon.ASSAULT_RIFLE,
    }
    for prefix, fire in (("Pri", Fire.PRIMARY), ("Sec", Fire.ALTERNATE)):
        group = _fire_fields(weapon, fire) | _ammo_fields(weapon, fire) | _projectile_fields(weapon, fire)
        fields |= _prefixed(prefix, group)
    return fields


def _fire_fields(weapon: Weapon, fire: Fire) -> Fields:
    figures = FIRE_MODES[weapon, fire]
    splashes, instant = figures.splash_radius > 0, figures.speed == 0
    fields: Fields = {
        "FireModeType": mode_of(weapon, fire).fire,
        "SplashDamage": splashes,
        "RecomSplashDamage": splashes,
        "Tossed": False,
        "LeadTarget": not instant,
        "InstantHit": instant,
        "FireOnRelease": False,
        "WaitForRelease": False,
        "ModeExclusive": True,
        "FireRate": figures.interval,
        "AmmoPerFire": figures.cost,
        "AimError": figures.aim_error,
        "Spread": figures.spread,
    }
    if instant:
        whole = int(figures.damage)
        fields |= {"DamageMin": whole, "DamageMax": whole + int(figures.damage > whole)}
    return fields


def _ammo_fields(weapon: Weapon, fire: Fire) -> Fields:
    if (weapon, fire) == (Weapon.ASSAULT_RIFLE, Fire.ALTERNATE):
        return {"AmmoType": GRENADES, "InitialAmount": 0, "MaxAmount": 0}
    return {
        "AmmoType": AMMO_CLASSES[weapon],
        "InitialAmount": WEAPONS[weapon].start_ammo,
        "MaxAmount": WEAPONS[weapon].max_ammo,
    }


def _projectile_fields(weapon: Weapon, fire: Fire) -> Fields:
    figures, projectile = FIRE_MODES[weapon, fire], mode_of(weapon, fire).projectile
    if projectile == NONE:
        return {"ProjType": NONE}
    return {
        "ProjType": projectile,
        "Damage": figures.damage,
        "Speed": figures.speed,
        "MaxSpeed": max(figures.speed, figures.top_speed),
        "DamageRadius": figures.splash_radius,
    }
