"""The settings of the elitist search, and those of the rounds by which any search tries its bots."""

from typing import Annotated

from pydantic import Field, StrictBool, StrictFloat, StrictInt

from agent.vocabulary import MAX_RULES
from bridge.support.files import Model

Name = Annotated[str, Field(min_length=1)]


class ElitistSettings(Model):
    parents: StrictInt = Field(
        3, ge=1, le=10_000, description="How many of the fittest breed: at most half of the population."
    )
    most_alike: StrictInt = Field(
        10_000, ge=1, le=10_000, description="At most this many of them have the same most used action."
    )
    keep_parents: StrictBool = Field(True, description="Whether they also live on, and are tried again.")
    crossover_rate: StrictFloat = Field(
        0.0, ge=0, le=1, description="The chance that a child has two parents."
    )
    initial_rules: StrictInt = Field(4, ge=1, le=MAX_RULES, description="The most rules in a random bot")
    max_rules: StrictInt = Field(12, ge=1, le=MAX_RULES, description="... and in any child.")
    prune: StrictBool = Field(True, description="Whether a parent loses the rules that never fired.")
    evolve_limits: StrictBool = Field(True, description="Whether [limits] is only where the limits start.")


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
