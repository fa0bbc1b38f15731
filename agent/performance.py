"""How one bot did in one round, wherever it was played."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol, Self

from agent.bots import Bot

FLAG_COUNTS = ("captures", "flag_grabs", "flag_returns")


class PlayerTally(Protocol):
    """What a game keeps count of for each player."""

    kills: int
    deaths: int
    suicides: int
    damage_dealt: int
    damage_taken: int


@dataclass(frozen=True)
class Performance:
    """Damage is health lost: after armour, and without overkill."""

    kills: int = 0
    deaths: int = 0
    suicides: int = 0  # deaths with no killer count too
    damage_dealt: int = 0  # to others
    damage_taken: int = 0  # from anyone, oneself included
    rule_usage: tuple[int, ...] = ()  # decisions made by each rule
    stuck_seconds: float = 0.0  # measured in the arena only
    map_deaths: int = 0  # those of the suicides that a fall, a pit or lava caused
    # None where nobody counted: for a player that is not ours, and in a run from before these were kept.
    shots: int | None = field(default=None, compare=False)
    hits: int | None = field(default=None, compare=False)  # on others. One shot of flak can make several
    pickups: dict[str, int] | None = field(default=None, compare=False)  # by kind
    distance: float | None = field(default=None, compare=False)
    action_seconds: dict[str, float] | None = field(
        default=None, compare=False
    )  # of the actions that it took
    # None outside capture the flag.
    captures: int | None = None
    flag_grabs: int | None = None
    flag_returns: int | None = None

    @classmethod
    def of(
        cls,
        tally: PlayerTally,
        rule_usage: tuple[int, ...],
        stuck_seconds: float = 0.0,
        map_deaths: int = 0,
        **activity: Any,
    ) -> Self:
        return cls(
            kills=int(tally.kills),
            deaths=int(tally.deaths),
            suicides=int(tally.suicides),
            damage_dealt=int(tally.damage_dealt),
            damage_taken=int(tally.damage_taken),
            rule_usage=rule_usage,
            stuck_seconds=stuck_seconds,
            map_deaths=map_deaths,
            **activity,
        )

    def __add__(self, other: Self) -> Self:
        """Two players as one. The second's rule usage follows the first's."""
        return type(self)(**{name: _sum(value, vars(other)[name]) for name, value in vars(self).items()})

    @property
    def score(self) -> int:
        """What it adds to its side's score."""
        return self.kills - self.suicides if self.captures is None else self.captures


def _sum(one: Any, other: Any) -> Any:
    if one is None or other is None:
        return None
    if isinstance(one, dict):
        return {key: one.get(key, 0) + other.get(key, 0) for key in one | other}
    return one + other


class Usage(NamedTuple):
    """A `rule_usage`, divided between a bot's parts."""

    rules: Sequence[int]
    grid: Sequence[int]

    @classmethod
    def of(cls, bot: Bot, rule_usage: Sequence[int]) -> Self:
        count = len(bot.strategy.rules) if bot.strategy else 0
        return cls(rule_usage[:count], rule_usage[count:])
