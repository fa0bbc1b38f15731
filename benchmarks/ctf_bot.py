"""A team against a team of Pogamut's example CTF bot, unmodified, on several mock servers at once.

    python -m benchmarks.ctf_bot [TEAM] [--team-size N] [--map MAP] [--mocks N] [--seconds S]

It takes as long as the game does, since Pogamut's timers follow the wall clock. A jar with the example must
lie with Pogamut's. The teams change sides from mock to mock. Exits with 1 if Pogamut could not parse a line,
if one of its bots stopped, or if they captured no flag from `idle`.
"""

import argparse
import contextlib
import functools
import sys
from concurrent.futures import ThreadPoolExecutor

from agent.bots import load_bot
from benchmarks.hunterbot import play, report_warnings
from benchmarks.mocks import mock_server
from bridge.game.teams import MAX_TEAM_SIZE, TEAM_NAMES, Mode
from bridge.gamebots.connection import Server
from bridge.gamebots.direct import DirectLink
from bridge.pogamut import Client, Pogamut, PogamutLink, find_installation
from evolution.rounds.opponents import External
from evolution.rounds.round import GameRules, Round
from evolution.stats.scorecard import Scorecard
from evolution.venues.server.bot_client import warm_up
from evolution.venues.server.venue import ServerVenue
from smith.output.tables import record_lines
from smith.output.terminal import set_up_output

CTF_BOT = "pogamut.ctfbot.CTFBot"
# With two mates or more, the example takes FLG's `Holder None` for one of them, and dies of a null pointer.
SAFE_TEAM_SIZE = 2
EXAMPLES_SKILL = 5  # as its own `main` has it


def host(pogamut: Pogamut, server: Server, team: int, options: argparse.Namespace) -> Client:
    parameters = pogamut.new(f"{options.bot_class}Params")
    parameters.setSkillLevel(options.skill)
    parameters.setTeam(team)
    address = server.address
    return pogamut.host_bot(options.bot_class, address.host, address.bot_port, parameters=parameters)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("team", nargs="?", default="veteran", metavar="TEAM")
    parser.add_argument("--team-size", type=int, default=SAFE_TEAM_SIZE, choices=range(1, MAX_TEAM_SIZE + 1))
    parser.add_argument("--map", default="forts", help="one with flag bases")
    parser.add_argument("--mocks", type=int, default=2, help="each plays one round")
    parser.add_argument("--seconds", type=float, default=600.0)
    parser.add_argument("--bridge", choices=["direct", "pogamut"], default="direct", help="for TEAM")
    parser.add_argument("--seed", type=int, default=0, help="of the first mock")
    parser.add_argument("--skill", type=int, default=EXAMPLES_SKILL, help="of the example's bots")
    parser.add_argument("--bot-class", default=CTF_BOT, help="if your copy is in another package")
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    set_up_output()
    rules = GameRules(mode=Mode.CTF, team_size=options.team_size, weapon_stay=True)
    teams = rules.teams_of(load_bot(options.team), External())
    seeds = range(options.seed, options.seed + options.mocks)
    installation = find_installation()
    warm_up()

    with ThreadPoolExecutor(options.mocks) as pool, contextlib.ExitStack() as stack:
        servers = [stack.enter_context(mock_server(options.map, seed=seed, rules=rules)) for seed in seeds]
        pogamut = stack.enter_context(Pogamut(installation))
        join = functools.partial(PogamutLink, pogamut) if options.bridge == "pogamut" else DirectLink
        hosted = [
            host(pogamut, server, seed % 2, options)
            for seed, server in zip(seeds, servers, strict=True)
            for _ in range(options.team_size)
        ]
        venues = [stack.enter_context(contextlib.closing(ServerVenue(server, join))) for server in servers]
        results = list(pool.map(play, venues, [Round(teams, options.seconds, rules, seed) for seed in seeds]))
        print(f"{options.team} against CTFBot:", *record_lines(Scorecard.of(results)), sep="\n  ")
        print(f"CTFBot in each round of {options.seconds:g} s on {venues[0].map_name}:")
        for seed, result in zip(seeds, results, strict=True):
            theirs = result.opponent
            print(
                f"  as {TEAM_NAMES[seed % 2]}: took the flag {theirs.flag_grabs} times, captured "
                f"{theirs.captures} to our {result.bot.captures}, killed {theirs.kills}, died {theirs.deaths}"
            )
        endings = [ending for bot in hosted if (ending := bot.ending())]
        print(f"Bots that stopped: {len(endings)}", *endings, sep="\n  ")
        understood = report_warnings(hosted)
    captures = options.team != "idle" or any(result.opponent.captures for result in results)
    return 0 if understood and captures and not endings else 1


if __name__ == "__main__":
    sys.exit(main())
