"""A running mock server for a test of your own bot. pytest knows it as the fixture `smith_mock`."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from agent.bots import check_playable, load_bot
from agent.performance import FLAG_COUNTS, Performance
from arena.mock.network import LOOPBACK, Network, serving
from arena.mock.server import MockServer, Resident
from bridge.errors import InputError
from bridge.game.teams import Mode
from bridge.gamebots.address import Ports
from bridge.maps.load import DEFAULT_MAP, load_map


class DroppedLine(NamedTuple):
    line: str
    reason: str


@dataclass(frozen=True)
class RunningMock:
    network: Network
    dropped: list[DroppedLine] = field(default_factory=list)  # what a real server would ignore in silence
    host: str = LOOPBACK

    @property
    def ports(self) -> Ports:
        return self.network.ports

    @property
    def address(self) -> str:
        """As `--server` takes it."""
        return ":".join(map(str, [self.host, *self.ports]))

    def performance(self, name: str) -> Performance:
        """The server's own count for a player who is in the match."""
        with self.network.lock:
            game = self.network.server.game
            if (player := game.player_named(name)) is None:
                raise LookupError(
                    f"{name!r} is not in the match, which has {[each.name for each in game.players]}"
                )
            tally = player.body.tally
            counted = ("shots", *(FLAG_COUNTS if game.mode == Mode.CTF else ()))
            counts = {key: int(getattr(tally, key)) for key in counted}
            return Performance.of(tally, (), 0.0, int(tally.map_deaths), **counts)


@contextlib.contextmanager
def running_mock(
    map: str | Path = DEFAULT_MAP,
    bots: Sequence[str | Path] = (),
    speed: float = 10.0,
    seed: int = 0,
    mode: str = "dm",
) -> Iterator[RunningMock]:
    """On free ports of this machine. `bots` play as the game's own, and `speed` keeps every batch."""
    if mode.upper() not in Mode.__members__:
        raise InputError(f"mode: there is no mode {mode!r}. Choose dm, tdm or ctf.")
    residents = [
        Resident(Path(name).stem, load_bot(str(name))) for name in ([bots] if isinstance(bots, str) else bots)
    ]
    check_playable(*(resident.bot for resident in residents))
    dropped: list[DroppedLine] = []
    server = MockServer(
        load_map(str(map)),
        residents,
        seed=seed,
        explain=lambda *why: dropped.append(DroppedLine(*why)),
        mode=Mode[mode.upper()],
    )
    with serving(server, speed) as network:
        yield RunningMock(network, dropped)
