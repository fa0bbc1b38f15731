"""Whether Pogamut's own HunterBot, unmodified, rides a map's lifts and collects items on all its floors.

    python -m benchmarks.hunterbot_floors MAP [--mocks N] [--seconds S]

Each HunterBot is alone on a mock at speed 1. The baseline is our port `hunter`, alone in the same game. Exits
with 1 if the HunterBots miss a lift or a floor, or if Pogamut could not parse a line.
"""

import argparse
import contextlib
import itertools
import sys
import time
from collections import Counter
from collections.abc import Sequence

from agent.bots import load_bot
from arena.mock.network import LOOPBACK, serving
from arena.mock.server import MockServer
from arena.physics.sweep import NO_LIFT, lift_at
from arena.state import Body, HeightLevel, has_height
from benchmarks.hunterbot import report_warnings
from bridge.game.constants import BODY_HALF_HEIGHT, STEP_HEIGHT
from bridge.maps.load import load_map
from bridge.maps.model import Map
from bridge.pogamut import HUNTER_BOT, Pogamut, find_installation
from smith.output.terminal import set_up_output

FLOOR_GAP = 2 * STEP_HEIGHT  # between the heights of items on different floors


class WatchedServer(MockServer):
    """Counts what its only player does in its first `seconds`."""

    def __init__(self, game_map: Map, seed: int, seconds: float) -> None:
        super().__init__(game_map, seed=seed)
        self.rides: Counter[int] = Counter()  # by lift
        self.pickups: Counter[int] = Counter()  # by item
        self.seconds_left = seconds
        self._boarded = NO_LIFT

    def tick(self) -> None:
        game = self.game
        spots = game.world.pickups[: game.level.spot_count]
        began, due = game.time, [spot.appears for spot in spots]
        super().tick()
        if game.players and self.seconds_left > 0 and has_height(game.level):
            self.seconds_left -= game.time - began
            self.pickups.update(item for item, spot in enumerate(spots) if spot.appears != due[item])
            self._follow_ride(game.level, game.players[0].body)

    def _follow_ride(self, level: HeightLevel, body: Body) -> None:
        """A ride begins in a shaft's lower half, and counts if the body next stands on the top landing."""
        feet = body.z - BODY_HALF_HEIGHT
        if (index := lift_at(level, body.position, feet)) != NO_LIFT:
            if feet < (level.lifts[index].bottom + level.lifts[index].top) / 2:
                self._boarded = index
        elif self._boarded != NO_LIFT and not body.airborne:
            self.rides[self._boarded] += int(abs(feet - level.lifts[self._boarded].top) < STEP_HEIGHT)
            self._boarded = NO_LIFT


def floors_of(game_map: Map) -> list[list[int]]:
    """The items on each, from the lowest."""
    by_height = sorted((item.position[2], index) for index, item in enumerate(game_map.items))
    floors = [[by_height[0][1]]]
    for (below, _), (z, index) in itertools.pairwise(by_height):
        if z - below > FLOOR_GAP:
            floors.append([])
        floors[-1].append(index)
    return floors


def report(name: str, servers: Sequence[WatchedServer], floors: list[list[int]], lifts: int) -> bool:
    """Whether together they used every lift and every floor."""
    rows = [
        [server.rides[lift] for lift in range(lifts)]
        + [sum(server.pickups[item] for item in floor) for floor in floors]
        for server in servers
    ]
    totals = [sum(column) for column in zip(*rows, strict=True)]
    for label, row in [*((name, row) for row in rows), ("  in all", totals)]:
        print(f"{label:10} rides by lift {row[:lifts]}, pickups by floor {row[lifts:]}")
    return all(totals)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("map", metavar="MAP")
    parser.add_argument("--mocks", type=int, default=4)
    parser.add_argument("--seconds", type=float, default=600.0)
    options = parser.parse_args()
    set_up_output()
    game_map = load_map(options.map)
    if game_map.height is None:
        parser.error(f"{game_map.name} is flat")
    floors, lifts = floors_of(game_map), len(game_map.height.lifts)
    heights = [round(game_map.items[floor[0]].position[2]) for floor in floors]
    print(f"{game_map.title}: {lifts} lifts, and {list(map(len, floors))} items from the heights {heights}")

    baselines = [WatchedServer(game_map, seed, options.seconds) for seed in range(options.mocks)]
    for server in baselines:
        server.game.add_native(load_bot("hunter"), "Port")
        while server.seconds_left > 0:
            server.tick()
    report("hunter", baselines, floors, lifts)

    servers = [WatchedServer(game_map, seed, options.seconds) for seed in range(options.mocks)]
    with contextlib.ExitStack() as stack:
        networks = [stack.enter_context(serving(server)) for server in servers]
        pogamut = stack.enter_context(Pogamut(find_installation()))
        hunters = [pogamut.host_bot(HUNTER_BOT, LOOPBACK, network.ports.bot) for network in networks]
        while any(server.seconds_left > 0 for server in servers):
            if ending := next(filter(None, (hunter.ending() for hunter in hunters)), None):
                print(f"A HunterBot left: {ending}")
                return 1
            time.sleep(1)
        everywhere = report("HunterBot", servers, floors, lifts)
        return 0 if report_warnings(hunters) and everywhere else 1


if __name__ == "__main__":
    sys.exit(main())
