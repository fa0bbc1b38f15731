"""The navigation graph of a map with height: walks, and the passages that join what walking does not."""

import math
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, connected_components

from bridge.game.capacities import MAX_NODES
from bridge.game.constants import DEVICE_TOUCH_RANGE, STEP_HEIGHT
from bridge.maps.errors import MapError
from bridge.maps.height.devices import (
    feet_of,
    make_room_for_flight,
    meets_thrower,
    out_of_the_way,
    point_over,
)
from bridge.maps.height.editing import Numbers, copy_of
from bridge.maps.height.ground import NOWHERE, Ground, walk
from bridge.maps.height.leaps import (
    SIDES,
    Passage,
    has_room,
    leap_over,
    make_room,
    possible_leaps,
)
from bridge.maps.height.walk_graph import walk_graph
from bridge.maps.model import Height, LinkKind, Point
from bridge.maps.shapes import Indices, Mask
from bridge.navigation.flight import DEEPEST_DROP
from bridge.space.columns import NO_FLOOR, Columns, ground_for_body, spans_of

LEAST_PART = 12_000.0  # square units: nothing smaller is jumped to, unless a place is on it
LEAP_SPACING = 350.0
BESIDE_DEVICE = 200.0
APPROACHES = 8
MOST_PARTS = 2000


class Routes(NamedTuple):
    nodes: tuple[Point, ...]
    links: dict[tuple[int, int], LinkKind]
    ground: Ground  # less the devices, and what no way leads back from
    main: Mask  # its footholds that can all be reached from each other


class _Crossing(NamedTuple):
    """A way from one foothold to another: one passage, or over a device."""

    start: int
    end: int
    kind: LinkKind
    device: Point | None = None
    leap: Passage | None = None


def make_routes(walking: Columns, height: Height, leaps: list[Passage], places: Numbers) -> Routes:
    """`places` are known to be in play. `walking` gains room for inferred leaps, and loses its traps."""
    whole, free = Ground(walking), copy_of(walking)
    Ground(free).keep(out_of_the_way(whole, height))
    ground = Ground(free)
    if not len(ground.places):
        raise MapError("it has no floor with room for a body to stand on.")
    held = ground.nearest(places)
    held = held[held != NOWHERE]
    crossings = _over_devices(ground, walking, height)
    for leap in leaps:
        _add_leap(crossings, ground, leap)
    worth = _worth_of_parts(ground, held, height)
    _infer_leaps(crossings, ground, walking, worth, height)
    crossings = [each for each in crossings if not each.leap or not meets_thrower(each.leap, height)]

    main, used = _parts_in_play(ground, crossings, worth, ground.part[held])
    crossings = [each for each in crossings if used[ground.part[[each.start, each.end]]].all()]
    if height.source != "author":
        unused = whole.nearest(ground.places[~used[ground.part]], 1.0)
        whole.keep(~np.isin(np.arange(len(whole.places)), unused))
    if height.source.startswith("navmesh"):
        for leap in (each.leap for each in crossings if each.leap):
            make_room(walking, leap)
        for pad in height.pads:
            make_room_for_flight(walking, pad)
        _fill_traps(walking, ground.places[used[ground.part]])
    crossings = [each for each in crossings if not each.leap or has_room(walking, each.leap)]
    main, _ = _parts_in_play(ground, crossings, worth, ground.part[held])

    kept = used[ground.part]
    renumbered, in_main = np.cumsum(kept) - 1, main[ground.part][kept]
    ground.keep(kept)
    crossings = [each._replace(start=renumbered[each.start], end=renumbered[each.end]) for each in crossings]
    ground = Ground(free)
    return Routes(*_graph(ground, crossings, renumbered[held[kept[held]]]), ground, in_main)


