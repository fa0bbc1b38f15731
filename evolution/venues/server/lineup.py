"""Getting exactly the right players onto a server for a round."""

import contextlib
import time
from collections.abc import Callable, Sequence

from agent.bots import Bot
from bridge.errors import UnreachableError
from bridge.gamebots.connection import RefusedError, Server
from bridge.gamebots.control import Control, Occupant
from bridge.gamebots.link import Join, JoinSettings
from bridge.gamebots.modes import SMALLER_TEAM
from bridge.gamebots.sharing import LOOK_INTERVAL, OUR_NAMES, TIME_TO_LEAVE
from evolution.rounds.opponents import External, NativeBot, Opponent
from evolution.venues.server.bot_client import BotClient, join_settings_of
from evolution.venues.server.fault_detection import Clock
from evolution.venues.server.guests import Guests
from evolution.venues.server.native_bot import NativeOpponent, is_our_native


class Lineup:
    """Our bots stay from round to round, and so does a native bot while it is the opponent."""

    def __init__(
        self,
        server: Server,
        join: Join,
        control: Control,
        clock: Clock = time.monotonic,
        guests: Guests | None = None,
        native: NativeOpponent | None = None,
    ) -> None:
        """A `native` that is passed in outlasts this lineup."""
        self._native = native or NativeOpponent()
        self._owns_native = native is None
        self._guests = guests or Guests()
        self._clock = clock
        self.players: list[BotClient] = []
        self._server = server
        self._join = join
        self._control = control
        self._departed: set[str] = set()  # ours, whom the server may still list for a moment

    def remove_ghosts(self) -> None:
        """A server keeps a bot whose connection failed without its noticing."""
        for occupant in self._control.players():
            if OUR_NAMES.fullmatch(occupant.name):
                self._control.kick(occupant.id)
                self._departed.add(occupant.id)

    def make_room(self, opponent: Opponent, *, allow_guests: bool, size: int = 1) -> list[Occupant]:
        """Wait until only those are there who may be, and return them. `size` is the opposing team's."""
        if not (
            isinstance(opponent, NativeBot)
            and (opponent.skill, size) == (self._native.skill, self._native.count)
        ):
            self.remove_native()
        if isinstance(opponent, External):
            return self._await(bool, "has no other player. Start the opponent there first, or name a bot.")

        def is_clear(others: list[Occupant]) -> bool:
            others = [other for other in others if not is_our_native(other)]
            guests = [other for other in others if not OUR_NAMES.fullmatch(other.name)]
            if allow_guests:
                return guests == others
            self._guests.ask_to_leave(self._control, guests)
            return not others

        return self._await(
            is_clear,
            "has other players ({names}). Ask them to leave, add --remove-guests, "
            "or play them as the opponent `external`.",
            TIME_TO_LEAVE,
        )

    def seat(self, bots: Sequence[Bot], teams: Sequence[int] = ()) -> list[BotClient]:
        """A player for each bot. The first is always Smith_1, so that a spectator can tell who is who."""
        asked = map(join_settings_of, bots, teams or [SMALLER_TEAM] * len(bots))
        wanted = {f"Smith_{number}": terms for number, terms in enumerate(asked, start=1)}
        for player in [player for player in self.players if wanted.get(player.name) != player.terms]:
            self._remove(player)
        if self._departed and len(bots) > 2:  # two teams can fill a server
            self._await(lambda _: True, "still has bots that have left ({names}). Restart it.")
        seated = {player.name: player for player in self.players}
        return [seated.get(name) or self._add(name, terms) for name, terms in wanted.items()]

    def field(
        self, opponent: Opponent, others: Sequence[Occupant], size: int = 1, team: int | None = None
    ) -> set[str]:
        """Bring in the opponent unless it is there already, and return the ids of all who will fight."""
        if isinstance(opponent, NativeBot):
            self._native.add_if_missing(self._control, opponent.skill, size, team)
        present = self._await(
            lambda present: not isinstance(opponent, NativeBot) or sum(map(is_our_native, present)) >= size,
            "did not add a bot of its own. Raise its MaxPlayers and MinPlayers.",
        )
        rivals = others if isinstance(opponent, External) else filter(is_our_native, present)
        return {player.id for player in self.players} | {rival.id for rival in rivals}

    def remove_native(self) -> None:
        self._departed.update(occupant.id for occupant in self._native.remove(self._control))

    def leave(self) -> None:
        while self.players:
            self._remove(self.players[-1])
        if self._owns_native and self._native.skill is not None:
            with contextlib.suppress(UnreachableError):
                self.remove_native()

    def _add(self, name: str, terms: JoinSettings) -> BotClient:
        self.players.append(BotClient(self._server, self._join, name, terms, self._clock))
        return self.players[-1]

    def _remove(self, player: BotClient) -> None:
        self.players.remove(player)
        self._departed.add(player.id)
        player.leave()

    def _await(
        self, ready: Callable[[list[Occupant]], bool], complaint: str, grace: float | None = None
    ) -> list[Occupant]:
        """The players who are not ours, once those who left have gone and the rest are as wanted."""
        patience = self._server.patience
        deadline = time.monotonic() + (patience if self._departed else grace or patience)
        ours = {player.id for player in self.players}
        while True:
            others = [occupant for occupant in self._control.players() if occupant.id not in ours]
            self._departed &= {other.id for other in others}
            if not self._departed and ready(others):
                return others
            if time.monotonic() > deadline:
                names = ", ".join(other.name for other in others)
                raise RefusedError(f"{self._server.address} {complaint.format(names=names)}")
            for player in self.players:
                player.listen()  # or their messages would pile up unread
            time.sleep(LOOK_INTERVAL)
