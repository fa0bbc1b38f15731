"""Fitting lifts, jump pads and teleporters into a map's columns."""

import itertools
import math

import numpy as np

from bridge.game.constants import BODY_HALF_HEIGHT, BODY_HEIGHT, DEVICE_TOUCH_RANGE, GRAVITY, STEP_HEIGHT
from bridge.maps.height.editing import (
    HEADROOM,
    Numbers,
    clear_air,
    columns_along,
    force_floors,
    open_spans,
)
from bridge.maps.height.ground import Ground
from bridge.maps.height.known_links import PATH_RADIUS
from bridge.maps.height.leaps import LANE, Passage
from bridge.maps.model import Height, JumpPad, Lift, Point, Teleporter
from bridge.navigation.flight import launch_speed, time_to_land
from bridge.space.columns import Columns, column_at, ground_for_body, span_below
from bridge.space.geometry import nearest_on_segment

ARC_HEIGHTS = (120.0, 60.0, 250.0, 450.0, 700.0)  # over the higher end, in order of preference
ARC_STEPS = 40
WIDE_BERTH = 25.0
HOLE_RADIUS = 65.0


def feet_of(point: Point) -> Numbers:
    x, y, z = point
    return np.array([x, y, z - BODY_HALF_HEIGHT])


def point_over(feet: Numbers) -> Point:
    x, y, z = feet.round().tolist()
    return x, y, z + BODY_HALF_HEIGHT


def build_landings(walking: Columns, lift: Lift) -> None:
    """A floor from each exit to the shaft."""
    for landing in map(feet_of, lift.exits):
        centre = np.append(lift.position[:2], landing[2])
        found, heights, _ = columns_along(walking, landing, centre, PATH_RADIUS + 10)
        force_floors(walking, found, heights)


def open_shaft(columns: Columns, lift: Lift) -> None:
    centre = feet_of(lift.position)
    found, floors, _ = columns_along(columns, centre, centre, lift.radius)
    open_spans(columns, found, floors, np.full(len(found), lift.top - BODY_HALF_HEIGHT + HEADROOM))


def aimed(walking: Columns, pad: JumpPad, inferred: bool) -> JumpPad | None:
    """`pad` with a flight that nothing is in the way of.

    On an `inferred` map only floors count, and one that covers the pad gets a hole.
    """
    for flown in (_with_arc(pad, height) for height in ARC_HEIGHTS):
        arc = arc_of(flown)
        if inferred and not _meets_a_floor(walking, arc):
            return flown
        if all(ground_for_body(walking, complex(x, y), z, STEP_HEIGHT) > -math.inf for x, y, z in arc):
            return flown
    if not inferred or math.dist(pad.position[:2], pad.target[:2]) < HOLE_RADIUS + WIDE_BERTH:
        return None
    flights = [_with_arc(pad, height) for height in sorted(ARC_HEIGHTS, reverse=True)]  # steepest first
    flown = next((each for each in flights if not _meets_a_floor(walking, _above_target(each))), flights[-1])
    arc = arc_of(flown)
    for feet in arc[: np.argmax(arc[:, 2] > arc[-1, 2]) + 1]:
        found, heights, _ = columns_along(walking, feet, feet, HOLE_RADIUS)
        open_spans(walking, found, np.full(len(found), arc[0, 2]), heights + BODY_HEIGHT + STEP_HEIGHT)
    return flown


def _with_arc(pad: JumpPad, height: float) -> JumpPad:
    rise = pad.target[2] - pad.position[2]
    seconds = time_to_land(math.sqrt(2 * GRAVITY * (max(rise, 0) + height)), rise)
    return pad.model_copy(update={"flight_time": round(seconds, 2)})


def _above_target(pad: JumpPad) -> Numbers:
    arc = arc_of(pad)
    above: Numbers = arc[arc[:, 2] >= arc[-1, 2]]
    return above


def make_room_for_flight(walking: Columns, pad: JumpPad) -> None:
    arc = arc_of(pad)
    for one, other in itertools.pairwise(arc):
        higher = max(one[2], other[2])
        clear_air(
            walking,
            np.append(one[:2], higher),
            np.append(other[:2], higher),
            LANE + WIDE_BERTH,
            arc[:, 2].min(),
        )


def arc_of(pad: JumpPad) -> Numbers:
    start, end = feet_of(pad.position), feet_of(pad.target)
    times = np.linspace(0, pad.flight_time, ARC_STEPS)
    arc: Numbers = np.linspace(start, end, ARC_STEPS)
    arc[:, 2] = start[2] + (launch_speed(end[2] - start[2], pad.flight_time) - GRAVITY * times / 2) * times
    return arc


def _meets_a_floor(walking: Columns, arc: Numbers) -> bool:
    """Whether a floor passes through the body anywhere along the arc."""
    return any(
        span_below(walking, column_at(walking, complex(x, y)), z + BODY_HEIGHT + STEP_HEIGHT)[0]
        > z + STEP_HEIGHT
        for x, y, z in arc[2:-2]
    )


def meets_thrower(leap: Passage, height: Height) -> bool:
    """Whether a body that makes `leap` could come down on a jump pad or a teleporter."""
    start, end = complex(*leap.start[:2]), complex(*leap.end[:2])
    throwers: list[JumpPad | Teleporter] = [*height.pads, *height.teleporters]
    low, high = sorted((leap.start[2], leap.end[2]))
    return any(
        abs(nearest_on_segment(complex(x, y), start, end) - complex(x, y)) < DEVICE_TOUCH_RANGE + WIDE_BERTH
        and low - BODY_HEIGHT < z < high + BODY_HEIGHT
        for x, y, z in (each.position for each in throwers)
    )


def out_of_the_way(ground: Ground, height: Height) -> np.ndarray:
    """The footholds on which a body is safe, and sets off no device."""
    x, y, z = ground.places.T
    free = z + BODY_HALF_HEIGHT > height.kill_z
    touch = DEVICE_TOUCH_RANGE + WIDE_BERTH
    zones = [(lift.position, lift.radius + WIDE_BERTH, lift.top) for lift in height.lifts]
    zones += [(each.position, touch, each.position[2]) for each in height.pads]
    zones += [(each.position, touch, each.position[2]) for each in height.teleporters]
    for (centre_x, centre_y, bottom), radius, top in zones:
        level = (z + BODY_HALF_HEIGHT > bottom - BODY_HEIGHT) & (z + BODY_HALF_HEIGHT < top + BODY_HEIGHT)
        free &= ~level | (np.hypot(x - centre_x, y - centre_y) > radius)
    for lava in height.lava:
        low, high = np.sort(lava.corners, axis=0)
        berth = (WIDE_BERTH, WIDE_BERTH, 0)
        free &= ~((ground.places >= low - berth) & (ground.places <= high + berth)).all(axis=1)
    return np.asarray(free)
