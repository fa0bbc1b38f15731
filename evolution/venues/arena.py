"""Rounds in this process. Threads are enough, because a compiled round releases the GIL."""

import contextlib
import gc
import itertools
import os
import sys
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from queue import Empty, SimpleQueue

from agent.bots import StockBot
from agent.vocabulary import Stock
from arena.rounds import BotMatch, PreparedMap
from bridge.maps.model import Map
from evolution.rounds.round import External, GameRules, NativeBot, Round, RoundResult

# Enough that no worker waits for the caller, and few enough that a long batch takes no memory.
_QUEUED_PER_WORKER = 8
# A worker needs the GIL between rounds, and Python's usual 5 ms is a third of one.
_GIL_PATIENCE = 0.0005
# Python's usual 700 would have it search all of numba's objects for garbage again and again while breeding.
_OBJECTS_PER_COLLECTION = 10_000
_SILENCE_SECONDS = 2.0


def available_cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def start_match(stage: PreparedMap, round_: Round) -> BotMatch:
    """The round before its first tick. Its bot is player 1 if the sides are swapped, and otherwise 0."""
    if isinstance(round_.opponent, NativeBot | External):
        raise ValueError(f"the arena has no {round_.opponent.kind} opponent; only a server has")
    bots = [round_.opponent, round_.bot] if round_.swapped else [round_.bot, round_.opponent]
    return BotMatch(stage, bots, round_.seed, round_.rules.weapon_stay, round_.rules.only_weapon)


def play_in_arena(stage: PreparedMap, round_: Round) -> RoundResult:
    with contextlib.closing(start_match(stage, round_)) as match:
        match.play(round_.seconds)
        side = int(round_.swapped)
        return RoundResult(match.performance(side), match.performance(1 - side), round_.seconds)


def play_queued(
    submit: Callable[[Round], Future[RoundResult]],
    rounds: Sequence[Round],
    workers: int,
    on_silence: Callable[[], object] = lambda: None,
) -> Generator[tuple[int, RoundResult], None, None]:
    """As `Venue.play`. `on_silence` is called now and then while no round ends."""
    waiting = enumerate(rounds)
    under_way: dict[Future[RoundResult], int] = {}
    finished: SimpleQueue[Future[RoundResult]] = SimpleQueue()

    def start(count: int) -> None:
        for index, round_ in itertools.islice(waiting, count):
            future = submit(round_)
            under_way[future] = index
            future.add_done_callback(finished.put)

    try:
        start(workers * _QUEUED_PER_WORKER)
        while under_way:
            try:
                future = finished.get(timeout=_SILENCE_SECONDS)
            except Empty:
                on_silence()
                continue
            start(1)
            yield under_way.pop(future), future.result()
    finally:
        for future in under_way:
            future.cancel()


class ArenaVenue:
    live = False

    def __init__(self, game_map: Map, workers: int | None = None) -> None:
        self.map_name = game_map.name
        sys.setswitchinterval(_GIL_PATIENCE)
        gc.set_threshold(_OBJECTS_PER_COLLECTION)
        self._stage = PreparedMap(game_map)
        self._other_stages: dict[int, PreparedMap] = {}  # by the map's id, which its stage keeps alive
        self._workers = workers or available_cores()
        self._pool = ThreadPoolExecutor(self._workers, thread_name_prefix="arena")

    def warm_up(self) -> None:
        """Compile or load the round in this thread, where Ctrl-C can stop it and no clock is running."""
        idle = StockBot(name=Stock.IDLE)
        play_in_arena(self._stage, Round(idle, idle, seconds=1.0, rules=GameRules(), seed=0))

    def play(self, rounds: Sequence[Round]) -> Generator[tuple[int, RoundResult], None, None]:
        if self._workers == 1:  # handing each round to a thread and back would cost a tenth of a short one
            return (
                (index, play_in_arena(self._stage_of(each.map), each)) for index, each in enumerate(rounds)
            )

        def submit(round_: Round) -> Future[RoundResult]:
            return self._pool.submit(play_in_arena, self._stage_of(round_.map), round_)

        return play_queued(submit, rounds, self._workers)

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)

    def _stage_of(self, game_map: Map | None) -> PreparedMap:
        if game_map is None:
            return self._stage
        if id(game_map) not in self._other_stages:
            self._other_stages[id(game_map)] = PreparedMap(game_map)
        return self._other_stages[id(game_map)]
