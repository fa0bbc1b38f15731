"""Surveying from a command, with its progress shown."""

import contextlib
from typing import TYPE_CHECKING

from smith.output.progress import ShowProgress, showing_progress
from smith.output.terminal import note

if TYPE_CHECKING:
    from agent.bots import Bot
    from bridge.gamebots.connection import Server
    from bridge.maps.model import Map
    from bridge.survey.run import Survey
    from evolution.venues.server.loadout import Loadout

LEAST_LOSS_NOTED = 0.01


def survey_with_progress(server: "Server", *, fresh: bool = False) -> "Survey":
    """Silent if the map is known."""
    from bridge.survey.run import shows_height, survey_server

    with contextlib.ExitStack() as stack:
        show: ShowProgress | None = None

        def progress(done: int, total: int) -> None:
            nonlocal show
            if show is None:
                note(f"Surveying the map of {server.address}. It is done once, and can take some minutes.")
                show = stack.enter_context(showing_progress("traces foreseen"))
            show("Survey", done, total)

        survey = survey_server(server, progress, fresh=fresh)
    if survey.map.height is None and shows_height(survey.map):
        note(
            f"An earlier Smith surveyed {survey.map.name}, without its height. "
            f"`smith map survey --server {server.address} --fresh` finds that too."
        )
    return survey


def loadout_for(bot: "Bot", server: "Server") -> "Loadout":
    """With the walls of the server's map, if the bot has a grid."""
    from evolution.venues.server.loadout import NO_LOADOUT, loadout_with_walls, needs_floors

    return loadout_with_walls(survey_with_progress(server).map) if needs_floors(bot) else NO_LOADOUT


def arena_map(survey: "Survey") -> "Map":
    """The surveyed map as the arena can play it."""
    from bridge.survey.flatten import playable

    if survey.lost >= LEAST_LOSS_NOTED:
        note(f"The arena's copy of {survey.map.name} lacks {survey.lost:.0%} of the area.")
    return playable(survey.flat)
