import pytest
import shapely
from structlog.testing import capture_logs

from bridge.maps.load import load_map
from bridge.maps.shapes import polygon_of


def floor(left, top, right, bottom, z=0):
    return {"z": z, "outline": [[left, top], [right, top], [right, bottom], [left, bottom]]}


def open_between(map, one, other):
    (only,) = map.floors
    return polygon_of(only).contains(shapely.LineString([one, other]))


ROOM = floor(0, 0, 1000, 1000)


@pytest.mark.parametrize("annexe", [floor(1000, 0, 2000, 1000, z=30), floor(800, 0, 2000, 1000)])
def test_floors_within_a_step_join_without_a_warning(annexe, map_file):
    with capture_logs() as logs:
        map = load_map(map_file(floors=[ROOM, annexe]))
    assert open_between(map, (100, 100), (1900, 900))
    assert logs == []


def test_a_balcony_is_dropped_with_its_item_and_a_warning(map_file):
    items = [{"kind": "large_armor", "position": [100, 100, 344]}]
    with capture_logs() as logs:
        map = load_map(map_file(floors=[ROOM, floor(0, 0, 500, 200, z=300)], items=items))
    assert map.items == ()
    assert polygon_of(map.floors[0]).area == pytest.approx(1000 * 1000)
    (warning,) = logs
    assert (warning["log_level"], warning["items_lost"]) == ("warning", 1)
    assert "9.1% of its floor area is lost" in warning["event"]


def test_a_link_between_two_levels_opens_a_doorway_and_nothing_more(map_file):
    graph = {"nodes": [[900, 200, 44], [1100, 200, 244]], "links": [[0, 1], [1, 0]]}
    items = [{"kind": "large_armor", "position": [1800, 800, 244]}]
    map = load_map(map_file(floors=[ROOM, floor(1000, 0, 2000, 1000, z=200)], items=items, **graph))
    assert open_between(map, (900, 200), (1100, 200))
    assert not open_between(map, (900, 400), (1100, 400))
    assert map.items[0].position[2] == map.starts[0].position[2]


@pytest.mark.parametrize("upper", [floor(0, 0, 1000, 1000, z=300), floor(1000, 0, 2000, 1000, z=300)])
def test_losing_a_whole_storey_is_refused_by_name(upper, map_file, refusal):
    message = refusal(map_file(name="Tower", floors=[ROOM, upper]))
    assert "stacked floors of Tower would lose 50% of its floor area (the limit is 20%)" in message
