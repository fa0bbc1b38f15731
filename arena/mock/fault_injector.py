"""Injecting faults, at random or on demand, and telling of each one."""

import functools
import random
import re
import time
from collections.abc import Callable, Collection
from typing import Any, NamedTuple, TypeAlias

from agent.bots import StockBot
from agent.vocabulary import Stock
from arena.mock.bot_port import BotConnection
from arena.mock.commands import admin
from arena.mock.faults import Fault, FaultPlan
from arena.mock.game import MockGame
from arena.mock.server import MockServer
from arena.mock.wire import Garbling, Wire

# Lengths are in real seconds at any speed of the mock, as a client's patience is.
BRIEF_SECONDS = 1.5
STALL_SECONDS = 3.0
GHOST_SECONDS = 25.0  # until the server notices that a connection is half open
DELAY_TICKS = 2
MOST_JITTER_TICKS = 4
INTRUDER_NAME = "Intruder"
SPECTATOR_NAME = "Spectator"

_EVENT = re.compile(rb"^(?:DAM|HIT|DIE|KIL|IPK) ", re.MULTILINE)
_SIGHT = re.compile(rb"^(?:UPD|NAV) ", re.MULTILINE)

Report: TypeAlias = Callable[[dict[str, Any]], None]
Undo: TypeAlias = Callable[[], None]


class _Lasting(NamedTuple):
    fault: Fault
    until: float
    undo: Undo


class _NoTargetError(Exception):
    pass


