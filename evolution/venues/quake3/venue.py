"""Rounds in the Quake III engine: one engine for each worker thread, and each native skill."""

import contextlib
import threading
from collections.abc import Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from agent.bots import StockBot
from agent.performance import Performance
from agent.vocabulary import Stock
from bridge.quake3.engine import Engine, EngineBot, EngineError
from bridge.quake3.installation import find_installation
from bridge.quake3.messages import SEATS
from bridge.quake3.weapons import counterpart
from evolution.plan import Plan
from evolution.rounds.round import Round, RoundResult
from evolution.venues.arena import available_cores, play_queued
from evolution.venues.protocol import Venue
from evolution.venues.quake3.match import Match, Quake3Map, entrants_for

WHERE = "quake3"


class Quake3Venue(Venue):
    def __init__(self, plan: Plan, workers: int | None = None) -> None:
        """It starts the first engine, so whatever stands in the way of play shows here."""
        assert plan.map is not None
        self.map_name = plan.map.name
        self._weapon, self._map = plan.experiment.game.only_weapon, Quake3Map(plan.map)
        counterpart(self._weapon)  # it refuses one that has none
        self._idler = StockBot(name=Stock.IDLE)
        entrants, *_ = [entrants_for([self._idler, one]) for one in (plan.opponent, *plan.more_opponents)]
        self._installation = find_installation()
        self._lock, self._closed = threading.Lock(), False
        self._free = [Engine(self._installation, self._map.exported, entrants)]
        self._busy: set[Engine] = set()
        self.engine_version = self._free[0].version
        self._workers = workers or available_cores()
        self._pool = ThreadPoolExecutor(self._workers, thread_name_prefix="quake3")

    def warm_up(self) -> None:
        Match(self._map, [self._idler], self._weapon, seed=0).warm_up()

    def play(self, rounds: Sequence[Round]) -> Generator[tuple[int, RoundResult], None, None]:
        def submit(round_: Round) -> Future[RoundResult]:
            return self._pool.submit(self._play, round_)

        return play_queued(submit, rounds, self._workers)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for engine in self._busy:
                engine.kill()
        self._pool.shutdown(cancel_futures=True)
        while self._free:
            self._free.pop().close()

    def _play(self, round_: Round) -> RoundResult:
        players = round_.lineup(SEATS)
        match = Match(self._map, players, round_.rules.only_weapon, round_.seed)
        try:
            with self._engine_for(entrants_for(players)) as engine:
                match.play(engine, round_.seconds)
        except EngineError as error:
            return RoundResult(Performance(), Performance(), 0.0, fault=str(error), where=WHERE)
        return RoundResult.from_lineup(round_, [match.performance(side) for side in range(SEATS)], WHERE)

    @contextlib.contextmanager
    def _engine_for(self, entrants: tuple[EngineBot, ...]) -> Generator[Engine, None, None]:
        """An engine that fails is not used again."""
        engine = self._take_free(entrants) or Engine(self._installation, self._map.exported, entrants)
        with self._lock:
            self._busy.add(engine)
            if self._closed:
                engine.kill()
        try:
            yield engine
        except BaseException:
            with self._lock:
                self._busy.remove(engine)
            engine.close()
            raise
        with self._lock:
            self._busy.remove(engine)
            self._free.append(engine)

    def _take_free(self, entrants: tuple[EngineBot, ...]) -> Engine | None:
        with self._lock:
            for engine in self._free:
                if engine.entrants == entrants:
                    self._free.remove(engine)
                    return engine
        return None
