"""The settings of the methods that evolve grid rules."""

from typing import Annotated, Self

from pydantic import Field, Strict, StrictBool, StrictFloat, StrictInt, model_validator

from agent.bots import TEACHER, GridWidth, check_grid_shape
from agent.vocabulary import MAX_GRID_RULES
from bridge.support.files import Model

MAX_RECORDED_SECONDS = 20_000  # two players' frames then fit in one recording


class GridSettings(Model):
    size: StrictInt = Field(25, description="Cells along the grid's side. Odd.")
    width: Annotated[GridWidth, Strict()] = Field(1500.0, description="That side's length, in game units.")
    rules: StrictInt = Field(50, ge=1, le=MAX_GRID_RULES, description="Grid rules in each bot.")
    server_aim: StrictBool = Field(False, description="Whether shots go to the opponent, not along the view.")
    parent_share: StrictFloat = Field(
        0.25, gt=0, lt=1, description="The fittest share of a generation, which breeds and plays again."
    )
    mutation_rate: StrictFloat = Field(
        0.005, ge=0, le=1, description="The chance that a part of a command changes, and that a cell does."
    )
    mutate_grids: StrictBool = Field(True, description="If false, only commands change.")
    turn_shift: StrictFloat = Field(
        5.0, ge=0, le=180, description="The most that a mutation moves a turn, in degrees."
    )

    @model_validator(mode="after")
    def _grids_fit(self) -> Self:
        check_grid_shape(self.size, self.rules)
        return self


class RuleBaseSettings(Model):
    file: str = Field("", description="From `smith record`. If empty, the run records its own:")
    teacher: str = Field(TEACHER, min_length=1, description="... of this bot, which may be a bot file,")
    against: str = Field("", description="... against this one (if empty, itself; both sides are recorded),")
    seconds: StrictFloat = Field(300.0, ge=1, le=MAX_RECORDED_SECONDS, description="... for this long.")
    fights_only: StrictBool = Field(
        False, description="Whether to use only frames with an opponent on the grid."
    )
    pooled: StrictBool = Field(
        False, description="Whether a rule sums up all frames with the opponent in one cell, without walls."
    )
