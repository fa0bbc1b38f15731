"""A player's own play, kept to evolve a bot from."""

import itertools
import threading
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from agent.bots import GRID_PERIOD
from agent.recordings.file import Recording, recording_of, save_recording
from bridge.errors import InputError
from bridge.maps.model import Map
from evolution.planning import load_experiment
from evolution.search.grid.rule_base import opponent_on_grid, shape_of
from smith.output.terminal import note
from smith.output.wording import command_line
from smith.web.protocol import Message

PRESET = "grid"
USUAL_NAME = "my-play"


class PlayRecording:
    """Every match that is saved during one command goes into the same file."""

    def __init__(self, game_map: Map, path: Path | None, map_name: str | None = None) -> None:
        """With a `path`, every match is saved unasked. `map_name` is for the command that evolves."""
        self.automatic = path is not None
        self._map = game_map
        self._path = path
        self._map_option = ("--map", map_name) if map_name else ()
        self._takes: list[np.ndarray] = []
        self._lock = threading.Lock()

    def add(self, frames: Sequence[np.ndarray]) -> Message:
        """Save one more match. The command is offered only once it would be accepted."""
        if not frames:
            raise InputError("That match was too short to save.")
        with self._lock:
            takes, path = [*self._takes, np.concatenate(frames)], self._path or _free_path()
            recording = recording_of(np.concatenate(takes), self._map, "a person in a challenge")
            save_recording(recording, path)
            self._takes, self._path = takes, path
        saved = {"type": "lesson", "file": path.name, "seconds": round(len(recording) * GRID_PERIOD)}
        if lack := _lack(recording):
            note(f"Your play is saved in {path}. {lack}")
            return saved | {"lack": lack}
        command = command_line("evolve", PRESET, "--rule-base", path.absolute(), *self._map_option)
        note(f"Your play is saved. Evolve a bot from it with:\n  {command}")
        return saved | {"command": command}


def _lack(recording: Recording) -> str:
    experiment = load_experiment(PRESET, {})
    if len(recording) < experiment.grid.rules:
        return "That is too little to learn from: play again, for longer."
    if not opponent_on_grid(recording, shape_of(experiment)).any():
        return "It holds no fight to learn from: play again, and get close to your opponent."
    return ""


def _free_path() -> Path:
    names = itertools.chain([USUAL_NAME], (f"{USUAL_NAME}-{number}" for number in itertools.count(2)))
    return next(path for name in names if not (path := Path(f"{name}.npz")).exists())