def _fill_traps(walking: Columns, in_play: Numbers) -> None:
    """The floors laid under leaps must lead on, by a step or a fall, to ground that is `in_play`."""
    ground = Ground(walking)
    played = np.zeros(ground.part.max() + 1, bool)
    found = ground.nearest(in_play, 1.0)
    played[ground.part[found[found != NOWHERE]]] = True
    leads_on = played.copy()
    for edge, side in np.argwhere((ground.beside == NOWHERE) & ~played[ground.part, None]).tolist():
        x, y, z = ground.places[edge]
        beyond = complex(x, y) + SIDES[side] * walking.cell
        floor = ground_for_body(walking, beyond, z, STEP_HEIGHT)
        if floor != NO_FLOOR and not leads_on[ground.part[edge]]:
            (below,) = ground.nearest(np.array([beyond.real, beyond.imag, floor]), 1.0)
            leads_on[ground.part[edge]] = played[ground.part[below]]
    ground.keep(leads_on[ground.part])


def _worth_of_parts(ground: Ground, held: Indices, height: Height) -> Numbers:
    """By the places on them, or else by their rims: roofs and outer planes are large, but plain."""
    count = ground.part.max() + 1
    if len(held):
        return np.bincount(ground.part[held], minlength=count).astype(float)
    large = np.bincount(ground.part) * ground.columns.cell**2 >= LEAST_PART
    rim = (ground.beside == NOWHERE).any(axis=1)
    if height.source == "geometry":
        rim &= ground.ceilings < ground.ceilings.max()  # under the open sky is outside the level
    worth = np.bincount(ground.part[rim], minlength=count) * large
    return np.where(np.argsort(np.argsort(-worth, kind="stable")) < MOST_PARTS, worth, 0.0)


def _over_devices(ground: Ground, walking: Columns, height: Height) -> list[_Crossing]:
    crossings = []
    for lift in height.lifts:
        exits = [int(each) for each in ground.nearest(np.array([*map(feet_of, lift.exits)]), BESIDE_DEVICE)]
        exits = [each for each in exits if each != NOWHERE]
        bottom = feet_of(lift.position)[2] + 2 * STEP_HEIGHT
        for low in (each for each in exits if ground.places[each, 2] <= bottom):
            for high in (each for each in exits if ground.places[each, 2] > bottom):
                crossings.append(_Crossing(low, high, LinkKind.LIFT, lift.position))
                if ground.places[high, 2] - ground.places[low, 2] <= DEEPEST_DROP:
                    crossings.append(_Crossing(high, low, LinkKind.DROP, lift.position))
    for kind, devices in ((LinkKind.PAD, height.pads), (LinkKind.TELEPORTER, height.teleporters)):
        for device in devices:
            (end,) = ground.nearest(feet_of(device.target), BESIDE_DEVICE)
            for start in _approaches(ground, walking, feet_of(device.position)) if end != NOWHERE else ():
                crossings.append(_Crossing(start, end, kind, device.position))
    return crossings


def _approaches(ground: Ground, walking: Columns, device: Numbers) -> list[int]:
    """Footholds on each side from which a body can walk onto the device."""
    yaws = np.arange(APPROACHES) * math.tau / APPROACHES
    around = device + 0.55 * BESIDE_DEVICE * np.column_stack([np.cos(yaws), np.sin(yaws), 0 * yaws])
    found = np.unique(ground.nearest(around, BESIDE_DEVICE)).tolist()
    return [each for each in found if each != NOWHERE and _touches(walking, ground.places[each], device)]


def _touches(walking: Columns, start: Numbers, device: Numbers) -> bool:
    return math.dist(walk(walking, start, device), device) < DEVICE_TOUCH_RANGE - STEP_HEIGHT / 2


def _add_leap(crossings: list[_Crossing], ground: Ground, leap: Passage) -> bool:
    """Unless one much like it is there. Says whether it was added."""
    start, end = ground.nearest(np.array([leap.start, leap.end]), ground.columns.cell).tolist()
    if NOWHERE in (start, end):
        return False
    for other in crossings:
        if ground.part[other.start] == ground.part[start] and ground.part[other.end] == ground.part[end]:
            apart = math.dist(ground.places[other.start], leap.start)
            if apart < LEAP_SPACING and abs(ground.places[other.end, 2] - leap.end[2]) < 2 * STEP_HEIGHT:
                return False
    crossings.append(_Crossing(start, end, leap.kind, leap=leap))
    return True


