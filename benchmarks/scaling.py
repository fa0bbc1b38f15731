"""How the cost of a search changes with its size and its cores, for `benchmarks.speed`."""

import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from statistics import fmean

import psutil

from agent.bots import load_bot
from arena.rounds import PreparedMap, play_round
from benchmarks.runs import NO_FINAL, evolve
from bridge.maps.load import load_map
from evolution.run import Progress
from evolution.seeds import Purpose

GROWTH = 10
SMALL_TRIALS = 3
LONG_ROUND = 40_000  # game seconds


def slowdowns(preset: str, population: int, generations: int) -> tuple[float, float]:
    """How many times as long a search takes with ten times the population, and the generations."""

    def seconds(population: int, generations: int) -> float:
        return evolve(preset, {**NO_FINAL, "population": population, "generations": generations}, 1).seconds

    def small_runs() -> list[float]:
        return [seconds(population, generations) for _ in range(GROWTH // 2)]

    # A shared machine's pace drifts. So a large run is set against ten small ones, five on either side of it.
    before, wider = small_runs(), seconds(GROWTH * population, generations)
    between, longer = small_runs(), seconds(population, GROWTH * generations)
    return wider / fmean(before + between), longer / fmean(between + small_runs())


def two_core_gain() -> float:
    """Of two long rounds at once, with no Python between: the most that two workers could gain."""
    stage, hunter = PreparedMap(load_map("duel")), load_bot("hunter")

    def seconds(threads: int) -> float:
        started = time.perf_counter()
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(lambda seed: play_round(stage, [hunter, hunter], LONG_ROUND, seed), (1, 1)))
        return time.perf_counter() - started

    one, two = (min(seconds(threads) for _ in range(SMALL_TRIALS)) for threads in (1, 2))
    return one / two


def memory_growth(preset: str, generations: int) -> float:
    """Megabytes gained from the end of `generations` to the end of ten times as many."""
    # In this process, memory that earlier runs have freed would hide a leak.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
        return fresh.submit(_memory_growth, preset, generations).result()


def _memory_growth(preset: str, generations: int) -> float:
    process, held = psutil.Process(), {}

    def note(progress: Progress) -> None:
        if progress.purpose is Purpose.SEARCH:
            held[progress.generation + 1] = process.memory_info().rss / 1e6

    evolve(preset, {**NO_FINAL, "generations": GROWTH * generations}, None, note)
    return float(held[GROWTH * generations] - held[generations])
