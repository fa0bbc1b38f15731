"""The same duel in process and through the mock server: do the damage rates agree?

    python -m benchmarks.wire_agreement [--map MAP] [--rounds N] [--speed X]

The mock runs as a process of its own, and the client learns the map from its handshake alone. Exits with 1
unless each bot's ratio has its 95% interval inside the bounds.
"""

import argparse
import contextlib
import sys
import time
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.stats import bootstrap

from agent.bots import load_bot
from benchmarks.mocks import mock_server
from bridge.maps.load import DEFAULT_MAP, load_map
from evolution.arena_venue import ArenaVenue
from evolution.live.venue import ServerVenue
from evolution.referee import play_until_valid
from evolution.rounds import GameRules, Round, RoundResult, Venue
from smith.terminal import set_up_output

LOWEST, HIGHEST = 0.85, 1.15
ARENA_ROUNDS_PER_LIVE_ROUND = 20  # they cost next to nothing, and narrow the interval

Rates = NDArray[np.float64]


def damage_rates(venue: Venue, rounds: Sequence[Round]) -> Rates:
    """Damage dealt in a game minute: a row for each of the two bots, a column for each round."""
    results: list[RoundResult] = []
    with contextlib.closing(venue):
        play_until_valid(venue, rounds, lambda _, result: results.append(result))
    dealt = np.array([(result.bot.damage_dealt, result.opponent.damage_dealt) for result in results])
    return dealt.T / [result.game_seconds / 60 for result in results]


def report(name: str, wire: Rates, arena: Rates) -> bool:
    def ratio(wire: Rates, arena: Rates, axis: int = -1) -> Rates:
        return wire.mean(axis) / arena.mean(axis)

    low, high = bootstrap((wire, arena), ratio, method="percentile", random_state=0).confidence_interval
    agrees = bool(low >= LOWEST and high <= HIGHEST)
    print(
        f"{name:12} {arena.mean():6.1f} {wire.mean():6.1f}  {ratio(wire, arena):.3f} "
        f"({low:.3f} to {high:.3f})  {'inside' if agrees else 'NOT inside'} {LOWEST} to {HIGHEST}"
    )
    return agrees


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--map", default=DEFAULT_MAP, help="a built-in map, a map file or a .navmesh")
    parser.add_argument("--bots", nargs=2, default=["hunter", "veteran"], metavar="BOT")
    parser.add_argument("--rounds", type=int, default=40, help="through the mock")
    parser.add_argument("--seconds", type=float, default=300.0)
    parser.add_argument("--speed", type=float, default=30.0, help="the mock's; lower it on a busy machine")
    options = parser.parse_args()
    set_up_output()

    bot, opponent = map(load_bot, options.bots)
    rounds = [
        Round(bot, opponent, options.seconds, GameRules(), seed, swapped=seed % 2 == 1)
        for seed in range(options.rounds * ARENA_ROUNDS_PER_LIVE_ROUND)
    ]
    arena = damage_rates(ArenaVenue(load_map(options.map)), rounds)
    with mock_server(options.map, options.speed) as server:
        venue = ServerVenue(server)
        venue.warm_up()
        started, worked = time.perf_counter(), time.process_time()
        wire = damage_rates(venue, rounds[: options.rounds])
        wall, work = time.perf_counter() - started, time.process_time() - worked

    game_seconds = options.rounds * options.seconds
    batches = game_seconds / bot.decision_period + game_seconds / opponent.decision_period
    print(f"{venue.map_name}: {options.rounds} rounds through the mock and {len(rounds)} in process")
    print(f"{game_seconds / wall:.0f} game seconds a second; a batch cost {work / batches * 1000:.2f} ms")
    print("Damage a minute: in process, through the mock, and their ratio with its 95% interval")
    verdicts = [report(*row) for row in zip(options.bots, wire, arena, strict=True)]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
