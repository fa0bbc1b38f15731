"""The messages of a batch: a player's own state, and what `arena.players.perception` lets it see."""

import cmath
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from arena.mock.game import MockGame
from arena.mock.messages.class_descriptions import (
    NONE,
    bare,
    mode_of,
    pickup_class,
    secondary_ammo,
)
from arena.mock.messages.flags import flags_in_view
from arena.mock.messages.handshake import DroppedWeapon, contents, dropped_weapons
from arena.mock.messages.movers import lift_centres_in_view
from arena.mock.nav_points import PlacedItem, flat, lifted
from arena.mock.players import MockPlayer
from arena.physics.doors import no_door_between
from arena.physics.space import floor_below
from arena.players.hearing import is_heard
from arena.players.perception import observe, sees_thing
from arena.players.teams import are_mates
from arena.state import Projectile
from bridge.game.constants import EYE_HEIGHT, FIRE_MODES, RADIANS_PER_UNIT
from bridge.game.weapons_and_items import Fire, Weapon
from bridge.gamebots.class_names import INVENTORY_CLASSES
from bridge.gamebots.codec import Message, Triple, message
from bridge.records import new
from bridge.world import NO_ITEM, Sound

UP = (0.0, 0.0, 1.0)
ORIGIN = (0.0, 0.0, 0.0)
PAWN_CLASS = "GameBots2004.GBxPawn"


class BatchMessages(NamedTuple):
    players: list[MockPlayer]
    pickups: list[Message]
    nav_points: list[Message]
    projectiles: list[Message]
    sounds: Sequence[Message] = ()
    flags: Sequence[Message] = ()


def inventory_id(game: MockGame, weapon: Weapon) -> str:
    """The same for every player and in every life, as it can be in the game."""
    return game.layout.id_of(bare(INVENTORY_CLASSES[weapon])) if weapon != Weapon.NONE else NONE


def own_state(game: MockGame, player: MockPlayer) -> Message:
    body = player.body
    weapon, firing = body.weapon, body.firing
    ammo = body.ammo[weapon]
    lag = game.time - game.world.time  # the arena stands still while bots are paused
    return message(
        "SLF",
        Id=f"SELF_{player.id}",
        BotId=player.id,
        Vehicle=False,
        Location=player.location,
        Rotation=player.rotation,
        Velocity=player.velocity,
        Name=player.name,
        Team=player.team,
        Health=body.health,
        Weapon=inventory_id(game, weapon),
        Shooting=firing != Fire.HOLD,
        Armor=int(body.armor),
        SmallArmor=int(body.small_armor),
        Adrenaline=body.adrenaline,
        Crouched=bool(body.crouch),
        Walking=player.life.walking,
        FloorLocation=lifted(body.position, floor_below(game.level, body.position, body.z)),
        FloorNormal=UP,
        Combo=NONE,
        UDamageTime=body.double_damage_until + lag if body.double_damage_until > 0 else 0.0,
        PrimaryAmmo=ammo,
        SecondaryAmmo=secondary_ammo(weapon, ammo),
        AltFiring=firing == Fire.ALTERNATE if weapon != Weapon.NONE else None,
    )


def location_update(player: MockPlayer) -> Message:
    return message("UPD", Loc=player.location, Rot=player.rotation, Vel=player.velocity)


def seen_player(other: MockPlayer, weapon: str | None = None) -> Message:
    """`weapon` replaces the class of the one in hand. There is neither a Visible nor a Health."""
    return message(
        "PLR",
        Id=other.id,
        Spectator=False,
        Rotation=other.rotation,
        Location=other.location,
        Velocity=other.velocity,
        Name=other.name,
        Team=other.team,
        Crouched=bool(other.body.crouch),
        Weapon=weapon or INVENTORY_CLASSES.get(other.body.weapon, NONE),
        Firing=int(other.body.firing),
    )


def in_cone(game: MockGame, player: MockPlayer, place: Triple) -> bool:
    body, z = player.body, float(place[2])
    return sees_thing(game.level, body, flat(place), z) and no_door_between(
        game.world, game.level, body.position, body.z + EYE_HEIGHT, flat(place), z
    )


