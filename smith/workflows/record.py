"""`smith record --server`: following a player, with its progress shown."""

import contextlib
import math

from agent.recordings.file import Recording, recording_of
from bridge.errors import InputError, UnreachableError
from evolution.rounds.server_options import ServerOptions
from evolution.venues.server.recorded_frames import frames_of
from evolution.venues.server.recorder import PlayerRecorder, find_player
from smith.output.progress import showing_progress
from smith.output.terminal import note
from smith.workflows.connect import open_directly
from smith.workflows.survey import survey_with_progress

LONGEST = 12 * 3600.0  # game seconds, which a recording has room for


def record_on_server(
    address: str, options: ServerOptions, name: str | None, seconds: float | None
) -> Recording:
    """However it ends, what was seen is kept: a person's play cannot be had again."""
    if seconds is not None and not 0 < seconds <= LONGEST:
        raise InputError(f"--seconds: give more than 0 and at most {LONGEST:g}, not {seconds:g}.")
    with open_directly(address, options) as server:
        player = find_player(server, name)
        game_map = survey_with_progress(server).map
        with contextlib.closing(PlayerRecorder(server, player)) as recorder:
            if not recorder.observed:
                note(
                    f"{player.name} is one of the game's own bots, which cannot be observed. The server does "
                    "not tell when it fires, so it is taken to fire whenever it faces an opponent in view."
                )
            note(f"Recording {player.name} on {game_map.name}. Ctrl-C ends the recording and saves it.")
            _follow(recorder, seconds)
    frames, _ = frames_of(recorder.footage)
    if not len(frames):
        raise InputError(f"{player.name} was not seen alive, so nothing was recorded. Spawn, and try again.")
    return recording_of(frames, game_map, player.name + ("" if recorder.observed else " (attack guessed)"))


def _follow(recorder: PlayerRecorder, seconds: float | None) -> None:
    try:
        if seconds is None:
            recorder.follow(LONGEST)
            return
        total = math.ceil(seconds)
        with showing_progress("game seconds") as show:
            recorder.follow(seconds, lambda done: show("Recording", min(int(done), total), total))
    except KeyboardInterrupt:
        note(f"Stopped after {recorder.seconds:.0f} game seconds.")
    except UnreachableError as error:
        if not any(recorder.footage.lives):
            raise
        note(f"{error} The recording ends after {recorder.seconds:.0f} game seconds.")
