"""Whether the `champion` preset beats both stock bots, and the hunter on maps that it never saw.

python -m benchmarks.champion [UNSEEN_MAP]... [--seeds N] [--rounds N] [--workers N]
"""

import argparse
from pathlib import Path

from benchmarks.runs import evolve
from benchmarks.strength import strength

AGAINST_HUNTER, AGAINST_VETERAN, ON_AN_UNSEEN_MAP = 0.95, 0.70, 0.80
SHARE_OF_SEEDS = 0.8


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("maps", nargs="*", default=["foundry"], metavar="UNSEEN_MAP")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--rounds", type=int, default=200)
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()
    needed = {("hunter", "duel"): AGAINST_HUNTER, ("veteran", "duel"): AGAINST_VETERAN}
    needed |= {("hunter", name): ON_AN_UNSEEN_MAP for name in options.maps}

    print("seed | rules", *(f"{opponent} on {Path(name).stem}" for opponent, name in needed), sep=" | ")
    passed = 0
    for seed in range(1, options.seeds + 1):
        run = evolve("champion", {"seed": seed, "playoff.judging_rounds": 1}, options.workers)
        experiment, bot = run.summary.plan.experiment, run.champion.bot
        if trained := {experiment.map, *experiment.trials.more_maps} & set(options.maps):
            parser.error(f"the preset trains on {', '.join(trained)}")
        shares = {key: strength(bot, options.rounds, options.workers, seed, *key).win_share for key in needed}
        passed += all(shares[key] >= least for key, least in needed.items())
        row = (f"{share:.1%}" for share in shares.values())
        print(seed, len(run.champion.record.rule_usage), *row, sep=" | ", flush=True)
    print(f"{passed} of {options.seeds} seeds meet every target.")
    return 0 if passed >= SHARE_OF_SEEDS * options.seeds else 1


if __name__ == "__main__":
    raise SystemExit(main())
