"""From an Action to Orders, for every way into a game.

GameBots has no "steer": a step is a MOVE to a point ahead, and a turn is a focus on a distant point.
"""

import math

from bridge.game.constants import DODGE_INTERVAL, EYE_HEIGHT, STEP_HEIGHT
from bridge.game.teams import NO_SIGNAL
from bridge.game.weapons_and_items import Fire
from bridge.jit import by_layout, compiled, entry_point
from bridge.navigation.atlas import NO_NODE, Atlas, HeightAtlas
from bridge.navigation.flight import HIGHEST_JUMP
from bridge.navigation.journey import Journey, end_journey, follow, is_committed, note_setback, set_course
from bridge.navigation.ledges import Falls, leads_off_a_ledge, note_falls, safe_course
from bridge.navigation.route import Route, advance, after_waypoint, leads_to, plan
from bridge.orders import Aim, JumpOrder, Mark, Move, Orders, Trigger
from bridge.records import Record
from bridge.space.geometry import TINY, TO_THE_RIGHT, Vector, angle_between, heading, length, squared, unit
from bridge.support.rng import Rng, between, roll
from bridge.world import NOBODY, Action, EventKind, Observation, Self, find_player, nearest_player

STRIDE = 300.0  # outlasts a tick, so the body never brakes; yet it halts if its client stalls
STRIDE_AT_A_LEDGE = 170.0
FAR_AWAY = 10000.0  # strafing hardly shifts the bearing of a point this distant
MAX_TURN = math.radians(179)  # a focus is reached the short way round

AT_PLAYER = 50.0
SAME_LEVEL = 100.0
PROGRESS = 70.0
PATIENCE = 0.7  # seconds without progress
SIDESTEP_TIME = 0.2
MOST_SIDESTEPS = 5
SETBACK_MEMORY = 3.0
DETOUR_TIME = 2.0  # after being stuck, the graph is trusted over a straight run for this long


class Pilot(Record):
    dice: Rng
    steering: bool  # whether `gaze` carries over from the last tick
    gaze: Vector  # the facing asked for, which the body takes time to reach
    route: Route
    progress_position: Vector
    progress_time: float
    sidestep: Vector
    sidestep_until: float
    detour_until: float
    journey: Journey  # in place of `route`, on a map with height
    falls: Falls
    setbacks: int
    setback_time: float
    dodge_time: float  # when the game next takes a dodge


@entry_point
def give_orders(pilot: Pilot, atlas: Atlas, observation: Observation, action: Action, orders: Orders) -> None:
    for event in observation.events[: observation.event_count]:
        if event.what == EventKind.SPAWNED:
            pilot.steering = pilot.route.planned = False
            pilot.sidestep_until = 0.0
    _turn_view(pilot, observation.me, action)
    orders.weapon = action.weapon
    orders.jump, orders.dodge = JumpOrder.NONE, 0j
    _move(pilot, atlas, observation, action, orders)
    _aim(pilot, observation, action, orders.target)
    orders.focus = orders.target
    has_mark = orders.target.mark == Mark.PLAYER or action.faces_place
    if action.travel and action.fire == Fire.HOLD and not has_mark:
        orders.focus.mark = Mark.NOTHING  # look where it is going
    pilot.steering = not action.travel and not has_mark
    _set_trigger(action, orders)
    orders.signal.number = NO_SIGNAL
    if action.signal.number != NO_SIGNAL:
        orders.signal = action.signal


@compiled
def _turn_view(pilot: Pilot, me: Self, action: Action) -> None:
    """Turns add up on the facing asked for, so none is lost to the body's lag."""
    if not pilot.steering or action.target != NOBODY:
        pilot.gaze = me.facing
    if action.turn != 0:
        turn = angle_between(me.facing, pilot.gaze) + math.radians(action.turn)
        pilot.gaze = me.facing * heading(min(MAX_TURN, max(-MAX_TURN, turn)))


def _move_on_one_floor(
    pilot: Pilot, atlas: Atlas, observation: Observation, action: Action, orders: Orders
) -> None:
    if action.travel:
        _travel(pilot, atlas, observation, action, orders)
    else:
        _steer(pilot, observation, action, orders)
    _leave_the_ground(pilot, observation, action, orders)


