"""Everything that the Pogamut bridge needs from the user's machine."""

from dataclasses import dataclass
from pathlib import Path

from bridge.pogamut.errors import NotInstalledError
from bridge.pogamut.jars import find_jars, version_of
from bridge.pogamut.java import Jdk, find_jdk


@dataclass(frozen=True)
class Installation:
    jdk: Jdk
    folder: Path
    jars: tuple[Path, ...]

    def __str__(self) -> str:
        name = f"Pogamut {version_of(self.jars)}".rstrip()
        return f"{name} in {self.folder}, on Java {self.jdk.version}"


def find_installation(folder: Path | None = None) -> Installation:
    """Finds a JDK and Pogamut. `folder` is the value of `--pogamut`, and an `InputError` if it is wrong.

    Otherwise what is missing, and how to supply it, is told by one `NotInstalledError`.
    """
    try:
        place, jars = find_jars(folder)
    except NotInstalledError as no_jars:
        try:
            find_jdk()
        except NotInstalledError as no_java:
            raise NotInstalledError(f"{no_java} {no_jars}") from no_jars
        raise
    return Installation(find_jdk(), place, jars)
