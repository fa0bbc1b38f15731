"""From Orders to a player's mouse and keys. The view turns at once, and a target is faced but not led."""

import math

from bridge.game.constants import BODY_HALF_HEIGHT, EYE_HEIGHT
from bridge.jit import compiled
from bridge.orders import Mark, Move, Orders, Trigger
from bridge.quake3.layout import EYES
from bridge.quake3.messages import FULL_STEP, Report, UserCommand
from bridge.quake3.perception import facing_of, on_plan, sees
from bridge.space.geometry import TINY, Vector, cross, dot, length, unit
from bridge.space.walls import Walls

ARRIVED = 24.0  # more than a frame's run
HEIGHT_SCALE = EYES / EYE_HEIGHT  # a look at the middle of one of our bodies is one at the middle of theirs


@compiled
def obey(orders: Orders, report: Report, walls: Walls, slot: int, command: UserCommand) -> None:
    """It may be called on every frame, and keeps `orders` up to date as places are reached."""
    player, focus = report.players[slot], orders.focus
    here = on_plan(player.position)
    course = _course(orders, here, facing_of(player))
    if focus.mark == Mark.PLAYER and sees(walls, player, report.players[focus.player]):
        focus.position = on_plan(report.players[focus.player].position)
    view, rise = course, 0.0
    if focus.mark != Mark.NOTHING:
        view, rise = focus.position - here, HEIGHT_SCALE * (focus.z - BODY_HALF_HEIGHT - EYE_HEIGHT)
    facing = unit(view) if length(view) > TINY else facing_of(player)
    command.yaw = -math.degrees(math.atan2(facing.imag, facing.real))
    command.pitch = -math.degrees(math.atan2(rise, length(view)))
    forward, right = dot(facing, course), cross(facing, course)
    scale = FULL_STEP / max(abs(forward), abs(right), TINY)  # the longer of the two sets the speed
    command.forward, command.right = round(forward * scale), round(right * scale)
    if orders.trigger != Trigger.CARRY_ON:
        command.attack = orders.trigger != Trigger.RELEASE


@compiled
def _course(orders: Orders, here: Vector, facing: Vector) -> Vector:
    if orders.move == Move.RUN_AHEAD:
        return facing
    if orders.move == Move.RUN and length(orders.first - here) < ARRIVED:
        orders.first = orders.second
    if orders.move != Move.RUN or length(orders.first - here) < ARRIVED:
        return 0j
    return unit(orders.first - here)
