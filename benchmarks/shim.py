"""How quick is a tick through the Java shim?

    python -m benchmarks.shim [--map MAP] [--trips N] [--batches N]

`hunter` plays a native bot on the mock, at normal speed and ten decisions a game second. First the round
trip: one py4j call that takes the orders in and brings a waiting batch out, with the encoding on both sides.
Then the whole loop: each answer carries a PING, and the server's PONG tells when it was read. Exits with 1 if
a target is missed.
"""

import argparse
import contextlib
import functools
import sys
import threading
import time
from collections import deque
from collections.abc import Sequence

import numpy as np

from agent.bots import load_bot
from benchmarks.mocks import mock_server
from bridge.game.constants import TICK
from bridge.gamebots.codec import Message, message
from bridge.gamebots.connection import Server
from bridge.gamebots.control import Control
from bridge.gamebots.link import Join, JoinSettings
from bridge.maps.load import DEFAULT_MAP
from bridge.pogamut import Pogamut, PogamutLink, find_installation
from evolution.venues.server.bot_client import BotClient, warm_up
from smith.output.terminal import set_up_output

PERIOD = 0.1
MEDIAN_MS, PERCENTILE_99_MS, LEAST_ANSWERED = 2.0, 10.0, 0.999


class TimedLink(PogamutLink):
    """Lets a batch arrive before each call, so that no waiting is timed."""

    def __init__(self, milliseconds: list[float], *joining: object) -> None:
        self._milliseconds = milliseconds
        super().__init__(*joining)

    def exchange(self, commands: Sequence[Message], timeout: float) -> list[Message]:
        time.sleep(PERIOD)
        started = time.perf_counter()
        snapshot = super().exchange(commands, 0)
        if commands and any(line.kind == "END" for line in snapshot):
            self._milliseconds.append((time.perf_counter() - started) * 1000)
        return snapshot


class PingingLink(PogamutLink):
    """Notes how long after its batch each answer was read, in game seconds."""

    def __init__(self, delays: list[float], *joining: object) -> None:
        self._delays = delays
        self._newest: float | None = None
        self._answered: deque[float] = deque()
        super().__init__(*joining)

    def exchange(self, commands: Sequence[Message], timeout: float) -> list[Message]:
        if commands and self._newest is not None:
            self._answered.append(self._newest)
            commands = [*commands, message("PING")]
        snapshot = super().exchange(commands, timeout)
        for line in snapshot:
            if line.kind == "BEG":
                self._newest = line.number("Time")
            elif line.kind == "PONG":
                self._delays.append(line.number("Time") - self._answered.popleft())
        return snapshot


def play(server: Server, join: Join, batches: int) -> int:
    """Returns how many batches got no answer at all."""
    bot = load_bot("hunter")
    player = BotClient(server, join, "Timed", JoinSettings(bot.skill, PERIOD))
    try:
        player.catch_up()
        player.perception.begin_round()
        player.prepare(bot, 0, batches * PERIOD)
        player.play(threading.Event())
        return player.perception.skipped_batches
    finally:
        player.leave()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--map", default=DEFAULT_MAP, help="a built-in map, a map file or a .navmesh")
    parser.add_argument("--trips", type=int, default=1000, help="about how many to time")
    parser.add_argument("--batches", type=int, default=3000, help="about how many to answer")
    options = parser.parse_args()
    set_up_output()
    installation = find_installation()
    warm_up()

    trips: list[float] = []
    delays: list[float] = []
    with mock_server(options.map) as server, Pogamut(installation) as pogamut:
        with contextlib.closing(Control(server)) as control:
            control.add_native_bot("Rival", skill=5)
            control.players()
        play(server, functools.partial(TimedLink, trips, pogamut), options.trips)
        median, slow = np.percentile(trips, [50, 99])
        print(f"{len(trips)} round trips: median {median:.2f} ms, 99th percentile {slow:.2f} ms", flush=True)
        skipped = play(server, functools.partial(PingingLink, delays, pogamut), options.batches)

    in_time, batches = sum(delay < PERIOD - TICK / 2 for delay in delays), len(delays) + skipped
    print(f"{in_time} of {batches} batches answered before the next: {in_time / batches:.2%}")
    met = median < MEDIAN_MS and slow < PERCENTILE_99_MS and in_time / batches >= LEAST_ANSWERED
    print(f"Targets of {MEDIAN_MS:g} ms, {PERCENTILE_99_MS:g} ms and {LEAST_ANSWERED:.1%}:", end=" ")
    print("met" if met else "NOT met")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
