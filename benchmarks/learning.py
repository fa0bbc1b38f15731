"""Whether the `smith` preset learns, in the arena.

A seed has learned if the mean fitness of its last ten generations is above that of its first three.

    python -m benchmarks.learning [--seeds N] [--map MAP] [--workers N]
"""

import argparse
from statistics import fmean

from benchmarks.runs import evolve

FIRST_GENERATIONS = 3
LAST_GENERATIONS = 10
SHARE_NEEDED = 0.8


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--map", default="duel")
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()

    print("seed   first 3   last 10   champion wins   seconds")
    learned = 0
    for seed in range(1, options.seeds + 1):
        run = evolve("smith", {"seed": seed, "map": options.map}, options.workers)
        means = [generation.mean for generation in run.summary.generations]
        first, last = fmean(means[:FIRST_GENERATIONS]), fmean(means[-LAST_GENERATIONS:])
        learned += last > first
        record = run.champion.record
        print(f"{seed:4}{first:10.1f}{last:10.1f}{record.wins / record.rounds:16.0%}{run.seconds:10.1f}")
    print(f"It learned in {learned} of {options.seeds} seeds; {SHARE_NEEDED:.0%} of them are needed.")
    return 0 if learned / options.seeds >= SHARE_NEEDED else 1


if __name__ == "__main__":
    raise SystemExit(main())
