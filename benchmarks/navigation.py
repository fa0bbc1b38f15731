"""The direct client's pilot against Pogamut's navigation, over the same random trips on the mock server.

    python -m benchmarks.navigation MAP... [--trips N] [--mocks N]

A trip leads from a start to an item spot. Each bot is alone on its mock, at speed 1, since Pogamut's
timers follow the wall clock. Exits with 1 if the direct client arrives less often, or takes over 10% longer.
"""

import argparse
import contextlib
import functools
import math
import queue
import random
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from scipy.stats import bootstrap

from arena.mock.network import LOOPBACK, serving
from arena.mock.server import MockServer
from benchmarks.mocks import PATIENCE
from bridge.game.constants import DEFAULT_BATCH_PERIOD, MAX_SKILL
from bridge.gamebots.address import Address
from bridge.gamebots.codec import Message, message
from bridge.gamebots.commands import commands_for
from bridge.gamebots.connection import Server
from bridge.gamebots.direct import DirectLink
from bridge.gamebots.handshake import read_handshake
from bridge.gamebots.ledge_rays import ask_for_ledge_rays
from bridge.gamebots.link import BotLink, Join, JoinSettings
from bridge.gamebots.perception import Perception
from bridge.maps.load import load_map
from bridge.maps.model import Map, Point
from bridge.navigation.atlas import build_atlas
from bridge.navigation.pilot import Pilot, give_orders
from bridge.orders import Orders
from bridge.pogamut import Pogamut, PogamutLink, find_installation
from bridge.records import new
from bridge.support.rng import new_rng
from bridge.world import NOBODY, Action, Observation
from smith.output.terminal import set_up_output

LONGEST_TRIP = 60.0
ARRIVED = 70.0  # across the floor and in height. Pogamut stops up to 50 short
MOST_SLOWDOWN = 1.1


class Trip(NamedTuple):
    start: Point
    goal: Point


class Traveller:
    def __init__(self, link: BotLink) -> None:
        handshake = read_handshake(link.handshake)
        self._link, self._perception = link, Perception(handshake)
        self._atlas = build_atlas(handshake.routes or handshake.map)
        give_orders(new(Pilot), self._atlas, new(Observation), new(Action), new(Orders))  # to compile it
        self._exchange(ask_for_ledge_rays() if handshake.routes else [])

    def travel(self, trip: Trip) -> float:
        """The game seconds that it took. Infinite if it died or did not arrive."""
        perception, seen, (x, y, z) = self._perception, self._perception.observation, trip.goal
        heard = self._exchange([message("RESPAWN", StartLocation=trip.start)])
        while "SPW" not in heard:
            heard = self._exchange([])
        perception.begin_round()
        pilot, orders = new(Pilot, dice=new_rng(0)), new(Orders)
        action = new(Action, travel=True, goal=complex(x, y), goal_z=z, target=NOBODY)
        commands: list[Message] = []
        while "DIE" not in self._exchange(commands) and perception.time < LONGEST_TRIP:
            commands = []
            if perception.observe():
                if max(abs(seen.me.position - action.goal), abs(seen.me.z - z)) < ARRIVED:
                    return float(seen.time)
                give_orders(pilot, self._atlas, seen, action, orders)
                route = action if self._link.navigates else None
                commands = commands_for(orders, perception.roster, perception.inventory, route)
        return math.inf

    def _exchange(self, commands: Sequence[Message]) -> set[str]:
        lines = self._link.exchange(commands, timeout=1.0)
        for line in lines:
            self._perception.take(line)
        return {line.kind for line in lines}


def seat(stack: contextlib.ExitStack, game_map: Map, join: Join) -> Traveller:
    network = stack.enter_context(serving(MockServer(game_map)))
    server = Server(Address(LOOPBACK, *network.ports), patience=PATIENCE)
    link = join(server, "Traveller", JoinSettings(MAX_SKILL, DEFAULT_BATCH_PERIOD))
    return Traveller(stack.enter_context(contextlib.closing(link)))


def time_trips(travellers: Sequence[Traveller], trips: Sequence[Trip]) -> list[float]:
    free: queue.SimpleQueue[Traveller] = queue.SimpleQueue()
    for traveller in travellers:
        free.put(traveller)

    def travel(trip: Trip) -> float:
        traveller = free.get()
        try:
            return traveller.travel(trip)
        finally:
            free.put(traveller)

    with ThreadPoolExecutor(len(travellers)) as pool:
        return list(pool.map(travel, trips))


def report(name: str, trips: Sequence[Trip], direct: Sequence[float], pogamut: Sequence[float]) -> bool:
    times = np.array([direct, pogamut])
    arrived = np.isfinite(times)
    ours, theirs = times[:, arrived.all(axis=0)]
    ratio, (our_count, their_count) = ours.sum() / theirs.sum(), arrived.sum(axis=1)
    low, high = bootstrap(
        (ours, theirs),
        lambda one, other: one.sum() / other.sum(),
        paired=True,
        method="percentile",
        random_state=0,
    ).confidence_interval
    worst = (ours - theirs).argmax()
    print(f"{name}: of {len(trips)} trips the direct client finished {our_count}, and Pogamut {their_count}")
    print(f"  Mean time where both arrived: {ours.mean():.1f} s to {theirs.mean():.1f} s")
    print(f"  Their ratio, with its 95% interval: {ratio:.2f} ({low:.2f} to {high:.2f})")
    print(f"  The direct client's worst trip: {ours[worst]:.1f} s to {theirs[worst]:.1f} s")
    for who, row in zip(("The direct client", "Pogamut"), arrived, strict=True):
        for index in np.flatnonzero(~row):
            print(f"  {who} did not get from {trips[index].start} to {trips[index].goal}")
    return bool(our_count >= their_count and ratio <= MOST_SLOWDOWN)


def compare(game_map: Map, pogamut: Pogamut, options: argparse.Namespace) -> bool:
    dice = random.Random(options.seed)
    trips = [
        Trip(dice.choice(game_map.starts).position, dice.choice(game_map.items).position)
        for _ in range(options.trips)
    ]
    joins: list[Join] = [DirectLink, functools.partial(PogamutLink, pogamut)]
    with contextlib.ExitStack() as stack, ThreadPoolExecutor(len(joins)) as pool:
        sides = [[seat(stack, game_map, join) for _ in range(options.mocks)] for join in joins]
        return report(game_map.title, trips, *pool.map(time_trips, sides, [trips, trips]))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("maps", nargs="+", metavar="MAP")
    parser.add_argument("--trips", type=int, default=100, help="on each map")
    parser.add_argument("--mocks", type=int, default=5, help="for each bridge")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    set_up_output()
    with Pogamut(find_installation()) as pogamut:
        verdicts = [compare(load_map(name), pogamut, options) for name in options.maps]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
