"""A player's own play, kept to evolve a bot from."""

import itertools
import threading
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from agent.bots import GRID_PERIOD
from agent.recording import recording_of, save_recording
from bridge.errors import InputError
from bridge.maps.model import Map
from evolution.planning import load_experiment
from smith.terminal import note
from smith.web.protocol import Message
from smith.wording import command_line

PRESET = "grid"
USUAL_NAME = "my-play"


class Lesson:
    """Every match that is saved during one command goes into the same file."""

    def __init__(self, game_map: Map, path: Path | None, map_name: str | None = None) -> None:
        """With a `path`, every match is saved unasked. `map_name` is for the command that evolves."""
        self.automatic = path is not None
        self._map = game_map
        self._path = path
        self._map_option = ("--map", map_name) if map_name else ()
        self._least_frames = load_experiment(PRESET, {}).grid.rules
        self._takes: list[np.ndarray] = []
        self._lock = threading.Lock()

    def add(self, frames: Sequence[np.ndarray]) -> Message:
        with self._lock:
            if not frames or len(frames) + sum(map(len, self._takes)) < self._least_frames:
                least = self._least_frames * GRID_PERIOD
                raise InputError(
                    f"That match was too short to learn from. Play for more than {least:g} seconds."
                )
            takes = [*self._takes, np.concatenate(frames)]
            path = self._path or _free_path()
            save_recording(recording_of(np.concatenate(takes), self._map, "a person in a challenge"), path)
            self._takes, self._path = takes, path
        command = command_line("evolve", PRESET, "--rule-base", path.absolute(), *self._map_option)
        note(f"Your play is saved. Evolve a bot from it with:\n  {command}")
        seconds = round(sum(map(len, takes)) * GRID_PERIOD)
        return {"type": "lesson", "file": path.name, "seconds": seconds, "command": command}


def _free_path() -> Path:
    names = itertools.chain([USUAL_NAME], (f"{USUAL_NAME}-{number}" for number in itertools.count(2)))
    return next(path for name in names if not (path := Path(f"{name}.npz")).exists())
