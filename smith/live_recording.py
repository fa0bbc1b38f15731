"""`smith record --server`: following a player, with its progress shown."""

import contextlib
import math

from agent.recording import Recording, recording_of
from bridge.errors import InputError, UnreachableError
from evolution.live.footage import frames_of
from evolution.live.stakeout import Stakeout, find_player
from smith.progress import showing_progress
from smith.server_options import ServerOptions
from smith.servers import open_directly
from smith.surveys import survey_with_progress
from smith.terminal import note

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
        with contextlib.closing(Stakeout(server, player)) as stakeout:
            if not stakeout.observed:
                note(
                    f"{player.name} is one of the game's own bots, which cannot be observed. The server does "
                    "not tell when it fires, so it is taken to fire whenever it faces an opponent in view."
                )
            note(f"Recording {player.name} on {game_map.name}. Ctrl-C ends the recording and saves it.")
            _follow(stakeout, seconds)
    frames, _ = frames_of(stakeout.footage)
    if not len(frames):
        raise InputError(f"{player.name} was not seen alive, so nothing was recorded. Spawn, and try again.")
    return recording_of(frames, game_map, player.name + ("" if stakeout.observed else " (attack guessed)"))


def _follow(stakeout: Stakeout, seconds: float | None) -> None:
    try:
        if seconds is None:
            stakeout.follow(LONGEST)
            return
        total = math.ceil(seconds)
        with showing_progress("game seconds") as show:
            stakeout.follow(seconds, lambda done: show("Recording", min(int(done), total), total))
    except KeyboardInterrupt:
        note(f"Stopped after {stakeout.seconds:.0f} game seconds.")
    except UnreachableError as error:
        if not any(stakeout.footage.lives):
            raise
        note(f"{error} The recording ends after {stakeout.seconds:.0f} game seconds.")
