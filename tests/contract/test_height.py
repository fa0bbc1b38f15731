"""What holds on a map with height for every way into a game."""

import functools

import pytest

from arena.rounds import PreparedMap
from bridge.game.constants import DEFAULT_BATCH_PERIOD
from bridge.world import EventKind
from tests.contract.ways import WAYS, ArenaWay, open_way
from tests.heights import built, room

# A hall with a shelf on each side, and one way onto each: where the trip begins, and the item at its end
TRIPS = {
    "lift": (700 + 500j, (1400, 500, 344)),
    "pad": (600 + 500j, (-400, 500, 344)),
    "teleporter": (500 + 600j, (500, 1400, 344)),
    "jump": (500 + 300j, (500, -400, 144)),
}
CORNER = 900 + 900j


@functools.cache
def four_shelves():
    shelves = [room(1000, 300, 1500, 700, 300), room(-500, 300, 0, 700, 300), room(300, 1000, 700, 1500, 300)]
    map = built(
        [room(0, 0, 1000, 1000), *shelves, room(300, -500, 700, 0, 100)],
        [(100, 900, 44), (900, 100, 44)],
        [prize for _, prize in TRIPS.values()],
        lifts=[{"position": (940, 500, 44), "exits": [(740, 500, 44), (1150, 500, 344)]}],
        pads=[{"position": (300, 500, 44), "target": (-200, 500, 344), "flight_time": 1.4}],
        teleporters=[{"position": (500, 850, 44), "target": (500, 1150, 344)}],
    )
    return PreparedMap(map)


@pytest.fixture(scope="module", params=WAYS)
def way(request):
    with open_way(request, four_shelves()) as opened:
        yield opened


@pytest.mark.parametrize("device", TRIPS)
def test_going_to_a_shelf_takes_the_only_way_up(way, device):
    start, (x, y, z) = TRIPS[device]
    way.begin(start, rival=CORNER)
    for _ in range(round(12 / DEFAULT_BATCH_PERIOD)):
        (seen,) = way.act(travel=True, goal=complex(x, y), goal_z=z)
        if any(event.what == EventKind.PICKED_UP for event in seen.events[: seen.event_count]):
            assert seen.me.z == pytest.approx(z, abs=60)
            return
    pytest.fail(f"it got no farther than {seen.me.position}, at a height of {seen.me.z}")


@pytest.mark.parametrize(
    ("facing", "ledges"), [(1j, [5, 6, 7]), (-1j, [1, 2, 3])], ids=["on the left", "on the right"]
)
def test_a_ledge_is_known_by_its_side_in_every_life(way, facing, ledges):
    seen = way.begin(-80 + 500j, facing, rival=CORNER, z=344.0)
    assert [ray for ray, is_open in enumerate(seen.ledges) if is_open] == ledges


def test_a_rising_lift_is_seen_where_the_arena_has_it(way):
    def heights(way):
        way.begin(940 + 500j, rival=CORNER)
        return [float(seen.lifts[0].z) for seen in way.act(2) if seen.lift_count]

    first, second = ours = heights(way)
    assert ours == pytest.approx(heights(ArenaWay(four_shelves())), abs=0.05)
    assert second > first
