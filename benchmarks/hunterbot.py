"""A bot against Pogamut's own HunterBot, unmodified, on several mock servers at once.

    python -m benchmarks.hunterbot [BOT] [--map MAP] [--mocks N] [--seconds S] [--bridge direct|pogamut]

It takes as long as the game does, since Pogamut's timers follow the wall clock. HunterBot's jar must lie with
Pogamut's. Exits with 1 if Pogamut could not parse a line, or if `hunter` takes too few or too many kills.
"""

import argparse
import contextlib
import functools
import string
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from agent.bots import load_bot
from benchmarks.mocks import mock_server
from bridge.gamebots.direct import DirectLink
from bridge.maps.load import DEFAULT_MAP
from bridge.pogamut import HUNTER_BOT, Client, Pogamut, PogamutLink, find_installation
from evolution.rounds.opponents import External
from evolution.rounds.round import Duel, GameRules, Round, RoundResult
from evolution.stats.scorecard import Scorecard, wilson_interval
from evolution.venues.retry import play_all
from evolution.venues.server.bot_client import warm_up
from evolution.venues.server.venue import ServerVenue
from smith.output.tables import record_lines
from smith.output.terminal import set_up_output

LOWEST_SHARE, HIGHEST_SHARE = 0.45, 0.65
ENOUGH_KILLS = 200


def play(venue: ServerVenue, round_: Round) -> RoundResult:
    return play_all(venue, [round_])[0]


def describe(hunter: Client, result: RoundResult) -> str:
    """The distance and the pickups are by Pogamut's own count."""
    stats = hunter.agent.getController().getStats()
    collected = {kind.name(): count for kind, count in stats.getItemsByCategoryCollected().items()}
    return (
        f"ran {stats.getTravelledDistance():,.0f} UU, took {collected.get('WEAPON', 0)} weapons, "
        f"killed {result.opponent.kills}, died {result.opponent.deaths}; {hunter.ending() or 'still playing'}"
    )


def report_warnings(hunters: list[Client]) -> bool:
    """Whether Pogamut understood everything that the mock wrote."""
    warnings = [warning for hunter in hunters for warning in hunter.warnings()]
    unparsed = Counter(warning.text for warning in warnings if warning.from_lexer)
    print(f"Parse warnings: {unparsed.total()}", *unparsed, sep="\n  ")
    categories = Counter(warning.category.rstrip(string.digits) for warning in warnings)
    print("Latest warnings by category:", dict(categories))
    return not unparsed


def report_share(name: str, card: Scorecard) -> bool:
    """Whether the share is as it must be. Only that of `hunter` has bounds."""
    print(f"{name} against HunterBot:", *record_lines(card), sep="\n  ")
    ours, kills = int(card.kills.bot), int(sum(card.kills))
    if kills:
        low, high = wilson_interval(ours, kills)
        print(f"  {ours} of {kills} kills: {ours / kills:.1%} (95% interval {low:.1%} to {high:.1%})")
    if name != "hunter":
        return True
    fair = kills >= ENOUGH_KILLS and LOWEST_SHARE <= ours / kills <= HIGHEST_SHARE
    print(
        f"  {'Inside' if fair else 'NOT inside'} {LOWEST_SHARE} to {HIGHEST_SHARE} of {ENOUGH_KILLS} or more"
    )
    return fair


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("bot", nargs="?", default="hunter", metavar="BOT")
    parser.add_argument("--map", default=DEFAULT_MAP, help="a built-in map, a map file or a .navmesh")
    parser.add_argument("--mocks", type=int, default=8, help="each plays one round")
    parser.add_argument("--seconds", type=float, default=600.0)
    parser.add_argument("--bridge", choices=["direct", "pogamut"], default="direct", help="for BOT")
    parser.add_argument("--seed", type=int, default=0, help="of the first mock")
    options = parser.parse_args()
    set_up_output()
    bot, seeds = load_bot(options.bot), range(options.seed, options.seed + options.mocks)
    installation = find_installation()
    warm_up()

    with ThreadPoolExecutor(options.mocks) as pool, contextlib.ExitStack() as stack:
        servers = [stack.enter_context(mock_server(options.map, seed=seed)) for seed in seeds]
        pogamut = stack.enter_context(Pogamut(installation))
        join = functools.partial(PogamutLink, pogamut) if options.bridge == "pogamut" else DirectLink
        hunters = [pogamut.host_bot(HUNTER_BOT, one.address.host, one.address.bot_port) for one in servers]
        venues = [stack.enter_context(contextlib.closing(ServerVenue(server, join))) for server in servers]
        rounds = [Duel(bot, External(), options.seconds, GameRules(), seed) for seed in seeds]
        results = list(pool.map(play, venues, rounds))
        fair = report_share(options.bot, Scorecard.of(results))
        print(f"HunterBot in each round of {options.seconds:g} s on {venues[0].map_name}:")
        for hunter, result in zip(hunters, results, strict=True):
            print(f"  {describe(hunter, result)}")
        understood = report_warnings(hunters)
    return 0 if fair and understood else 1


if __name__ == "__main__":
    sys.exit(main())
