"""Whether the `hybrid` preset's champion does better against the hunter than the `smith` preset's.

Both champions of a seed play the same unseen rounds in the arena, of the `smith` preset's length. The
hybrid must win a larger share of them or, where both win nearly all, win by a larger margin of kills.

    python -m benchmarks.hybrid [--seeds N] [--rounds N] [--set KEY=VALUE]... [--workers N]

`--set` changes the hybrid's experiment only.
"""

import argparse
from collections.abc import Sequence
from statistics import fmean

from benchmarks.runs import evolve
from benchmarks.strength import difference, strength
from evolution.settings.toml import parse_changes

NEARLY_ALL = 0.9


def is_ahead(name: str, hybrid: Sequence[float], smith: Sequence[float]) -> bool:
    """Print the mean difference over the seeds with its interval, which must lie above zero."""
    lead = difference(hybrid, smith)
    print(f"{name}: hybrid {fmean(hybrid):.2f}, smith {fmean(smith):.2f}, difference {lead:+.2f}")
    return lead.low > 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--rounds", type=int, default=100)
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()
    if options.seeds < 2:
        parser.error("an interval needs at least 2 seeds")

    print("seed   smith wins   margin   seconds   hybrid wins   margin   seconds")
    smiths, hybrids = [], []
    for seed in range(1, options.seeds + 1):
        smith = evolve("smith", {"seed": seed}, options.workers)
        hybrid = evolve("hybrid", parse_changes(options.set) | {"seed": seed}, options.workers)
        smiths.append(strength(smith.champion.bot, options.rounds, options.workers, seed))
        hybrids.append(strength(hybrid.champion.bot, options.rounds, options.workers, seed))
        print(
            f"{seed:4}{smiths[-1].win_share:13.0%}{smiths[-1].kill_margin:9.1f}{smith.seconds:10.1f}"
            f"{hybrids[-1].win_share:14.0%}{hybrids[-1].kill_margin:9.1f}{hybrid.seconds:10.1f}",
            flush=True,
        )
    (hybrid_wins, hybrid_margins), (smith_wins, smith_margins) = (
        zip(*strengths, strict=True) for strengths in (hybrids, smiths)
    )
    wins_more = is_ahead("Share of rounds won", hybrid_wins, smith_wins)
    kills_more = is_ahead("Kill margin a round", hybrid_margins, smith_margins)
    both_win_nearly_all = min(fmean(hybrid_wins), fmean(smith_wins)) >= NEARLY_ALL
    return 0 if wins_more or (both_win_nearly_all and kills_more) else 1


if __name__ == "__main__":
    raise SystemExit(main())
