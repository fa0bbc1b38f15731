"""The settings of a night."""

from pydantic import Field, StrictFloat, StrictInt

from bridge.support.files import Model
from evolution.settings.trials import Name


class NightSettings(Model):
    founders: tuple[Name, ...] = Field(
        ("champion",), description="Smith bots that the arena breeds from, besides the evening's."
    )
    sparring_partners: tuple[Name, ...] = Field(
        ("hunter", "veteran", "champion"),
        min_length=1,
        description="In the arena, these stand in for a native or external opponent.",
    )
    arena_generations: StrictInt = Field(
        4, ge=1, le=10_000, description="Before each generation on the server, the arena breeds this many"
    )
    arena_population: StrictInt = Field(32, ge=4, le=10_000, description="... of this many bots.")
    screening_rounds: StrictInt = Field(
        8, ge=1, le=1000, description="The best of them play this many more against each sparring partner."
    )
    survivors: StrictInt = Field(
        3, ge=1, le=10_000, description="Bots that the server tries again: at most half of the population."
    )
    confidence: StrictFloat = Field(
        0.8, ge=0.5, lt=1, description="How sure the play-off must be that a bot beats the evening's."
    )
