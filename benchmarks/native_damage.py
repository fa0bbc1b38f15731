"""How near the client's estimate of the damage dealt to a native bot comes to the arena's own count.

python -m benchmarks.native_damage [--map MAP] [--seconds S]
"""

import argparse
import threading
from collections.abc import Sequence

from agent.bots import load_bot
from arena.mock.server import MockServer, Resident
from bridge.gamebots.address import parse_address
from bridge.gamebots.codec import Message, MessageReader, encode, message
from bridge.gamebots.connection import Port, Server
from bridge.gamebots.link import JoinSettings
from bridge.maps.load import DEFAULT_MAP, load_map
from evolution.venues.server.bot_client import BotClient, join_settings_of, warm_up

NAME = "Smith"
PATIENCE = 600.0  # the mock may have to compile


class LockstepLink:
    """A `BotLink` with no socket: the mock ticks only while the bot waits, so every run is the same."""

    navigates = False

    def __init__(self, mock: MockServer, terms: JoinSettings) -> None:
        self._mock, self._client, self._reader = mock, mock.connect(Port.BOT), MessageReader()
        self._early: list[Message] = []
        heard = self.exchange([message("READY"), message("INIT", Name=NAME, DesiredSkill=terms.skill)], 1)
        self.handshake = heard[: [line.kind for line in heard].index("INITED") + 1]
        self._early = heard[len(self.handshake) :]

    def exchange(self, commands: Sequence[Message], timeout: float) -> list[Message]:
        self._client.feed(encode(commands))
        heard, self._early = self._early, []
        while timeout and not any(line.kind == "END" for line in heard):
            self._mock.tick()
            heard += [line for line in self._reader.feed(self._client.take()) if isinstance(line, Message)]
        return heard

    def close(self) -> None:
        self._client.hang_up()


def report(map_name: str, bot_name: str, native_name: str, seconds: float) -> None:
    bot = load_bot(bot_name)
    mock = MockServer(load_map(map_name), [Resident("Native", load_bot(native_name))])
    nowhere = Server(parse_address("lockstep"), patience=PATIENCE)
    player = BotClient(
        nowhere, lambda _server, _name, terms: LockstepLink(mock, terms), NAME, join_settings_of(bot)
    )
    player.prepare(bot, 0, seconds)
    player.play(threading.Event())
    counts, true = player.counts(), mock.game.player_named(NAME).body.tally.damage_dealt
    print(
        f"{bot_name} against a native {native_name}: {counts.kills} kills, "
        f"{counts.dealt} estimated, {true} dealt ({counts.dealt / true - 1:+.1%})"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--map", default=DEFAULT_MAP)
    parser.add_argument("--seconds", type=float, default=1200.0)
    options = parser.parse_args()
    warm_up()
    for bot, native in (("hunter", "veteran"), ("veteran", "veteran"), ("veteran", "hunter")):
        report(options.map, bot, native, options.seconds)


if __name__ == "__main__":
    main()
