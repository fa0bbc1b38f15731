import numpy as np
import pytest
import shapely

from bridge.maps.load import load_map
from bridge.walls import NO_WALL, build_walls, first_wall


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
