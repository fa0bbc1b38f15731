"""Every speed and memory target of the arena, in one table from one run. It wants an idle machine.

The yardstick is ViZDoom's deathmatch against one bot (`pip install '.[bench]'`), on one core as well.

    python -m benchmarks.speed [FOLDER/DM-Rankin.navmesh]
"""

import argparse
import itertools
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import psutil
import vizdoom

from benchmarks import grid_decision, scaling
from benchmarks.runs import NO_FINAL, evolve

TRIALS = 3  # the best counts, for the yardstick too: a shared machine only ever slows a run
DOOM_TICS_PER_SECOND = 35
DOOM_SECONDS = 600  # within one episode of the scenario
MEMORY_SLACK = 5  # MB. SQLite's page cache alone fills up to 2
CHECKOUT = Path(__file__).resolve().parents[1]
ONE_SHORT_ROUND = ("duel", "hunter", "hunter", "--rounds", "1", "--seconds", "1")


class Row(NamedTuple):
    what: str
    value: float
    least: float = 0.0
    most: float = float("inf")

    def __str__(self) -> str:
        target = f"at least {self.least:g}" if self.least else ""
        target += f"under {self.most:g}" if self.most < float("inf") else ""
        verdict = "" if self.least <= self.value <= self.most else "  MISSED"
        return f"{self.what:<66}{self.value:>10,.{0 if self.value >= 20 else 2}f}   {target}{verdict}"


def doom_pace(tics_per_decision: int, folder: str) -> float:
    """Game seconds a second, with random actions."""
    game, dice = vizdoom.DoomGame(), random.Random(1)
    game.load_config(str(Path(vizdoom.scenarios_path) / "cig.cfg"))
    game.set_doom_config_path(str(Path(folder) / "doom.ini"))
    game.set_doom_map("map01")
    game.set_mode(vizdoom.Mode.PLAYER)
    game.set_screen_resolution(vizdoom.ScreenResolution.RES_160X120)
    game.set_window_visible(False)
    # One host and no guest: no network game is opened.
    game.add_game_args("-host 1 -deathmatch +sv_forcerespawn 1 +sv_spawnfarthest 1")
    game.init()
    try:
        game.send_game_command("addbot")
        first_tic, started = game.get_episode_time(), time.perf_counter()
        while game.get_episode_time() - first_tic < DOOM_SECONDS * DOOM_TICS_PER_SECOND:
            if game.is_episode_finished():
                sys.exit("ViZDoom's episode ended early")
            if game.is_player_dead():
                game.respawn_player()
            game.get_state()
            buttons = [dice.randint(0, 1) for _ in range(game.get_available_buttons_size())]
            game.make_action(buttons, tics_per_decision)
        return (game.get_episode_time() - first_tic) / DOOM_TICS_PER_SECOND / (time.perf_counter() - started)
    finally:
        game.close()


def evolution_pace(preset: str, workers: int, **changes: object) -> float:
    """Game seconds a second of a whole search: breeding and the store are on the clock too."""
    evolve(preset, {**NO_FINAL, **changes, "generations": 1}, workers)
    run = evolve(preset, {**NO_FINAL, **changes}, workers)
    return run.summary.game_seconds / run.seconds


def start_command(folder: str, *arguments: str) -> psutil.Popen:
    """With `folder` for its cache. Python may keep its bytecode, as it does for an installed package."""
    settings = {"SMITH_CACHE": folder, "PYTHONPATH": str(CHECKOUT), "PYTHONDONTWRITEBYTECODE": ""}
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    return psutil.Popen(
        [sys.executable, "-m", "smith", *arguments], cwd=folder, env=os.environ | settings, **quiet
    )


def command_cost(folder: str, *arguments: str) -> tuple[float, float]:
    """The seconds and the peak megabytes of a whole command."""
    started, peak = time.perf_counter(), 0
    with start_command(folder, *arguments) as process:
        while process.poll() is None:
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.01)
    if process.returncode:
        sys.exit(f"smith {' '.join(arguments)} failed")
    return time.perf_counter() - started, peak / 1e6


