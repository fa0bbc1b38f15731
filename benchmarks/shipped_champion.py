"""The shipped champion on unseen rounds beside two baselines, and against searches that aim at it alone.

python -m benchmarks.shipped_champion [UNSEEN_MAP]... [--bot BOT] [--rounds N] [--searches N] [--workers N]
"""

import argparse
from pathlib import Path

from agent.bots import load_bot
from benchmarks.runs import evolve
from benchmarks.strength import THREE_RULES, strength
from bridge.maps.load import BUILT_IN_NAMES

SEED = 2026  # which bred no shipped bot
BASELINES = (THREE_RULES, "first-champion")
# The least share of rounds to win
AGAINST_A_BASELINE, AGAINST_VETERAN, AGAINST_BETTER_AIM = 0.9, 0.8, 0.5
MOST_FOR_A_SEARCH = 0.65  # that begins from nothing


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("maps", nargs="*", metavar="UNSEEN_MAP")
    parser.add_argument("--bot", default="champion")
    parser.add_argument("--rounds", type=int, default=200)
    parser.add_argument("--searches", type=int, default=3)
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()
    needed = {(baseline, "duel"): AGAINST_A_BASELINE for baseline in BASELINES}
    needed["veteran:7", "duel"] = AGAINST_BETTER_AIM
    needed |= {("veteran", name): AGAINST_VETERAN for name in (*BUILT_IN_NAMES, *options.maps)}

    is_met, names = True, (options.bot, *BASELINES)
    print("opponent | map | target", *(Path(name).stem for name in names), sep=" | ")
    for (opponent, map_name), least in needed.items():
        found = [
            strength(load_bot(name), options.rounds, options.workers, SEED, opponent, map_name)
            for name in names
        ]
        is_met &= found[0].win_share >= least
        row = (f"{each.win_share:.1%}, {each.kill_margin:+.1f}" for each in found)
        print(Path(opponent).stem, Path(map_name).stem, f"{least:.0%}", *row, sep=" | ", flush=True)

    for seed in range(SEED, SEED + options.searches):
        alone = {"seed": seed, "opponent": options.bot, "trials.hall_of_fame": False}
        alone["playoff.judging_rounds"] = options.rounds
        for start, seed_bots in (("from nothing", []), ("from a copy of it", [options.bot])):
            record = evolve("champion", alone | {"seed_bots": seed_bots}, options.workers).champion.record
            share, lead = (
                record.wins / record.rounds,
                (record.kills.bot - record.kills.opponent) / record.rounds,
            )
            is_met &= share < MOST_FOR_A_SEARCH or bool(seed_bots)
            print(f"A search against it alone, {start}, wins {share:.1%}, {lead:+.1f}", flush=True)
    return 0 if is_met else 1


if __name__ == "__main__":
    raise SystemExit(main())
