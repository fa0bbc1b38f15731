"""Our grid against the Quake III engine's own traces, one to the centre of each cell.

python -m benchmarks.quake3_traces [--poses N] [--map MAP]
"""

import argparse
import contextlib
from typing import NamedTuple

import numpy as np
import shapely

from agent.recordings.file import GridShape, recording_of
from agent.recordings.frames import Frame
from agent.vocabulary import OPEN
from bridge.maps.load import load_map
from bridge.maps.model import Map
from bridge.quake3.engine import Engine, EngineBot
from bridge.quake3.export import export_map
from bridge.quake3.installation import find_installation
from bridge.quake3.layout import EYES, FEET, HALF_WIDTH
from bridge.records import new_array

SHAPES = (GridShape(size=25, width=1500), GridShape(size=25, width=3300), GridShape(size=15, width=600))
SHARE_NEEDED = 0.99


class Comparison(NamedTuple):
    agreement: float  # shares of all cells
    hidden: float


def random_poses(game_map: Map, count: int, seed: int) -> np.ndarray:
    """Frames, anywhere that a player can stand."""
    (floor,), dice = game_map.floors, np.random.default_rng(seed)
    room = shapely.Polygon(floor.outline, floor.holes).buffer(-HALF_WIDTH)
    points = dice.uniform(*np.reshape(room.bounds, (2, 2)), (100 * count, 2))
    x, y = points[shapely.contains_xy(room, *points.T)][:count].T
    poses = np.asarray(new_array(Frame, count))
    poses["position"], poses["facing"] = x + 1j * y, np.exp(2j * np.pi * dice.random(count))
    return poses


def compare(engine: Engine, game_map: Map, poses: np.ndarray, shape: GridShape) -> Comparison:
    ours = recording_of(poses, game_map, "random poses").rules(shape).grids == OPEN
    steps = (np.arange(shape.size) - shape.size // 2) * shape.width / shape.size
    offsets = -steps[:, None] + 1j * steps  # the first row is ahead, and the last column to the right
    starts, facings = poses["position"][:, None, None], poses["facing"][:, None, None]
    ends = np.stack(np.broadcast_arrays(starts, starts + facings * offsets), axis=-1).reshape(-1, 2)
    rays = np.stack([ends.real, -ends.imag, np.full(ends.shape, FEET + EYES)], axis=-1)
    theirs = engine.trace(rays).reshape(ours.shape) == 1
    return Comparison(float(np.mean(ours == theirs)), float(np.mean(~theirs)))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--poses", type=int, default=1000)
    parser.add_argument("--map", default="columns")
    options = parser.parse_args()

    game_map = load_map(options.map)
    poses = random_poses(game_map, options.poses, seed=1)
    with contextlib.closing(Engine(find_installation(), export_map(game_map), (EngineBot(4),))) as engine:
        results = [compare(engine, game_map, poses, shape) for shape in SHAPES]
    for shape, result in zip(SHAPES, results, strict=True):
        print(f"{shape}: {result.agreement:.3%} agree; {result.hidden:.0%} are hidden")
    return 0 if min(result.agreement for result in results) >= SHARE_NEEDED else 1


if __name__ == "__main__":
    raise SystemExit(main())
