"""A round between teams, of which a duel is the smallest, and its result."""

import functools
import itertools
import operator
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Annotated, Self, cast

from pydantic import Field, StrictBool, StrictInt

from agent.bots import Bot
from agent.performance import Performance
from bridge.errors import InputError
from bridge.game.capacities import MAX_PLAYERS
from bridge.game.teams import MAX_TEAM_SIZE, Mode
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
    mode: Annotated[Mode, by_name(Mode, "mode")] = Field(
        Mode.DM, description="Deathmatch (dm), team deathmatch (tdm) or capture the flag (ctf)."
    )
    team_size: StrictInt = Field(
        MAX_TEAM_SIZE, ge=1, le=MAX_TEAM_SIZE, description="In tdm and ctf: the players on each side."
    )
    players: StrictInt = Field(
        2, ge=2, le=MAX_PLAYERS, description="In dm: how many play. The opponent takes every other place."
    )

    @property
    def is_duel(self) -> bool:
        return self.mode == Mode.DM and self.players == 2

    def teams_of(self, bot: Opponent, opponent: Opponent) -> tuple[tuple[Opponent, ...], ...]:
        if self.mode == Mode.DM:
            return ((bot,), *[(opponent,)] * (self.players - 1))
        return (bot,) * self.team_size, (opponent,) * self.team_size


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

    @property
    def first_player(self) -> int:
        """Where the first of those on trial stands in the lineup."""
        return self.side * len(self.teams[0])

    def lineup(self, most_players: int) -> list[Opponent]:
        """The players, side by side, for a venue that has room for so many."""
        sizes = set(map(len, self.teams))
        if self.rules.mode == Mode.DM and (len(self.teams) > most_players or sizes != {1}):
            raise InputError(f"A round here has at most {most_players} teams, of one player each.")
        if self.rules.mode != Mode.DM and (len(self.teams), len(sizes)) != (2, 1):
            raise InputError("A round of tdm or ctf has two teams of one size.")
        players = [player for team in self.teams[-self.side :] + self.teams[: -self.side] for player in team]
        if len(players) > most_players:
            raise InputError(f"A round here has at most {most_players} players. Lower game.team_size.")
        return players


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
    best_rival: int | None = None  # the highest score among the others, in a free-for-all

    @classmethod
    def of(cls, players: Sequence[Performance], on_trial: int, game_seconds: float, where: str) -> Self:
        """`players` come team by team. Every team has `on_trial` members, who share their rules."""
        ours, *others = (
            _as_one(players[first : first + on_trial]) for first in range(0, len(players), on_trial)
        )
        return cls(
            ours,
            functools.reduce(operator.add, others),
            game_seconds,
            where=where,
            players=tuple(players) if len(players) > 2 else (),
            best_rival=max(other.score for other in others) if len(others) > 1 else None,
        )

    @classmethod
    def from_lineup(cls, round_: Round, by_side: Sequence[Performance], where: str = "arena") -> Self:
        first = round_.first_player
        return cls.of([*by_side[first:], *by_side[:first]], len(round_.teams[0]), round_.seconds, where)

    @property
    def lead(self) -> int:
        """In score, over the best of the other teams. It decides the round."""
        return self.bot.score - (self.opponent.score if self.best_rival is None else self.best_rival)

    @property
    def valid(self) -> bool:
        return not self.fault


def _as_one(members: Sequence[Performance]) -> Performance:
    if len(members) == 1:
        return members[0]
    by_rule = itertools.zip_longest(*(member.rule_usage for member in members), fillvalue=0)
    return replace(functools.reduce(operator.add, members), rule_usage=tuple(map(sum, by_rule)))