def _infer_leaps(
    crossings: list[_Crossing], ground: Ground, walking: Columns, worth: Numbers, height: Height
) -> None:
    """Those that have room. An inferred map also gets the shortest that join what nothing else does."""
    inferred = height.source.startswith("navmesh")
    wanted = worth > 0
    wanted[[ground.part[end] for each in crossings for end in (each.start, each.end)]] = True
    if not inferred:
        wanted |= np.bincount(ground.part) * ground.columns.cell**2 >= LEAST_PART
    unopened = []
    for start, end, course in possible_leaps(ground, wanted[ground.part]):
        parts = ground.part[start], ground.part[end]
        if parts[0] == parts[1] and ground.places[start, 2] - ground.places[end, 2] < 3 * STEP_HEIGHT:
            continue
        leap = leap_over(ground.columns, ground.places[start], ground.places[end], course)
        if leap and has_room(walking, leap):
            _add_leap(crossings, ground, leap)
        elif leap and inferred and parts[0] != parts[1]:
            unopened.append((*parts, leap))
    graph = _graph_of_parts(ground, crossings)
    for one, other, leap in unopened:
        if other in breadth_first_order(graph, one, return_predecessors=False):
            continue
        if _could_have_room(walking, leap) and _add_leap(crossings, ground, leap):
            graph = _graph_of_parts(ground, crossings)


def _could_have_room(walking: Columns, leap: Passage) -> bool:
    """The columns are left as they were."""
    first, last = sorted(int((y - walking.origin.imag) / walking.cell) for y in (leap.start[1], leap.end[1]))
    rows = spans_of(walking)[max(first - 4, 0) : last + 5]
    before = rows.copy()
    make_room(walking, leap)
    fits = has_room(walking, leap)
    rows[:] = before
    return fits


def _graph_of_parts(ground: Ground, crossings: list[_Crossing]) -> csr_array:
    ends = ground.part[np.array([(each.start, each.end) for each in crossings], np.intp).reshape(-1, 2)]
    return csr_array((np.ones(len(ends)), (ends[:, 0], ends[:, 1])), shape=(ground.part.max() + 1,) * 2)


def _parts_in_play(
    ground: Ground, crossings: list[_Crossing], worth: Numbers, held: Indices
) -> tuple[Mask, Mask]:
    """The best set of parts that all lead to each other; and with them, those on a way there from a place."""
    graph = _graph_of_parts(ground, crossings)
    _, group = connected_components(graph, connection="strong")
    main = group == np.bincount(group, worth).argmax()
    leads_there, reached = np.zeros_like(main), main.copy()
    leads_there[breadth_first_order(graph.T, int(main.argmax()), return_predecessors=False)] = True
    for part in np.unique(held):
        reached[breadth_first_order(graph, part, return_predecessors=False)] = True
    return main, leads_there & reached


def _graph(
    ground: Ground, crossings: list[_Crossing], held: Indices
) -> tuple[tuple[Point, ...], dict[tuple[int, int], LinkKind]]:
    ends = np.array([end for each in crossings for end in (each.start, each.end)], np.intp)
    needed, numbers = np.union1d(held, ends), dict[Point, int]()

    def node(place: int | Point) -> int:
        point = place if isinstance(place, tuple) else point_over(ground.places[place])
        return numbers.setdefault(point, len(numbers))

    links = {}
    devices = {each.device for each in crossings if each.device}
    for one, other in sorted(walk_graph(ground, needed, MAX_NODES - len(devices))):
        links[node(one), node(other)] = links[node(other), node(one)] = LinkKind.WALK
    for start, end, kind, device, _ in crossings:
        if device is None:
            links.setdefault((node(start), node(end)), kind)
        else:
            onto, off = (kind, LinkKind.WALK) if kind is LinkKind.DROP else (LinkKind.WALK, kind)
            links[node(start), node(device)], links[node(device), node(end)] = onto, off
    return tuple(numbers), links
