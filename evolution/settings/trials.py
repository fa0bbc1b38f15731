"""The settings of the rounds by which any search tries its bots."""

from typing import Annotated

from pydantic import Field, StrictBool, StrictFloat, StrictInt

from bridge.support.files import Model

Name = Annotated[str, Field(min_length=1)]


class Trials(Model):
    length: StrictFloat = Field(
        1.0,
        gt=0,
        le=1,
        description="A round of the search lasts this share of `seconds`; the play-off's are whole.",
    )
    shared_seeds: StrictBool = Field(False, description="Whether all of a generation play the same seeds.")
    heats: StrictInt = Field(
        1, ge=1, le=8, description="After each heat the better half goes on, and doubles its rounds."
    )
    more_maps: tuple[Name, ...] = Field((), description="In the arena, these take turns with `map`.")
    more_opponents: tuple[Name, ...] = Field((), description="These take turns with `opponent`.")
    self_play: StrictBool = Field(False, description="Whether the last generation's fittest takes a turn too")
    hall_of_fame: StrictBool = Field(
        False, description="... and the fittest of an earlier one, drawn by lot."
    )
