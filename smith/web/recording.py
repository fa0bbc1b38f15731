"""A player's own play, kept to evolve a bot from."""

import itertools
import threading
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from agent.bots import GRID_PERIOD
from agent.recordings.file import Recording, recording_of, save_recording
from bridge.errors import InputError
from bridge.maps.file import save_map
from bridge.maps.model import Map
from evolution.planning import load_experiment
from evolution.rounds.round import GameRules
from evolution.search.grid.rule_base import opponent_on_grid, shape_of
from smith.output.terminal import note
from smith.output.wording import command_line
from smith.web.protocol import Message
from smith.web.scene import game_words

PRESET = "grid"
USUAL_NAME = "my-play"


class PlayRecording:
    """Every match that is saved during one command goes into the same file."""

    def __init__(
        self, game_map: Map, path: Path | None, map_name: str | None = None, rules: GameRules | None = None
    ) -> None:
        """With a `path`, every match is saved unasked.

        `map_name` and `rules` go into the command that evolves. A map with no name is saved beside the play.
        """
        self.automatic = path is not None
        self._map = game_map
        self._path = path
        self._map_name = map_name
        self._rules = rules
        self._takes: list[np.ndarray] = []
        self._lock = threading.Lock()

    def add(self, frames: Sequence[np.ndarray]) -> Message:
        """Save one more match. The command is offered only once it would be accepted."""
        if not frames:
            raise InputError("That match was too short to save.")
        with self._lock:
            takes, path = (
                [*self._takes, np.concatenate(frames)],
                self._path or _free_path(Path(f"{USUAL_NAME}.npz")),
            )
            recording = recording_of(np.concatenate(takes), self._map, "a person in a challenge")
            save_recording(recording, path)
            self._takes, self._path = takes, path
        saved = {"type": "lesson", "file": path.name, "seconds": round(len(recording) * GRID_PERIOD)}
        if lack := _lack(recording):
            note(f"Your play is saved in {path}. {lack}")
            return saved | {"lack": lack}
        command = command_line("evolve", PRESET, "--rule-base", path.absolute(), *self._game_options(path))
        note(f"Your play is saved. Evolve a bot from it with:\n  {command}")
        return saved | {"command": command, "game": self._rules and game_words(self._map, self._rules)}

    def _game_options(self, recording: Path) -> list[str]:
        """The preset has a map and a weapon of its own, which are not those that were played."""
        if self._map_name is None:
            copy = _free_path(recording.with_name(f"{recording.stem}-map.json"))
            save_map(self._map, copy)
            self._map_name = str(copy.absolute())
        options = ["--map", self._map_name]
        if self._rules is not None:
            usual = load_experiment(PRESET, {}).game.model_dump(mode="json")
            for key, value in self._rules.model_dump(mode="json").items():
                if value != usual[key]:
                    options += ["--set", f"game.{key}={str(value).lower()}"]
        return options


def _lack(recording: Recording) -> str:
    experiment = load_experiment(PRESET, {})
    if len(recording) < experiment.grid.rules:
        return "That is too little to learn from: play again, for longer."
    if not opponent_on_grid(recording, shape_of(experiment)).any():
        return "It holds no fight to learn from: play again, and get close to your opponent."
    return ""


def _free_path(path: Path) -> Path:
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
    return next(each for each in itertools.chain([path], numbered) if not each.exists())
