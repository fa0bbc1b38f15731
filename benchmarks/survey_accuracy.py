"""How well does a survey of the mock agree with the map that it serves?

    python -m benchmarks.survey_accuracy [MAP]... [--speed X] [--out FOLDER]

The mock reads no faster than a real server is believed to. A flat map is judged by its grids. One with
height is judged by its sight, against the mock's and any NAME.sight.json beside it, and by playing on the
copy. Exits with 1 if a map is below a target.
"""

import argparse
import math
import sys
import time
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np

from agent.bots import load_bot
from agent.recordings.frames import Frame, rules_from
from arena.mock.network import serving
from arena.mock.server import MockServer
from arena.reach import places_missed
from arena.rounds import PreparedMap, play_round
from bridge.game.constants import GAME_SECONDS_PER_SECOND, TICK
from bridge.gamebots.address import Address
from bridge.gamebots.connection import Server
from bridge.maps import shapes
from bridge.maps.file import save_map
from bridge.maps.load import BUILT_IN_NAMES, load_map
from bridge.maps.model import Map, Point
from bridge.maps.sight_lines import SECOND_RAY, SightFile, read_sight, score_sight
from bridge.records import new, new_array
from bridge.space.columns import Columns, Face, first_solid, unpack
from bridge.space.floors import Floors, lay_floors
from bridge.survey.flatten import playable
from bridge.survey.probe import READ_LIMIT
from bridge.survey.run import survey_server
from smith.output.terminal import set_up_output

TARGET = 0.97
TARGET_F1 = 0.90
TARGET_REACH = 0.95
MOST_STUCK = 0.05
LONGEST_SURVEY = 600.0  # real seconds at normal speed
ROUNDS, SECONDS = 10, 600.0
MOST_POINTS = 150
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


def sight_lines_of(true: Map) -> SightFile:
    """Between some of its navigation points, by the rule that holds for a server's lines."""
    assert true.height is not None
    columns = unpack(true.height.sight, new(Columns))
    points = true.nodes[:: math.ceil(len(true.nodes) / MOST_POINTS)]

    def sees(one: Point, other: Point) -> bool:
        start, end = complex(*one[:2]), complex(*other[:2])
        rays = (first_solid(columns, start, one[2] + up, end, other[2] + up) for up in (0.0, SECOND_RAY))
        return any(face == Face.NOTHING for _, face in rays)

    return SightFile(
        navpoints={str(index): point for index, point in enumerate(points)},
        visible=tuple("".join("01"[sees(one, other)] for other in points) for one in points),
    )


def judge_flat(true: Map, surveyed: Map) -> tuple[str, bool]:
    cells, open_cells = agreement(true, surveyed)
    return f"cells agree {cells:.2%}, open cells {open_cells:.2%}", cells >= TARGET


def judge_height(true: Map, surveyed: Map, measured: Path) -> tuple[str, bool]:
    """A server's lines are a target only for level geometry: the mock's other walls are guesses."""
    f1 = score_sight(surveyed, sight_lines_of(true)).f1
    verdict, least = f"F1 against the mock {f1:.3f}", f1
    if measured.is_file():
        f1 = score_sight(surveyed, read_sight(measured)).f1
        verdict, least = (
            f"{verdict}, against the server {f1:.3f}",
            least if true.approximate else min(least, f1),
        )
    stage = PreparedMap(surveyed)
    missed, places = places_missed(stage)
    reached = 1 - len(missed) / places
    played = [
        play_round(stage, [load_bot("hunter"), load_bot("veteran")], SECONDS, seed) for seed in range(ROUNDS)
    ]
    kills = min(one.kills + other.kills for one, other in played)
    stuck = max(fmean(each[side].stuck_seconds for each in played) for side in (0, 1)) / SECONDS
    verdict += f", reached {reached:.1%}, fewest kills {kills}, stuck {stuck:.1%}"
    return verdict, least >= TARGET_F1 and reached >= TARGET_REACH and kills > 0 and stuck < MOST_STUCK


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("maps", nargs="*", default=list(BUILT_IN_NAMES), metavar="MAP")
    parser.add_argument("--speed", type=float, default=10.0, help="the mock's")
    parser.add_argument("--out", type=Path, metavar="FOLDER", help="where to write the copies")
    options = parser.parse_args()
    set_up_output()

    all_met = True
    for name in options.maps:
        true = load_map(name)
        mock = MockServer(true, read_limit=READ_LIMIT)
        with serving(mock, options.speed) as network:
            started, first_tick = time.perf_counter(), mock.game.clock
            survey = survey_server(Server(Address("127.0.0.1", *network.ports)), fresh=True)
            took, ticks = time.perf_counter() - started, mock.game.clock - first_tick
        live = ticks * TICK / GAME_SECONDS_PER_SECOND
        if options.out:
            save_map(playable(survey.flat), options.out / f"{true.name}.json")
        if true.height:
            verdict, met = judge_height(true, survey.map, Path(name).with_suffix(".sight.json"))
        else:
            verdict, met = judge_flat(true, survey.map)
        all_met &= met and live <= LONGEST_SURVEY
        print(
            f"{true.name}: {survey.traces:,} traces, {live:.0f} s at speed 1 (took {took:.0f} s), {verdict}",
            flush=True,
        )
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