def _move_with_height(
    pilot: Pilot, atlas: HeightAtlas, observation: Observation, action: Action, orders: Orders
) -> None:
    """A leap or a ride that has begun is finished, whatever the action."""
    me, journey, now = observation.me, pilot.journey, observation.time
    note_falls(pilot.falls, observation)
    for event in observation.events[: observation.event_count]:
        if event.what == EventKind.SPAWNED:
            end_journey(journey)
    was_committed = is_committed(journey, atlas, me, now)
    if was_committed:
        pilot.progress_time = now
        follow(journey, atlas, observation, orders)
    elif action.travel:
        _travel_with_height(pilot, atlas, observation, action, orders)
    else:
        end_journey(journey)
        _steer(pilot, observation, action, orders)
        if orders.move == Move.RUN:
            _run_with_care(pilot, atlas, observation, orders.first, orders)
    if not (was_committed or journey.waiting or orders.jump != JumpOrder.NONE):
        _leave_the_ground(pilot, observation, action, orders)
    journey.last_z, journey.last_time = me.z, now


_move = by_layout(_move_on_one_floor, HeightAtlas, _move_with_height)


@compiled
def _leave_the_ground(pilot: Pilot, observation: Observation, action: Action, orders: Orders) -> None:
    """Dodge or jump if the action asks, but not in the air, near a ledge or too soon after a dodge."""
    if (action.dodge == 0 and not action.jump) or observation.me.z_velocity != 0:
        return
    for is_ledge in observation.ledges:
        if is_ledge:
            return
    if action.dodge != 0 and observation.time >= pilot.dodge_time - TINY:
        pilot.dodge_time = observation.time + DODGE_INTERVAL
        orders.dodge = unit(action.dodge) * observation.me.facing.conjugate()
    elif action.dodge == 0 and not action.travel:
        orders.jump = JumpOrder.SINGLE


@compiled
def _travel_with_height(
    pilot: Pilot, atlas: HeightAtlas, observation: Observation, action: Action, orders: Orders
) -> None:
    me, journey, now = observation.me, pilot.journey, observation.time
    has_arrived = squared(action.goal - me.position) < AT_PLAYER**2 and abs(action.goal_z - me.z) < AT_PLAYER
    _sidestep_if_stuck(pilot, observation, has_arrived or journey.waiting)
    if now < pilot.sidestep_until:
        _get_unstuck(pilot, atlas, observation, orders)
        return
    set_course(journey, atlas, me, action.goal, action.goal_z, now)
    follow(journey, atlas, observation, orders)
    if journey.leaves_the_graph and journey.at + 1 >= journey.count and me.z_velocity == 0:
        if journey.at < journey.count:  # the way on from the last node is judged from there
            orders.second, orders.second_z = orders.first, orders.first_z
        elif leads_off_a_ledge(atlas, observation, unit(action.goal - me.position)):
            _run_with_care(pilot, atlas, observation, action.goal, orders)


@compiled
def _get_unstuck(pilot: Pilot, atlas: HeightAtlas, observation: Observation, orders: Orders) -> None:
    """Jump if the last orders led a little higher, and otherwise step aside."""
    journey, now = pilot.journey, observation.time
    leads_up = STEP_HEIGHT < orders.first_z - observation.me.z < HIGHEST_JUMP
    if journey.planned and leads_up and roll(pilot.dice) < 0.5:
        orders.jump, pilot.sidestep_until = JumpOrder.DOUBLE, 0.0
        return
    if journey.planned:  # each setback that soon follows another sends it farther aside
        is_again = now < pilot.setback_time + SETBACK_MEMORY
        pilot.setbacks = min(pilot.setbacks + 1, MOST_SIDESTEPS) if is_again else 1
        pilot.setback_time, pilot.sidestep_until = now, now + pilot.setbacks * SIDESTEP_TIME
    note_setback(journey, atlas, now)
    _run_with_care(pilot, atlas, observation, pilot.sidestep, orders)


@compiled
def _run_with_care(
    pilot: Pilot, atlas: HeightAtlas, observation: Observation, towards: Vector, orders: Orders
) -> None:
    """Beside a ledge it runs no farther than its rays have looked, even if its next decision is late."""
    me, stride = observation.me, STRIDE
    course = safe_course(pilot.falls, pilot.journey.finder, atlas, observation, unit(towards - me.position))
    for is_ledge in observation.ledges:
        stride = STRIDE_AT_A_LEDGE if is_ledge else stride
    _run_straight(orders, me.position + stride * course, me.z)


