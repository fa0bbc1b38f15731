"""Surveying from a command, with its progress shown."""

import contextlib
from typing import TYPE_CHECKING

from smith.output.progress import ShowProgress, showing_progress
from smith.output.terminal import note

if TYPE_CHECKING:
    from bridge.gamebots.connection import Server
    from bridge.maps.model import Map
    from bridge.survey.run import Survey

LEAST_LOSS_NOTED = 0.01


def survey_with_progress(server: "Server", *, fresh: bool = False) -> "Survey":
    """Silent if the map is known."""
    from bridge.survey.run import survey_server

    with contextlib.ExitStack() as stack:
        show: ShowProgress | None = None

        def progress(done: int, total: int) -> None:
            nonlocal show
            if show is None:
                note(f"Surveying the map of {server.address}. It is done once, and can take some minutes.")
                show = stack.enter_context(showing_progress("traces foreseen"))
            show("Survey", done, total)

        return survey_server(server, progress, fresh=fresh)


def arena_map(survey: "Survey") -> "Map":
    """The surveyed map as the arena can play it."""
    from bridge.survey.flatten import playable

    if survey.lost >= LEAST_LOSS_NOTED:
        note(
            f"The arena has one floor, so its copy of {survey.map.name} lacks {survey.lost:.0%} of the area."
        )
    return playable(survey.flat)
