"""Commands that act on a living body. Each becomes Orders, which the body obeys at once."""

import math

from arena.mock.commands.traces import MISS, is_in_sight, place_in, trace
from arena.mock.game import MockGame
from arena.mock.messages.batches import inventory_id
from arena.mock.messages.class_descriptions import secondary_ammo
from arena.mock.nav_points import flat, lifted
from arena.mock.players import Jump, MockPlayer
from arena.physics.movement import dodge, jump
from arena.players.apply_orders import obey
from arena.rules.weapons import best_weapon
from bridge.game.constants import (
    BODY_RADIUS,
    DODGE_INTERVAL,
    DODGE_LIFT,
    DOUBLE_JUMP_SPEED,
    JUMP_SPEED,
    RADIANS_PER_UNIT,
)
from bridge.game.weapons_and_items import Weapon
from bridge.gamebots.class_names import INVENTORY_CLASSES
from bridge.gamebots.codec import Command, Triple, facing_of, message
from bridge.orders import Aim, Mark, Move, Orders, Trigger
from bridge.records import new
from bridge.space.geometry import TINY, dot, unit
from bridge.world import NOBODY

FOCAL_DISTANCE = 500.0  # a rotation becomes a fixed point this far away
DODGE_FOCAL_DISTANCE = 1200.0
SECOND_DODGE_DELAY = 0.4
WALL_DODGE_REACH = BODY_RADIUS + 32
STEEPEST_FLOOR = 0.7  # the upward part of its normal
SLOW_FALL = 100.0  # a dodge cancels it, and only slows a faster one
SECOND_JUMP_DELAY = 0.5
SECOND_JUMP_SPEED = DOUBLE_JUMP_SPEED + 50  # GameBots adds a little to the game's


def steer(game: MockGame, player: MockPlayer, command: Command) -> None:
    match command.kind:
        case "MOVE" if command.has("FirstLocation"):
            _move(game, player, command)
        case "CMOVE":
            _order(game, player, move=Move.RUN_AHEAD)
        case "STOP":
            _order(game, player, move=Move.STOP)
        case "TURNTO":
            _order(game, player, focus=_turn_to(game, player, command))
        case "ROTATE":
            _order(game, player, focus=_rotate(player, command))
        case "SHOOT":
            trigger = Trigger.ALTERNATE if command.flag("Alt") else Trigger.PRIMARY
            _order(game, player, trigger=trigger, target=_shot_target(game, player, command))
        case "STOPSHOOT":
            _order(game, player, trigger=Trigger.RELEASE)
        case "CHANGEWEAPON":
            _change_weapon(game, player, command.text("Id"))
        case "JUMP" if not player.body.airborne:
            _jump(game, player, command)
        case "DODGE" if command.has("Direction") and game.time - player.last_dodge >= DODGE_INTERVAL - TINY:
            _dodge(game, player, command)
        case "SETWALK":
            player.life.walking = command.flag("Walk")
            player.set_pace()
        case "SETCROUCH":
            player.life.wants_to_crouch = command.flag("Crouch")


def make_second_jumps(game: MockGame) -> None:
    """And second dodges. The server has one timer for both."""
    for player in game.players:
        second = player.life.second_jump
        if second is not None and game.world.time >= second.time - TINY:
            player.life.second_jump = None
            if player.body.alive and second.dodge:
                _leap(game, player, second.dodge)
            elif player.body.alive:
                jump(game.world, player.slot, second.speed)


def _order(game: MockGame, player: MockPlayer, **parts: object) -> None:
    obey(game.world, game.level, player.slot, new(Orders, **parts))


def _at(place: Triple) -> Aim:
    return new(Aim, mark=Mark.PLACE, position=flat(place), z=place[2])


def _ahead(
    player: MockPlayer, direction: complex, pitch: float = 0.0, distance: float = FOCAL_DISTANCE
) -> Aim:
    """`pitch` is in the game's angle units."""
    angle, body = pitch * RADIANS_PER_UNIT, player.body
    position = body.position + direction * distance * math.cos(angle)
    return new(Aim, mark=Mark.PLACE, position=position, z=body.z + distance * math.sin(angle))


def _player_in_sight(game: MockGame, player: MockPlayer, player_id: str) -> Aim | None:
    """A line of sight is enough, whichever way the player faces."""
    other = game.player_with_id(player_id)
    if other is None or not other.body.alive or not is_in_sight(game, player, other.location):
        return None
    return new(Aim, mark=Mark.PLAYER, player=other.slot, position=other.body.position, z=other.body.z)


def _focus_on(game: MockGame, player: MockPlayer, target: str) -> Aim:
    """A player, an item or a nav point. Obeying a player who is not there leaves the old focus."""
    place = game.layout.locations.get(target)
    if place is not None and is_in_sight(game, player, place):
        return _at(place)
    aim = _player_in_sight(game, player, target)
    return new(Aim, mark=Mark.PLAYER, player=NOBODY) if aim is None else aim