class Injector:
    """Use it between two ticks. `wires` is a view of the connections that are open."""

    def __init__(
        self,
        server: MockServer,
        wires: Collection[Wire],
        plan: FaultPlan,
        report: Report,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._server = server
        self._wires = wires
        self._clock = clock
        self._plan = plan
        self._report = report
        self._rng = random.Random(plan.seed)
        self._schedule = random.Random(plan.seed)  # apart, so that who is connected changes no later fault
        self._deck: list[Fault] = []
        self._lasting: list[_Lasting] = []
        self._next = clock() + self._interval()
        self._restart_told: tuple[MockGame, float | None] | None = None

    def tick(self) -> None:
        now = self._clock()
        self._tell_of_restart()
        for over in [each for each in self._lasting if each.until <= now]:
            self._lasting.remove(over)
            over.undo()
            self._tell("over", fault=over.fault.value)
        if self._plan.kinds and now >= self._next:
            self._next = now + self._interval()
            if self._bots():  # so that a client finds the server as it was started
                self.inject(self._draw())

    def inject(self, fault: Fault, seconds: float | None = None) -> bool:
        """False if there is nobody to do it to, or if the last of its kind still lasts."""
        lasts = any(each.fault is fault for each in self._lasting) and fault is not Fault.HALF_OPEN
        if lasts or self._server.is_between_matches:
            return False
        try:
            undo = self._begin(fault)
        except _NoTargetError:
            return False
        if fault not in (Fault.GARBLE, Fault.NOISE):  # which are told of when their line comes
            self._tell_of_fault(fault)
        if undo:
            usual = {Fault.STALL: STALL_SECONDS, Fault.HALF_OPEN: GHOST_SECONDS}.get(fault, BRIEF_SECONDS)
            until = self._clock() + (usual if seconds is None else seconds)
            self._lasting.append(_Lasting(fault, until, undo))
        return True

    def _begin(self, fault: Fault) -> Undo | None:
        server, game = self._server, self._server.game
        match fault:
            case Fault.DROP:
                self._choose(self._bots() + self._controls()).drop()
            case Fault.HALF_OPEN:
                wire = self._choose(self._bots() + self._controls())
                wire.severed = True
                return wire.drop
            case Fault.STALL:
                return _set_for_now([self._choose(self._bots())], stalled=True)
            case Fault.GARBLE | Fault.NOISE:
                tell = functools.partial(self._tell_of_fault, fault)
                wire = self._choose([wire for wire in self._bots() if wire.garbling is None])
                wire.garbling = Garbling(_EVENT if fault is Fault.GARBLE else _SIGHT, tell)
            case Fault.SPLIT:
                return _set_for_now(self._everyone(), splitter=self._rng)
            case Fault.DELAY:
                return _set_for_now(self._everyone(), delay=lambda: DELAY_TICKS)
            case Fault.JITTER:
                return _set_for_now(self._everyone(), delay=lambda: self._rng.randint(0, MOST_JITTER_TICKS))
            case Fault.FULL:
                return _set_for_now([server], turns_bots_away=True)
            case Fault.PAUSE | Fault.FREEZE:
                return _pause(game, everything=fault is Fault.PAUSE)
            case Fault.MATCH_END:
                server.end_match()
            case Fault.MAP_CHANGE:
                others = [name for name in server.map_names if name != game.layout.name]
                game.next_map = self._rng.choice(others or server.map_names)
            case Fault.KICK:
                self._choose(self._bots()).connection.close()
            case Fault.NO_OPPONENT:
                return self._take_opponent_away(game)
            case Fault.INTRUDER:
                return _intrude(game)
            case Fault.SPECTATOR:
                return functools.partial(game.remove_spectator, game.add_spectator(SPECTATOR_NAME))
        return None

    def _take_opponent_away(self, game: MockGame) -> Undo | None:
        """A native bot if there is one, or else the last bot to connect. Only a `--bot` comes back."""
        natives = [each for each in game.players if each.connection is None and each.name != INTRUDER_NAME]
        if not natives:
            self._choose(self._bots()[1:][-1:]).connection.close()
            return None
        player = natives[0]
        controller = game.brain_of(player)
        admin.kick(game, player)

        def bring_back() -> None:
            if controller and not game.is_full:
                game.add_native(controller.bot, player.name, team=player.team)

        return bring_back if controller and self._server.is_resident(controller.bot) else None

    def _bots(self) -> list[Wire]:
        return [
            wire
            for wire in self._wires
            if wire.sound and isinstance(wire.connection, BotConnection) and wire.connection.player
        ]

    def _controls(self) -> list[Wire]:
        return [
            wire for wire in self._wires if wire.sound and wire.connection in self._server.game.controllers
        ]

    def _everyone(self) -> list[Wire]:
        if not self._wires:
            raise _NoTargetError
        return list(self._wires)

    def _choose(self, wires: list[Wire]) -> Wire:
        if not wires:
            raise _NoTargetError
        return self._rng.choice(wires)

    def _draw(self) -> Fault:
        """From a shuffled deck, so that every kind has its turn."""
        self._deck = self._deck or self._schedule.sample(self._plan.kinds, len(self._plan.kinds))
        return self._deck.pop()

    def _interval(self) -> float:
        return self._schedule.expovariate(self._plan.rate / 60)

    def _tell_of_restart(self) -> None:
        """A restart begins a round, so a reader can tell which round each fault fell in."""
        game = self._server.game
        if game.last_restart is not None and (game, game.last_restart) != self._restart_told:
            self._restart_told = game, game.last_restart
            self._report({"event": "restart", "game_time": round(game.last_restart, 2)})

    def _tell_of_fault(self, fault: Fault) -> None:
        self._tell("fault", fault=fault.value, spoils=fault.spoils)

    def _tell(self, event: str, **details: object) -> None:
        self._report({"event": event, "game_time": round(self._server.game.time, 2), **details})


def _set_for_now(targets: Collection[object], **setting: object) -> Undo:
    """Set one attribute that is otherwise None or False."""
    ((name, value),) = setting.items()
    for target in targets:
        setattr(target, name, value)

    def undo() -> None:
        for target in targets:
            setattr(target, name, False if value is True else None)

    return undo


def _pause(game: MockGame, *, everything: bool) -> Undo:
    if game.paused or game.bots_paused:
        raise _NoTargetError
    admin.set_pause(game, everything=everything, bots=not everything)
    return lambda: admin.set_pause(game, everything=False, bots=False)


def _intrude(game: MockGame) -> Undo:
    """The arena has no humans, so a native bot stands for one."""
    if game.is_full:
        raise _NoTargetError
    intruder = game.add_native(StockBot(name=Stock.HUNTER), INTRUDER_NAME)

    def leave() -> None:
        if intruder in game.players:
            admin.kick(game, intruder)

    return leave
