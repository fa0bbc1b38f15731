import numpy as np
import pytest
import shapely

from bridge.maps.load import load_map
from bridge.navigation.atlas import build_atlas, nearest_link


@pytest.mark.parametrize("name", ["duel", "foundry"])
def test_the_nearest_link_is_found_near_the_graph_and_far_from_it(name):
    game_map, dice = load_map(name), np.random.default_rng(1)
    atlas, nodes = build_atlas(game_map), np.array(game_map.nodes)
    links = atlas.links[: atlas.link_count]
    lines = shapely.linestrings([nodes[[link.start, link.end], :2] for link in links])
    for node in nodes:
        for spread in (100, 1000):
            x, y = node[:2] + dice.uniform(-spread, spread, 2)
            distances = shapely.distance(lines, shapely.Point(x, y))
            found = nearest_link(atlas, complex(x, y), node[2])
            assert distances[found] == pytest.approx(distances.min(), abs=1e-6)
