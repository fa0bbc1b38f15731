"""What the presets `teams` and `ctf` breed, and whether signals earn their place.

    python -m benchmarks.teams PRESET [--first-seed N] [--seeds N] [--no-comparison] [--set KEY=VALUE]...

For each seed a team evolves with signals, and another without on the same budget. They then play each other,
and the first also plays with its signals muted. A lead is in kills for `teams`, and in captures for `ctf`.
"""

import argparse
import contextlib
from statistics import fmean
from typing import Any

from agent.bots import Bot, TeamBot, load_bot
from benchmarks.runs import evolve
from benchmarks.strength import difference, estimate
from evolution.planning import load_plan
from evolution.seeds import Purpose
from evolution.settings.toml import parse_changes
from evolution.venues.arena import ArenaVenue
from evolution.venues.retry import play_all

LEAST_WINS = 0.8
ROUNDS = 100


def lead(preset: str, changes: dict[str, Any], team: Bot, rival: Bot) -> float:
    """In an average round, of those that no search has seen."""
    plan = load_plan(preset, changes)
    assert plan.map is not None
    rounds = [plan.round(team, Purpose.DUEL, repeat=repeat, opponents=[rival]) for repeat in range(ROUNDS)]
    with contextlib.closing(ArenaVenue(plan.map)) as venue:
        return fmean(result.lead for result in play_all(venue, rounds))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("preset", choices=("teams", "ctf"))
    parser.add_argument("--first-seed", type=int, default=11)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--no-comparison", action="store_true", help="only evolve with signals")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    options = parser.parse_args()
    preset, passed = options.preset, 0
    with_signals, without, head_to_head, when_muted = [], [], [], []

    print("seed | seconds | rules, senders | won, lead: veterans | muted | silent team | lead over that one")
    for seed in range(options.first_seed, options.first_seed + options.seeds):
        changes = parse_changes(options.set) | {"seed": seed}
        run = evolve(preset, changes, None)
        team, record = run.champion.bot, run.champion.record
        assert isinstance(team, TeamBot)
        senders = sum(bool(rule.send) for rule in team.rules)
        passed += record.wins >= LEAST_WINS * record.rounds
        with_signals.append(fmean(result.lead for result in run.judging))
        row = [f"{record.wins / record.rounds:.1%}, {with_signals[-1]:+.2f}"]
        if not options.no_comparison:
            veteran = load_bot("veteran")
            pair = [
                lead(preset, changes, each, veteran) for each in (team.muted(team.rules), team) if senders
            ]
            when_muted.append(pair[0] - pair[1] if pair else 0.0)
            silent = evolve(preset, changes | {"vocabulary.signals": 0}, None)
            without.append(fmean(result.lead for result in silent.judging))
            head_to_head.append(lead(preset, changes, team, silent.champion.bot))
            row += [f"{each[-1]:+.2f}" for each in (when_muted, without, head_to_head)]
        print(seed, f"{run.seconds:.0f}", f"{len(team.rules)}, {senders}", *row, sep=" | ", flush=True)

    print(f"{passed} of {options.seeds} seeds win {LEAST_WINS:.0%} against veterans.")
    if len(head_to_head) > 1:
        print(f"Teams with signals lead those without by {estimate(head_to_head):+.2f}.")
        print(f"Against veterans, signals add {difference(with_signals, without):+.2f}.")
        print(f"Muting changes that lead by {estimate(when_muted):+.2f}.")


if __name__ == "__main__":
    main()
