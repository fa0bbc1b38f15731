"""How much sooner four mocks finish a generation than one.

    python -m benchmarks.several_servers

The mocks are slow, as real servers are, so that the processor is not the limit.
"""

import argparse
import contextlib
import sys
import time
from collections.abc import Sequence

from benchmarks.mocks import mock_server
from bridge.gamebots.connection import Server
from evolution.planning import load_plan
from evolution.rounds.round import Round
from evolution.search.methods import METHODS
from evolution.seeds import Purpose
from evolution.venues.retry import play_until_valid
from evolution.venues.server.pool import ServerPool
from evolution.venues.server.venue import ServerVenue

SERVERS = 4
LEAST_GAIN = 3.0
RETRY_SECONDS = 60.0


def time_generation(servers: Sequence[Server], rounds: Sequence[Round]) -> float:
    spoiled: list[int] = []
    with contextlib.closing(ServerPool(servers, ServerVenue, RETRY_SECONDS)) as pool:
        pool.warm_up()
        estimate = pool.real_seconds(len(rounds), rounds[0].seconds, at_once=len(rounds))
        began = time.perf_counter()
        play_until_valid(pool, rounds, lambda *_: None, lambda index, _: spoiled.append(index))
        taken = time.perf_counter() - began
    print(f"{len(servers)} of the mocks: {taken:.1f} s (estimated {estimate:.1f} s, {len(spoiled)} spoiled)")
    return taken


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--population", type=int, default=10)
    parser.add_argument("--seconds", type=float, default=10.0)
    parser.add_argument("--speed", type=float, default=0.5)
    options = parser.parse_args()
    plan = load_plan("smith", {"population": options.population, "seconds": options.seconds}, live=True)
    bots = METHODS[plan.experiment.method].new_search(plan).ask()
    rounds = [plan.round(bot, Purpose.SEARCH, 0, individual) for individual, bot in enumerate(bots)]
    with contextlib.ExitStack() as stack:
        servers = [stack.enter_context(mock_server("duel", options.speed, seed)) for seed in range(SERVERS)]
        together, alone = time_generation(servers, rounds), time_generation(servers[:1], rounds)
    print(f"{SERVERS} mocks are {alone / together:.2f} times as fast as one")
    return int(alone / together < LEAST_GAIN)


if __name__ == "__main__":
    sys.exit(main())
