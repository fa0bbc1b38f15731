"""Asynchronous messages, made from the notices that the arena leaves on each body."""

from collections.abc import Iterator

from arena.mock.game import MockGame
from arena.mock.messages.batches import UP, in_cone, inventory_id
from arena.mock.messages.class_descriptions import (
    HAZARD_DAMAGE,
    NONE,
    Fields,
    ItemClass,
    amount_of,
    bare,
    mode_of,
    pickup_class,
    secondary_ammo,
    weapon_name,
)
from arena.mock.messages.handshake import contents, dropped_weapon
from arena.mock.nav_points import lifted
from arena.mock.players import Life, MockPlayer
from arena.state import Hazard, ServerEvent, ServerEventKind
from bridge.game.weapons_and_items import ItemKind, Weapon
from bridge.gamebots.class_names import AMMO_CLASSES, INVENTORY_CLASSES, LOCKER
from bridge.gamebots.codec import Message, message
from bridge.world import NO_ITEM, NOBODY

WORLD_GEOMETRY = "LevelInfo0"  # the object that walls and floors belong to
PAWN = "GBxPawn"


def deliver_news(game: MockGame) -> None:
    """A native bot's notices stay on its body until it next observes."""
    for player in game.remote_players():
        body = player.body
        if count := body.notice_count:
            for notice in body.notices[:count]:
                if notice.news == ServerEventKind.SPAWNED:
                    player.life = Life()
                    player.set_pace()
                elif notice.news == ServerEventKind.DIED:
                    player.last_death = int(notice.attacker), Weapon(notice.weapon)
                player.tell(*_messages(game, player, notice))
            body.notice_count = 0


def _messages(game: MockGame, player: MockPlayer, notice: ServerEvent) -> Iterator[Message]:
    match notice.news:
        case ServerEventKind.SPAWNED:
            yield from _spawned(game, player)
        case ServerEventKind.HURT:
            instigator = _instigator(game, player, notice)
            hazard = Hazard(notice.hazard) if notice.attacker == NOBODY else Hazard.NONE
            yield message(
                "DAM",
                Damage=notice.amount,
                DamageType=_damage_type(notice, hazard),
                **_flags(notice, hazard),
                Instigator=instigator,
            )
        case ServerEventKind.HIT:
            yield _hit(game, notice)
        case ServerEventKind.DIED:
            yield message("DIE", Killer=game.id_in(notice.attacker), **_cause_of_death(game, notice))
        case ServerEventKind.PLAYER_DIED:
            yield message(
                "KIL",
                Id=game.id_in(notice.victim),
                KilledPawn=game.layout.id_of(PAWN),
                Killer=game.id_in(notice.attacker),
                **(_cause_of_death(game, notice) if notice.seen else {}),
            )
        case ServerEventKind.PICKED_UP:
            yield from _picked_up(game, player, notice)
        case ServerEventKind.CHANGED_WEAPON:
            yield _changed_weapon(game, notice.weapon, notice.amount)
        case ServerEventKind.HIT_WALL:
            wall = game.layout.id_of(WORLD_GEOMETRY)
            yield message("WAL", Id=wall, Normal=lifted(notice.normal, 0), Location=player.location)
        case ServerEventKind.BUMPED:
            if other := game.player_in(notice.victim):
                yield message("BMP", Id=other.id, Location=other.location)
        case ServerEventKind.LANDED:
            yield message("LAND", HitNormal=UP)
        case ServerEventKind.LEFT_LEDGE:
            yield message("FAL", Fell=not player.life.walking, Location=player.location)


def _instigator(game: MockGame, victim: MockPlayer, notice: ServerEvent) -> str | None:
    """A projectile belongs to the body that fired it, and a dead body no longer has its player's id."""
    shooter = game.player_in(notice.attacker)
    if shooter and shooter.corpse and (notice.weapon, notice.fire) in shooter.shots_of_corpse:
        return game.layout.id_of(PAWN) if in_cone(game, victim, shooter.corpse) else None
    return game.id_in(notice.attacker) if notice.seen else None


def _damage_type(notice: ServerEvent, hazard: Hazard) -> str:
    return HAZARD_DAMAGE[hazard].name if hazard else mode_of(notice.weapon, notice.fire).damage


