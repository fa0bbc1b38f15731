"""How bots reach a server."""

from enum import StrEnum
from pathlib import Path
from typing import NamedTuple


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
