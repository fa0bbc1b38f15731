"""Whether a night pays. A second arena stands for the server.

    python -m benchmarks.night [--first-seed N] [--seeds N] [--evening BOT] [--server unlike|same]
                               [--set KEY=VALUE]... [--workers N] [--keep FOLDER]

For each seed, the evening's bot is the champion of `smith evolve` on `duel`, unless --evening names one.
The `unlike` server deals its items by lot and has an opponent that the search's arena never meets. The `same`
server is that arena itself, with `hunter`. `smith evolve night` and plain `smith evolve --from` each get 240
two-minute rounds there, and then every bot plays the same unseen rounds. --keep keeps the evening's runs.
"""

import argparse
import contextlib
import tempfile
from collections.abc import Generator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

from scipy import stats

from agent.bots import Bot, Rule, SmithBot, load_bot
from agent.vocabulary import Behaviour, Condition
from arena.rounds import RULES_VERSION
from bridge.maps.load import load_map
from bridge.maps.model import Map
from evolution.plan import Plan
from evolution.planning import load_plan
from evolution.rounds.round import Duel, GameRules, Round, RoundResult
from evolution.rounds.sites import Site
from evolution.run import finish_run
from evolution.settings.toml import parse_changes
from evolution.store.opening import create_run, write_run
from evolution.summary import Summary, summarise
from evolution.venues.arena import ArenaVenue
from evolution.venues.protocol import Venue
from smith.cli import tune_interpreter

MAP = "duel"
ROUNDS, SECONDS = 240, 120.0
PLAIN_GENERATIONS = 23  # of 10 rounds, and 10 for its play-off and judging
UNSEEN_ROUNDS = 200


def _rules(*rules: tuple[dict[Condition, bool], Behaviour], skill: int) -> SmithBot:
    return SmithBot(rules=tuple(Rule(when=when, do=do) for when, do in rules), skill=skill)


_SEEN, _ARMED = Condition.ENEMY_VISIBLE, Condition.GOOD_WEAPON
# Seeds take these in turn. None is a sparring partner, and none has the skill that the night is told.
HIDDEN_OPPONENTS: Mapping[str, Bot] = {
    "chimera": load_bot("chimera").model_copy(update={"skill": 7}),
    "camper": _rules(({_ARMED: False}, Behaviour.FETCH_WEAPON), ({}, Behaviour.CAMP), skill=7),
    "charger": _rules(
        ({_ARMED: False}, Behaviour.FETCH_WEAPON),
        ({_SEEN: True}, Behaviour.CHARGE),
        ({}, Behaviour.COLLECT),
        skill=6,
    ),
    "strafer": _rules(
        ({_ARMED: False}, Behaviour.FETCH_WEAPON),
        ({Condition.LOW_HEALTH: True}, Behaviour.FETCH_HEALTH),
        ({_SEEN: True}, Behaviour.STRAFE),
        ({}, Behaviour.FETCH_ARMOR),
        skill=6,
    ),
}


class StandInServer(Venue):
    """An arena that plays its own opponent and, as a server does, draws its own seeds."""

    live = True

    def __init__(self, arena: ArenaVenue, opponent: Bot, dice: Random) -> None:
        self.map_name = arena.map_name
        self.rounds_played = 0
        self._arena = arena
        self._opponent = opponent
        self._dice = dice

    def play(self, rounds: Sequence[Round]) -> Generator[tuple[int, RoundResult], None, None]:
        self.rounds_played += len(rounds)
        return self._arena.play([self._own(each) for each in rounds])

    def _own(self, round_: Round) -> Round:
        assert isinstance(round_, Duel)
        return replace(round_, opponent=self._opponent, seed=self._dice.getrandbits(63))


class SeedResult(NamedTuple):
    leads: dict[str, float]  # each bot's, in kills a round
    summary: Summary  # of the night


def with_items_by_lot(game_map: Map, dice: Random) -> Map:
    """Each spot gets any of the map's items, so some kinds move, some double and some are missing."""
    items = tuple(
        dice.choice(game_map.items).model_copy(update={"position": spot.position}) for spot in game_map.items
    )
    return game_map.model_copy(update={"items": items})


def run(folder: Path, plan: Plan, venue: Venue, arena: Venue | None = None) -> Summary:
    if not folder.exists():
        create_run(folder, plan, Site(map_name=MAP, rules_version=RULES_VERSION))
    with write_run(folder) as store:
        finish_run(store, venue, arena=arena)
    return summarise(folder)


