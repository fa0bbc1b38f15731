"""The settings of the elitist search."""

from pydantic import Field, StrictBool, StrictFloat, StrictInt

from agent.vocabulary import MAX_RULES
from bridge.support.files import Model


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
