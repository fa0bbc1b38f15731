"""How well do grids from a survey of the mock agree with grids from the map that it serves?

    python -m benchmarks.survey_accuracy [MAP]... [--speed X]

The mock reads no faster than a real server is believed to. Exits with 1 if a map is below the target.
"""

import argparse
import sys
import time
from typing import NamedTuple

import numpy as np

from agent.recordings.frames import Frame, rules_from
from arena.mock.network import serving
from arena.mock.server import MockServer
from bridge.game.constants import GAME_SECONDS_PER_SECOND, TICK
from bridge.gamebots.address import Address
from bridge.gamebots.connection import Server
from bridge.maps import shapes
from bridge.maps.load import BUILT_IN_MAPS, load_map
from bridge.maps.model import Map
from bridge.records import new, new_array
from bridge.space.floors import Floors, lay_floors
from bridge.survey.probe import READ_LIMIT
from bridge.survey.run import survey_server
from smith.output.terminal import set_up_output

TARGET = 0.97
SIDE, WIDTH = 25, 1500.0
POSE_SPACING = 37.0  # no multiple of the survey's own


class Agreement(NamedTuple):
    all_cells: float
    open_cells: float  # of those that either grid shows open. Most cells are hidden, which flatters the first


def grids_at(game_map: Map, poses: np.ndarray) -> np.ndarray:
    floors = new(Floors)
    lay_floors(floors, game_map.floors)
    return rules_from(poses, floors, SIDE, WIDTH).grids


def agreement(true: Map, surveyed: Map) -> Agreement:
    """At every place where a body can stand, each with a facing of its own."""
    (floor,) = true.floors
    spots = shapes.grid_inside(shapes.largest_piece(shapes.walkable(shapes.polygon_of(floor))), POSE_SPACING)
    poses = np.asarray(new_array(Frame, len(spots)))
    poses["position"], poses["z"] = spots @ (1, 1j), floor.z
    poses["facing"] = np.exp(2j * np.pi * np.random.default_rng(0).random(len(spots)))
    wanted, found = grids_at(true, poses), grids_at(surveyed, poses)
    return Agreement((wanted == found).mean(), (wanted == found)[(wanted | found) > 0].mean())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("maps", nargs="*", default=list(BUILT_IN_MAPS), metavar="MAP")
    parser.add_argument("--speed", type=float, default=10.0, help="the mock's")
    options = parser.parse_args()
    set_up_output()

    print("Map               Traces  At speed 1  Took  Cells agree  Open cells agree")
    least = 1.0
    for name in options.maps:
        true = load_map(name)
        mock = MockServer(true, read_limit=READ_LIMIT)
        with serving(mock, options.speed) as network:
            started, first_tick = time.perf_counter(), mock.game.clock
            survey = survey_server(Server(Address("127.0.0.1", *network.ports)), fresh=True)
            took, ticks = time.perf_counter() - started, mock.game.clock - first_tick
        cells, open_cells = agreement(true, survey.map)
        least = min(least, cells)
        live = ticks * TICK / GAME_SECONDS_PER_SECOND
        print(
            f"{true.name:16} {survey.traces:7,} {live:9.0f} s {took:3.0f} s {cells:12.2%} {open_cells:17.2%}"
        )
    return 0 if least >= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
