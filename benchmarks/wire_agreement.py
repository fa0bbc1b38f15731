"""The same match in process and through the mock server: do the damage rates agree?

    python -m benchmarks.wire_agreement [--map MAP] [--rounds N] [--speed X]
    python -m benchmarks.wire_agreement --run RUN [--bridge pogamut --mocks N]
    python -m benchmarks.wire_agreement --mode tdm|ctf [--team-size N] [--bots TEAM TEAM]

With --run, a run's champion plays that run's opponent, on its map and under its rules. Each mock is a
process of its own, and the client learns the map from its handshake and a survey alone. Exits with 1 unless
each side's ratio has its 95% interval inside the bounds. In capture the flag, so must that of the captures.
"""

import argparse
import contextlib
import sys
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.stats import bootstrap

from agent.bots import Bot, HybridBot, load_bot
from benchmarks.mocks import mock_server
from bridge.game.teams import MAX_TEAM_SIZE, Mode
from bridge.gamebots.connection import Server
from bridge.gamebots.direct import DirectLink
from bridge.gamebots.link import BotLink, JoinSettings
from bridge.maps.load import DEFAULT_MAP, load_map
from evolution.planning import load_plan
from evolution.rounds.round import GameRules, Round, RoundResult
from evolution.rounds.server_options import Bridge, ServerOptions
from evolution.venues.arena import ArenaVenue
from evolution.venues.protocol import Venue
from evolution.venues.retry import play_until_valid
from evolution.venues.server.loadout import needs_floors
from evolution.venues.server.venue import ServerVenue
from smith.options.teams import ModeName, preset_for
from smith.output.terminal import set_up_output
from smith.workflows.connect import open_access

BOUNDS = (0.85, 1.15)
WIDER_BOUNDS = (0.8, 1.2)  # for grids and teams
ARENA_ROUNDS_PER_LIVE_ROUND = 20  # they cost next to nothing, and narrow the interval
STOCK_SECONDS = 300.0
DIRECT_SPEED = 30.0

Rates = NDArray[np.float64]


class Pairing(NamedTuple):
    names: Sequence[str]
    map_name: str
    round: Round


def choose_duel(options: argparse.Namespace) -> Pairing:
    if options.run is None:
        names, map_name, rules, seconds = options.bots, DEFAULT_MAP, GameRules(), STOCK_SECONDS
        bot, opponent = map(load_bot, names)
        if options.mode is not ModeName.DM:
            preset = load_plan(preset_for(options.mode), {}).experiment
            map_name, rules = preset.map, preset.game.model_copy(update={"team_size": options.team_size})
        teams = rules.teams_of(bot, opponent)
    else:
        plan, champion = load_plan(options.run, {}), load_bot(options.run)
        experiment = plan.experiment
        names, map_name = [champion.kind, experiment.opponent], experiment.map
        rules, seconds = experiment.game, experiment.seconds
        teams = rules.teams_of(champion, plan.opponent)
    return Pairing(names, options.map or map_name, Round(teams, options.seconds or seconds, rules, seed=0))


def play(venue: Venue, rounds: Sequence[Round]) -> list[RoundResult]:
    results: list[RoundResult] = []
    with contextlib.closing(venue):
        play_until_valid(venue, rounds, lambda _, result: results.append(result))
    return results


def open_mocks(stack: contextlib.ExitStack, duel: Pairing, options: argparse.Namespace) -> list[ServerVenue]:
    speed = options.speed or (
        1.0 if options.bridge is Bridge.POGAMUT else DIRECT_SPEED / len(duel.round.teams[0])
    )
    servers = [
        stack.enter_context(mock_server(duel.map_name, speed, seed, duel.round.rules))
        for seed in range(options.mocks)
    ]
    access = stack.enter_context(open_access(str(servers[0].address), ServerOptions(options.bridge)))

    def join(server: Server, name: str, terms: JoinSettings) -> BotLink:
        direct = options.direct_opponent and int(name.removeprefix("Smith_")) > len(duel.round.teams[0])
        return (DirectLink if direct else access.join)(server, name, terms)

    venues = [ServerVenue(server, join) for server in servers]
    venues[0].warm_up()
    if needs_floors(duel.round.bot, duel.round.opponent):
        venues[0].survey()  # the others find it in the cache
    return venues


def rates(results: Sequence[RoundResult], count: str) -> Rates:
    """In a game minute: a row for each of the two sides, a column for each round."""
    totals = np.array([(getattr(result.bot, count), getattr(result.opponent, count)) for result in results])
    return totals.T / [result.game_seconds / 60 for result in results]


