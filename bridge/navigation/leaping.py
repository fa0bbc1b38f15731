"""The orders that carry a body over a drop or a jump, to the landing in `orders.first`."""

from bridge.game.constants import DOUBLE_JUMP_DELAY
from bridge.jit import compiled
from bridge.navigation.flight import air_range, jump_range, jump_time, time_to_land
from bridge.orders import JumpOrder, Move, Orders
from bridge.records import Record
from bridge.space.geometry import Vector, dot, length, squared, unit
from bridge.world import Self

HIGHEST_SINGLE_JUMP = 40.0
SHORT_OF_A_LANDING = 25.0  # is still on the floor
NEAR_ENOUGH = 30.0
INSIDE_THE_EDGE = 5.0  # all that a jump's landing is sure to be
OVER_THE_EDGE = 40.0
AIR_STRIDE = 300.0
STEADY = 90.0  # the most speed, in any other direction, that a jump may begin with
RUNNING = 300.0


class JumpState(Record):
    is_made: bool
    time: float  # of the take-off
    landing_time: float
    has_run_up: bool


@compiled
def is_poised(me: Self, landing: Vector) -> bool:
    """Whether it stands, or runs towards the landing."""
    course = unit(landing - me.position)
    return squared(me.velocity - course * max(0.0, dot(me.velocity, course))) < STEADY**2


@compiled
def run_off_the_edge(me: Self, take_off: Vector, orders: Orders) -> None:
    """A body stops a little short of where it is sent, and at a run it can skip over a narrow hole."""
    has_arrived = squared(orders.first - me.position) < 1
    orders.first += unit(orders.first - (take_off if has_arrived else me.position)) * OVER_THE_EDGE
    orders.second = orders.first


@compiled
def take_off(jump: JumpState, me: Self, now: float, period: float, orders: Orders) -> None:
    """A jump that is too long to make from a standstill gets one decision's run-up."""
    rise, offset = orders.first_z - me.z, orders.first - me.position
    orders.second = orders.first
    is_long = length(offset) > jump_range(rise, True) + SHORT_OF_A_LANDING
    if is_long and not jump.has_run_up and dot(me.velocity, unit(offset)) < RUNNING:
        jump.has_run_up = True
        return
    double = rise > HIGHEST_SINGLE_JUMP or length(offset) > jump_range(rise, False) + SHORT_OF_A_LANDING
    orders.jump = JumpOrder.DOUBLE if double else JumpOrder.SINGLE
    jump.is_made, jump.time, jump.landing_time = True, now, now + jump_time(rise, double)
    if _should_rise_first(jump, me, now + period, orders):
        orders.move = Move.STOP


@compiled
def fly(jump: JumpState, me: Self, now: float, period: float, orders: Orders) -> None:
    """Steer against the amount by which it would miss its landing. A STOP lets it fly on."""
    seconds = time_to_land(me.z_velocity, orders.first_z - me.z)
    if jump.is_made and now < jump.time + DOUBLE_JUMP_DELAY:
        seconds = jump.landing_time - now
    miss = orders.first - me.position - me.velocity * seconds
    orders.second = orders.first
    falls_short = jump.is_made and dot(miss, unit(me.velocity)) > INSIDE_THE_EDGE
    is_on_course = squared(miss) < NEAR_ENOUGH**2 and not falls_short
    if seconds > 0 and (is_on_course or _should_rise_first(jump, me, now + period, orders)):
        orders.move = Move.STOP
    elif seconds > 0:
        orders.first = orders.second = me.position + unit(miss) * AIR_STRIDE


@compiled
def _should_rise_first(jump: JumpState, me: Self, next_decision: float, orders: Orders) -> bool:
    """A ledge may overhang, so a jump onto one goes forward as late as it can."""
    is_below = jump.is_made and orders.first_z - me.z > HIGHEST_SINGLE_JUMP
    return is_below and air_range(jump.landing_time - next_decision) > length(orders.first - me.position)
