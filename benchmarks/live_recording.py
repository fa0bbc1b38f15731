"""Does a recording made on the mock hold the commands that the recorded bot really gave?

    python -m benchmarks.live_recording [--map MAP] [--seconds S] [--speed X]

A veteran plays as a remote bot, and every command that it sends is noted. A frame is compared with the
command that answered the newest batch at or before the frame's own time, so no lag is allowed for.
Exits with 1 unless the observer port reaches the target for forward, right and attack.
"""

import argparse
import bisect
import contextlib
import math
import sys
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from agent.bots import GRID_PERIOD, Bot, StockBot
from agent.recordings.frames import close_frame
from agent.vocabulary import Stock
from arena.mock.network import serving
from arena.mock.server import MockServer, Resident
from bridge.gamebots.address import Address
from bridge.gamebots.codec import Message
from bridge.gamebots.connection import Server
from bridge.gamebots.direct import DirectLink
from bridge.maps.load import load_map
from evolution.venues.server.bot_client import BotClient, join_settings_of, warm_up
from evolution.venues.server.recorded_frames import PoseHistory, frames_of
from evolution.venues.server.recorder import PlayerRecorder, find_player
from smith.output.terminal import set_up_output

TARGET = 0.85
FIELDS = ("forward", "right", "attack")
VETERAN = StockBot(name=Stock.VETERAN)
TEACHER = StockBot(name=Stock.VETERAN, server_aim=False, decision_period=GRID_PERIOD)


class Given(NamedTuple):
    time: float  # of the batch that it answered
    course: complex
    attack: bool


class TappedLink(DirectLink):
    """Notes what its bot tells the server."""

    def __init__(self, *arguments) -> None:
        super().__init__(*arguments)
        self.given: list[Given] = []
        self._time, self._position = 0.0, 0j

    def exchange(self, commands: Sequence[Message], timeout: float) -> list[Message]:
        if by_kind := {command.kind: command for command in commands}:
            move = by_kind.get("MOVE")
            course = complex(*move.vector("FirstLocation")[:2]) - self._position if move else 0j
            self.given.append(Given(self._time, course, "SHOOT" in by_kind))
        heard = super().exchange(commands, timeout)
        for line in heard:
            if line.kind == "BEG":
                self._time = line.number("Time")
            elif line.kind == "SLF":
                self._position = complex(*line.vector("Location")[:2])
        return heard


class Streamed(PlayerRecorder):
    """Makes do with the control stream, as for a bot of the game's own, whose commands nobody can note."""

    def _attach(self) -> bool:
        return False


def follow(
    server: Server, bot: Bot, seconds: float, kinds: Sequence[type[PlayerRecorder]]
) -> tuple[list[Given], list[PoseHistory]]:
    links: list[TappedLink] = []
    warm_up()
    player = BotClient(
        server, lambda *terms: links.append(TappedLink(*terms)) or links[0], "Ada", join_settings_of(bot)
    )
    over = threading.Event()
    with contextlib.ExitStack() as stack:
        stack.callback(player.leave)
        pool = stack.enter_context(ThreadPoolExecutor(1 + len(kinds)))
        stack.callback(over.set)
        player.prepare(bot, 0, math.inf)
        pool.submit(player.play, over)
        subject = find_player(server, "Ada")
        stakeouts = [stack.enter_context(contextlib.closing(kind(server, subject))) for kind in kinds]
        list(pool.map(lambda stakeout: stakeout.follow(seconds), stakeouts))
    return links[0].given, [stakeout.footage for stakeout in stakeouts]


def matches(given: Sequence[Given], footage: PoseHistory) -> dict[str, float]:
    """For each field, the share of frames that have it right."""
    frames, times = frames_of(footage)
    true = frames.copy()
    for frame, time in zip(true, times, strict=True):
        command = given[max(0, bisect.bisect(given, time, key=lambda command: command.time) - 1)]
        turned = frame["facing"] * np.exp(1j * np.radians(frame["turn"]))
        close_frame(frame, command.course, command.attack, complex(turned))
    return {name: float((frames[name] == true[name]).mean()) for name in FIELDS}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--map", default="columns")
    parser.add_argument("--seconds", type=float, default=300.0)
    parser.add_argument("--speed", type=float, default=5.0, help="the mock's; lower it on a busy machine")
    options = parser.parse_args()
    set_up_output()

    print(f"{'Recorded':26}{'Through':16}Frames  Forward   Right  Attack")
    least = 1.0
    for name, bot in (("veteran", VETERAN), ("veteran, along its view", TEACHER)):
        with serving(MockServer(load_map(options.map), [Resident("Rival", VETERAN)]), options.speed) as mock:
            server = Server(Address("127.0.0.1", *mock.ports))
            given, (observed, streamed) = follow(server, bot, options.seconds, (PlayerRecorder, Streamed))
        for way, footage in (("observer port", observed), ("control stream", streamed)):
            shares = "".join(f"{share:8.1%}" for share in matches(given, footage).values())
            print(f"{name:26}{way:16}{len(frames_of(footage)[0]):6} {shares}")
        least = min(least, *matches(given, observed).values())
    return 0 if least >= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
