"""A bot's margin over OpenArena's bot in the Quake III engine, and whole runs there.

    python -m benchmarks.quake3 judge BOT [--rounds N] [--seed N] [--set KEY=VALUE]...
    python -m benchmarks.quake3 evolve [PRESET] [--seeds N] [--set KEY=VALUE]... [--workers N]

The margin is the damage that a bot deals in a round, less the damage that it takes. CPU time includes the
engines'. `evolve grid` is the paper's experiment.
"""

import argparse
import contextlib
import os
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from agent.bots import load_bot
from benchmarks.strength import estimate
from evolution.planning import load_plan
from evolution.rounds.round import RoundResult
from evolution.run import Progress, finish_run
from evolution.seeds import Purpose
from evolution.settings.toml import parse_changes
from evolution.store.opening import create_run, write_run
from evolution.summary import summarise
from evolution.venues.quake3.venue import Quake3Venue
from evolution.venues.retry import play_until_valid
from smith.cli import tune_interpreter
from smith.venues import VenueChoice, open_venue

MOST_SEARCH_SECONDS = 600


def verdict(results: Sequence[RoundResult]) -> tuple[bool, str]:
    """Whether the 95% interval (Student's t) lies above zero, and the figures."""
    bots = [result.bot for result in results]
    margins = [bot.damage_dealt - bot.damage_taken for bot in bots]
    margin = estimate(margins)
    return margin.low > 0, (
        f"margin {margin:+.0f} over {len(bots)} rounds: "
        f"dealt {fmean(bot.damage_dealt for bot in bots):.0f}, "
        f"taken {fmean(bot.damage_taken for bot in bots):.0f}, "
        f"kills {fmean(bot.kills for bot in bots):.1f} to {fmean(bot.deaths for bot in bots):.1f}, "
        f"ahead in {sum(margin > 0 for margin in margins)}"
    )


def judge(name: str, changes: Mapping[str, Any], rounds: int, workers: int | None) -> bool:
    plan, bot = load_plan("grid", changes), load_bot(name)
    results: dict[int, RoundResult] = {}
    with contextlib.closing(Quake3Venue(plan, workers)) as venue:
        planned = [plan.round(bot, Purpose.DUEL, repeat=repeat) for repeat in range(rounds)]
        play_until_valid(venue, planned, results.__setitem__)
    ordered = [results[index] for index in range(rounds)]
    wins, figures = verdict(ordered)
    print(f"{name} against {plan.experiment.opponent}: {figures}")
    for slot in range(2):
        print(f"  in slot {slot}: {verdict(ordered[slot::2])[1]}")
    return wins


def evolve(preset: str, changes: Mapping[str, Any], workers: int | None) -> bool:
    """Whether its search, with the recording before it, was quick enough."""
    plan, started, before = load_plan(preset, changes), time.perf_counter(), cpu_seconds()
    searched: list[float] = []

    def on_progress(progress: Progress) -> None:
        if progress.purpose is not Purpose.SEARCH and not searched:
            searched.append(time.perf_counter() - started)

    with tempfile.TemporaryDirectory() as name:
        with open_venue(VenueChoice(workers), plan) as (venue, site):
            create_run(Path(name), plan, site)
            with write_run(Path(name)) as store:
                finish_run(store, venue, on_progress)
                assert store.champion is not None
                judging = [stored.result for stored in store.rounds(Purpose.JUDGING, store.champion)]
        generations = summarise(Path(name)).generations
    whole = time.perf_counter() - started
    # Sides alternate between generations, so it takes two to compare.
    first, last = (fmean(each.mean for each in pair) for pair in (generations[:2], generations[-2:]))
    print(
        f"seed {plan.experiment.seed}: mean fitness {first:.0f} to {last:.0f}; "
        f"champion's {verdict(judging)[1]}\n"
        f"  recording and search ({plan.search_rounds} rounds) {searched[0]:.0f} s; with the play-off "
        f"({plan.all_rounds} rounds) {whole:.0f} s, CPU {cpu_seconds() - before:.0f} s",
        flush=True,
    )
    return searched[0] <= MOST_SEARCH_SECONDS


def cpu_seconds() -> float:
    """An engine counts once it has been closed."""
    times = os.times()
    return times.user + times.system + times.children_user + times.children_system


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("task", choices=["judge", "evolve"])
    parser.add_argument("name", nargs="?", default="quake3", help="a bot to judge, or a preset to run")
    parser.add_argument("--rounds", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1, help="the first, if there are several")
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()

    tune_interpreter()
    passed = True
    for seed in range(options.seed, options.seed + options.seeds):
        changes = parse_changes(options.set) | {"engine": "quake3", "seed": seed}
        if options.task == "judge":
            passed &= judge(options.name, changes, options.rounds, options.workers)
        else:
            passed &= evolve(options.name, changes, options.workers)
    return 0 if passed else 1


if __name__ == "__main__":
    raise SystemExit(main())
