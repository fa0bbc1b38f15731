"""The mock server's match in the page: anyone may watch it, and join it."""

import threading
from collections import deque
from collections.abc import Sequence
from typing import Any

from agent.bots import HUNTER_SKILL, role_of
from arena import match
from arena.mock.connection import ClientConnection
from arena.mock.game import MockGame
from arena.mock.server import MockServer
from arena.mock.teams import chat_line, tell_team
from bridge.errors import InputError
from bridge.game.teams import RED, TEAM_NAMES, Mode
from bridge.gamebots import codec
from bridge.gamebots.signal_text import write_signal
from bridge.support.enum_names import name_of
from smith.web.human import Human
from smith.web.kill_feed import FEED_LENGTH, Kill, KillFeed, feed
from smith.web.live_state import LiveState, free_name, told_apart
from smith.web.mind_view import NO_MIND, MindView
from smith.web.protocol import Command, Join, Message, Press, Select, View, notice
from smith.web.scene import scene
from smith.web.snapshot import snapshot
from smith.web.teams import FlagEvent, FlagFeed, has_roles

USUAL_NAME = "Player"


class Guest(ClientConnection):
    """A person in the match. To the server it is one more remote player, whose lines nobody reads."""

    def __init__(self, game: MockGame, name: str, team: int = RED) -> None:
        super().__init__()
        self._game = game
        self.player = game.add_remote(name, HUNTER_SKILL, self, team)
        self.human = Human(game.stage, game.world, self.player.slot)

    def act(self) -> None:
        """Its mates behind sockets get its signals as team messages."""
        self.human.act()
        if (signal := self.human.signal_sent) is not None:
            player = self.player
            line = chat_line("VMT", player.id, player.name, write_signal(signal))
            tell_team(self._game.players, player.team, line, player)

    def send(self, *messages: codec.Message) -> None:
        pass

    def handle(self, command: codec.Command) -> None:
        pass

    def run_pass(self) -> None:
        pass

    def leave(self) -> None:
        self._game.remove(self.player)


class HostServer(MockServer):
    """A mock server that also lets its guests act, and keeps a kill feed."""

    guests: list[Guest]
    round_began: float | None  # by the World's clock, once the match has been restarted
    _kill_feed: KillFeed

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._begin_match()
        self._warm_up()

    @property
    def names(self) -> dict[int, str]:
        return told_apart({player.slot: player.name for player in self.game.players})

    @property
    def roles(self) -> dict[int, int]:
        """Of its own bots. A client does not tell its role."""
        game = self.game
        natives = ((player.slot, game.brain_of(player)) for player in game.players if game.mode != Mode.DM)
        return {
            slot: role_of(each.bot, each.member) for slot, each in natives if each and has_roles(each.bot)
        }

    @property
    def state(self) -> LiveState:
        if self.is_between_matches:
            return LiveState.ENDED
        game = self.game
        return LiveState.of(paused=game.paused or game.bots_paused, has_players=bool(game.players))

    def tick(self) -> None:
        game, last_restart = self.game, self.game.last_restart
        self.guests = [guest for guest in self.guests if not guest.closed]
        for guest in self.guests:
            guest.act()
        super().tick()
        if self.game is not game:
            self._begin_match()
        elif game.last_restart != last_restart:
            self._begin_round(round(float(game.world.time), 2))
        elif self._kill_feed.has_news:
            told = {player.slot: player.last_death for player in game.players if player.last_death}
            self.kills.extend(self._kill_feed.kills(self.names, told))
        if game.mode == Mode.CTF:
            self.flag_events.extend(self._flag_feed.events(self.names))

    def admit(self, name: str, team: int = RED) -> Guest:
        if self.game.is_full:
            raise InputError("The match is full. Join when somebody has left.")
        name = free_name(name.strip() or USUAL_NAME, self.names.values())
        self.guests.append(Guest(self.game, name, team))
        return self.guests[-1]

    def _begin_match(self) -> None:
        """Forget the guests and the kills of the last one."""
        self.guests = []
        self._begin_round(None)

    def _begin_round(self, time: float | None) -> None:
        self.round_began = time
        self.kills: deque[Kill] = deque(maxlen=FEED_LENGTH)
        self.flag_events: deque[FlagEvent] = deque(maxlen=FEED_LENGTH)
        self._kill_feed, self._flag_feed = KillFeed(self.game.world), FlagFeed(self.game.world)

    def _warm_up(self) -> None:
        """Compile or load what the page calls, since the match would wait for it."""
        game = MockGame(self.game.stage, seed=0, weapon_stay=False)
        guest = Guest(game, USUAL_NAME)
        match.spawn(game.world, game.level, guest.player.slot)
        guest.human.act()
        guest.human.rehearse()
        MindView.rehearse(game.world, game.stage)


