"""The speed of the environments against ViZDoom, and what a plug-in costs. It wants an idle machine.

python -m benchmarks.own_ideas
"""

import functools
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gymnasium

from agent.bots import Bot, SmithBot, load_bot
from arena.rounds import PreparedMap, play_round
from benchmarks.speed import CHECKOUT, DOOM_TICS_PER_SECOND, TRIALS, Row, command_cost, doom_pace
from bridge.maps.load import load_map
from smith.plugin import load_plugin, using

DUEL = "smith.envs:Smith/Duel-v0"
DOOM_TICS = 9  # a quarter of a second, as our step is
MATCHES, STEPS, ROUNDS = 64, 4810, 100
EXAMPLE = CHECKOUT / "examples/plugin.py"

# The shipped champion's words once more, as a plug-in would have them. It then plays the very same rounds.
WRAPPED_CONDITION = """
@condition
def own_{0}(memory, atlas, observation):
    return built_in_conditions.{0}(LIMITS[0], memory, atlas, observation)
"""
WRAPPED_ACTION = """
@action
def own_{0}(memory, atlas, observation, action):
    return built_in_actions.{0}(memory, atlas, observation, action)
"""
WRAPPED_HEADER = """
from agent.bots import load_bot
from agent.rules import actions as built_in_actions, conditions as built_in_conditions
from agent.rules.matching import limits_record
from bridge.records import table
from smith.plugin import action, condition
LIMITS = table([limits_record(load_bot("first-champion").limits)])
"""


def steps_a_second(env: Any, matches: int) -> float:
    """With random actions, drawn beforehand. Resets are on the clock."""
    env.action_space.seed(1)
    actions = [env.action_space.sample() for _ in range(STEPS)]
    env.reset(seed=1)
    started = time.perf_counter()
    for action in actions:
        if env.step(action)[3] is True:  # a vector resets itself
            env.reset()
    return matches * STEPS / (time.perf_counter() - started)


def environment_rows(folder: str) -> Iterator[Row]:
    for observations in ("vector", "conditions", "grid"):
        vector = gymnasium.make_vec(DUEL, MATCHES, observations=observations)
        single = gymnasium.make(DUEL, observations=observations)
        paces = [
            (
                doom_pace(DOOM_TICS, folder) * DOOM_TICS_PER_SECOND / DOOM_TICS,
                steps_a_second(vector, MATCHES),
                steps_a_second(single, 1),
            )
            for _ in range(TRIALS)
        ]
        doom, many, one = map(max, zip(*paces, strict=True))
        yield Row("ViZDoom, steps a second", doom)
        yield Row(f"A vector of {MATCHES} that observes the {observations}, steps a second", many)
        yield Row("    times ViZDoom", many / doom, least=80)
        yield Row("A single environment", one)
        yield Row("    times ViZDoom", one / doom, least=10)


def rounds_time(stage: PreparedMap, bot: Bot) -> tuple[float, object]:
    started, hunter = time.process_time(), load_bot("hunter")
    results = [play_round(stage, [bot, hunter], 600, seed) for seed in range(ROUNDS)]
    return time.process_time() - started, results


def plugin_rows(folder: str) -> Iterator[Row]:
    champion, file = load_bot("first-champion").model_dump(mode="json"), Path(folder, "wrapped.py")
    asked, done = (
        {name for rule in champion["rules"] for name in rule["when"]},
        {rule["do"] for rule in champion["rules"]},
    )
    file.write_text(
        "".join([WRAPPED_HEADER, *map(WRAPPED_CONDITION.format, asked), *map(WRAPPED_ACTION.format, done)])
    )
    rules = [
        {"when": {f"own_{name}": wanted for name, wanted in rule["when"].items()}, "do": f"own_{rule['do']}"}
        for rule in champion["rules"]
    ]
    play = functools.partial(rounds_time, PreparedMap(load_map("duel")))
    with using(load_plugin(file)):
        bots = load_bot("first-champion"), SmithBot.model_validate(champion | {"rules": rules})
        (plain, expected), (wrapped, played) = (
            min(times, key=lambda each: each[0])
            for times in zip(*([play(bot) for bot in bots] for _ in range(TRIALS + 1)), strict=True)
        )
    assert played == expected
    yield Row(
        "Rounds whose every word is a plug-in's, share of the built-in speed", plain / wrapped, least=0.8
    )

    edited = Path(folder, "plugin.py")
    command = ("duel", "hunter", "idle", "--rounds=1", "--seconds=1", "--plugin", str(edited))
    for edit in ("", "# an edit\n"):  # the first compiles the game
        edited.write_text(EXAMPLE.read_text(encoding="utf-8") + edit, encoding="utf-8")
        seconds, _ = command_cost(folder, *command)
    yield Row("A command after an edit of the example plug-in, from start to exit, seconds", seconds, most=10)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for rows in (environment_rows, plugin_rows):
            for row in rows(folder):
                print(row, flush=True)


if __name__ == "__main__":
    main()
