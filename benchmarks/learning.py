"""Whether the `smith` preset learns, in the arena.

A seed has learned if the mean fitness of its last ten generations is above that of its first three.

    python -m benchmarks.learning [--seeds N] [--map MAP] [--workers N]
"""

import argparse
import contextlib
import tempfile
import time
from pathlib import Path
from statistics import fmean

from evolution.arena_venue import ArenaVenue
from evolution.plan import Site
from evolution.planning import load_plan
from evolution.run import finish_run
from evolution.store import create_run, write_run
from evolution.summary import Summary, summarise

FIRST_GENERATIONS = 3
LAST_GENERATIONS = 10
SHARE_NEEDED = 0.8


def evolve(seed: int, map_name: str, workers: int | None) -> tuple[Summary, float]:
    """A whole run, and the seconds that it took once compiled."""
    plan = load_plan("smith", {"seed": seed, "map": map_name})
    assert plan.map is not None
    with tempfile.TemporaryDirectory() as folder, contextlib.closing(ArenaVenue(plan.map, workers)) as venue:
        venue.warm_up()
        started = time.perf_counter()
        create_run(Path(folder), plan, Site(map_name=venue.map_name))
        with write_run(Path(folder)) as store:
            finish_run(store, venue)
        return summarise(Path(folder)), time.perf_counter() - started


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--map", default="duel")
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()

    print("seed   first 3   last 10   champion wins   seconds")
    learned = 0
    for seed in range(1, options.seeds + 1):
        summary, seconds = evolve(seed, options.map, options.workers)
        assert summary.champion is not None
        means = [generation.mean for generation in summary.generations]
        first, last = fmean(means[:FIRST_GENERATIONS]), fmean(means[-LAST_GENERATIONS:])
        learned += last > first
        record = summary.champion.record
        print(f"{seed:4}{first:10.1f}{last:10.1f}{record.wins / record.rounds:16.0%}{seconds:10.1f}")
    print(f"It learned in {learned} of {options.seeds} seeds; {SHARE_NEEDED:.0%} of them are needed.")
    return 0 if learned / options.seeds >= SHARE_NEEDED else 1


if __name__ == "__main__":
    raise SystemExit(main())
