"""What a tab may ask for, and the `View` that answers it."""

import re
from collections.abc import Sequence
from typing import Annotated, Any, Literal, TypeAlias

from pydantic import Field, TypeAdapter

from bridge.game.teams import SIGNALS
from bridge.game.weapons_and_items import Fire, Weapon
from bridge.support.enum_names import by_name
from bridge.support.files import Model

SLOWEST, FASTEST = 0.1, 64.0

Message: TypeAlias = dict[str, Any]  # for the page. Its "type" says which part of the page takes it
Number = Annotated[int, Field(ge=0, lt=2**31)]
Axis = Annotated[float, Field(ge=-1, le=1)]


class Press(Model):
    """A button. `seen` is the page's receipt for a batch of messages."""

    do: Literal["seen", "play", "pause", "again", "finish", "teach", "follow", "leave"]


class Seek(Model):
    do: Literal["seek"]
    tick: Number


class Step(Model):
    do: Literal["step"]
    ticks: Annotated[int, Field(gt=-(2**31), lt=2**31)]


class Pace(Model):
    do: Literal["pace"]
    speed: Annotated[float, Field(ge=SLOWEST, le=FASTEST)]


class Select(Model):
    do: Literal["select"]
    player: Number


class Choose(Model):
    """A stored round. All count from 0. Without an individual, the generation's fittest."""

    do: Literal["choose"] = "choose"
    generation: Number
    individual: Number | None = None
    round: Number = 0  # its place among the individual's rounds, which moves as the run adds some
    label: Annotated[str, Field(max_length=40)] | None = None  # such as "search 3", in place of `round`


class Join(Model):
    do: Literal["join"]
    name: Annotated[str, Field(max_length=40)]
    team: Literal["red", "blue"] = "red"  # in a mode with teams


class HeldInput(Model):
    """What a player is holding down. Directions are on the map's axes."""

    do: Literal["hands"] = "hands"
    x: Axis = 0.0
    y: Axis = 0.0
    aim: Annotated[float, Field(ge=-7, le=7)] | None = None  # radians
    fire: Annotated[Fire, by_name(Fire, "trigger")] = Fire.HOLD


class Wield(Model):
    do: Literal["wield"]
    weapon: Annotated[Weapon, by_name(Weapon, "weapon")]


class Leap(Model):
    """A second jump in the air is a double jump. A dodge goes the way that the player is running."""

    do: Literal["jump", "dodge"]


class Send(Model):
    """A signal to the player's mates."""

    do: Literal["signal"]
    number: Annotated[int, Field(ge=1, le=SIGNALS)]


Command: TypeAlias = Press | Seek | Step | Pace | Select | Choose | Join | HeldInput | Wield | Leap | Send
COMMANDS: TypeAdapter[Command] = TypeAdapter(Annotated[Command, Field(discriminator="do")])


class View:
    """What one tab sees. It is called from one thread at a time, and only while its tab keeps up."""

    def update(self, commands: Sequence[Command], elapsed: float) -> list[Message]:
        """Obey, let `elapsed` real seconds pass, and return what is new. Foreign commands are ignored."""
        raise NotImplementedError

    def close(self) -> None:
        """The tab has gone."""


def notice(text: str) -> Message:
    """A line across the top of the view, until the next notice or scene."""
    return {"type": "notice", "text": re.sub(r"`(smith [^`]*)`", r"“\1”", text)}
