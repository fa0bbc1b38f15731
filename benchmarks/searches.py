"""Chimera against the elitist search, with Small's vocabulary and the same number of rounds.

Both champions of a seed play the same unseen rounds against the hunter. With `--live`, a champion is
chosen by the short play-off of a run on a server, where rounds are scarce.

    python -m benchmarks.searches [--budgets 500 ...] [--live] [--seeds N] [--rounds N] [--workers N]
"""

import argparse
from statistics import fmean

from benchmarks.runs import evolve
from benchmarks.strength import Strength, difference, strength
from evolution.evaluation.successive_halving import rounds_in
from evolution.planning import load_plan

PRESETS = ("smith", "elitist")


def champion_strength(preset: str, budget: int, seed: int, options: argparse.Namespace) -> Strength:
    plan = load_plan(preset, {})
    playoff = dict(plan.experiment.live_playoff if options.live else plan.playoff) | {"judging_rounds": 1}
    changes = {f"playoff.{key}": value for key, value in playoff.items()}
    changes |= {"seed": seed, "generations": budget // rounds_in(plan.heats)}
    return strength(
        evolve(preset, changes, options.workers).champion.bot, options.rounds, options.workers, seed
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--budgets", type=int, nargs="+", default=[500], help="rounds of the search")
    parser.add_argument("--live", action="store_true")
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--rounds", type=int, default=100)
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()
    if options.seeds < 2:
        parser.error("an interval needs at least 2 seeds")

    print("rounds | Chimera wins, kill margin | elitist | difference in wins | in margin")
    is_ahead = True
    for budget in options.budgets:
        seeds = range(1, options.seeds + 1)
        found = [[champion_strength(preset, budget, seed, options) for seed in seeds] for preset in PRESETS]
        (old_wins, old_margins), (new_wins, new_margins) = (zip(*each, strict=True) for each in found)
        wins, margins = difference(new_wins, old_wins), difference(new_margins, old_margins)
        print(
            f"{budget} | {fmean(old_wins):.0%}, {fmean(old_margins):+.1f} | "
            f"{fmean(new_wins):.0%}, {fmean(new_margins):+.1f} | {wins:+.1%} | {margins:+.1f}",
            flush=True,
        )
        is_ahead &= wins.low > 0
    return 0 if is_ahead else 1


if __name__ == "__main__":
    raise SystemExit(main())
