"""Rounds in this process. Threads are enough, because a compiled round releases the GIL."""

import itertools
import os
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from queue import Empty, SimpleQueue

from agent.bots import PolicyBot, StockBot
from agent.vocabulary import Stock
from arena.rounds import BotMatch, PreparedMap
from bridge.game.capacities import MAX_PLAYERS
from bridge.maps.model import Map
from evolution.rounds.opponents import External, NativeBot
from evolution.rounds.round import Duel, GameRules, Round, RoundResult
from evolution.venues.protocol import Venue

# Enough that no worker waits for the caller, and few enough that a long batch takes no memory.
_QUEUED_PER_WORKER = 8
_PLAYED_TOGETHER = 10
_SILENCE_SECONDS = 2.0


def available_cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def start_match(stage: PreparedMap, round_: Round) -> BotMatch:
    """The round before its first tick. Its bot is the player `round_.first_player`."""
    lineup = round_.lineup(MAX_PLAYERS)
    bots = [player for player in lineup if not isinstance(player, NativeBot | External)]
    if len(bots) < len(lineup):
        raise ValueError("the arena has no native or external opponent; only a server has")
    rules = round_.rules
    return BotMatch(stage, bots, round_.seed, rules.weapon_stay, rules.only_weapon, rules.mode)


def result_of(match: BotMatch, round_: Round) -> RoundResult:
    players = range(sum(map(len, round_.teams)))
    return RoundResult.from_lineup(round_, [match.performance(player) for player in players])


def play_in_arena(stage: PreparedMap, round_: Round) -> RoundResult:
    (result,) = _play_together([(stage, round_)])
    return result


def _play_together(staged: Sequence[tuple[PreparedMap, Round]]) -> list[RoundResult]:
    """Each step for all before the next, so that Python finds its code in the processor's cache."""
    matches = [(start_match(stage, round_), round_) for stage, round_ in staged]
    for match, round_ in matches:
        match.play(round_.seconds)
    results = [result_of(match, round_) for match, round_ in matches]
    for match, _ in matches:
        match.discard()
    return results


def _has_policy(round_: Round) -> bool:
    return any(isinstance(player, PolicyBot) for team in round_.teams for player in team)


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


class ArenaVenue(Venue):
    def __init__(self, game_map: Map, workers: int | None = None) -> None:
        self.map_name = game_map.name
        self._stage = PreparedMap(game_map)
        self._other_stages: dict[int, PreparedMap] = {}  # by the map's id, which its stage keeps alive
        self._workers = workers or available_cores()
        self._pool = ThreadPoolExecutor(self._workers, thread_name_prefix="arena")

    def warm_up(self) -> None:
        idle = StockBot(name=Stock.IDLE)
        play_in_arena(self._stage, Duel(idle, idle, seconds=1.0, rules=GameRules(), seed=0))

    def play(self, rounds: Sequence[Round]) -> Generator[tuple[int, RoundResult], None, None]:
        # A policy's object may be shared. With one worker, a thread would cost a tenth of a short round.
        if any(map(_has_policy, rounds)):
            return self._play_here(rounds, 1)
        if self._workers == 1:
            return self._play_here(rounds, _PLAYED_TOGETHER)

        def submit(round_: Round) -> Future[RoundResult]:
            return self._pool.submit(play_in_arena, self._stage_of(round_.map), round_)

        return play_queued(submit, rounds, self._workers)

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)

    def _play_here(
        self, rounds: Sequence[Round], together: int
    ) -> Generator[tuple[int, RoundResult], None, None]:
        for first in range(0, len(rounds), together):
            staged = [(self._stage_of(each.map), each) for each in rounds[first : first + together]]
            yield from enumerate(_play_together(staged), first)

    def _stage_of(self, game_map: Map | None) -> PreparedMap:
        if game_map is None:
            return self._stage
        if id(game_map) not in self._other_stages:
            self._other_stages[id(game_map)] = PreparedMap(game_map)
        return self._other_stages[id(game_map)]
