"""What the preset `champion` breeds, with its technique evolving and frozen, on the same budget.

python -m benchmarks.champion [--seeds N] [--rounds N] [--workers N]
"""

import argparse

from benchmarks.runs import evolve
from benchmarks.strength import THREE_RULES, difference, strength

LEAST_WINS, SHARE_OF_SEEDS = 0.75, 0.8  # against the three rules
OPPONENTS = {"three rules": THREE_RULES, "veteran": "veteran"}
ARMS = {"evolving": True, "frozen": False}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--rounds", type=int, default=200)
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()
    results = {(arm, name): [] for arm in ARMS for name in OPPONENTS}

    print("seed | technique | seconds | rules", *(f"won, lead: {name}" for name in OPPONENTS), sep=" | ")
    for seed in range(1, options.seeds + 1):
        for arm, evolves in ARMS.items():
            run = evolve("champion", {"seed": seed, "elitist.evolve_technique": evolves}, options.workers)
            row = []
            for name, opponent in OPPONENTS.items():
                found = strength(run.champion.bot, options.rounds, options.workers, seed, opponent)
                results[arm, name].append(found)
                row.append(f"{found.win_share:.1%}, {found.kill_margin:+.1f}")
            rules = len(run.champion.record.rule_usage)
            print(seed, arm, f"{run.seconds:.0f}", rules, *row, sep=" | ", flush=True)

    passed = sum(each.win_share >= LEAST_WINS for each in results["evolving", "three rules"])
    print(f"{passed} of {options.seeds} seeds win {LEAST_WINS:.0%} against the three rules.")
    is_met = passed >= SHARE_OF_SEEDS * options.seeds
    for name in OPPONENTS:
        gain = difference(*([each.kill_margin for each in results[arm, name]] for arm in ARMS))
        print(f"The technique adds {gain:+.1f} kills of lead against {name}.")
        is_met &= gain.low > 0
    return 0 if is_met else 1


if __name__ == "__main__":
    raise SystemExit(main())
