"""How bots reach a server."""

from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple


class Bridge(StrEnum):
    AUTO = "auto"
    POGAMUT = "pogamut"
    DIRECT = "direct"


class ServerOptions(NamedTuple):
    """Each field is named as its option is. None is an option that was not given."""

    bridge: Bridge | None = None
    pogamut: Path | None = None
    speed: float | None = None
    capture: Path | None = None
    timeout: float | None = None
    retry_minutes: float | None = None
    remove_guests: bool | None = None

    def remembered(self) -> dict[str, Any]:
        """As a run stores them."""
        folder = self.pogamut and str(self.pogamut.expanduser().absolute())
        numbers = {"speed": self.speed, "timeout": self.timeout, "retry_minutes": self.retry_minutes}
        guests = {"remove_guests": True} if self.remove_guests else {}
        return {"bridge": self.bridge and self.bridge.value, "pogamut": folder, **numbers, **guests}
