"""Compiling the game once, on two cores, before the test processes start. Otherwise each of them would."""

import contextlib
from concurrent.futures import ProcessPoolExecutor

from agent.bots import PolicyBot, load_bot
from arena.mock.warm_up import warm_up
from arena.players.recorder import record_frames
from arena.rounds import BotMatch, PreparedMap
from bridge.errors import UnreachableError
from bridge.game.weapons_and_items import Weapon
from bridge.maps.load import load_map
from bridge.quake3.installation import find_installation
from evolution.venues.quake3.match import Match, Quake3Map


def compile_for(map_name):
    stage, idle = PreparedMap(load_map(map_name)), load_bot("idle")
    policy = PolicyBot(new_policy=lambda: lambda _: 0, observes="vector")
    BotMatch(stage, [idle, idle], seed=0).play(1)
    BotMatch(stage, [policy, idle], seed=0).play(1)
    warm_up(stage)
    if not stage.map.height:
        record_frames(BotMatch(stage, [idle, idle], seed=0), seconds=1)
        with contextlib.suppress(UnreachableError):
            find_installation()
            Match(Quake3Map(stage.map), [idle], Weapon.LINK_GUN, seed=0).warm_up()


if __name__ == "__main__":
    with ProcessPoolExecutor(2) as pool:
        list(pool.map(compile_for, ["columns", "gallery"]))
