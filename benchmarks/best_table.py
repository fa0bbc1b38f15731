"""The best that Small's vocabulary can do against the hunter, as far as a long local search finds.

Any rule set comes down to a table of 16 situations and an action for each. Each step here races a table
against its 48 neighbours, starting from the hunter's own priorities, until it has won several races running.

    python -m benchmarks.best_table [--rounds N] [--workers N]
"""

import argparse
import contextlib
import itertools
from collections.abc import Iterator, Sequence
from statistics import fmean

from agent.bots import Rule, SmithBot
from agent.vocabulary import PAPER_BEHAVIOURS, PAPER_CONDITIONS, Behaviour, Condition
from benchmarks.strength import strength
from evolution.evaluation.successive_halving import heats_of, race, rounds_in
from evolution.plan import Plan
from evolution.planning import load_plan
from evolution.seeds import Purpose
from evolution.venues.arena import ArenaVenue
from evolution.venues.protocol import Venue
from smith.output.tables import rules_table
from smith.output.terminal import say

Table = tuple[Behaviour, ...]

SITUATIONS = [
    dict(zip(PAPER_CONDITIONS, values, strict=True))
    for values in itertools.product((False, True), repeat=len(PAPER_CONDITIONS))
]
FIRST_ROUNDS, HEATS = 8, 5
MOST_STEPS, STEPS_UNBEATEN = 16, 3


def bot_of(table: Table) -> SmithBot:
    return SmithBot(rules=tuple(Rule(when=when, do=do) for when, do in zip(SITUATIONS, table, strict=True)))


def as_the_hunter(situation: dict[Condition, bool]) -> Behaviour:
    if situation[Condition.ENEMY_VISIBLE]:
        return Behaviour.ENGAGE
    return Behaviour.HEAL if situation[Condition.LOW_HEALTH] else Behaviour.COLLECT


def neighbours(table: Table) -> Iterator[Table]:
    for index, action in itertools.product(range(len(table)), PAPER_BEHAVIOURS):
        if action != table[index]:
            yield (*table[:index], action, *table[index + 1 :])


def winner(tables: Sequence[Table], plan: Plan, venue: Venue, step: int) -> Table:
    """By kills less deaths, on shared seeds. A tie goes to the first."""
    bots, margins = list(map(bot_of, tables)), [dict[int, float]() for _ in tables]

    def play(entrants: list[int], rounds: int) -> dict[int, list[float]]:
        keys = [(each, repeat) for each in entrants for repeat in range(len(margins[each]), rounds)]
        batch = [plan.round(bots[each], Purpose.SEARCH, step, repeat=repeat) for each, repeat in keys]
        for index, result in venue.play(batch):
            each, repeat = keys[index]
            margins[each][repeat] = result.bot.kills - result.bot.deaths
        return {each: [margins[each][repeat] for repeat in range(rounds)] for each in entrants}

    race(heats_of(len(tables), FIRST_ROUNDS, HEATS), play)
    return tables[
        max(range(len(tables)), key=lambda each: (len(margins[each]), fmean(margins[each].values())))
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=1000, help="unseen, for the table that it ends with")
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()
    plan, table = load_plan("smith", {}), tuple(map(as_the_hunter, SITUATIONS))
    assert plan.map is not None
    unbeaten = played = 0
    with contextlib.closing(ArenaVenue(plan.map, options.workers)) as venue:
        for step in range(MOST_STEPS):
            tables = [table, *neighbours(table)]
            best = winner(tables, plan, venue, step)
            played += rounds_in(heats_of(len(tables), FIRST_ROUNDS, HEATS))
            table, unbeaten = best, unbeaten + 1 if best == table else 0
            if unbeaten == STEPS_UNBEATEN:
                break
    say(rules_table(bot_of(table)))
    wins, margin = strength(bot_of(table), options.rounds, options.workers, seed=0)
    say(f"After {played:,} rounds: it wins {wins:.1%} of {options.rounds} unseen, by {margin:+.1f} kills.")


if __name__ == "__main__":
    main()
