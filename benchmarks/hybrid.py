"""Whether the `hybrid` preset's champion does better against the hunter than the `smith` preset's.

Both champions of a seed play the same unseen rounds in the arena, of the `smith` preset's length. The
hybrid must win a larger share of them or, where both win nearly all, win by a larger margin of kills.

    python -m benchmarks.hybrid [--seeds N] [--rounds N] [--set KEY=VALUE]... [--workers N]

`--set` changes the hybrid's experiment only.
"""

import argparse
import contextlib
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from scipy import stats

from agent.bots import Bot
from benchmarks.runs import evolve
from evolution.arena_venue import ArenaVenue
from evolution.duel import play_duel
from evolution.experiment_text import parse_changes
from evolution.plan import Plan
from evolution.scorecard import CONFIDENCE

NEARLY_ALL = 0.9


class Strength(NamedTuple):
    win_share: float
    kill_margin: float  # in an average round


def strength(bot: Bot, plan: Plan, rounds: int, workers: int | None) -> Strength:
    assert plan.map is not None
    with contextlib.closing(ArenaVenue(plan.map, workers)) as venue:
        card = play_duel(bot, plan, venue, rounds, lambda _: None)
    return Strength(card.wins / rounds, (card.kills.bot - card.kills.opponent) / rounds)


def is_ahead(name: str, hybrid: Sequence[float], smith: Sequence[float]) -> bool:
    """Print the mean difference over the seeds with its Student's interval, which must lie above zero."""
    low, high = stats.ttest_rel(hybrid, smith).confidence_interval(CONFIDENCE)
    print(
        f"{name}: hybrid {fmean(hybrid):.2f}, smith {fmean(smith):.2f}, difference "
        f"{fmean(hybrid) - fmean(smith):+.2f} ({CONFIDENCE:.0%} interval {low:+.2f} to {high:+.2f})"
    )
    return bool(low > 0)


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
        smiths.append(strength(smith.champion.bot, smith.summary.plan, options.rounds, options.workers))
        hybrids.append(strength(hybrid.champion.bot, smith.summary.plan, options.rounds, options.workers))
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