def _move(game: MockGame, player: MockPlayer, command: Command) -> None:
    first = place_in(command, "FirstLocation")
    second = place_in(command, "SecondLocation") if command.has("SecondLocation") else first
    if command.has("FocusTarget"):
        focus = _focus_on(game, player, command.text("FocusTarget"))
    else:
        focus = _at(place_in(command, "FocusLocation")) if command.has("FocusLocation") else new(Aim)
    legs = {"first": flat(first), "first_z": first[2], "second": flat(second), "second_z": second[2]}
    _order(game, player, move=Move.RUN, focus=focus, **legs)


def _turn_to(game: MockGame, player: MockPlayer, command: Command) -> Aim:
    """A rotation of zero counts as absent, and an absent location is the world's origin."""
    if command.has("Target"):
        return _focus_on(game, player, command.text("Target"))
    rotation = command.rotator("Rotation")
    if any(rotation):
        return _ahead(player, facing_of(rotation.yaw), rotation.pitch)
    return _at(place_in(command, "Location"))


def _rotate(player: MockPlayer, command: Command) -> Aim:
    amount = command.integer("Amount")
    if command.text("Axis") == "Vertical":
        return _ahead(player, player.body.facing, player.pitch + amount)
    return _ahead(player, player.body.facing * facing_of(amount), player.pitch)


def _shot_target(game: MockGame, player: MockPlayer, command: Command) -> Aim:
    """With neither a player in sight nor a location, the stored target stays."""
    aim = _player_in_sight(game, player, command.text("Target"))
    if aim is not None:
        return aim
    return _at(place_in(command, "Location")) if command.has("Location") else new(Aim)


def _change_weapon(game: MockGame, player: MockPlayer, wanted: str) -> None:
    """Even asking for the weapon in hand releases the trigger."""
    body = player.body
    if wanted.lower() == "best":
        _order(game, player, weapon=best_weapon(body), trigger=Trigger.RELEASE)
        return
    weapon = next((each for each in INVENTORY_CLASSES if inventory_id(game, each) == wanted), Weapon.NONE)
    if weapon == Weapon.NONE or not body.owns[weapon]:
        return
    if weapon != (old := body.weapon):
        update = message(
            "WUP",
            Id=inventory_id(game, old),
            PrimaryAmmo=body.ammo[old],
            InventoryType=INVENTORY_CLASSES[old],
            SecondaryAmmo=secondary_ammo(old, body.ammo[old]),
        )
        player.send(update)
    _order(game, player, weapon=weapon, trigger=Trigger.RELEASE)


def _jump(game: MockGame, player: MockPlayer, command: Command) -> None:
    """The force is shared: the first jump takes what it can, and the second has the rest."""
    double = command.flag("DoubleJump")
    force = command.number("Force") or JUMP_SPEED + SECOND_JUMP_SPEED
    jump(game.world, player.slot, max(0.0, min(force, JUMP_SPEED)))
    if double and force >= JUMP_SPEED:
        time = game.world.time + (command.number("Delay") or SECOND_JUMP_DELAY)
        player.life.second_jump = Jump(time, min(force - JUMP_SPEED, SECOND_JUMP_SPEED))
    player.tell_observers(message("JUMP", DoubleJump=double))


def _dodge(game: MockGame, player: MockPlayer, command: Command) -> None:
    """The direction is relative to the facing. Unlike a human's, a bot's dodge needs no ground."""
    facing = player.body.facing
    direction = facing * (unit(flat(command.vector("Direction"))) or 1)
    player.last_dodge = game.time
    if not command.flag("Wall"):
        _leap(game, player, direction)
        if command.flag("Double"):
            player.life.second_jump = Jump(game.world.time + SECOND_DODGE_DELAY, DODGE_LIFT, direction)
    elif not _leap_off_wall(game, player, direction):
        return
    if command.has("FocusPoint"):
        _order(game, player, focus=_at(place_in(command, "FocusPoint")))
    else:
        _order(game, player, focus=_ahead(player, facing, distance=DODGE_FOCAL_DISTANCE))


def _leap_off_wall(game: MockGame, player: MockPlayer, direction: complex) -> bool:
    """Straight away from a wall that is behind `direction`, keeping the speed along it."""
    body = player.body
    wall = trace(game, player.location, lifted(body.position - direction * WALL_DODGE_REACH, body.z))
    if wall == MISS or abs(wall.normal[2]) > STEEPEST_FLOOR:
        return False
    away = unit(flat(wall.normal))
    along = body.velocity - away * dot(body.velocity, away)
    _leap(game, player, away)
    body.velocity += along
    return True


def _leap(game: MockGame, player: MockPlayer, direction: complex) -> None:
    body = player.body
    falling = body.landing_speed = max(0.0, -body.z_velocity)  # it hurts as a landing would
    if falling > DODGE_LIFT / 2:
        falling -= DODGE_LIFT / 2
    body.airborne = False
    dodge(game.world, player.slot, direction)
    if falling > SLOW_FALL:
        body.z_velocity -= falling
