"""The way into a game through the user's own Pogamut, in a JVM that is driven over py4j."""

from bridge.pogamut.errors import JavaError, NotInstalledError
from bridge.pogamut.host import HUNTER_BOT, Client, DrivenBot, LoggedWarning, Pogamut
from bridge.pogamut.installation import Installation, find_installation
from bridge.pogamut.link import PogamutLink

__all__ = [
    "HUNTER_BOT",
    "Client",
    "DrivenBot",
    "Installation",
    "JavaError",
    "LoggedWarning",
    "NotInstalledError",
    "Pogamut",
    "PogamutLink",
    "find_installation",
]
