"""How well real maps import and play: reach, sight, stuck time, deaths by the map, and speed.

python -m benchmarks.real_maps FOLDER/DM-*.navmesh
"""

import argparse
import json
import resource
import time
from pathlib import Path
from statistics import fmean
from typing import Any

from agent.bots import load_bot
from arena.reach import places_missed
from arena.rounds import BotMatch, PreparedMap, play_round
from arena.state import has_height
from bridge.errors import InputError
from bridge.game.constants import BODY_HALF_HEIGHT, TICK
from bridge.maps.load import load_map
from bridge.maps.sight_lines import read_sight, score_sight
from bridge.space.columns import NO_FLOOR, Columns, ground_for_body, is_open_between

SECONDS = 600.0
WATCHED_SECONDS = 120.0
LONGEST_STEP = 200.0  # in a tick. A teleporter takes a body farther


def has_way(walls: Columns, start: complex, z: float, end: complex, end_z: float) -> bool:
    """Straight, or round one corner, as a body slides within a tick."""
    corners = (start + end) / 2, complex(start.real, end.imag), complex(end.real, start.imag)
    middle = (z + end_z) / 2
    return any(
        is_open_between(walls, start, z, corner, middle)
        and is_open_between(walls, corner, middle, end, end_z)
        for corner in corners
    )


def escapes(stage: PreparedMap) -> int:
    """The ticks, in a round of eight, on which a body was outside the world or had passed through a wall."""
    level = stage.level
    if not has_height(level):
        return 0
    walls = level.walking if stage.map.approximate else level.sight  # inferred sight is not a body's wall
    match, count = BotMatch(stage, [load_bot("hunter"), load_bot("veteran")] * 4, seed=0), 0
    bodies = list(match.world.bodies[:8])
    for _ in range(round(WATCHED_SECONDS / TICK)):
        before = [(body.position, body.z, body.spawn_tick) for body in bodies]
        match.play(TICK)
        for body, (position, z, spawn_tick) in zip(bodies, before, strict=True):
            if body.alive and body.spawn_tick == spawn_tick and abs(body.position - position) < LONGEST_STEP:
                floor = ground_for_body(level.walking, body.position, body.z - BODY_HALF_HEIGHT, 1.0)
                count += floor == NO_FLOOR or not has_way(walls, position, z, body.position, body.z)
    return count


def measure(name: str, rounds: int) -> dict[str, Any]:
    """Times are the processor's. The first import and the first round include any compiling."""
    started = time.process_time()
    game_map = load_map(name)
    import_seconds = time.process_time() - started
    stage, sight = PreparedMap(game_map), Path(name).with_suffix(".sight.json")
    missed, places = places_missed(stage)
    stock = [load_bot("hunter"), load_bot("veteran")]
    played = [play_round(stage, stock, SECONDS, seed) for seed in range(rounds)]
    smith = [load_bot("first-champion"), load_bot("hunter")]
    started = time.process_time()
    for seed in range(rounds):
        play_round(stage, smith, SECONDS, seed)
    speed = rounds * SECONDS / (time.process_time() - started)
    return {
        "map": game_map.name,
        "source": game_map.height.source if game_map.height else "flat",
        "import_seconds": round(import_seconds, 1),
        "reached": round(1 - len(missed) / places, 3),
        "f1": round(score_sight(game_map, read_sight(sight)).f1, 3) if sight.is_file() else None,
        "fewest_kills": min(one.kills + other.kills for one, other in played),
        "stuck": [round(fmean(each[side].stuck_seconds for each in played) / SECONDS, 3) for side in (0, 1)],
        "deaths": sum(player.deaths for each in played for player in each),
        "map_deaths": sum(player.map_deaths for each in played for player in each),
        "escapes": escapes(stage),
        "game_seconds_a_second": round(speed),
        "peak_megabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("maps", nargs="+", metavar="MAP")
    parser.add_argument("--rounds", type=int, default=10)
    arguments = parser.parse_args()
    for name in arguments.maps:
        try:
            print(json.dumps(measure(name, arguments.rounds)), flush=True)
        except InputError as error:
            print(json.dumps({"map": Path(name).stem, "refused": str(error)}), flush=True)


if __name__ == "__main__":
    main()
