"""A body takes its Orders, with GameBots' quirks: there is one focus, and a target is stored."""

from arena.physics.movement import leap_aside
from arena.physics.space import is_visible
from arena.players.teams import send_signal
from arena.rules.weapons import change_weapon, pull_trigger
from arena.state import Body, Level, World
from bridge.game.constants import DODGE_INTERVAL, DOUBLE_JUMP_DELAY, EYE_HEIGHT, JUMP_SPEED
from bridge.game.teams import NO_SIGNAL
from bridge.game.weapons_and_items import Fire, Weapon
from bridge.jit import compiled, entry_point
from bridge.orders import Aim, JumpOrder, Mark, Move, Orders, Trigger
from bridge.space.geometry import TINY


@entry_point
def obey(world: World, level: Level, player: int, orders: Orders) -> None:
    body = world.bodies[player]
    if not body.alive:
        return
    if orders.weapon != Weapon.NONE:
        change_weapon(world, body, orders.weapon)
    if orders.dodge != 0 and world.time >= body.dodge_time - TINY:
        body.dodge_time = world.time + DODGE_INTERVAL
        leap_aside(body, body.facing * orders.dodge)
    _obey_move(body, orders)
    if orders.jump != JumpOrder.NONE and not body.airborne:
        body.z_velocity, body.airborne = JUMP_SPEED, True
        body.second_jump_time = world.time + DOUBLE_JUMP_DELAY if orders.jump == JumpOrder.DOUBLE else 0.0
    _obey_focus(world, level, body, orders)
    if orders.trigger == Trigger.RELEASE:
        body.firing = Fire.HOLD
    elif orders.trigger != Trigger.CARRY_ON:
        _obey_target(world, level, body, orders.target)
        pull_trigger(world, body, Fire.PRIMARY if orders.trigger == Trigger.PRIMARY else Fire.ALTERNATE)
    if orders.signal.number != NO_SIGNAL:
        send_signal(world, player, orders.signal)


@compiled
def _obey_move(body: Body, orders: Orders) -> None:
    if orders.move == Move.CARRY_ON:
        return
    body.move = orders.move
    body.destination, body.next_destination = orders.first, orders.second
    if orders.move == Move.STOP and not body.airborne:
        body.velocity = 0j
    if orders.move != Move.STOP and orders.focus.mark == Mark.NOTHING:
        body.focus.mark = Mark.NOTHING


@compiled
def _obey_focus(world: World, level: Level, body: Body, orders: Orders) -> None:
    """A player out of sight leaves the old focus. A player in MOVE's focus becomes the target too."""
    if orders.focus.mark == Mark.PLACE:
        body.focus = orders.focus
    elif _is_player_in_sight(world, level, body, orders.focus):
        body.focus = orders.focus
        if orders.move == Move.RUN:
            body.target = orders.focus


@compiled
def _obey_target(world: World, level: Level, body: Body, target: Aim) -> None:
    if target.mark == Mark.NOTHING:
        return
    body.target = target
    if not _is_player_in_sight(world, level, body, target):
        body.target.mark = Mark.PLACE
    body.focus = body.target


@compiled
def _is_player_in_sight(world: World, level: Level, body: Body, aim: Aim) -> bool:
    if aim.mark != Mark.PLAYER or not 0 <= aim.player < world.player_limit:
        return False
    other, eye, known = world.bodies[aim.player], body.z + EYE_HEIGHT, body.clear_lines[aim.player]
    is_known = (known.start, known.z, known.end, known.end_z) == (body.position, eye, other.position, other.z)
    return other.alive and (is_known or is_visible(level, body.position, eye, other.position, other.z))
