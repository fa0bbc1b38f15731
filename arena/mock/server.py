"""The whole server, without sockets or a wall clock.

A test drives it in lockstep::

    server = MockServer(load_map("duel"))
    bot = server.connect(Port.BOT)
    bot.feed(b"INIT {Name Ada}\\r\\n")
    server.tick()
    lines = bot.take()
"""

import functools
from collections.abc import Collection, Sequence
from typing import NamedTuple

import structlog

from agent.bots import Bot
from arena.mock.bot_port import BotConnection
from arena.mock.commands.body import make_second_jumps
from arena.mock.connection import ClientConnection
from arena.mock.control_port import ControlConnection
from arena.mock.explanations import LINE_FEED_ALONE, Explain, reasons
from arena.mock.game import SERVER_TICKS_PER_SECOND, MockGame
from arena.mock.nav_points import level_name
from arena.mock.observer_port import ObserverConnection
from arena.mock.stepping import step_game
from arena.mock.variants import Variant, renamed_classes
from arena.rounds import PreparedMap
from bridge.errors import InputError
from bridge.game.capacities import MAX_PLAYERS
from bridge.game.constants import TICK
from bridge.game.teams import Mode
from bridge.gamebots.codec import Command, message
from bridge.gamebots.connection import Port
from bridge.maps.load import BUILT_IN_MAPS, check_mode, load_map
from bridge.maps.model import Map
from bridge.space.geometry import TINY

DEFAULT_READ_LIMIT = 16384  # bytes from one connection in one tick
MAX_CONTROL_CONNECTIONS = 10
MAX_OBSERVER_CONNECTIONS = 16
TICKS_BETWEEN_MATCHES = 30 * SERVER_TICKS_PER_SECOND

log = structlog.get_logger()


class Resident(NamedTuple):
    """A bot that plays as a native one, on every map. Each joins the smaller team."""

    name: str
    bot: Bot


