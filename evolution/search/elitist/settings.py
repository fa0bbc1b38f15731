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
    evolve_technique: StrictBool = Field(
        False, description="Whether every second generation varies the technique, in place of the rules."
    )
    technique_step: StrictFloat = Field(
        0.2, ge=0.001, le=1, description="How far it varies at first, as a share of each parameter's range."
    )
    exploiter_period: StrictInt = Field(
        0,
        ge=0,
        le=1_000_000,
        description="Unless 0, a bot is bred to beat the fittest this often, and takes a turn.",
    )
    simplifying_rounds: StrictInt = Field(
        0,
        ge=0,
        le=10_000,
        description="Unless 0, the champion loses what makes no difference in so many rounds.",
    )
