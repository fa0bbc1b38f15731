"""The faults that the mock can inject, and which of them must spoil a round."""

from dataclasses import dataclass
from enum import StrEnum

from bridge.errors import InputError
from bridge.support.files import suggest

DEFAULT_RATE = 2.0  # a real minute
MOST_RATE = 6000.0


class Fault(StrEnum):
    DROP = "drop"
    HALF_OPEN = "half-open"
    STALL = "stall"
    GARBLE = "garble"
    FREEZE = "freeze"
    MATCH_END = "match-end"
    MAP_CHANGE = "map-change"
    KICK = "kick"
    NO_OPPONENT = "no-opponent"
    INTRUDER = "intruder"
    SPLIT = "split"
    NOISE = "noise"
    DELAY = "delay"
    JITTER = "jitter"
    FULL = "full"
    PAUSE = "pause"
    SPECTATOR = "spectator"

    @property
    def spoils(self) -> bool:
        """Whether a round in which it happens is no longer a fair test."""
        return self not in _HARMLESS


_HARMLESS = frozenset(
    {Fault.SPLIT, Fault.NOISE, Fault.DELAY, Fault.JITTER, Fault.FULL, Fault.PAUSE, Fault.SPECTATOR}
)


@dataclass(frozen=True)
class FaultPlan:
    """Which faults come by themselves, and how many in a real minute."""

    kinds: tuple[Fault, ...] = ()
    rate: float = DEFAULT_RATE
    seed: int = 0


NO_FAULTS = FaultPlan()


def parse_faults(text: str) -> tuple[Fault, ...]:
    """Kinds with commas between. `all`, `harmless` and `spoiling` each stand for several."""
    names = {
        "all": tuple(Fault),
        "harmless": tuple(fault for fault in Fault if not fault.spoils),
        "spoiling": tuple(fault for fault in Fault if fault.spoils),
        **{fault.value: (fault,) for fault in Fault},
    }
    kinds: list[Fault] = []
    for word in text.split(","):
        name = word.strip().lower().replace("_", "-")
        if name not in names:
            raise InputError(f"--faults: there is no fault called {word.strip()!r}. {suggest(name, names)}")
        kinds += names[name]
    return tuple(dict.fromkeys(kinds))
