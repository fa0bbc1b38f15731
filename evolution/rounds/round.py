"""A round, its result, and the venue that plays it. Evolution never learns where a round ran."""

import re
from collections.abc import Generator, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Literal, Protocol, TypeAlias

from pydantic import Field, StrictBool

from agent.bots import HUNTER_SKILL, Bot, Skill, load_bot
from agent.performance import Performance
from bridge.game.weapons_and_items import Weapon
from bridge.maps.model import Map
from bridge.support.enum_names import by_name
from bridge.support.files import Model, validate


class GameRules(Model):
    weapon_stay: StrictBool = Field(False, description="Whether a weapon stays when it is picked up.")
    only_weapon: Annotated[Weapon, by_name(Weapon, "weapon")] = Field(
        Weapon.NONE, description="Unless none, all hold this weapon alone, with endless ammunition."
    )
    allow_guests: StrictBool = Field(
        False, description="On a server: whether a round counts although somebody else fought in it."
    )


class NativeBot(Model):
    """The game's own bot. Only a server has one."""

    kind: Literal["native"] = "native"
    skill: Skill = HUNTER_SKILL


class External(Model):
    """Whoever is on the server already."""

    kind: Literal["external"] = "external"


Opponent: TypeAlias = Bot | NativeBot | External


def load_opponent(name: str) -> Opponent:
    """The opponent that a user names: `native:SKILL`, `external`, or any bot."""
    if name.strip().lower() == "external":
        return External()
    if native := re.fullmatch(r"\s*native\s*(?::\s*(.*?)\s*)?", name, re.IGNORECASE):
        return validate(NativeBot, {} if native[1] is None else {"skill": native[1]}, f"Opponent {name!r}")
    return load_bot(name)


@dataclass(frozen=True)
class Round:
    """`bot` takes the first side, or the second if `swapped`."""

    bot: Bot
    opponent: Opponent
    seconds: float
    rules: GameRules
    seed: int  # from 0 to 2**63 - 1
    swapped: bool = False
    map: Map | None = None  # in the arena, another than the venue's own


@dataclass(frozen=True)
class RoundResult:
    """How the round's `bot` and `opponent` did, whichever sides they had."""

    bot: Performance
    opponent: Performance
    game_seconds: float
    fault: str = ""  # what spoiled the round, if anything did
    where: str = "arena"  # or the server's address
    server_time: float | None = field(default=None, compare=False)  # at its start. It is logged, not stored

    @property
    def valid(self) -> bool:
        return not self.fault


class Venue(Protocol):
    """Where rounds are played."""

    @property
    def map_name(self) -> str: ...

    @property
    def live(self) -> bool:
        """Whether rounds run at a server's pace. Those are scarce, and a seed does not repeat them."""

    def play(self, rounds: Sequence[Round]) -> Generator[tuple[int, RoundResult], None, None]:
        """Play each round once, in any order, and yield its index and result as soon as it ends.

        The caller plays an invalid round again, unless the venue has gone on to yield a valid result for it.
        Closing the generator abandons the rounds that are left.
        """

    def close(self) -> None: ...
