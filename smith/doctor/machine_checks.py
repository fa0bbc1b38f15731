"""Checks of this machine."""

import contextlib
import platform
import tempfile
import time
from importlib import metadata
from pathlib import Path

from bridge.errors import SmithError
from bridge.pogamut import NotInstalledError, Pogamut, find_installation
from bridge.pogamut.java import find_jdk
from bridge.support.user_folders import cache_folder
from smith.doctor.result import CheckResult, CheckStatus, failed, judged
from smith.output.terminal import compile_notice

PACKAGES = ("ut2004-smith", "numba", "numpy", "py4j")
TEMPORARY_CACHE_PREFIX = "smith-cache-"
CACHE_ROOM = 4 << 20  # bytes
NOT_NEEDED = "Smith's own client plays without it."


def versions() -> dict[str, str]:
    found = {"system": platform.platform(), "python": platform.python_version()}
    for name in PACKAGES:
        try:
            found[name] = metadata.version(name)
        except metadata.PackageNotFoundError:
            found[name] = "not installed"
    return found


def check_cache() -> CheckResult:
    folder = cache_folder()
    if folder.name.startswith(TEMPORARY_CACHE_PREFIX):
        cure = "Set SMITH_CACHE to a folder that you may write."
        return CheckResult(
            "cache", CheckStatus.WARN, f"None can be written, so every command compiles afresh. {cure}"
        )
    try:
        with tempfile.TemporaryFile(dir=folder) as trial:
            trial.write(bytes(CACHE_ROOM))
    except OSError as error:
        problem = f"{folder} cannot hold compiled code ({error.strerror}), so commands may compile afresh."
        return CheckResult("cache", CheckStatus.WARN, f"{problem} Make room, or set SMITH_CACHE.")
    return CheckResult("cache", CheckStatus.PASS, f"{folder} can be written.")


def check_simulation() -> CheckResult:
    """It also fills the cache, so that the first real command starts at once."""
    from agent.bots import load_bot
    from arena.rounds import PreparedMap, play_round
    from bridge.maps.load import DEFAULT_MAP, load_map

    started = time.monotonic()
    with compile_notice():
        bots = [load_bot("hunter"), load_bot("idle")]
        hunter, _ = play_round(PreparedMap(load_map(DEFAULT_MAP)), bots, 600.0, 0)
    seconds = time.monotonic() - started
    detail = f"Compiled or loaded in {seconds:.1f} s; in a trial round the hunter made {hunter.kills} kills."
    return judged("simulation", hunter.kills > 0, detail, "It should make some. Please report this.")


def check_java(required: bool) -> CheckResult:
    try:
        jdk = find_jdk()
    except NotInstalledError as error:
        return _missing("java", error, required)
    return CheckResult("java", CheckStatus.PASS, f"JDK {jdk.version}, {jdk.java}.")


def start_pogamut(
    folder: Path | None, required: bool, stack: contextlib.ExitStack
) -> tuple[CheckResult, Pogamut | None]:
    """The JVM, if it starts, lasts as long as `stack`."""
    try:
        installation = find_installation(folder)
        pogamut = stack.enter_context(Pogamut(installation))
    except NotInstalledError as error:
        return _missing("pogamut", error, required), None
    except SmithError as error:
        return failed("pogamut", str(error)), None
    return CheckResult("pogamut", CheckStatus.PASS, f"{installation}: the shim compiles and starts."), pogamut


def _missing(check: str, error: NotInstalledError, required: bool) -> CheckResult:
    if required:
        return failed(check, str(error))
    return CheckResult(check, CheckStatus.SKIP, f"{NOT_NEEDED} {error}")
