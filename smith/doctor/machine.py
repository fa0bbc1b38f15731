"""Checks of this machine."""

import contextlib
import platform
import time
from importlib import metadata
from pathlib import Path

from bridge.errors import SmithError
from bridge.folders import cache_folder
from bridge.pogamut import Installation, NotInstalledError, Pogamut, find_installation
from bridge.pogamut.java import find_jdk
from smith.doctor.findings import Finding, Verdict, judged
from smith.terminal import compile_notice

PACKAGES = ("ut2004-smith", "numba", "numpy", "py4j")
TEMPORARY_CACHE_PREFIX = "smith-cache-"
NOT_NEEDED = "Smith's own client plays without it."


def versions() -> dict[str, str]:
    found = {"system": platform.platform(), "python": platform.python_version()}
    for name in PACKAGES:
        try:
            found[name] = metadata.version(name)
        except metadata.PackageNotFoundError:
            found[name] = "not installed"
    return found


def check_cache() -> Finding:
    folder = cache_folder()
    if folder.name.startswith(TEMPORARY_CACHE_PREFIX):
        cure = "Set SMITH_CACHE to a folder that you may write."
        return Finding(
            "cache", Verdict.WARN, f"None can be written, so every command compiles afresh. {cure}"
        )
    return Finding("cache", Verdict.PASS, f"{folder} can be written.")


def check_simulation() -> Finding:
    """It also fills the cache, so that the first real command starts at once."""
    from agent.bots import load_bot
    from arena.rounds import Stage, play_round
    from bridge.maps.load import DEFAULT_MAP, load_map

    started = time.monotonic()
    with compile_notice():
        hunter, _ = play_round(Stage(load_map(DEFAULT_MAP)), [load_bot("hunter"), load_bot("idle")], 600.0, 0)
    seconds = time.monotonic() - started
    detail = f"Compiled or loaded in {seconds:.1f} s; in a trial round the hunter made {hunter.kills} kills."
    return judged("simulation", hunter.kills > 0, detail, "It should make some. Please report this.")


def check_java(required: bool) -> Finding:
    try:
        jdk = find_jdk()
    except NotInstalledError as error:
        return _missing("java", error, required)
    return Finding("java", Verdict.PASS, f"JDK {jdk.version}, {jdk.java}.")


def start_pogamut(
    folder: Path | None, required: bool, stack: contextlib.ExitStack
) -> tuple[Finding, Pogamut | None]:
    """The JVM, if it starts, lasts as long as `stack`."""
    try:
        installation: Installation = find_installation(folder)
        pogamut = stack.enter_context(Pogamut(installation))
    except NotInstalledError as error:
        return _missing("pogamut", error, required), None
    except SmithError as error:
        return Finding("pogamut", Verdict.FAIL, str(error)), None
    return Finding("pogamut", Verdict.PASS, f"{installation}: the shim compiles and starts."), pogamut


def _missing(check: str, error: NotInstalledError, required: bool) -> Finding:
    if required:
        return Finding(check, Verdict.FAIL, str(error))
    return Finding(check, Verdict.SKIP, f"{NOT_NEEDED} {error}")
