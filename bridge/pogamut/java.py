"""Finding a JDK, and the flags that it needs."""

import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from bridge.pogamut.errors import NotInstalledError

OLDEST_VERSION = 8
FIRST_VERSION_WITH_MODULES = 9
PROBE_SECONDS = 30
CURE = f"Install a JDK ({OLDEST_VERSION} or newer), and put its bin folder on PATH or set JAVA_HOME."

# A few bots need little memory and short pauses, and should not compete with the game for cores.
COMMON_FLAGS = (
    "-XX:+UseSerialGC",
    "-XX:TieredStopAtLevel=1",
    "-XX:-UsePerfData",
    "-Xms32m",
    "-Djava.awt.headless=true",
    "-Dfile.encoding=UTF-8",
    "-Duser.language=en",
    "-Duser.country=US",
)
# Pogamut's Guice defines classes by reflection, and its XStream reads the insides of collections.
OPENED_PACKAGES = ("java.lang", "java.util")


@dataclass(frozen=True)
class Jdk:
    java: Path
    javac: Path
    version: int

    @property
    def flags(self) -> tuple[str, ...]:
        if self.version < FIRST_VERSION_WITH_MODULES:
            return COMMON_FLAGS
        return (*COMMON_FLAGS, *(f"--add-opens=java.base/{name}=ALL-UNNAMED" for name in OPENED_PACKAGES))


def find_jdk() -> Jdk:
    """The JDK in `JAVA_HOME`, or else the one on `PATH`. Raises `NotInstalledError`."""
    java = _find_java()
    home, version = _ask_home_and_version(java)
    if version < OLDEST_VERSION:
        raise NotInstalledError(f"{java} is Java {version}, which is too old. {CURE}")
    # Java 8 calls the `jre` folder inside its JDK home.
    javac = _program("javac", home / "bin") or _program("javac", home.parent / "bin")
    if javac is None:
        raise NotInstalledError(f"The Java in {home} has no javac to compile Smith's shim with. {CURE}")
    # `java` on PATH may be a launcher, whose process is not the JVM's.
    return Jdk(java=_program("java", home / "bin") or java, javac=javac, version=version)


def _find_java() -> Path:
    if home := os.environ.get("JAVA_HOME"):
        if java := _program("java", Path(home, "bin")):
            return java
        raise NotInstalledError(f"JAVA_HOME is {home}, which has no bin/java. {CURE}")
    if on_path := shutil.which("java"):
        return Path(on_path)
    raise NotInstalledError(f"Java was not found. {CURE}")


def _program(name: str, folder: Path) -> Path | None:
    found = shutil.which(name, path=folder)
    return Path(found) if found else None


def _ask_home_and_version(java: Path) -> tuple[Path, int]:
    try:
        answer = subprocess.run(
            [java, "-XshowSettings:properties", "-version"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=PROBE_SECONDS,
        ).stderr
    except (OSError, subprocess.TimeoutExpired) as error:
        raise NotInstalledError(f"{java} does not run ({error}). {CURE}") from error
    home = re.search(r"java\.home = (.+)", answer)
    version = re.search(r"java\.specification\.version = (?:1\.)?(\d+)", answer)
    if home is None or version is None:
        raise NotInstalledError(f"{java} does not run ({' '.join(answer.split()) or 'no answer'}). {CURE}")
    return Path(home[1].strip()), int(version[1])
