import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from bridge.maps import shapes
from bridge.maps.graph import with_graph
from bridge.maps.load import load_map
from bridge.maps.model import Map, Start


def graphed(space, *spots):
    starts = [Start(position=(x, y, 44)) for x, y in spots]
    return with_graph(Map(name="test", floors=[shapes.floor_of(space, 0)], starts=starts))


def test_the_same_map_gets_the_same_graph(map_file):
    assert load_map(map_file()) == load_map(map_file())


def test_the_way_round_a_pillar_is_near_the_shortest(map_file, survey):
    shortest = 2 * np.hypot(300, 125) + 200
    assert shortest < survey(load_map(map_file())).ways[0, 1] < 1.15 * shortest


@pytest.mark.parametrize(("width", "clearance"), [(56, 25), (100, 39.5), (200, 39.5)])
def test_a_long_bent_passage_is_linked_with_what_clearance_it_allows(width, clearance, survey):
    passage = shapely.LineString([(0, 0), (2000, 0), (2600, 1500)]).buffer(width / 2, join_style="mitre")
    space = shapely.union_all(
        [shapely.box(-300, -300, 300, 300), passage, shapely.box(2300, 1200, 2900, 1800)]
    )
    graph = survey(graphed(space, (0, 0), (2600, 1500)))
    assert graph.ways[0, 1] < 1.15 * (2000 + np.hypot(600, 1500))
    assert graph.clearance >= clearance


def test_a_pocket_that_no_body_can_enter_gets_no_nodes():
    rooms = [shapely.box(0, 0, 500, 500), shapely.box(500, 200, 600, 230), shapely.box(600, 0, 1500, 900)]
    map = graphed(shapely.union_all(rooms), (100, 100), (400, 400))
    assert max(x for x, _, _ in map.nodes) < 500


pillars = st.tuples(st.integers(300, 1200), st.integers(300, 1200), st.integers(10, 160), st.integers(1, 3))


@settings(derandomize=True, max_examples=20, deadline=None, database=None)
@given(st.lists(pillars, max_size=7))
def test_among_any_pillars_the_graph_is_connected_and_walkable(pillars):
    solid = [shapely.Point(x, y).buffer(radius, quad_segs=sides) for x, y, radius, sides in pillars]
    space = shapes.largest_piece(shapely.box(0, 0, 1500, 1500) - shapely.union_all(solid))
    map = graphed(space, (60, 60), (1440, 1440))
    reached = {0}
    for _ in map.nodes:
        reached |= {target for source, target in map.links if source in reached}
    assert len(reached) == len(map.nodes)
    lines = shapely.linestrings(shapes.spots_of(map.nodes)[np.array(map.links)])
    assert space.contains(lines).all()
    assert shapely.distance(space.boundary, lines).min() >= 24


def test_a_vast_floor_is_refused(map_file, refusal):
    floor = {"outline": [[0, 0], [30_000, 0], [30_000, 30_000], [0, 30_000]]}
    assert "room.json: the floor is too large" in refusal(map_file(floors=[floor]))
