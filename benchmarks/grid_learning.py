"""Whether the `grid` preset learns to beat the bot that it imitated, in the arena.

A seed has learned if its champion deals more damage than it takes in most of its unseen rounds.

    python -m benchmarks.grid_learning [PRESET] [--seeds N] [--set KEY=VALUE]... [--workers N]
"""

import argparse
from statistics import fmean

from benchmarks.runs import evolve
from evolution.settings.toml import parse_changes

SHARE_NEEDED = 0.7


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("preset", nargs="?", default="grid")
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()

    print("seed   first mean   last mean   dealt   taken   deals more   seconds   store MB")
    learned = 0
    for seed in range(1, options.seeds + 1):
        run = evolve(options.preset, parse_changes(options.set) | {"seed": seed}, options.workers)
        rounds, generations = [result.bot for result in run.judging], run.summary.generations
        ahead = sum(played.damage_dealt > played.damage_taken for played in rounds)
        learned += 2 * ahead > len(rounds)
        print(
            f"{seed:4}{generations[0].mean:13.0f}{generations[-1].mean:12.0f}"
            f"{fmean(played.damage_dealt for played in rounds):8.0f}"
            f"{fmean(played.damage_taken for played in rounds):8.0f}"
            f"{ahead / len(rounds):13.0%}{run.seconds:10.1f}{run.store_bytes / 1e6:11.1f}",
            flush=True,
        )
    print(f"It learned in {learned} of {options.seeds} seeds; {SHARE_NEEDED:.0%} of them are needed.")
    return 0 if learned / options.seeds >= SHARE_NEEDED else 1


if __name__ == "__main__":
    raise SystemExit(main())
