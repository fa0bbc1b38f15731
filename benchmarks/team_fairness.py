"""Whether the team modes are fair, and the stock bots play them soundly, four a side for ten minutes.

    python -m benchmarks.team_fairness [--rounds N] [CTF_MAP]...

Without maps it plays team deathmatch on every built-in map, and capture the flag on `forts`.
"""

import argparse
from concurrent.futures import ThreadPoolExecutor

from agent.bots import load_bot
from arena.rounds import PreparedMap
from bridge.errors import InputError
from bridge.game.teams import Mode
from bridge.maps.load import BUILT_IN_NAMES, check_mode, load_map
from evolution.rounds.round import GameRules, Round, RoundResult
from evolution.stats.scorecard import wilson_interval
from evolution.venues.arena import play_in_arena

SECONDS = 600.0
BASELINE_SHARE = 10  # it has a tenth as many rounds


def play(stage: PreparedMap, mode: Mode, blue: str, rounds: int) -> list[RoundResult]:
    rules = GameRules(mode=mode, weapon_stay=True)
    teams = rules.teams_of(load_bot("veteran"), load_bot(blue))
    with ThreadPoolExecutor(2) as pool:
        return list(
            pool.map(lambda seed: play_in_arena(stage, Round(teams, SECONDS, rules, seed)), range(rounds))
        )


def report(name: str, mode: Mode, rounds: int) -> None:
    game_map = load_map(name)
    try:
        check_mode(game_map, mode)
    except InputError as error:
        print(error)
        return
    stage = PreparedMap(game_map)
    even = play(stage, mode, "veteran", rounds)
    uneven = play(stage, mode, "hunter", max(1, rounds // BASELINE_SHARE))
    red, decided = sum(each.lead > 0 for each in even), sum(each.lead != 0 for each in even)
    low, high = wilson_interval(red, max(1, decided))
    captures = [(each.bot.captures or 0) + (each.opponent.captures or 0) for each in even]
    print(
        game_map.title,
        mode.name.lower(),
        f"{red / max(1, decided):.1%} ({low:.0%} to {high:.0%}) of {decided}",
        f"{sum(map(bool, captures)) / rounds:.0%}, {sum(captures) / rounds:.1f}" if mode == Mode.CTF else "",
        f"{sum(each.lead > 0 for each in uneven) / len(uneven):.0%}",
        sep=" | ",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("maps", nargs="*", metavar="CTF_MAP")
    parser.add_argument("--rounds", type=int, default=400)
    options = parser.parse_args()
    print("map | mode | red's share of decided rounds | rounds with a capture, captures | beat hunters")
    for name in () if options.maps else BUILT_IN_NAMES:
        report(name, Mode.TDM, options.rounds)
    for name in options.maps or ["forts"]:
        report(name, Mode.CTF, options.rounds)


if __name__ == "__main__":
    main()