def _flags(notice: ServerEvent, hazard: Hazard = Hazard.NONE) -> Fields:
    return {
        "Flaming": bool(notice.weapon == Weapon.ROCKET_LAUNCHER),
        "CausedByWorld": hazard is not Hazard.NONE,
        "DirectDamage": bool(notice.weapon != Weapon.NONE),
        "BulletHit": mode_of(notice.weapon, notice.fire).bullet,
        "VehicleHit": False,
    }


def _hit(game: MockGame, notice: ServerEvent) -> Message:
    return message(
        "HIT",
        Id=game.id_in(notice.victim),
        Damage=notice.amount,
        DamageType=mode_of(notice.weapon, notice.fire).damage,
        WeaponName=weapon_name(notice.weapon),
        **{flag: value for flag, value in _flags(notice).items() if flag != "CausedByWorld"},
    )


def _cause_of_death(game: MockGame, notice: ServerEvent) -> Fields:
    """The game leaves %o and %k, for the victim and the killer, unfilled."""
    victim, weapon = game.player_in(notice.victim), weapon_name(notice.weapon)
    hazard = victim.killed_by if victim and notice.attacker == NOBODY else Hazard.NONE
    without_weapon = HAZARD_DAMAGE[hazard].death if hazard else "%o is no more."
    return {
        "DamageType": _damage_type(notice, hazard),
        "DeathString": f"%o fell to %k's {weapon}." if weapon else without_weapon,
        **_flags(notice, hazard),
    }


def _changed_weapon(game: MockGame, weapon: Weapon, ammo: int) -> Message:
    return message(
        "CWP",
        Id=inventory_id(game, weapon),
        PrimaryAmmo=ammo,
        SecondaryAmmo=secondary_ammo(weapon, ammo),
        Type=INVENTORY_CLASSES[weapon],
    )


def _added(game: MockGame, inventory_class: str, item: ItemClass) -> Message:
    object_id = game.layout.id_of(bare(inventory_class))
    return message("AIN", Id=object_id, Type=inventory_class, PickupType=pickup_class(item))


def _spawned(game: MockGame, player: MockPlayer) -> Iterator[Message]:
    yield message("SPW")
    for weapon in game.starting_weapons:
        item = (ItemKind.WEAPON, weapon)
        yield _added(game, INVENTORY_CLASSES[weapon], item)
        if weapon is Weapon.SUPER_SHOCK_RIFLE:
            continue  # a mutator hands it out, which GameBots does not report as a pickup
        yield message(
            "IPK",
            Id=game.invent_id(bare(pickup_class(item))),
            InventoryId=inventory_id(game, weapon),
            Location=player.location,
            Dropped=False,
            Type=pickup_class(item),
            Amount=amount_of(item),
            AmountSec=secondary_ammo(weapon, amount_of(item)),
        )
    in_hand = game.starting_weapons[0]
    yield _changed_weapon(game, in_hand, amount_of((ItemKind.WEAPON, in_hand)))


def _picked_up(game: MockGame, player: MockPlayer, notice: ServerEvent) -> Iterator[Message]:
    item = kind, weapon = ItemKind(notice.kind), Weapon(notice.weapon)
    carried = NONE
    if kind == ItemKind.WEAPON:
        carried = inventory_id(game, weapon)
        if notice.fresh:
            yield _added(game, INVENTORY_CLASSES[weapon], item)
    elif kind == ItemKind.AMMO and not player.body.owns[weapon]:
        carried = game.layout.id_of(bare(AMMO_CLASSES[weapon]))
        if weapon not in player.life.loose_ammo:
            player.life.loose_ammo.add(weapon)
            yield _added(game, AMMO_CLASSES[weapon], item)

    class_name, amount = pickup_class(item), amount_of(item)
    on_its_spot = 0 <= notice.pickup < len(game.layout.items)
    if on_its_spot:
        placed = game.layout.items[notice.pickup]
        pickup_id, location = placed.id, placed.location
        class_name, amount = contents(game, placed)
    elif notice.pickup == NO_ITEM:
        pickup_id, location = game.invent_id(f"{bare(pickup_class(item))}id"), player.location
    else:
        pickup_id, _, location, amount = dropped_weapon(game, notice.pickup)
    yield message(
        "IPK",
        Id=pickup_id,
        InventoryId=carried,
        Location=location,
        Amount=amount,
        Dropped=not on_its_spot,
        Type=class_name,
        AmountSec=0 if kind == ItemKind.WEAPON and class_name != LOCKER else None,
    )
