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
from arena.rounds import PreparedMap, play_round
from bridge.errors import InputError
from bridge.maps.load import load_map
from bridge.maps.sight_lines import read_sight, score_sight

SECONDS = 600.0


def measure(name: str, rounds: int) -> dict[str, Any]:
    """Times are the processor's. The first import and the first round include any compiling."""
    started = time.process_time()
    game_map = load_map(name)
    import_seconds = time.process_time() - started
    stage, sight = PreparedMap(game_map), Path(name).with_suffix(".sight.json")
    missed, places = places_missed(stage)
    stock = [load_bot("hunter"), load_bot("veteran")]
    played = [play_round(stage, stock, SECONDS, seed) for seed in range(rounds)]
    smith = [load_bot("champion"), load_bot("hunter")]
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