class MockView(View):
    """`lock` keeps the server between two ticks. It is held only to look, never while a tab is written to."""

    def __init__(self, server: HostServer, lock: threading.Lock) -> None:
        self._server = server
        self._lock = lock
        self._game: MockGame | None = None
        self._clock = -1
        self._state: LiveState | None = None
        self._guest: Guest | None = None
        self._selected: str | None = None  # a player's id, which unlike its slot is never used again
        self._view: MindView | None = None
        self._news: list[Message] = []

    def update(self, commands: Sequence[Command], elapsed: float) -> list[Message]:
        with self._lock:
            game = self._server.game
            if game is not self._game:
                self._enter(game)
            if self._guest and self._guest.closed:
                self._guest = None
                self._news.append(notice("The server has removed you from the match."))
            for command in commands:
                self._obey(command, game)
            if (state := self._server.state) is not self._state:
                self._state = state
                self._news.append(state.message())
            if game.clock == self._clock and not self._news:
                return []
            self._clock = game.clock
            frame = self._guest.human.frame(self._server.names) if self._guest else self._whole_frame(game)
            news, self._news = self._news, []
            events = feed(list(self._server.kills), list(self._server.flag_events))
            return [*news, frame | {"feed": events, "roundBegan": self._server.round_began}]

    def close(self) -> None:
        with self._lock:
            self._leave()

    def _enter(self, game: MockGame) -> None:
        """A guest stays through a change of map."""
        self._game, self._selected, self._view, self._state = game, None, None, None
        game_map = game.stage.map
        self._news += [
            scene("mock", "Mock server", game_map.title, game_map, game=name_of(game.mode)),
            NO_MIND,
        ]
        before, self._guest = self._guest, None
        if before and not before.closed:
            self._guest = self._server.admit(before.player.name, before.player.team)

    def _obey(self, command: Command, game: MockGame) -> None:
        match command:
            case Join() if self._guest is None:
                self._guest = self._server.admit(command.name, TEAM_NAMES.index(command.team))
                asked, given = command.name.strip(), self._guest.player.name
                renamed = f"{asked} is taken, so you play as {given}."
                self._news.append(notice(renamed if asked not in ("", given) else ""))
            case Press(do="leave"):
                self._leave()
                self._news.append(notice(""))
            case Select():
                self._select(game, command.player)
            case _ if self._guest:
                self._guest.human.take(command)

    def _leave(self) -> None:
        if self._guest:
            self._guest.close()
            self._guest = None

    def _select(self, game: MockGame, slot: int) -> None:
        if player := game.player_in(slot):
            controller = game.brain_of(player)
            self._selected, self._view = player.id, MindView(controller.bot, slot) if controller else None
            self._news.append(self._view.introduction() if self._view else NO_MIND)

    def _whole_frame(self, game: MockGame) -> Message:
        if game.players and not game.player_with_id(self._selected or ""):
            self._select(game, game.players[0].slot)
        frame = snapshot(game.world, game.level, self._server.names, self._server.roles)
        if player := game.player_with_id(self._selected or ""):
            frame["selected"] = player.slot
            if self._view and (controller := game.brain_of(player)):
                frame["mind"] = self._view.decision(controller.mind, game.world, game.stage)
        return frame