def lead(bot: Bot, server: Venue) -> float:
    duels = [Duel(bot, bot, SECONDS, GameRules(), 0, swapped=n % 2 == 1) for n in range(UNSEEN_ROUNDS)]
    return fmean(result.bot.kills - result.opponent.kills for _, result in server.play(duels))


def measure(seed: int, server_kind: str, copy: ArenaVenue, options: argparse.Namespace) -> SeedResult:
    game_map, opponent, told = load_map(MAP), load_bot("hunter"), "hunter"
    if server_kind == "unlike":
        game_map = with_items_by_lot(game_map, Random(f"items {seed}"))
        opponent, told = list(HIDDEN_OPPONENTS.values())[seed % len(HIDDEN_OPPONENTS)], "external"
    with (
        tempfile.TemporaryDirectory() as name,
        contextlib.closing(ArenaVenue(game_map, options.workers)) as real,
    ):
        evening = options.evening or str(Path(options.keep or name, f"evening-{seed}"))
        if not options.evening:
            run(
                Path(evening),
                load_plan("smith", {"seed": seed, "map": MAP, "playoff.judging_rounds": 1}),
                copy,
            )
        shared: dict[str, Any] = {"seed": seed, "from_run": evening, "opponent": told, "seconds": SECONDS}
        night = load_plan("night", shared | parse_changes(options.set), live=True)
        plans = {"morning": night.model_copy(update={"surveyed_map": load_map(MAP)})}
        if not options.evening:
            plans["plain"] = load_plan(evening, shared | {"generations": PLAIN_GENERATIONS}, live=True)
        bots, summaries = {"evening": load_bot(evening), "shipped": load_bot("champion")}, {}
        for kind, plan in plans.items():
            server = StandInServer(real, opponent, Random(f"{kind} {seed}"))
            summaries[kind] = run(Path(name, kind), plan, server, copy)
            assert server.rounds_played <= ROUNDS == plan.all_rounds
            bots[kind] = load_bot(str(Path(name, kind)))
        leads = {
            kind: lead(bot, StandInServer(real, opponent, Random(f"unseen {seed}")))
            for kind, bot in bots.items()
        }
    return SeedResult(leads, summaries["morning"])


def tell(server_kind: str, results: Sequence[SeedResult]) -> bool:
    """Print the figures, and return whether they meet the targets."""
    print(f"The {server_kind} server, {len(results)} seeds. Mean leads in kills a round:")
    print(*(f"  {kind} {fmean(each.leads[kind] for each in results):+.2f}" for kind in results[0].leads))
    met = True
    for other in (kind for kind in results[0].leads if kind != "morning"):
        gains = [each.leads["morning"] - each.leads[other] for each in results]
        low, high = stats.ttest_1samp(gains, 0).confidence_interval() if any(gains) else (0, 0)
        print(f"  over {other}: {fmean(gains):+.2f} ({low:+.2f} to {high:+.2f}), worst {min(gains):+.2f}")
        if other != "shipped":
            met &= low > 0 if server_kind == "unlike" else fmean(gains) >= 0
    told = [
        (each.summary.night.gain, each.leads["morning"] - each.leads["evening"])
        for each in results
        if each.summary.night and each.summary.night.gain
    ]
    held = sum(gain.interval.low <= true <= gain.interval.high for gain, true in told)
    print(f"  {len(told)} nights named a new champion, and {held} of their intervals held its unseen gain.")
    if told:
        print(f"  They reported {fmean(gain.mean - true for gain, true in told):+.2f} more than that gain.")
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--evening", metavar="BOT")
    parser.add_argument("--server", choices=("unlike", "same"), action="append")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    parser.add_argument("--workers", type=int)
    parser.add_argument("--keep", type=Path, metavar="FOLDER")
    options = parser.parse_args()
    tune_interpreter()

    met = True
    with contextlib.closing(ArenaVenue(load_map(MAP), options.workers)) as copy:
        for server_kind in options.server or ("unlike", "same"):
            results = []
            for seed in range(options.first_seed, options.first_seed + options.seeds):
                results.append(measure(seed, server_kind, copy, options))
                leads = (f"{kind} {value:+.2f}" for kind, value in results[-1].leads.items())
                print(server_kind, f"seed {seed}", *leads, sep=" | ", flush=True)
            met &= tell(server_kind, results)
    return 0 if met else 1


if __name__ == "__main__":
    raise SystemExit(main())
