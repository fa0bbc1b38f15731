"""Whether the arena is fair and the stock bots are sound, over ten-minute rounds.

python -m benchmarks.fairness [--rounds N] [MAP]...
"""

import argparse
from concurrent.futures import ThreadPoolExecutor

from agent.bots import load_bot
from arena.rounds import PreparedMap, play_round
from bridge.maps.load import load_map

SECONDS = 600
MOST_STUCK = 0.02


def report(stage: PreparedMap, first: str, rounds: int) -> None:
    bots = [load_bot(first), load_bot("hunter")]
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(lambda seed: play_round(stage, bots, SECONDS, seed), range(rounds)))
    wins = sum(one.score > other.score for one, other in results)
    losses = sum(one.score < other.score for one, other in results)
    fewest_kills = min(one.kills + other.kills for one, other in results)
    stuck = max(side.stuck_seconds for result in results for side in result) / SECONDS
    print(
        f"{stage.map.name:<16}{first + ' v hunter':<18}{wins / rounds:>7.1%}"
        f"{wins / max(1, wins + losses):>12.1%}"
        f"{fewest_kills:>14}{stuck:>13.2%}{'' if stuck <= MOST_STUCK else '  TOO LONG'}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("maps", nargs="*", default=["duel", "columns", "foundry"])
    parser.add_argument("--rounds", type=int, default=1000)
    options = parser.parse_args()
    print(f"{'map':<16}{'pairing':<18}{'won':>7}{'of decided':>12}{'fewest kills':>14}{'worst stuck':>13}")
    for name in options.maps:
        stage = PreparedMap(load_map(name))
        for first in ("hunter", "veteran"):
            report(stage, first, options.rounds)


if __name__ == "__main__":
    main()