class MockServer:
    def __init__(
        self,
        world_map: Map,
        residents: Sequence[Resident] = (),
        *,
        seed: int = 0,
        weapon_stay: bool = False,
        read_limit: int = DEFAULT_READ_LIMIT,
        variants: Collection[Variant] = (),
        tick_rate: int = SERVER_TICKS_PER_SECOND,
        explain: Explain | None = None,
        mode: Mode = Mode.DM,
    ) -> None:
        check_mode(world_map, mode)
        if len(residents) > MAX_PLAYERS:
            raise InputError(f"--bot: the arena holds {MAX_PLAYERS} players, not {len(residents)}.")
        self.read_limit = read_limit
        self.turns_bots_away = False  # as if it were full
        self._mode = Mode.TDM if mode == Mode.DM and Variant.TEAMS in variants else mode
        built_in = [name for name in BUILT_IN_MAPS if mode != Mode.CTF or load_map(name).bases]
        self.map_names = tuple(dict.fromkeys([level_name(world_map), *built_in]))
        self._explain = explain
        self._variants = variants
        self._tick_rate = tick_rate
        self._prepared_maps = {level_name(world_map): self._prepare(world_map)}
        self._residents = residents
        self._seed = seed
        self._connections: dict[ClientConnection, Port] = {}
        self._ticks = 0
        self._owed_steps = 0.0
        self._next_match: int | None = None  # the tick on which it starts, once this one is over
        self.game = self._new_game(level_name(world_map), weapon_stay)

    @property
    def is_between_matches(self) -> bool:
        return self._next_match is not None

    def is_resident(self, bot: Bot) -> bool:
        return any(resident.bot is bot for resident in self._residents)

    def connect(self, port: Port) -> ClientConnection:
        """A new connection, with its greeting ready to take. One that is refused is already closed."""
        connection: ClientConnection
        others = list(self._connections.values()).count(port)
        match port:
            case Port.BOT:
                connection = BotConnection(self.game)
                full = self.turns_bots_away or self.game.is_full or others >= MAX_PLAYERS
            case Port.CONTROL:
                connection = ControlConnection(self.game, self.map_names)
                full = others >= MAX_CONTROL_CONNECTIONS
            case Port.OBSERVER:
                connection, full = ObserverConnection(self.game), others >= MAX_OBSERVER_CONNECTIONS
        connection.notices_hang_up = Variant.MISSED_CLOSES not in self._variants
        if self._explain:
            connection.on_line = functools.partial(self._examine, self._explain, connection, port)
        connection.renamed_classes = renamed_classes(self._variants)
        if self.is_between_matches or (full and port != Port.BOT):
            connection.closed = True  # the real server would not be listening
        elif full:
            connection.send(message(port.value, ServerFull=True))
            connection.close()
        else:
            connection.send(message(port.value))
            self._connections[connection] = port
        return connection

    def tick(self) -> None:
        """One server tick: read commands, step the arena as often as the game speed asks, write."""
        self._ticks += 1
        self.game.let_natives_decide()  # on what remote bots saw, before their commands change it
        for connection in self._connections:
            connection.read(self.read_limit)
        self._connections = {each: port for each, port in self._connections.items() if not each.closed}
        if self.game.next_map is not None:
            self._change_map(self.game.next_map)
        elif self._next_match is None:
            self._play()
        elif self._ticks >= self._next_match:
            self._travel(self.game.layout.name)

    def end_match(self) -> None:
        log.info("The match is over", scores=[(player.name, player.score) for player in self.game.players])
        self.close()
        self._next_match = self._ticks + TICKS_BETWEEN_MATCHES

    def close(self) -> None:
        """End every connection. None is told that the others leave."""
        for connection, port in self._connections.items():
            if port != Port.OBSERVER:
                connection.send(message("FIN"))
            connection.closed = True
        self._connections.clear()

    def _examine(
        self, explain: Explain, connection: ClientConnection, port: Port, line: str, command: Command | None
    ) -> None:
        if command is None:
            explain(line, LINE_FEED_ALONE)
            return
        player = connection.player if isinstance(connection, BotConnection) else None
        for reason in reasons(line, command, port, self.game, player, self.map_names):
            explain(line, reason)

    def _play(self) -> None:
        game = self.game
        steps = game.speed * SERVER_TICKS_PER_SECOND / game.tick_rate
        game.uptime += steps * TICK
        self._owed_steps += steps
        while self._owed_steps >= 1 - TINY:
            self._owed_steps -= 1
            make_second_jumps(game)
            step_game(game)
        for connection in self._connections:
            connection.run_pass()
        if not game.paused:
            game.remaining_ticks -= 1
        if self._ticks % SERVER_TICKS_PER_SECOND == 0 and game.is_decided():
            self.end_match()

    def _change_map(self, name: str) -> None:
        for connection, port in self._connections.items():
            if port != Port.OBSERVER:
                connection.send(message("MAPCHANGE", MapName=name))
        self._travel(name)

    def _travel(self, name: str) -> None:
        """Start a new match. The settings stay, since the real server saves them."""
        self.close()
        old = self.game
        self.game = game = self._new_game(name, old.weapon_stay)
        game.speed, game.goal_score, game.time_limit = old.speed, old.goal_score, old.time_limit
        game.wind_match_clock()
        self._next_match = None
        log.info("A new match begins", map=name)

    def _prepare(self, world_map: Map) -> PreparedMap:
        instagib = Variant.INSTAGIB in self._variants
        return PreparedMap(world_map.model_copy(update={"items": ()}) if instagib else world_map)

    def _new_game(self, name: str, weapon_stay: bool) -> MockGame:
        if name not in self._prepared_maps:
            self._prepared_maps[name] = self._prepare(load_map(name))
        game = MockGame(
            self._prepared_maps[name], self._seed, weapon_stay, self._variants, self._tick_rate, self._mode
        )
        for resident in self._residents:
            game.add_native(resident.bot, resident.name)
        return game
