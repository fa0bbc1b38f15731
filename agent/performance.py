"""How one bot did in one round, wherever it was played."""

from dataclasses import dataclass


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

    @property
    def score(self) -> int:
        return self.kills - self.suicides