def decisions(bot: Bot, results: Sequence[RoundResult]) -> float:
    """In an average round. A stock bot counts none, and a hybrid's grid rules count some twice."""
    counted = len(bot.rules) if isinstance(bot, HybridBot) else None
    return float(np.mean([sum(result.bot.rule_usage[:counted]) for result in results]))


def report(name: str, wire: Rates, arena: Rates, bounds: tuple[float, float]) -> bool:
    def ratio(wire: Rates, arena: Rates, axis: int = -1) -> Rates:
        return wire.mean(axis) / arena.mean(axis)

    low, high = bootstrap((wire, arena), ratio, method="percentile", random_state=0).confidence_interval
    lowest, highest = bounds
    agrees = bool(low >= lowest and high <= highest)
    print(
        f"{name:12} {arena.mean():7.2f} {wire.mean():7.2f}  {ratio(wire, arena):.3f} "
        f"({low:.3f} to {high:.3f})  {'inside' if agrees else 'NOT inside'} {lowest} to {highest}"
    )
    return agrees


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--map", help="a built-in map, a map file or a .navmesh")
    who = parser.add_mutually_exclusive_group()
    who.add_argument("--bots", nargs=2, default=["hunter", "veteran"], metavar="BOT")
    who.add_argument("--run", help="a finished run's folder")
    parser.add_argument("--mode", type=ModeName, default="dm", choices=list(ModeName), help="unless --run")
    parser.add_argument("--team-size", type=int, default=MAX_TEAM_SIZE, choices=range(1, MAX_TEAM_SIZE + 1))
    parser.add_argument("--rounds", type=int, default=40, help="through the mocks, in all")
    parser.add_argument("--seconds", type=float, help=f"default: the run's, or {STOCK_SECONDS:g}")
    parser.add_argument("--bridge", type=Bridge, default="direct", choices=[Bridge.DIRECT, Bridge.POGAMUT])
    parser.add_argument(
        "--direct-opponent",
        action="store_true",
        help="keep the opponent off Pogamut, whose navigation would make it another opponent",
    )
    parser.add_argument("--mocks", type=int, default=1, help="how many play at once")
    parser.add_argument(
        "--speed",
        type=float,
        help=f"the mocks': {DIRECT_SPEED:g} over a team's size, for Pogamut 1. Lower it on a busy machine",
    )
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    set_up_output()
    duel = choose_duel(options)
    bot, opponent = duel.round.bot, duel.round.opponent
    rounds = [
        replace(
            duel.round,
            seed=seed,
            side=0 if options.direct_opponent and duel.round.rules.is_duel else seed % 2,
        )
        for seed in range(options.rounds * ARENA_ROUNDS_PER_LIVE_ROUND)
    ]
    arena = play(ArenaVenue(load_map(duel.map_name)), rounds)
    with contextlib.ExitStack() as stack, ThreadPoolExecutor(options.mocks) as pool:
        venues = open_mocks(stack, duel, options)
        shares = [[rounds[n] for n in part] for part in np.array_split(range(options.rounds), options.mocks)]
        started, worked = time.perf_counter(), time.process_time()
        wire = [result for results in pool.map(play, venues, shares) for result in results]
        wall, work = time.perf_counter() - started, time.process_time() - worked

    game_seconds = options.rounds * duel.round.seconds
    batches = (
        len(duel.round.teams[0]) * game_seconds * (1 / bot.decision_period + 1 / opponent.decision_period)
    )
    print(f"{venues[0].map_name}: {len(wire)} rounds through the mock and {len(arena)} in process")
    print(f"{game_seconds / wall:.0f} game seconds a second; a batch cost {work / batches * 1000:.2f} ms")
    if in_process := decisions(bot, arena):
        print(f"{duel.names[0]} answered {decisions(bot, wire) / in_process:.1%} of its batches")
    bounds = WIDER_BOUNDS if needs_floors(bot, opponent) or not duel.round.rules.is_duel else BOUNDS
    counts = {"Damage": "damage_dealt"} | (
        {"Captures": "captures"} if duel.round.rules.mode == Mode.CTF else {}
    )
    verdicts = []
    for title, count in counts.items():
        print(f"{title} a minute: in process, through the mock, and their ratio with its 95% interval")
        rows = zip(duel.names, rates(wire, count), rates(arena, count), strict=True)
        verdicts += [report(*row, bounds) for row in rows]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