def pace_rows(folder: str) -> Iterator[Row]:
    for preset, tics, needed in (("smith", 9, 200), ("grid", 4, 55)):
        paces = [(doom_pace(tics, folder), evolution_pace(preset, 1)) for _ in range(TRIALS)]
        doom, ours = map(max, zip(*paces, strict=True))
        yield Row(f"ViZDoom at {tics} tics a decision, game seconds a second", doom)
        yield Row(f"`{preset}` on one core, game seconds a second", ours)
        yield Row("    times ViZDoom", ours / doom, least=needed)
        if preset == "smith":
            on_two = max(evolution_pace(preset, 2) for _ in range(TRIALS))
            yield Row("    two workers, times one", on_two / ours, least=1.7)
            yield Row(
                "    this machine's limit: two threads that only play, times one", scaling.two_core_gain()
            )
    for rules, needed in grid_decision.RATIOS_NEEDED.items():
        ratio = grid_decision.compare(rules).ratio
        yield Row(f"A grid decision with {rules} rules, times numpy and scipy", ratio, least=needed)


def scaling_rows() -> Iterator[Row]:
    for preset, population, generations in (("smith", 10, 10), ("grid", 40, 5)):
        wider, longer = scaling.slowdowns(preset, population, generations)
        size = f"`{preset}`, {generations} generations of {population}"
        yield Row(f"{size}: population x 10, time x", wider, most=11)
        yield Row("    generations x 10, time x", longer, most=11)
        growth = max(0.0, scaling.memory_growth(preset, generations))
        yield Row("    generations x 10, memory gained, MB", growth, most=MEMORY_SLACK)


def command_rows(folder: str) -> Iterator[Row]:
    seconds, megabytes = command_cost(folder, *ONE_SHORT_ROUND)
    yield Row("First command, compile included, seconds", seconds, most=60)
    yield Row("    peak memory, MB", megabytes, most=500)
    warm = min(command_cost(folder, *ONE_SHORT_ROUND)[0] for _ in range(3))
    yield Row("The same once compiled, from start to exit, seconds", warm, most=2)
    seconds, megabytes = command_cost(folder, "evolve", "smith")
    yield Row("`smith evolve smith`, whole, seconds", seconds)
    yield Row("    peak memory, MB", megabytes, most=500)


def height_rows(folder: str, name: str) -> Iterator[Row]:
    """After `command_rows`, whose cache holds only what a flat map needs."""
    title, out = Path(name).stem, ("--out", "imported.json", "--force")
    yield Row(
        f"First import of {title}, compile included, seconds",
        command_cost(folder, "map", "import", name, *out)[0],
        most=20,
    )
    yield Row("    again, from the cache", command_cost(folder, "map", "import", name, *out)[0])
    seconds, megabytes = command_cost(folder, *ONE_SHORT_ROUND, "--map", name)
    yield Row("    first round on it, compile included, seconds", seconds)
    yield Row("    peak memory, MB", megabytes, most=500)
    seconds, megabytes = command_cost(folder, "evolve", "smith", "--map", name)
    yield Row(f"`smith evolve smith` on {title}, whole, seconds", seconds)
    yield Row("    peak memory, MB", megabytes, most=500)
    paces = [
        (doom_pace(9, folder), evolution_pace("smith", 1, map=name, generations=15)) for _ in range(TRIALS)
    ]
    doom, ours = map(max, zip(*paces, strict=True))
    yield Row(f"`smith` on {title} on one core, game seconds a second", ours)
    yield Row("    times ViZDoom", ours / doom, least=60)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("map", nargs="?", type=Path, help="a real map with height, in place of `towers`")
    given = parser.parse_args().map
    with_height = str(given.resolve()) if given else "towers"
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)  # ViZDoom writes where it stands
        rows = pace_rows(folder), scaling_rows(), command_rows(folder), height_rows(folder, with_height)
        for row in itertools.chain(*rows):
            print(row, flush=True)
        os.chdir(CHECKOUT)


if __name__ == "__main__":
    main()