@compiled
def _steer(pilot: Pilot, observation: Observation, action: Action, orders: Orders) -> None:
    me = observation.me
    pilot.route.planned = False
    pilot.progress_time = observation.time
    course = unit(pilot.gaze * (action.forward + action.right * TO_THE_RIGHT))
    if course == 0:
        orders.move = Move.STOP
    else:
        _run_straight(orders, me.position + STRIDE * course, me.z)


@compiled
def _travel(pilot: Pilot, atlas: Atlas, observation: Observation, action: Action, orders: Orders) -> None:
    me, route = observation.me, pilot.route
    _sidestep_if_stuck(pilot, observation, squared(action.goal - me.position) < PROGRESS**2)
    if observation.time < pilot.sidestep_until:
        route.planned = False
        _run_straight(orders, pilot.sidestep, me.z)
        return
    _run_straight(orders, action.goal, action.goal_z)
    if observation.time >= pilot.detour_until and _is_player_in_reach(observation, action.goal):
        route.planned = False
        return
    if not leads_to(route, action.goal):
        plan(route, atlas, me.position, me.z, action.goal, action.goal_z)
    advance(route, atlas, me.position)
    if route.waypoint != NO_NODE:
        orders.first, orders.first_z = atlas.nodes[route.waypoint].position, atlas.nodes[route.waypoint].z
    following = after_waypoint(route, atlas)
    if following != NO_NODE:
        orders.second, orders.second_z = atlas.nodes[following].position, atlas.nodes[following].z


@compiled
def _run_straight(orders: Orders, position: Vector, z: float) -> None:
    orders.move = Move.RUN
    orders.first = orders.second = position
    orders.first_z = orders.second_z = z


@compiled
def _is_player_in_reach(observation: Observation, goal: Vector) -> bool:
    """A player in view at the goal shows that no wall lies between."""
    for player in observation.players[: observation.player_count]:
        if squared(player.position - goal) < AT_PLAYER**2 and abs(player.z - observation.me.z) < SAME_LEVEL:
            return True
    return False


@compiled
def _sidestep_if_stuck(pilot: Pilot, observation: Observation, may_stand: bool) -> None:
    here, now = observation.me.position, observation.time
    if may_stand or squared(here - pilot.progress_position) > PROGRESS**2:
        pilot.progress_position, pilot.progress_time = here, now
    elif now - pilot.progress_time > PATIENCE:
        pilot.sidestep = here + STRIDE * heading(between(pilot.dice, 0.0, math.tau))
        pilot.sidestep_until = now + SIDESTEP_TIME
        pilot.detour_until = now + DETOUR_TIME
        pilot.progress_time = now


@compiled
def _aim(pilot: Pilot, observation: Observation, action: Action, aim: Aim) -> None:
    """At the target in view, or at the place. Otherwise along the view, at the nearest opponent's height."""
    me = observation.me
    seen = find_player(observation, action.target)
    if seen != NOBODY:
        aim.mark, aim.player = Mark.PLAYER, action.target
        aim.position, aim.z = observation.players[seen].position, observation.players[seen].z
        return
    aim.mark, aim.player = Mark.PLACE, NOBODY
    if action.faces_place:
        aim.position, aim.z = action.place, action.place_z
        return
    aim.position, aim.z = me.position + FAR_AWAY * pilot.gaze, me.z + EYE_HEIGHT
    nearest = nearest_player(observation)
    if nearest != NOBODY:
        opponent = observation.players[nearest]
        aim.z += FAR_AWAY * (opponent.z - aim.z) / max(length(opponent.position - me.position), AT_PLAYER)


@compiled
def _set_trigger(action: Action, orders: Orders) -> None:
    """SHOOT goes out on every tick: the server loses one that arrives during a reload."""
    if action.fire == Fire.PRIMARY:
        orders.trigger = Trigger.PRIMARY
    elif action.fire == Fire.ALTERNATE:
        orders.trigger = Trigger.ALTERNATE
    else:
        orders.trigger = Trigger.RELEASE
