"""The game's class names for weapons, ammunition and pickups. Servers vary in their letter case."""

from types import MappingProxyType

from bridge.game.weapons_and_items import Fire, ItemKind, Weapon

_PICKUP = "Pickup"

LOCKER = "XWeapons.WeaponLocker"
WILDCARD_BASE = "WildcardBase"  # in the id of an item that comes back as another

INVENTORY_CLASSES = MappingProxyType(
    {
        Weapon.SHIELD_GUN: "XWeapons.ShieldGun",
        Weapon.ASSAULT_RIFLE: "XWeapons.AssaultRifle",
        Weapon.BIO_RIFLE: "XWeapons.BioRifle",
        Weapon.SHOCK_RIFLE: "XWeapons.ShockRifle",
        Weapon.LINK_GUN: "XWeapons.LinkGun",
        Weapon.MINIGUN: "XWeapons.Minigun",
        Weapon.FLAK_CANNON: "XWeapons.FlakCannon",
        Weapon.ROCKET_LAUNCHER: "XWeapons.RocketLauncher",
        Weapon.LIGHTNING_GUN: "XWeapons.SniperRifle",  # so the game calls it
        Weapon.SNIPER_RIFLE: "UTClassic.ClassicSniperRifle",
        Weapon.SUPER_SHOCK_RIFLE: "XWeapons.SuperShockRifle",
    }
)

AMMO_CLASSES = MappingProxyType(
    {
        Weapon.SHIELD_GUN: "XWeapons.ShieldAmmo",
        Weapon.ASSAULT_RIFLE: "XWeapons.AssaultAmmo",
        Weapon.BIO_RIFLE: "XWeapons.BioAmmo",
        Weapon.SHOCK_RIFLE: "XWeapons.ShockAmmo",
        Weapon.LINK_GUN: "XWeapons.LinkAmmo",
        Weapon.MINIGUN: "XWeapons.MinigunAmmo",
        Weapon.FLAK_CANNON: "XWeapons.FlakAmmo",
        Weapon.ROCKET_LAUNCHER: "XWeapons.RocketAmmo",
        Weapon.LIGHTNING_GUN: "XWeapons.SniperAmmo",
        Weapon.SNIPER_RIFLE: "UTClassic.ClassicSniperAmmo",
        Weapon.SUPER_SHOCK_RIFLE: "XWeapons.SuperShockAmmo",
    }
)

PICKUP_CLASSES = MappingProxyType(
    {
        **{(ItemKind.WEAPON, weapon): name + _PICKUP for weapon, name in INVENTORY_CLASSES.items()},
        **{(ItemKind.AMMO, weapon): name + _PICKUP for weapon, name in AMMO_CLASSES.items()},
        (ItemKind.HEALTH_VIAL, Weapon.NONE): "XPickups.MiniHealthPack",
        (ItemKind.HEALTH_PACK, Weapon.NONE): "XPickups.HealthPack",
        (ItemKind.HEALTH_KEG, Weapon.NONE): "XPickups.SuperHealthPack",
        (ItemKind.SMALL_ARMOR, Weapon.NONE): "XPickups.ShieldPack",
        (ItemKind.LARGE_ARMOR, Weapon.NONE): "XPickups.SuperShieldPack",
        (ItemKind.DOUBLE_DAMAGE, Weapon.NONE): "XPickups.UDamagePack",
        (ItemKind.ADRENALINE, Weapon.NONE): "XPickups.AdrenalinePickup",
    }
)

_WEAPONS = MappingProxyType(
    {name.lower(): weapon for weapon, name in INVENTORY_CLASSES.items()}
    | {"xweapons.zoomsupershockrifle": Weapon.SUPER_SHOCK_RIFLE}
)
_UNFIT = frozenset(
    {
        "xweapons.redeemer",
        "xweapons.painter",
        "onslaughtfull.onspainter",
        "xweapons.translauncher",
        "xweapons.balllauncher",
    }
)
_PICKUPS = MappingProxyType({name.lower(): item for item, name in PICKUP_CLASSES.items()})
_PROJECTILES = MappingProxyType(
    {
        "xweapons.bioglob": (Weapon.BIO_RIFLE, Fire.PRIMARY),
        "xweapons.shockprojectile": (Weapon.SHOCK_RIFLE, Fire.ALTERNATE),
        "xweapons.linkprojectile": (Weapon.LINK_GUN, Fire.PRIMARY),
        "xweapons.flakchunk": (Weapon.FLAK_CANNON, Fire.PRIMARY),
        "xweapons.flakshell": (Weapon.FLAK_CANNON, Fire.ALTERNATE),
        "xweapons.rocketproj": (Weapon.ROCKET_LAUNCHER, Fire.PRIMARY),
        "xweapons.seekingrocketproj": (Weapon.ROCKET_LAUNCHER, Fire.PRIMARY),
    }
)


def projectile_of(projectile_class: str) -> tuple[Weapon, Fire]:
    """The weapon is NONE for a class that we do not know."""
    return _PROJECTILES.get(projectile_class.lower(), (Weapon.NONE, Fire.PRIMARY))


def weapon_of(inventory_class: str) -> Weapon:
    """NONE for anything but a weapon that we know."""
    return _WEAPONS.get(inventory_class.lower(), Weapon.NONE)


def is_unfit_to_fight_with(inventory_class: str) -> bool:
    """Of the game's weapons that Smith does not know, those that would kill their user or hurt nobody."""
    return inventory_class.lower() in _UNFIT


def item_of(pickup_class: str) -> tuple[ItemKind, Weapon]:
    """OTHER for a class that we do not know, such as the Redeemer or a mod's."""
    return _PICKUPS.get(pickup_class.lower(), (ItemKind.OTHER, Weapon.NONE))
