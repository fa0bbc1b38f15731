"""What four against four costs beside a duel, and what a duel costs beside another checkout's.

    python -m benchmarks.team_speed [--against CHECKOUT]

It wants an idle machine. All times are the best of several, taken in turns.
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path

from agent.bots import Bot, Rule, SmithBot, load_bot
from agent.vocabulary import Behaviour, Condition
from arena.rounds import PreparedMap, play_round
from bridge.game.teams import Mode
from bridge.maps.load import load_map

MOST_TIMES_A_DUEL = 6
LEAST_DUEL_PACE = 0.95
TRIALS, ROUNDS, SECONDS = 7, 10, 600.0
GAMES = (("foundry", Mode.TDM), ("forts", Mode.CTF), ("towers", Mode.TDM))
SEARCH_PACE = """
from benchmarks.runs import NO_FINAL, evolve
evolve("smith", {**NO_FINAL, "generations": 1}, 1)
run = evolve("smith", NO_FINAL, 1)
print(run.summary.game_seconds / run.seconds)
"""


def looking_at_mates() -> Bot:
    """The worst case. The arena looks for the mates only of a bot that can use them, and a veteran cannot."""
    champion = load_bot("champion")
    assert isinstance(champion, SmithBot)
    rule = Rule(when={Condition.OUTNUMBERED: True, Condition.LOW_HEALTH: True}, do=Behaviour.FALL_BACK)
    return champion.model_copy(update={"rules": (rule, *champion.rules)})


def seconds_for(stage: PreparedMap, bot: Bot, players: int, mode: Mode) -> float:
    bots, started = [bot] * players, time.perf_counter()
    for seed in range(ROUNDS):
        play_round(stage, bots, SECONDS, seed, weapon_stay=True, mode=mode)
    return time.perf_counter() - started


def search_pace(checkout: Path) -> float:
    settings = os.environ | {"PYTHONPATH": str(checkout)}
    return float(subprocess.check_output([sys.executable, "-c", SEARCH_PACE], cwd=checkout, env=settings))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", type=Path, metavar="CHECKOUT")
    other = parser.parse_args().against
    for label, bot in (("Veterans", load_bot("veteran")), ("Bots that watch mates", looking_at_mates())):
        for name, mode in GAMES:
            stage = PreparedMap(load_map(name))
            times = [
                (seconds_for(stage, bot, 2, Mode.DM), seconds_for(stage, bot, 8, mode)) for _ in range(TRIALS)
            ]
            duel, teams = map(min, zip(*times, strict=True))
            game = f"{mode.name.lower()} on {name}"
            print(f"{label}, {game}: {teams / duel:.2f} times a duel (at most {MOST_TIMES_A_DUEL})")
    if other:
        here = Path(__file__).resolve().parents[1]
        paces = [(search_pace(here), search_pace(other.resolve())) for _ in range(TRIALS)]
        ours, theirs = map(max, zip(*paces, strict=True))
        print(
            f"The search `smith` has {ours / theirs:.2f} of that checkout's pace (at least {LEAST_DUEL_PACE})"
        )


if __name__ == "__main__":
    main()
