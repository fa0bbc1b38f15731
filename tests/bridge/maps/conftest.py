import json

import numpy as np
import pytest
import shapely
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from bridge.errors import InputError
from bridge.maps import shapes
from bridge.maps.load import load_map


@pytest.fixture
def map_file(tmp_path):
    """Writes a room with a pillar, with the given keys replaced, and returns the path as text."""

    def write(**changes):
        content = {
            "floors": [
                {
                    "outline": [[0, 0], [1000, 0], [1000, 1000], [0, 1000]],
                    "holes": [[[400, 400], [600, 400], [600, 600], [400, 600]]],
                }
            ],
            "starts": [{"position": [100, 500, 44]}, {"position": [900, 500, 44]}],
        }
        path = tmp_path / "room.json"
        path.write_text(json.dumps(content | changes))
        return str(path)

    return write


@pytest.fixture
def refusal():
    """The sentence with which loading a map is refused."""

    def refuse(name):
        with pytest.raises(InputError) as refused:
            load_map(str(name))
        return str(refused.value)

    return refuse


class GraphSurvey:
    """What a bot would meet on a map's graph."""

    def __init__(self, map):
        (floor,) = map.floors
        self.space = shapes.polygon_of(floor)
        self.nodes, self.links = shapes.spots_of(map.nodes), np.array(map.links)
        self.lines = shapely.linestrings(self.nodes[self.links])
        self.clearance = shapely.distance(self.space.boundary, self.lines).min()
        lengths = csr_array((shapely.length(self.lines), self.links.T), shape=(len(self.nodes),) * 2)
        self.ways = dijkstra(lengths)

    def served_share(self):
        """The share of the floor from which both ends of the nearest link are a straight walk away."""
        reach = shapes.largest_piece(shapes.walkable(self.space))
        shapely.prepare(reach)
        spots = shapes.grid_inside(reach, 47)
        nearest = self.links[shapely.STRtree(self.lines).nearest(shapely.points(spots))]
        one, other = (shapes.lines_inside(reach, spots, self.nodes[ends]) for ends in nearest.T)
        return (one & other).mean()


@pytest.fixture
def survey():
    return GraphSurvey
