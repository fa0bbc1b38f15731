"""The way into a game through the user's own Pogamut, in a JVM that is driven over py4j."""

from bridge.pogamut.errors import JavaError, NotInstalledError
from bridge.pogamut.host import Client, DrivenBot, LoggedWarning, Pogamut
from bridge.pogamut.installation import Installation, find_installation

__all__ = [
    "Client",
    "DrivenBot",
    "Installation",
    "JavaError",
    "LoggedWarning",
    "NotInstalledError",
    "Pogamut",
    "find_installation",
]