def look(game: MockGame, player: MockPlayer) -> BatchMessages:
    """The player's news must have been delivered, since observing uses it up."""
    view, mates_shots = game.view, list(_mates_shots(game, player))
    observe(game.world, game.level, player.slot, view)
    slots = {seen.player for seen in (*view.players[: view.player_count], *view.mates[: view.mate_count])}
    batch = BatchMessages([other for other in game.players if other.slot in slots], [], [], [])
    batch.nav_points.extend(lift_centres_in_view(game))
    sees_dropped = False
    for seen in view.items[: view.item_count]:
        index, present = seen.index, seen.present
        if index == NO_ITEM:
            sees_dropped = True
            continue
        placed = game.layout.items[index]
        batch.nav_points.append(message("NAV", Id=placed.nav_point, Visible=True, ItemSpawned=present))
        if present:
            batch.pickups.append(_seen_pickup(placed, *contents(game, placed)))
    if sees_dropped:  # an Observation does not say which
        in_view = (weapon for weapon in dropped_weapons(game) if in_cone(game, player, weapon.location))
        batch.pickups.extend(
            _seen_pickup(weapon, pickup_class(weapon.item), weapon.ammo) for weapon in in_view
        )
    batch.projectiles.extend(_seen_projectiles(game, player))
    sounds = _heard(game, player, [*view.sounds[: view.sound_count], *mates_shots])
    return batch._replace(sounds=list(sounds), flags=flags_in_view(game, view))


def _mates_shots(game: MockGame, player: MockPlayer) -> Iterator[Sound]:
    """The server tells of them as of any others, although an Observation leaves them out."""
    for mate in game.players:
        if are_mates(game.world, player.slot, mate.slot) and is_heard(
            player.body, made := mate.body.shot_sound
        ):
            yield new(Sound, player=mate.slot, index=NO_ITEM, position=made.position, z=made.z)


def _heard(game: MockGame, player: MockPlayer, sounds: Sequence[Sound]) -> Iterator[Message]:
    """Each tells where its source was, by a direction and a distance from where the player is now."""
    for sound in sounds:
        if sound.index != NO_ITEM:
            placed = game.layout.items[sound.index]
            kind, source, class_name = "HRP", placed.id, contents(game, placed)[0]
        elif shooter := game.player_in(sound.player):
            kind, source, class_name = "HRN", shooter.id, PAWN_CLASS
        else:
            continue
        offset, rise = sound.position - player.body.position, sound.z - player.body.z
        pitch, yaw = (
            round(angle / RADIANS_PER_UNIT) for angle in (math.atan2(rise, abs(offset)), cmath.phase(offset))
        )
        distance = math.hypot(abs(offset), rise)
        yield message(kind, Source=source, Type=class_name, Rotation=(pitch, yaw, 0), Distance=distance)


def _seen_pickup(pickup: PlacedItem | DroppedWeapon, class_name: str, amount: int) -> Message:
    return message(
        "INV",
        Id=pickup.id,
        Location=pickup.location,
        Amount=amount,
        Visible=True,
        Dropped=isinstance(pickup, DroppedWeapon),
        Type=class_name,
    )


def _seen_projectiles(game: MockGame, player: MockPlayer) -> Iterator[Message]:
    for projectile in game.world.projectiles[: game.world.projectile_count]:
        location = lifted(projectile.position, projectile.z)
        if in_cone(game, player, location):
            yield _projectile(game, projectile, location, math.dist(location, player.location))


def _projectile(game: MockGame, projectile: Projectile, location: Triple, distance: float) -> Message:
    weapon, fire, speed = projectile.weapon, projectile.fire, projectile.speed
    direction, climb = projectile.direction, projectile.climb
    kind = mode_of(weapon, fire).projectile
    owner = game.player_in(projectile.owner)
    return message(
        "PRJ",
        Id=game.layout.id_of(f"{bare(kind)}ProID{projectile.serial}"),
        ImpactTime=distance / speed,  # whichever way it flies
        Direction=lifted(direction, climb),
        Speed=speed,
        Velocity=lifted(direction * speed, climb * speed),
        Location=location,
        Origin=owner.location if owner and owner.body.alive else ORIGIN,  # where the shooter is now
        DamageRadius=FIRE_MODES[weapon, fire].splash_radius,
        Type=kind,
    )
