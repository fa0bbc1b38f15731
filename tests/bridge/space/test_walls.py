import numpy as np
import pytest
import shapely

from bridge.maps.load import load_map
from bridge.space.walls import NO_WALL, build_walls, clearance, first_wall


def test_rays_agree_with_shapely():
    (floor,) = load_map("duel").floors
    walls, boundary = build_walls(floor), shapely.Polygon(floor.outline, floor.holes).boundary
    left, top, right, bottom = boundary.bounds
    rays = np.random.default_rng(1).uniform(
        (left - 300, top - 300), (right + 300, bottom + 300), (1000, 2, 2)
    )
    rays[:200, 1, 0] = rays[:200, 0, 0]
    rays[200:400, 1, 1] = rays[200:400, 0, 1]
    for start, end in rays:
        wall, share = first_wall(walls, complex(*start), complex(*end))
        line = shapely.LineString([start, end])
        crossings = line & boundary
        assert (wall == NO_WALL) == crossings.is_empty
        if wall != NO_WALL:
            assert share * line.length == pytest.approx(shapely.Point(start).distance(crossings))


def test_clearance_is_never_more_than_the_distance_to_a_wall_and_seldom_far_less():
    (floor,) = load_map("duel").floors
    walls, boundary = build_walls(floor), shapely.Polygon(floor.outline, floor.holes).boundary
    left, top, right, bottom = boundary.bounds
    points = np.random.default_rng(1).uniform((left - 300, top - 300), (right + 300, bottom + 300), (3000, 2))
    found = np.array([clearance(walls, complex(*point)) for point in points])
    true = shapely.distance(shapely.points(points), boundary)
    assert (found <= true).all()
    assert np.median(true - found) < 70
