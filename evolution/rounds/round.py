"""A round between teams, of which a duel is the smallest, and its result."""

import functools
import operator
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Annotated, Self, cast

from pydantic import Field, StrictBool

from agent.bots import Bot
from agent.performance import Performance
from bridge.errors import InputError
from bridge.game.weapons_and_items import Weapon
from bridge.maps.model import Map
from bridge.support.enum_names import by_name
from bridge.support.files import Model
from evolution.rounds.opponents import Opponent


class GameRules(Model):
    weapon_stay: StrictBool = Field(False, description="Whether a weapon stays when it is picked up.")
    only_weapon: Annotated[Weapon, by_name(Weapon, "weapon")] = Field(
        Weapon.NONE, description="Unless none, all hold this weapon alone, with endless ammunition."
    )
    allow_guests: StrictBool = Field(
        False, description="On a server: whether a round counts although somebody else fought in it."
    )


@dataclass(frozen=True)
class Round:
    teams: tuple[tuple[Opponent, ...], ...]  # the one on trial first
    seconds: float
    rules: GameRules
    seed: int  # from 0 to 2**63 - 1
    side: int = 0  # that the first team takes. The others follow it, and the last side is followed by 0
    map: Map | None = None  # in the arena, another than the venue's own

    @property
    def bot(self) -> Bot:
        return cast(Bot, self.teams[0][0])

    @property
    def opponent(self) -> Opponent:
        return self.teams[1][0]

    def lineup(self, most_players: int) -> list[Opponent]:
        """The player on each side, for a venue that has room for so many."""
        if len(self.teams) > most_players or any(len(team) != 1 for team in self.teams):
            raise InputError(f"A round here has at most {most_players} teams, of one player each.")
        return [player for (player,) in self.teams[-self.side :] + self.teams[: -self.side]]


@dataclass(frozen=True, init=False)
class Duel(Round):
    """Two teams of one. `bot` takes the first side, or the second if `swapped`."""

    __match_args__ = ("bot", "opponent", "seconds", "rules", "seed", "swapped", "map")

    # The fields say what `dataclasses.replace` passes on to `__init__`.
    teams: tuple[tuple[Opponent, ...], ...] = field(init=False, repr=False)
    side: int = field(init=False, repr=False)
    _: KW_ONLY
    bot: Bot
    opponent: Opponent
    swapped: bool

    def __init__(
        self,
        bot: Bot,
        opponent: Opponent,
        seconds: float,
        rules: GameRules,
        seed: int,
        swapped: bool = False,
        map: Map | None = None,
    ) -> None:
        super().__init__(((bot,), (opponent,)), seconds, rules, seed, int(swapped), map)
        object.__setattr__(self, "swapped", swapped)


@dataclass(frozen=True)
class RoundResult:
    """`bot` is the sum of the team on trial, and `opponent` that of all others, whichever sides they had."""

    bot: Performance
    opponent: Performance
    game_seconds: float
    fault: str = ""  # what spoiled the round, if anything did
    where: str = "arena"  # or the server's address
    server_time: float | None = field(default=None, compare=False)  # at its start. It is logged, not stored
    players: tuple[Performance, ...] = ()  # team by team, if there were more than two

    @classmethod
    def of(cls, players: Sequence[Performance], on_trial: int, game_seconds: float, where: str) -> Self:
        """`players` come team by team, and the first team has `on_trial` of them."""
        ours, others = (
            functools.reduce(operator.add, each) for each in (players[:on_trial], players[on_trial:])
        )
        return cls(
            ours, others, game_seconds, where=where, players=tuple(players) if len(players) > 2 else ()
        )

    @classmethod
    def from_lineup(cls, round_: Round, by_side: Sequence[Performance], where: str = "arena") -> Self:
        return cls.of([*by_side[round_.side :], *by_side[: round_.side]], 1, round_.seconds, where)

    @property
    def valid(self) -> bool:
        return not self.fault
